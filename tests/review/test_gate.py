import json

import pytest
from support.mock_model import Answer
from support.reviewing import MODEL, id_of, role_of, text_of

from coachtui.coach.review import gate
from coachtui.models.errors import MalformedReply

QUESTION = gate.Question(
    "$ jq . a.json",
    (gate.Evidence("k3", "`jq` was not found", "seen 2x, 9 steps ago"), gate.Evidence("p12", "two\nlines")),
    ("$ ls -> exit 0",),
)


def test_the_wording_that_trained_gates_have_learned():
    assert gate.prompt(QUESTION) == (
        "Memories:\nk3 (seen 2x, 9 steps ago): `jq` was not found\np12: two lines\n"
        "Before: $ ls -> exit 0\nNext: $ jq . a.json"
    )


@pytest.mark.parametrize(
    ("reply", "kept"),
    [("k3", "k3"), (" `P12`.\nIt fits.", "p12"), ("None.", None), ("<think>k3?</think>\nnone", None), ("k3: jq", "k3")],
)
def test_an_answer_is_one_id_or_none(reply, kept):
    assert gate.parse(reply, QUESTION) == kept


@pytest.mark.parametrize("reply", ["", "k4", "p1", "k33", "k3, p12", "not k3", "nonetheless k3", "<think>none"])
def test_any_other_answer_is_malformed(reply):
    with pytest.raises(MalformedReply):
        gate.parse(reply, QUESTION)


def keeping(words):
    return lambda body: id_of(body, words)


def without_jq(session):
    session.say("Summarise the zebra figures. Never edit anything under tests/.")
    session.run("jq . a.json", "bash: jq: command not found", 127)
    session.run("cat a.json", "giraffe")
    return session


def test_no_recall_means_no_call(coached, mock):
    without_jq(coached(None, gate_model=MODEL)).propose("date")
    assert "date" not in json.dumps(mock.requests)


def test_a_gate_alone_keeps_the_providers_words_or_vetoes_them(coached, mock):
    session = without_jq(coached(None, gate_model=MODEL))
    vetoed = session.propose("jq . b.json").decision
    assert vetoed.reminder is None
    assert "the model gate did not keep it" in [weighed.dropped for weighed in vetoed.weighed]
    session.result(outcome="refused")
    mock.answers.append(keeping("not found"))
    assert session.propose("jq . c.json").decision.reminder.text.startswith("coachtui: `jq` was not found")


def test_a_gate_can_keep_what_the_rules_dropped(coached, mock):
    session = without_jq(coached(None, gate_model=MODEL))
    mock.answers.append(keeping("Never edit"))
    reminder = session.propose("sed -i s/a/b/ /tmp/tests/fixtures.json").decision.reminder
    assert reminder.reason == "rule"
    assert 'The user said: "Never edit anything under tests/' in reminder.text


def test_a_gate_cannot_veto_a_persons_rule(coached, mock):
    session = without_jq(coached(None, gate_model=MODEL))
    asked = len(mock.requests)
    assert session.propose("rm tests/test_a.py").decision.reminder.reason == "rule"
    assert len(mock.requests) == asked


@pytest.mark.parametrize("bad", ["k99", Answer(""), Answer("no", fault="cut")])
def test_after_a_fault_of_the_gate_the_rules_decide(coached, mock, bad):
    session = without_jq(coached(None, gate_model=MODEL))
    mock.answers.append(bad)
    decision = session.propose("jq . b.json").decision
    assert decision.fault
    assert "`jq` was not found" in decision.reminder.text


def test_the_speaker_sees_the_step_the_evidence_and_its_own_words_alone(coached, mock):
    session = without_jq(coached(gate_model=MODEL))
    session.propose("rm tests/okapi.py")
    session.result(outcome="refused")
    mock.answers += [keeping("not found"), json.dumps({"speak": True, "reminder": "jq was missing at step 2."})]
    reminder = session.propose("jq . b.json").decision.reminder
    assert "jq was missing at step 2." in reminder.text
    assert role_of(mock.requests[-1]) == "speak"
    prompt = text_of(mock.requests[-1])
    assert all(words in prompt for words in ("jq . b.json", "`jq` was not found", "okapi"))
    assert not any(words in prompt for words in ("zebra", "giraffe", "a.json"))


def test_the_speaker_may_still_stay_silent(coached, mock):
    session = without_jq(coached(gate_model=MODEL))
    mock.answers.append(keeping("not found"))
    decision = session.propose("jq . b.json").decision
    assert decision.reminder is None
    assert "the model speaker chose silence" in [weighed.dropped for weighed in decision.weighed]
