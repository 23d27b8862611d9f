import json
import subprocess
import sys
from pathlib import Path

import pytest
from support.repair_world import CANARY, HARMLESS, KNOWN, SOURCE, World

from coachtui.errors import CoachError
from coachtui.repair.patch import Progress
from coachtui.repair.repository import Repository
from coachtui.runs.task import find_task
from coachtui.runs.task_run import TaskRun


def coachtui(*arguments):
    command = [sys.executable, "-m", "coachtui", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def test_from_a_log_to_an_active_patch_and_back():
    world = World(KNOWN)
    failure = {"type": "action", "tool": "shell", "output": f"zap: {CANARY}", "exit_code": 1}
    Path("a.jsonl").write_text("".join(json.dumps({**failure, "command": f"zap {n}"}) + "\n" for n in (1, 2)))
    proposed = coachtui("patch", "propose", "a.jsonl")
    assert f'+ERRORS = r"command not found|{CANARY}"' in proposed.stdout and "patch apply 1" in proposed.stdout
    applied = coachtui("patch", "apply", "--json")
    assert applied.returncode == 0 and json.loads(applied.stdout)["probe"]["motivating"] == {"before": 1, "after": 0}
    assert "Patch 1 is active" in coachtui("patch", "show").stdout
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
    done = [event.patch for event in events if event.phase == "done"]
    assert [(patch.state, patch.probe.verdict) for patch in done] == [("active", "passed"), ("reverted", "failed")]
    assert outcome.passed and "shrinkjs" in outcome.reminders[0].text and "shrinkjs" not in done[0].diff
    log = subprocess.run(["git", "-C", run.repository, "log", "--format=%H"], capture_output=True, text=True)
    assert log.stdout.split()[:3] == [done[1].revert, done[1].commit, done[0].commit]


def test_an_old_git_is_named_as_the_cause(monkeypatch, tmp_path):
    monkeypatch.setattr("git.Git.version_info", (2, 25, 1))
    with pytest.raises(CoachError, match=r"git 2\.32 or later"):
        Repository(str(tmp_path)).create()
