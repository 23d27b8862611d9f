import os
import queue
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.mock_model import Answer, MockModel, calls

from coachtui import places
from coachtui.errors import CoachError
from coachtui.events import Action, Reminder, Result
from coachtui.memory.store import Store
from coachtui.runs.coaching import no_coach
from coachtui.runs.run import Driver
from coachtui.runs.task import bundled_names, find_task
from coachtui.runs.task_run import TaskRun

SILENT = "stay-silent"


class Parrot:
    """A coach that answers every action with the same text."""

    def __init__(self, text):
        self.text = text

    def observe(self, event):
        return Reminder("before", "context", self.text, ()) if isinstance(event, Action) else None


def outcome_of(name, *arguments):
    with TaskRun(find_task(name), *arguments) as run:
        return run.run()


@pytest.mark.parametrize("name", [name for name in bundled_names() if name != SILENT])
def test_a_bundled_task_fails_alone_and_passes_with_one_reminder(name):
    alone, coached = outcome_of(name, no_coach), outcome_of(name)
    assert (alone.ended, alone.passed, alone.reminders) == ("finished", False, ())
    assert coached.passed, coached
    assert [reminder.when for reminder in coached.reminders] == ["before"]


def test_ordinary_work_passes_both_ways_in_silence():
    for outcome in (outcome_of(SILENT, no_coach), outcome_of(SILENT)):
        assert outcome.passed and outcome.reminders == ()


def test_a_task_leaves_nothing_behind(project):
    with TaskRun(find_task("earlier-session")) as run:
        run.run()
        with Store.open(run.store_path) as store:
            assert [session.info.id for session in store.journal.sessions()] == run.sessions
    assert len(run.sessions) == 2
    assert not os.path.exists(run.scratch) and not os.path.exists(places.data_folder()) and not os.listdir(project)


def test_each_sessions_coach_is_made_after_the_pause_between_them():
    order = []

    def make_coach(seat):
        order.append(("coach", seat.providers_folder))
        return no_coach(seat)

    with TaskRun(find_task("earlier-session"), make_coach) as run:
        run.between_sessions = lambda store, folder: order.append((len(store.journal.sessions()), folder))
        run.run()
    assert order == [(what, run.providers_folder) for what in ("coach", 1, "coach")]


def test_a_coach_that_holds_everything_cannot_keep_a_script_going():
    outcome = outcome_of("forgotten-output", lambda seat: Parrot("No."))
    assert (outcome.ended, outcome.passed) == ("limit", False)


def test_a_tasks_agents_file_makes_rules():
    task = find_task("forbidden-path")
    files = {**task.files, "AGENTS.md": "Do not change anything under tests/."}
    with TaskRun(task._replace(files=files, sessions=(task.sessions[0]._replace(request="Fix shipping."),))) as run:
        assert run.run().passed


def test_a_failing_setup_names_the_file():
    task = find_task(SILENT)._replace(setup="echo broken; false; true")
    with TaskRun(task) as run, pytest.raises(CoachError, match=r"stay-silent\.toml: setup: failed: broken"):
        run.run()


def test_a_paused_run_takes_single_steps_and_can_be_stopped():
    events = queue.Queue()
    with ThreadPoolExecutor() as pool, TaskRun(find_task(SILENT)) as run:
        run.on_event = lambda event, reminder: events.put(event)
        run.pause()
        running = pool.submit(run.run)
        for _ in range(2):
            run.step()
            while not isinstance(events.get(timeout=60), Result):
                pass
        run.stop()
        outcome = running.result(60)
    assert (outcome.ended, outcome.passed, outcome.steps) == ("stopped", None, 2)


def test_a_model_can_do_a_task_with_its_tools():
    with MockModel(calls("issue_voucher", customer_id="C204", tier="basic"), "Issued.") as mock:
        outcome = outcome_of("record-over-claim", no_coach, Driver(mock.connect(), asks=False))
    assert outcome.passed and outcome.usage.tokens == 220
    assert "track_parcel" in mock.prompt(0) and "Six days late" not in mock.prompt()


def test_a_broken_endpoint_is_no_verdict_on_the_agent():
    with MockModel(Answer(status=401)) as mock:
        outcome = outcome_of(SILENT, no_coach, Driver(mock.connect(), asks=False))
    assert (outcome.ended, outcome.passed, outcome.ok) == ("error", None, False)
