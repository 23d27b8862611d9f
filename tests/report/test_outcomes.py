"""What came of each hold, in sessions that go through a host's hooks."""

from datetime import date
from pathlib import Path

import pytest
from support.commands import coachtui, shell, user, write_log
from support.hooks import ClaudeCode
from support.reporting import report

from coachtui.manage.report.building import build
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store
from coachtui.places import project_at

FAST, ERROR = "tidy --fast a.css", "tidy: unknown option --fast"


def held(command):
    host = ClaudeCode("second")
    host.prompt("Tidy up again.")
    assert host.before(command)
    return host


@pytest.fixture
def agent():
    """It has read a hold of a call that failed in an earlier session."""
    first = ClaudeCode("first")
    first.prompt("Tidy up.")
    first.run(FAST, ERROR, 2)
    first.run("tidy a.css", "3 files tidied")
    host = held(FAST)
    host.send("PostToolBatch")
    return host


def outcomes():
    return [hold["outcome"] for hold in report()["holds"]]


@pytest.mark.parametrize(
    ("runs", "outcome"),
    [
        ([("tidy a.css", "3 files tidied")], "changed"),
        ([(FAST, ERROR, 2)], "failed"),
        ([("tidy --fast b.css", ERROR, 2)], "failed"),
        ([("ls", "src"), (FAST, ERROR, 2), ("tidy a.css", "3 files tidied")], "failed"),
        ([("mkdir out",), (FAST, ERROR, 2)], "failed"),
        ([(FAST, "3 files tidied")], "right"),
        ([(FAST, "tidy: disk quota exceeded", 1)], "overrode"),
        ([("mkdir out",), (FAST, "3 files tidied")], "unknown"),
        ([("brew upgrade tidy",), (FAST, "3 files tidied")], "changed"),
        ([("ls", "src")], "unknown"),
        ([], "unknown"),
    ],
)
def test_the_outcome_follows_from_what_ran_next(agent, runs, outcome):
    for run in runs:
        agent.run(*run)
    assert outcomes() == [outcome]


def test_a_retry_with_no_result_is_not_judged(agent):
    assert not agent.before(FAST)
    assert outcomes() == ["overrode"]


def test_what_follows_the_persons_next_message_is_no_answer_to_the_hold(agent):
    agent.prompt("Stop, do the docs.")
    agent.run("make docs")
    assert outcomes() == ["unknown"]


def test_calls_sent_together_are_one_hold_and_no_answer_to_it():
    Path("AGENTS.md").write_text("Never run `git stash`.\n")
    host = ClaudeCode()
    host.send("PostToolBatch")
    assert host.before("git stash") and host.before("git stash -u")
    host.run("make")
    assert outcomes() == ["unknown"]


def test_a_command_that_works_against_a_rule_does_not_make_the_agent_right():
    Path("AGENTS.md").write_text("Never run `git stash`.\n")
    host = held("git stash")
    host.send("PostToolBatch")
    host.run("git stash", "Saved")
    data = report()
    assert [hold["outcome"] for hold in data["holds"]] == ["overrode"] and data["broken"][0]["times"] == 1


@pytest.mark.parametrize(("runs", "outcome"), [([("make test", "3 passed")], "changed"), ([], "overrode")])
def test_a_held_finish(runs, outcome):
    Path("AGENTS.md").write_text("Always run `make test` before you finish.\n")
    host = ClaudeCode()
    host.prompt("Fix it.")
    host.run("echo 'x = 1' >> a.py")
    assert host.stop()
    for run in runs:
        host.run(*run)
    host.stop(again=True)
    assert outcomes() == [outcome]


def test_a_hold_that_no_agent_got_is_not_counted():
    coachtui("memory", "learn", write_log("a.jsonl", user("Never run `git push`."), shell("ls"), shell("git push")))
    shadowed = ClaudeCode("shadowed", "--shadow")
    shadowed.prompt("Never run `git stash`.")
    shadowed.run("git stash")
    assert outcomes() == []


def test_marks_show_and_holds_are_counted_by_day(agent):
    agent.run("tidy a.css", "3 files tidied")
    with Store.open(project_at().store_path) as store:
        record = next(store.journal.spoken("before"))
        set_mark(store, record.seq, "wrong")
        made = build(store, project_at().root)
    assert made.days == [(date.fromtimestamp(record.at), {"changed": 1})]
    assert made.holds[0].place[:2] == ("second", record.number)
    assert "You marked 1 as wrong" in " ".join(coachtui("report").out.split())
