"""What version 1 of each format holds opens whole."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from support.commands import coachtui
from support.hooks import ClaudeCode, configure
from support.keeping import project_store
from support.old_files import FIXTURES, assert_holds, install_store

from coachtui import config, places
from coachtui.coach.loop import Coach
from coachtui.evaluation.labels import read_labels
from coachtui.events import SHELL, Action, Result, SessionInfo
from coachtui.memory.marks import marks
from coachtui.training import examples

OLD = FIXTURES / "v1"
EXPECTED = json.loads((OLD / "expected.json").read_text())
SESSIONS = ("monday", "tuesday")


def lines_of(name):
    return [json.loads(line) for line in (OLD / name).read_text().splitlines()]


def assert_memory_works():
    """Its rule and its note are said, and what was forgotten stays so."""
    host = ClaudeCode("today")
    assert "never run `git push`" in host.denial(host.before("git push"))
    assert "shared with QA" in host.denial(host.before("kubectl get pods"))
    with project_store() as store:
        coach = Coach(store, SessionInfo("on the same machine", machine="laptop"), seconds=30)
        for program in ("shellcheck", "hadolint"):
            coach.observe(Action(program, SHELL, program))
            coach.observe(Result(program, f"sh: {program}: not found", 127))
    learnt = coachtui("memory", "export", "--format", "markdown").out
    assert "hadolint" in learnt and "shellcheck" not in learnt


@pytest.fixture
def old_store():
    install_store(OLD)


def test_the_store_has_all_that_it_had(old_store):
    assert_holds(coachtui("memory", "list", "--all", "--json").records, EXPECTED["entries"])
    assert_holds(coachtui("sessions", "list", "--json").records, EXPECTED["sessions"])
    steps = [step for name in SESSIONS for step in coachtui("sessions", "show", name, "--json").records]
    assert_holds(steps, EXPECTED["steps"])
    assert "jq" in coachtui("memory", "search", "jq").out and "program:jq" in coachtui("memory", "graph").out
    with project_store() as store:
        assert {str(seq): mark for seq, mark in marks(store).items()} == EXPECTED["marks"]
        assert {entry.id: entry.part for entry in store.bank.entries()} == EXPECTED["parts"]
    assert set(EXPECTED["parts"].values()) == {"knowledge", "procedural", "status"}


def test_the_store_is_migrated_and_goes_on_working(old_store):
    assert "format 2" in coachtui("doctor").out
    assert_memory_works()
    assert {finding["state"] for finding in coachtui("doctor", "--json").records} == {"ok"}


def test_a_project_finds_its_folder_again():
    assert places.project_at("/srv/shop").folder == f"{places.data_folder()}/projects/shop-f1adcb1adffdf446"


@pytest.mark.parametrize("everywhere", [False, True])
def test_a_pause_lasts(everywhere):
    places.make_private(places.project_at().folder)
    Path(places.data_folder() if everywhere else places.project_at().folder, "paused").touch()
    host = ClaudeCode()
    host.prompt("Never run git push.")
    assert host.before("git push") is None


def test_a_spooled_event_is_taken_in():
    places.make_private(spool := f"{places.project_at().folder}/spool")
    shutil.copyfile(OLD / "spooled.json", f"{spool}/01790200000.000000-1.json")
    coachtui("doctor", "--fix")
    (step,) = coachtui("sessions", "show", "wednesday", "--json").records
    assert (step["command"], step["exit_code"]) == ("yq . a.yml", 127)


def test_attached_hooks_are_known_as_ours(project):
    (project / ".claude").mkdir()
    settings = shutil.copyfile(OLD / "claude-settings.json", project / ".claude/settings.local.json")
    coachtui("detach", "claude-code")
    assert json.loads(settings.read_text()) == {"model": "large"}


def test_the_export_is_imported():
    coachtui("memory", "import", OLD / "export.jsonl")
    assert_holds(coachtui("memory", "export").records[1:], lines_of("export.jsonl")[1:])
    assert_memory_works()


@pytest.mark.parametrize(("name", "sessions"), [("recording.jsonl", SESSIONS), ("trajectory.json", SESSIONS[:1])])
def test_an_exported_session_is_replayed(name, sessions):
    said = coachtui("replay", "--json", OLD / name)
    steps = [step for step in EXPECTED["steps"] if step["session"] in sessions]
    recorded = ("session", "step", "type", "tool", "command", "path", "text", "exit_code")
    assert_holds(said.records, [{key: step[key] for key in recorded if key in step} for step in steps])
    assert said.err == ""


def test_the_task_runs():
    (outcome,) = coachtui("run", OLD / "task.toml", "--json").records
    assert outcome["passed"] and [reminder["reason"] for reminder in outcome["reminders"]] == ["rule"]


def test_the_settings_are_read():
    configure(text := (OLD / "config.toml").read_text())
    assert_holds([config.load()._asdict()], [tomllib.loads(text)])


def test_the_labels_are_read():
    history = read_labels(str(OLD / "labels.jsonl"))
    assert [(segment.first, segment.last, segment.need, segment.kind) for segment in history.segments] == [
        (1, 2, None, "silence"),
        (3, 6, (3, 4, ("jq",), "after"), "missing tool"),
    ]


def test_the_training_examples_are_read():
    found = examples.read(str(OLD), "examples.jsonl")
    assert_holds([json.loads(json.dumps(examples.as_data(one))) for one in found], lines_of("examples.jsonl"))
