"""Reviews beside an outside agent, in real worker processes."""

import os
import signal
import threading
from pathlib import Path

import pytest
from support.mock_model import Answer
from support.reviewing import MODEL, Session, attempt, await_worker, edits, id_of, quiet, reminding, role_of

from coachtui import places
from coachtui.coach.advisers import background_adviser
from coachtui.coach.review import background, outbox
from coachtui.coach.setup import Setup
from coachtui.events import Result
from coachtui.memory.entry import Retire
from coachtui.memory.marks import by_person

OUTPUT = "AssertionError: totals differ by 3"
ADVICE = [edits(attempt("Renaming changed nothing", 3, OUTPUT)), reminding("The rename did not help.", "Renaming")]


def workers(store):
    """The live processes that name this test's store."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if store.path.encode() in (process / "cmdline").read_bytes():
                found.append(int(process.name))
        except OSError:
            continue
    return found


needs_proc = pytest.mark.skipif(not os.path.isdir("/proc/self"), reason="lists processes through /proc")


@pytest.fixture
def session(mock, store):
    yield Session(store, background_adviser(Setup(coach_model=MODEL)))
    mock.closing.set()
    if os.path.exists(background.lock_path(store)):
        await_worker(store.path)


@needs_proc
def test_a_hold_does_not_wait_and_one_worker_does_all_that_is_queued(session, mock, store, project):
    def slow(body):
        asked.set()
        release.wait(60)
        return "nothing"

    (project / "coachtui").mkdir()
    (project / "coachtui" / "__init__.py").write_text("raise SystemExit('the repository was imported')")
    asked, release = threading.Event(), threading.Event()
    mock.answers += [slow, *ADVICE]
    session.say("Never edit anything under tests/.")
    assert asked.wait(60)
    assert session.propose("rm tests/a.py").decision.reminder.reason == "rule"
    session.result(outcome="refused")
    assert "left to a worker" in session.fail_twice().decision.review
    [worker] = workers(store)
    assert os.getsid(worker) != os.getsid(0)
    assert os.readlink(f"/proc/{worker}/fd/1") == os.devnull
    assert len(mock.requests) == 1

    release.set()
    await_worker(store.path)
    decision = session.propose("python check.py -v").decision
    assert "The rename did not help." in decision.reminder.text
    assert "step 5: repeated failure" in decision.review
    assert session.result().decision.reminder is None


def leave_reminder(session, store):
    """What a worker leaves after a repeated failure, without the cost of starting one."""
    plain = Session(store)
    failed = plain.fail_twice()
    [entry] = [entry for entry in store.bank.entries("s") if entry.kind == "failure"]
    offer = [[entry.id], "failure", "Advice."]
    store.journal.keep("s", outbox.OUTBOX, outbox.Finding(offer=offer, seq=failed.seq, failing=entry.key))
    return plain, entry


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        (lambda plain, entry: plain.say("Leave that."), "the user has spoken"),
        (lambda plain, entry: plain.run("python check.py"), "no longer holds"),
        (lambda plain, entry: [plain.run("date") for _ in range(7)], "moved on"),
        (
            lambda plain, entry: plain.store.bank.apply([Retire(entry.id, "")], by_person(plain.store)),
            "no longer holds",
        ),
    ],
)
def test_a_stale_reminder_is_dropped(session, store, meanwhile, why):
    meanwhile(*leave_reminder(session, store))
    decision = session.propose("ls").decision
    assert decision.reminder is None
    assert why in decision.review


def test_a_reminder_about_an_action_that_has_worked_since_is_dropped(session, mock, store):
    mock.answers += ADVICE
    session.fail_twice()
    await_worker(store.path)
    Session(store).run("python check.py")
    assert "has worked since" in session.propose("ls").decision.review


def test_a_reminder_waits_for_an_event_of_its_own_agent_that_can_carry_it(session, store):
    leave_reminder(session, store)
    assert session.propose("ls", agent="helper").decision.reminder is None
    assert session.coach.record(Result("unknown")).decision.reminder is None
    assert "Advice." in session.propose("ls").decision.reminder.text


def test_the_gates_choice_comes_with_the_result(mock, store):
    session = Session(store, background_adviser(Setup(gate_model=MODEL)))
    session.say("Never edit anything under tests/.")
    mock.answers.append(lambda body: id_of(body, "Never edit"))
    assert session.propose("sed -i s/a/b/ /tmp/tests/fixtures.json").decision.reminder is None
    await_worker(store.path)
    assert session.result().decision.reminder[:2] == ("after", "rule")


def test_the_budget_holds_across_workers(session, mock, store):
    Path(places.config_file()).write_text("token_budget = 5000")
    mock.fallback = lambda body: Answer(quiet(body), usage=(4500, 10))
    for message in ("Fix the totals, please.", "And the averages too, please."):
        session.say(message)
        await_worker(store.path)
    assert [role_of(body) for body in mock.requests] == ["edit"]
    decision = session.propose("ls").decision
    assert "4,510 used" in decision.fault
    assert not decision.silence


@needs_proc
def test_a_killed_worker_is_a_fault_and_its_call_stays_charged(session, mock, store):
    mock.answers.append(Answer(fault="stall"))
    session.say("Fix the totals, please.")
    assert mock.stalling.wait(60)
    [worker] = workers(store)
    os.kill(worker, signal.SIGALRM)
    await_worker(store.path)
    assert "ended without an answer" in session.propose("ls").decision.fault
    calls, sent, received, _ = store.journal.state("s", "review:usage")
    assert (calls, sent > 500, received) == (1, True, 2048)
