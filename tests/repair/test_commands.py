import json
import subprocess
import sys
from pathlib import Path

from support.repair_world import AGAIN, CANARY, HARMLESS, KNOWN, MISS, SOURCE, World

from coachtui.memory.marks import marks
from coachtui.memory.store import Store
from coachtui.repair.patch import Progress
from coachtui.runs.task import find_task
from coachtui.runs.task_run import TaskRun


def coachtui(*arguments):
    command = [sys.executable, "-m", "coachtui", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_from_a_log_to_an_active_patch_and_back():
    world = World(KNOWN, AGAIN)
    failure = {"type": "action", "tool": "shell", "output": f"zap: {CANARY}", "exit_code": 1}
    Path("a.jsonl").write_text("".join(json.dumps({**failure, "command": f"zap {n}"}) + "\n" for n in (1, 2)))
    proposed = coachtui("patch", "propose", "a.jsonl")
    assert f'+ERRORS = r"command not found|{CANARY}"' in proposed.stdout and "patch apply 1" in proposed.stdout
    assert proposed.stdout.index(f"a.jsonl step 2  zap 2 → zap: {CANARY}") < proposed.stdout.index("+ERRORS")
    applied = coachtui("patch", "apply", "--json")
    assert applied.returncode == 0 and json.loads(applied.stdout)["probe"]["motivating"] == {"before": 1, "after": 0}
    assert [step["outcome"] for step in json.loads(applied.stdout)["steps"]] == ["better", "better"]
    shown = coachtui("patch", "show").stdout
    assert "Patch 1 is active" in shown and f"again step 3  bop two → bop: {CANARY}" in shown
    assert coachtui("patch", "revert").returncode == 0 and world.in_force("ERRORS") == "command not found"
    assert coachtui("patch", "log").stdout.split("\t")[2] == "reverted"
    assert coachtui("patch", "path").stdout == f"{world.folder}\n"


def test_a_models_patch_needs_an_explicit_yes_without_a_terminal():
    world = World(KNOWN)
    world.offer(HARMLESS, author="openai:mock")
    assert coachtui("patch", "apply").returncode == 2 and world.in_force("MAX_AGE") == 1000
    assert coachtui("patch", "apply", "--yes").returncode == 0 and world.in_force("MAX_AGE") == 2000


def test_a_command_after_an_upgrade_says_which_patches_were_dropped():
    world = World(KNOWN)
    world.apply(HARMLESS)
    world.file.write_text(SOURCE.replace("\nMAX_AGE = 1000", "\nMAX_AGE = 1500"))
    assert "Patch 1 is dropped" in coachtui("patch", "log").stderr


def test_without_git_the_error_is_one_line_and_the_active_patch_stays(monkeypatch):
    world = World(KNOWN)
    world.apply(HARMLESS)
    monkeypatch.setenv("PATH", "/nowhere")
    failed = coachtui("patch", "propose")
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1 and "no `git` on PATH" in failed.stderr
    assert "active" in coachtui("patch", "log").stdout and world.in_force("MAX_AGE") == 2000


def test_the_bundled_task_commits_one_patch_reverts_another_and_then_catches_the_failure():
    events: list[Progress] = []
    with TaskRun(find_task("self-repair")) as run:
        run.on_patch = events.append
        outcome = run.run()
        with Store.open(run.store_path) as store:
            last = store.journal.sessions()[-1].info.id
            notices = [record.decision.notice for record in store.journal.records(last)]
    done = [event.patch for event in events if event.phase == "done"]
    assert [(patch.state, patch.probe.verdict) for patch in done] == [("active", "passed"), ("reverted", "failed")]
    assert any("patch 1" in notice for notice in notices)
    assert outcome.passed and "shrinkjs" in outcome.reminders[0].text and "shrinkjs" not in done[0].diff
    log = subprocess.run(["git", "-C", run.repository, "log", "--format=%H"], capture_output=True, text=True)
    assert log.stdout.split()[:3] == [done[1].revert, done[1].commit, done[0].commit]


def test_an_old_git_is_refused_in_one_line_even_where_the_repository_exists(monkeypatch, tmp_path):
    World(KNOWN).repairer().prepare()
    (tmp_path / "old").mkdir()
    (tmp_path / "old/git").write_text("#!/bin/sh\necho git version 2.31.8\n")
    (tmp_path / "old/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "old"))
    failed = coachtui("patch", "propose")
    assert failed.returncode == 1 and failed.stderr.count("\n") == 1 and "git 2.32 or later" in failed.stderr


def test_a_step_is_marked_by_its_number_or_as_the_latest_of_its_kind():
    world = World(MISS, KNOWN)

    def marked():
        with Store.open(world.project.store_path) as store:
            return marks(store)

    assert "Step 3 is marked wrong: cmake two" in coachtui("patch", "mark", "wrong", "kno").stdout
    assert json.loads(coachtui("patch", "mark", "missed", "miss", "1", "--json").stdout)["step"] == 1
    assert marked() == {1: "missed", 11: "wrong"}
    assert coachtui("patch", "mark", "none", "known").returncode == 0 and marked() == {1: "missed"}
    for wrong, said in (
        (["wrong", "miss"], "no reminder"),
        (["missed", "known", "3"], "spoke"),
        (["none", "miss", "9"], "no step 9"),
    ):
        assert said in coachtui("patch", "mark", *wrong).stderr
