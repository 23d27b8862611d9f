import subprocess
import sys
import threading

import pytest
from support.mock_model import VENDORS, Answer, MockModel, calls

from coachtui.errors import CoachError
from coachtui.models import errors
from coachtui.models.messages import Message, Request, Tool, ToolCall
from coachtui.models.meter import Meter, Usage
from coachtui.models.model import Model

SAVE = Tool("save", "Save a note.", {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]})
ASK = Request("Be brief.", [Message("user", "Hello")], [SAVE])
VERDICT = {
    "type": "object",
    "properties": {"keep": {"enum": ["yes", "no"]}, "ids": {"type": "array", "items": {"type": "string"}}},
    "required": ["keep"],
    "additionalProperties": False,
}
JUDGE = Request("Judge.", [Message("user", "Well?")], schema=VERDICT)


@pytest.fixture(params=VENDORS)
def vendor(request):
    return request.param


def test_text_streams_and_calls_arrive_whole(vendor):
    pieces = []
    with MockModel(Answer("Saving both.", (("save", {"n": 1}), ("save", {"n": 2})))) as mock:
        model = mock.connect(vendor)
        reply = model.ask(ASK, pieces.append)
    assert pieces == ["Saving", " both."]
    assert [(call.name, call.arguments) for call in reply.calls] == [("save", {"n": 1}), ("save", {"n": 2})]
    assert model.meter.usage == Usage(1, 100, 10, ASK.characters)


def test_a_reply_and_its_results_can_be_sent_back(vendor):
    with MockModel(calls("save", n=1), "Saved.") as mock:
        model = mock.connect(vendor)
        first = model.ask(ASK)
        more = [first.message, Message("tool", "stored", call_id=first.calls[0].id), Message("user", "Go on")]
        assert model.ask(ASK._replace(messages=[*ASK.messages, *more])).text == "Saved."
    assert "stored" in mock.prompt()


def test_rate_limits_and_server_errors_are_retried(vendor):
    with MockModel(Answer(status=429), Answer(status=500), "Here.") as mock:
        assert mock.connect(vendor).ask(ASK).text == "Here."
    assert len(mock.requests) == 3


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (Answer(status=429), errors.Unavailable),
        (Answer(status=500), errors.Unavailable),
        (Answer("bad key", status=401), errors.Rejected),
        (Answer("prompt is too long: 9 tokens > 8 maximum", status=400), errors.ContextFull),
        (Answer("the request exceeds the available context size", status=400), errors.ContextFull),
        (Answer("Half a", fault="cut"), errors.CutReply),
        (Answer("Half a", fault="length"), errors.OutOfRoom),
        (Answer("Half a", fault="garbage"), errors.CutReply),
        (calls("save", n=1)._replace(fault="cut"), errors.CutReply),
        (Answer(" "), errors.EmptyReply),
        (Answer(calls=(("save", '{"n": '),)), errors.MalformedReply),
        (Answer(calls=(("save", "[1]"),)), errors.MalformedReply),
        (calls("save"), errors.MalformedReply),
        (calls("save", n=True), errors.MalformedReply),
        (calls("erase"), errors.MalformedReply),
    ],
)
def test_each_fault_is_its_own_one_line_error(vendor, answer, error):
    with MockModel(answer) as mock, pytest.raises(errors.ModelError) as caught:
        mock.connect(vendor, retries=0).ask(ASK)
    assert type(caught.value) is error
    assert str(caught.value).startswith(f"{vendor}:mock: ") and "\n" not in str(caught.value)


@pytest.mark.parametrize("fault", ["stall", "stall-midway"])
def test_a_stall_times_out(vendor, fault):
    with MockModel(Answer("Half a", fault=fault)) as mock, pytest.raises(errors.TimedOut):
        mock.connect(vendor, timeout=0.2, retries=0).ask(ASK)


def test_a_stalled_call_can_be_left(vendor):
    with MockModel(Answer(fault="stall")) as mock, pytest.raises(errors.Cancelled):
        mock.connect(vendor, timeout=600, retries=0).ask(ASK, cancel=mock.stalling)


@pytest.mark.parametrize("text", ['{"keep": "no"}', '```json\n{"keep": "no"}\n```', '<think>hm</think>{"keep": "no"}'])
def test_a_schema_is_sent_and_the_reply_parsed(vendor, text):
    with MockModel(text) as mock:
        assert mock.connect(vendor).ask(JUDGE).data == {"keep": "no"}
    assert "json_schema" in mock.prompt()


@pytest.mark.parametrize("text", ["no", "{}", '{"keep": "maybe"}', '{"keep": "no", "ids": [3]}'])
def test_a_reply_that_breaks_the_schema_is_malformed(text):
    with MockModel(text) as mock, pytest.raises(errors.MalformedReply):
        mock.connect().ask(JUDGE)


def test_an_endpoint_without_schemas_is_asked_in_words(vendor):
    with MockModel(Answer("json_schema is not supported", status=400), '{"keep": "yes"}') as mock:
        assert mock.connect(vendor).ask(JUDGE).data == {"keep": "yes"}
    assert "json_schema" not in mock.prompt() and "additionalProperties" in mock.prompt()


def test_the_reply_limit_goes_by_the_name_that_the_endpoint_wants():
    with MockModel(Answer("Use 'max_completion_tokens' instead.", status=400), "Here.") as mock:
        mock.connect().ask(ASK)
    assert mock.requests[1]["max_completion_tokens"] == ASK.max_tokens and "max_tokens" not in mock.requests[1]


def test_the_budget_shortens_the_last_reply_and_then_refuses(vendor):
    meter = Meter(budget=1000)
    with MockModel(Answer("One", usage=(600, 100)), Answer("Two", usage=(100, 150))) as mock:
        model = mock.connect(vendor, meter=meter)
        model.ask(ASK)
        model.ask(ASK)
        with pytest.raises(errors.OverBudget):
            model.ask(ASK)
    assert len(mock.requests) == 2 and mock.requests[1]["max_tokens"] < 300
    assert meter.usage.tokens == 950


def test_calls_in_flight_count_against_a_shared_budget():
    meter = Meter(budget=1000)
    meter.reserve(100, 4096)
    with pytest.raises(errors.OverBudget):
        meter.reserve(100, 4096)


def test_a_reply_without_a_count_is_still_charged(vendor):
    with MockModel(Answer("x" * 300, fault="cut", usage=None)) as mock, pytest.raises(errors.CutReply):
        model = mock.connect(vendor)
        model.ask(ASK)
    assert model.meter.usage.output_tokens == 100 and model.meter.usage.input_tokens > 0


def test_nothing_leaves_unredacted(vendor, monkeypatch):
    key = "plain-words-that-no-pattern-knows"
    monkeypatch.setenv(f"{vendor.upper()}_API_KEY", key)
    call = ToolCall("c", "save", {"deep": ["hunter2"]})
    messages = [Message("user", "hunter2 \ud800"), Message("assistant", "", (call,)), Message("tool", key, call_id="c")]
    with MockModel(Answer(f"wrong key {key}", status=401)) as mock, pytest.raises(errors.Rejected) as caught:
        mock.connect(vendor, lambda text: text.replace("hunter2", "*")).ask(Request("hunter2", messages))
    assert "hunter2" not in mock.prompt() and key not in mock.prompt() + str(caught.value)
    assert key in str(mock.headers[0])


def test_the_sdks_own_variables_name_the_endpoint(vendor, monkeypatch):
    with MockModel("Here.") as mock:
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        assert Model(f"{vendor}:a:b", str).ask(ASK, cancel=threading.Event()).text == "Here."
    assert mock.requests[0]["model"] == "a:b"


def test_no_key_and_no_endpoint_is_said_before_anything_is_sent(vendor):
    with pytest.raises(errors.Rejected, match=f"{vendor.upper()}_API_KEY"):
        Model(f"{vendor}:any", str)


@pytest.mark.parametrize("name", ["gpt", "openai:", "other:model"])
def test_a_bad_name_shows_the_form(name):
    with pytest.raises(CoachError, match="openai:NAME"):
        Model(name, str)


def test_no_sdk_is_imported_until_a_model_is_made():
    code = "import sys, coachtui.models.model, coachtui.config as c; c.load(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"openai", "anthropic", "tomllib"} & set(loaded)
