"""Models that think, refuse or break off, in the forms that their endpoints stream."""

import threading

import pytest
from support.mock_model import VENDORS, Answer, MockModel, calls

from coachtui.coach.review import gate
from coachtui.events import Compact
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.models import errors
from coachtui.models.messages import Message, Request
from coachtui.models.reasoning import ROOM
from coachtui.runs.model_run import ModelRun
from coachtui.runs.run import Driver

ASK = Request("Be brief.", [Message("user", "Hello")])
GATE = gate.request(gate.Question("make", (gate.Evidence("p1", "make is missing"),)))
LS = calls("shell", "Looking.", command="ls")
SIGNATURE = "token=Zk3J9x0Qm2Lp7Zk3J9x0"  # redaction must leave it alone
OVERLOADED = Answer("Half", error={"type": "overloaded_error", "message": "Overloaded"})
every_vendor = pytest.mark.parametrize("vendor", VENDORS)


def thinking(signature=SIGNATURE):
    pieces = ({"type": "thinking_delta", "thinking": piece} for piece in ("First ", "look."))
    start = {"type": "thinking", "thinking": "", "signature": ""}
    return start, *pieces, {"type": "signature_delta", "signature": signature}


def run_agent(mock, vendor, **bounds):
    with ModelRun("Get it done.", Driver(mock.connect(vendor, redact), asks=False, **bounds)) as run:
        assert run.run().ok
    return run


def replies_in(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def test_thinking_blocks_go_back_whole_and_in_their_place():
    hidden = {"type": "redacted_thinking", "data": "opaque"}
    words = ({"type": "text", "text": ""}, {"type": "text_delta", "text": "Looking."})
    with MockModel(LS._replace(text="", before=(thinking(), words, (hidden,))), "Done.") as mock:
        run = run_agent(mock, "anthropic")
    *blocks, call = replies_in(mock.requests[1])[0]["content"]
    thought = {"type": "thinking", "thinking": "First look.", "signature": SIGNATURE}
    assert blocks == [thought, {"type": "text", "text": "Looking."}, hidden] and call["type"] == "tool_use"
    with Store.open(run.store_path) as store:
        assert "First look" not in str(store.journal.recording(run.sessions[0]).events)


def test_a_calls_thought_signature_goes_back_with_it():
    signed = {"extra_content": {"google": {"thought_signature": SIGNATURE}}}
    with MockModel(Answer(calls=LS.calls * 2, signed=signed), "Done.") as mock:
        run_agent(mock, "openai")
    first, second = replies_in(mock.requests[1])[0]["tool_calls"]
    assert first["extra_content"] == signed["extra_content"] and "extra_content" not in second


def test_reasoning_that_came_in_pieces_goes_back_joined():
    text, sealed = {"type": "reasoning.text", "index": 0}, {"type": "reasoning.encrypted", "index": 0, "data": "x"}
    deltas = (
        {"reasoning_content": "First ", "reasoning_details": [text | {"text": "First ", "signature": ""}]},
        {"reasoning_content": "look.", "reasoning_details": [text | {"text": "look."}]},
        {"reasoning_content": None, "reasoning_details": [text | {"signature": SIGNATURE}, sealed, sealed]},
    )
    with MockModel(LS._replace(before=deltas), "Done.") as mock:
        run_agent(mock, "openai")
    (reply,) = replies_in(mock.requests[1])
    assert reply["reasoning_content"] == "First look."
    assert reply["reasoning_details"] == [text | {"text": "First look.", "signature": SIGNATURE}, sealed, sealed]


def test_reasoning_that_the_endpoint_no_longer_takes_is_left_out_and_newer_reasoning_is_not():
    bound = Answer("Invalid `signature` in `thinking` block. It is bound to a different conversation.", status=400)
    old, new = (LS._replace(before=(thinking(signature),)) for signature in ("old-one", "new-one"))
    with MockModel(old, bound, new, "Done.") as mock:
        run_agent(mock, "anthropic")
    assert ["old-one" in mock.prompt(n) for n in range(4)] == [False, True, False, False] and "new-one" in mock.prompt()


def test_the_agent_only_ever_adds_to_what_it_sent():
    with MockModel(Answer(" "), LS, "Done.") as mock:
        run_agent(mock, "openai")
    _, second, third = (request["messages"] for request in mock.requests)
    assert third[: len(second)] == second


@pytest.mark.parametrize(
    ("vendor", "full"),
    [
        ("anthropic", Answer("Half", stop={"stop_reason": "model_context_window_exceeded"})),
        ("openai", Answer("The input token count (9) exceeds the maximum number of tokens allowed (8).", status=400)),
        ("openai", Answer(error={"code": "context_length_exceeded", "message": "Too much."})),
    ],
)
def test_the_agent_compacts_when_the_context_is_full(vendor, full):
    with MockModel(calls("shell", command="seq 3000"), LS, full, "Done.") as mock:
        run = run_agent(mock, vendor)
    with Store.open(run.store_path) as store:
        assert any(isinstance(event, Compact) for event in store.journal.recording(run.sessions[0]).events)
    assert len(mock.prompt(3)) < len(mock.prompt(2))


class Waits(threading.Event):
    """A cancel signal that notes each wait instead of waiting."""

    def __init__(self, cancels=False):
        super().__init__()
        self.seconds, self.cancels = [], cancels

    def wait(self, seconds):
        self.seconds.append(seconds)
        return self.cancels


@every_vendor
def test_an_overload_inside_a_stream_is_waited_out(vendor):
    waits = Waits()
    with MockModel(OVERLOADED, OVERLOADED, "Here.") as mock:
        model = mock.connect(vendor)
        assert model.ask(ASK, cancel=waits).text == "Here."
    assert waits.seconds == [1, 2] and model.meter.usage.calls == 3


@every_vendor
def test_a_lasting_overload_is_no_bad_reply_and_the_wait_can_be_left(vendor):
    with MockModel(*[OVERLOADED] * 3) as mock:
        with pytest.raises(errors.Unavailable, match="Overloaded"):
            mock.connect(vendor, retries=1).ask(ASK, cancel=Waits())
        with pytest.raises(errors.Cancelled):
            mock.connect(vendor).ask(ASK, cancel=Waits(cancels=True))


@pytest.mark.parametrize(
    ("vendor", "answer"),
    [
        ("openai", Answer(before=({"refusal": "I cannot "}, {"refusal": "help."}))),
        ("anthropic", Answer(stop={"stop_reason": "refusal", "stop_details": {"explanation": "I cannot help."}})),
    ],
)
def test_a_refusal_is_quoted_and_not_asked_again(vendor, answer):
    with MockModel(answer) as mock, pytest.raises(errors.Refused, match=r"refused: I cannot help\.") as caught:
        mock.connect(vendor).ask(ASK)
    assert not isinstance(caught.value, errors.BadReply) and len(mock.requests) == 1


ALL_THOUGHT = Answer(fault="length", usage=(100, 1024))


def effort(request):
    return request.get("reasoning_effort") or request.get("output_config", {}).get("effort")


@pytest.mark.parametrize(
    ("vendor", "cut"),
    [
        ("openai", ALL_THOUGHT),
        ("openai", Answer("<think>Let me see", fault="length")),
        ("openai", Answer(fault="length", before=({"reasoning": "Let me see"},))),
        ("anthropic", Answer(fault="length", before=(thinking(),))),
    ],
)
def test_a_model_that_thinks_past_its_limit_gets_room_and_less_effort_from_then_on(vendor, cut):
    with MockModel(cut, "none", "p1") as mock:
        model = mock.connect(vendor)
        assert [model.ask(GATE).text for _ in range(2)] == ["none", "p1"]
    roomy = (1024 + ROOM, "low")
    assert [(request["max_tokens"], effort(request)) for request in mock.requests] == [(1024, None), roomy, roomy]


@every_vendor
def test_room_is_given_once_and_only_for_thinking(vendor):
    with MockModel(ALL_THOUGHT, ALL_THOUGHT, Answer("word " * 800, fault="length", usage=(100, 1024))) as mock:
        for requests in (2, 3):
            with pytest.raises(errors.CutReply):
                mock.connect(vendor).ask(GATE)
            assert len(mock.requests) == requests


@every_vendor
def test_an_endpoint_that_takes_neither_effort_nor_room_is_asked_without(vendor):
    refusals = Answer("reasoning_effort is not supported", status=400), Answer("max_tokens is above 4096", status=400)
    with MockModel(ALL_THOUGHT, *refusals, "none") as mock:
        assert mock.connect(vendor).ask(GATE).text == "none"
    assert (mock.requests[-1]["max_tokens"], effort(mock.requests[-1])) == (1024, None)
