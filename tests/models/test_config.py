from pathlib import Path

import pytest
from support.mock_model import MockModel

from coachtui import config, places
from coachtui.errors import CoachError
from coachtui.models.messages import Message, Request


def configure(text, encoding="utf-8"):
    path = Path(places.config_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))


def test_a_repository_cannot_turn_a_model_on(project):
    for name in ("config.toml", "coachtui.toml", ".coachtui.toml", ".env"):
        (project / name).write_text('coach_model = "openai:theirs"\n')
    assert config.load().model_name("coach") is None


def test_a_flag_beats_the_environment_which_beats_the_file(monkeypatch):
    configure('coach_model = "openai:file"')
    assert config.load().model_name("coach") == "openai:file"
    assert config.load().model_name("gate") is None
    monkeypatch.setenv("COACHTUI_COACH_MODEL", "openai:variable")
    assert config.load().model_name("coach") == "openai:variable"
    assert config.load().model_name("coach", "openai:flag") == "openai:flag"
    assert config.load().model_name("coach", "none") is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_files_from_windows_editors_are_read(encoding):
    configure("# café\r\nmax_holds = 3\r\nauto_repair = true\r\n", encoding)
    assert config.load() == config.Config(max_holds=3, auto_repair=True)


def test_a_file_that_was_converted_with_its_byte_order_mark_is_read():
    configure("\ufeffmax_holds = 3\n", "utf-16")
    assert config.load().max_holds == 3


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("max_hold = 3", "max_hold: unknown key; did you mean max_holds?"),
        ('max_holds = "3"', "max_holds: must be a whole number, not text"),
        ("max_holds = true", "max_holds: must be a whole number"),
        ("token_budget = 0", "token_budget: must be 1 or more"),
        ('auto_repair = "no"', "auto_repair: must be true or false"),
        ('coach_model = "gpt"', "coach_model: 'gpt' does not name a model"),
        ('openai_base_url = "localhost:1"', "openai_base_url: must start with http"),
        ('openai_api_key = "abc"', "keys are never read from a file"),
        ("\nprovider = rules", "line 2"),
        ("\n# caf\xe9", "line 2 is not valid UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, complaint):
    configure(text, "latin-1")
    with pytest.raises(CoachError) as caught:
        config.load()
    assert str(caught.value).startswith(places.config_file()) and complaint in str(caught.value)


def test_the_endpoint_and_budget_come_from_the_file():
    with MockModel("Here.") as mock:
        configure(f'openai_base_url = "{mock.url}/v1"\ntoken_budget = 500')
        assert config.load().connect("openai:local", str).ask(Request("", [Message("user", "Hi")])).text == "Here."
    assert mock.requests[0]["max_tokens"] < 500
