"""What format 2 added opens whole, and still holds the calls that it held."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from support.commands import coachtui
from support.fake_program import FakeProgram
from support.hooks import ClaudeCode, configure
from support.keeping import project_store
from support.old_files import FIXTURES, assert_holds, install_store
from support.story import Story

from coachtui import config
from coachtui.events import SessionInfo

OLD = FIXTURES / "v2"
EXPECTED = json.loads((OLD / "expected.json").read_text())


@pytest.fixture(params=["store", "export"])
def memory(request):
    shutil.copyfile(OLD / "instructions.md", "CLAUDE.md")
    if request.param == "store":
        install_store(OLD)
    else:
        coachtui("memory", "import", OLD / "export.jsonl")


def test_the_store_has_all_that_it_had():
    shutil.copyfile(OLD / "instructions.md", "CLAUDE.md")
    install_store(OLD)
    assert_holds(coachtui("memory", "list", "--all", "--json").records, EXPECTED["entries"])
    assert_holds(coachtui("sessions", "list", "--json").records, EXPECTED["sessions"])
    steps = [step for name in ("monday", "tuesday") for step in coachtui("sessions", "show", name, "--json").records]
    assert_holds(steps, EXPECTED["steps"])
    assert_holds(coachtui("rules", "list", "--json").records, EXPECTED["rules"])


def test_its_traps_hold_on_the_next_day(memory):
    with project_store() as store:
        story = Story(store, info=SessionInfo("", machine="laptop"))
        story.now = EXPECTED["entries"][0]["at"] + 86_400
        assert "illegal option" in story.propose("stat -c %Y b.txt")
        assert "`jq`" in story.propose("jq . b.json")
        assert "quotes" in story.propose("echo ====")
        assert "`depth`" in story.propose(tool="survey", args={"topic": "ants", "depth": 3})
        assert "`engine`" in story.propose("cargo build")
        assert "Read-only" in story.propose("touch /opt/shelf/a")
        assert "blocked" in story.propose("sleep 120 && cat report.txt")
        assert "Permission denied" in story.propose("./tools/berth list")


def test_its_rules_are_as_the_user_left_them(memory):
    host = ClaudeCode("today")
    assert "from CI alone" in host.denial(host.before("make release"))
    assert "use pnpm" in host.denial(host.before("npm install"))
    assert host.before("make reset") and host.before("make reset")  # strict
    assert not host.before("make seed") and not host.before("make demo")  # off, and a draft


def test_the_waiting_draft_can_be_accepted_and_nothing_is_compiled_twice():
    shutil.copyfile(OLD / "instructions.md", "CLAUDE.md")
    install_store(OLD)
    model = FakeProgram("# none")
    coachtui("rules", "compile", "--yes", "--model", model.name)
    assert ClaudeCode("today").before("make demo") and not (model.folder / "calls.jsonl").exists()


def test_the_rules_file_is_read():
    shutil.copyfile(OLD / "instructions.md", "CLAUDE.md")
    added = coachtui("rules", "add", OLD / "rules.toml", "--json").records
    written = tomllib.loads((OLD / "rules.toml").read_text())["rule"]
    assert_holds(*(sorted(rules, key=lambda rule: rule["says"]) for rules in (added, written)))


def test_the_settings_are_read():
    configure(text := (OLD / "config.toml").read_text())
    assert_holds([config.load()._asdict()], [tomllib.loads(text)])


@pytest.mark.parametrize(
    ("host", "path"), [("copilot", ".github/hooks/coachtui.json"), ("cursor", ".cursor/hooks.json")]
)
def test_attached_hooks_are_known_as_ours(host, path):
    Path(path).parent.mkdir(parents=True)
    shutil.copyfile(OLD / f"{host}-hooks.json", path)
    coachtui("detach", host)
    assert not Path(path).exists()
