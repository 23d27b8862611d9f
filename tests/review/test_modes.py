import json
import re

import pytest
from support.reviewing import MODEL, Session, attempt, edits, reminding, role_of, text_of

from coachtui.coach.setup import MODES
from coachtui.memory.entry import UpdateStatus
from coachtui.memory.marks import by_person

MISSING = ("jq . a.json", "bash: jq: command not found", 127)
CANARY = "jq canary 7731"


def test_whole_bank_lists_everything_after_every_step_and_never_holds(store):
    session = Session(store, mode="whole-bank")
    session.say("Never edit anything under tests/.")
    session.run(*MISSING)
    assert session.propose("rm tests/a.py").decision.reminder is None
    for record in (session.result(), session.run("date")):
        assert "Never edit" in record.decision.reminder.text
        assert "`jq` was not found" in record.decision.reminder.text


def test_top_k_lists_the_ten_best_matches_by_words(store):
    session = Session(store, mode="top-k")
    session.say("Never edit anything under tests/.")
    for number in range(14):
        session.run(f"tool{number}", f"bash: tool{number}: command not found", 127)
    reminder = session.run("echo tool3 found").decision.reminder
    assert len(reminder.cites) == 10
    assert reminder.text.splitlines()[1] == "- `tool3` was not found"
    assert "Never edit" not in reminder.text
    assert session.run("date").decision.reminder is None


def test_never_silent_speaks_after_every_step_even_with_an_empty_bank(store):
    session = Session(store, mode="never-silent")
    assert all(session.run(*step).decision.reminder for step in [("date",), MISSING, ("date",), ("date",)])
    assert session.propose("jq . b.json").decision.reminder.when == "before"


@pytest.mark.parametrize(("mode", "between", "held"), [("no-bank", 3, True), ("no-bank", 9, False), ("full", 9, True)])
def test_no_bank_knows_only_the_last_steps(store, mode, between, held):
    session = Session(store, mode=mode)
    session.run(*MISSING)
    for _ in range(between):
        session.run("date")
    assert bool(session.propose("jq . b.json").decision.reminder) == held


@pytest.mark.parametrize("mode", ["whole-bank", "top-k"])
def test_with_a_model_the_listing_modes_have_phase_one_alone(coached, mock, mode):
    mock.answers.append(edits(attempt("The clock runs slow", 1, "clock skew")))
    reminder = coached(mode=mode, review_every=1).run("date", "clock skew").decision.reminder
    assert "The clock runs slow" in reminder.text
    assert [role_of(body) for body in mock.requests] == ["edit"]


def test_with_a_model_never_silent_offers_no_choice_and_repeats_itself(coached, mock):
    session = coached(mode="never-silent", review_every=1)
    for first in (edits(attempt("The clock runs slow", 1, "clock skew")), "nothing"):
        mock.answers += [first, reminding("The clock was slow.", "The clock")]
        assert "The clock was slow." in session.run("date", "clock skew").decision.reminder.text
    assert '"speak"' not in mock.prompt().replace("\\", "")


def test_with_a_model_no_bank_has_phase_two_alone_and_checks_its_quote(coached, mock):
    def advice(quote):
        return json.dumps({"speak": True, "reminder": "The clock was slow.", "step": 2, "quote": quote})

    session = coached(mode="no-bank", review_every=1)
    session.say("Set the clock, please.")
    mock.answers += [advice("clock skew"), advice("made-up words")]
    assert 'Seen earlier: "clock skew"' in session.run("date", "clock skew").decision.reminder.text
    assert "not in step 2" in session.run("date").decision.fault
    assert [role_of(body) for body in mock.requests] == ["advise", "advise"]
    assert "## Bank" not in mock.prompt()


def talkative(body):
    """Keeps a private note, and passes on whatever else it is shown."""
    ids = re.findall(r"^([kps]\d+) \(", text_of(body), re.MULTILINE)
    if role_of(body) == "edit":
        return edits(("update_status", {"text": CANARY}))
    if role_of(body) == "gate":
        return ids[-1]
    return json.dumps({"speak": True, "reminder": "Noted.", "cites": ids[:1], "step": 2, "quote": "command not found"})


@pytest.mark.parametrize("model", [None, MODEL])
@pytest.mark.parametrize("mode", MODES)
def test_the_private_status_reaches_phase_one_and_nothing_else(coached, mock, store, mode, model):
    mock.fallback = talkative
    session = coached(model, gate_model=model, mode=mode, review_every=1)
    session.say("Fix the totals. Never edit anything under tests/.")
    with store.transaction():
        store.bank.apply([UpdateStatus("mine", CANARY)], by_person(store)._replace(session="s"))
    session.propose(MISSING[0])
    mock.answers.extend([talkative, json.dumps({"speak": False, "reminder": "", "cites": []})] * (mode == "full"))
    session.result(*MISSING[1:])
    session.run("jq . b.json", *MISSING[1:])
    session.finish()

    decisions = [record.decision for record in store.journal.records("s")]
    assert any(decision.reminder for decision in decisions)
    assert "7731" not in repr(decisions)
    told = {role_of(body) for body in mock.requests if "7731" in json.dumps(body)}
    assert told == ({"edit"} if model and mode != "no-bank" else set())
    if model and mode == "full":
        assert {role_of(body) for body in mock.requests} == {"edit", "gate", "speak", "advise"}
