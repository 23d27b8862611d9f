"""Which project and which session an event belongs to."""

import os
import shutil
import time
from pathlib import Path

import pytest
from support.commands import attempt, coachtui, git
from support.hooks import HOSTS, ClaudeCode, Codex, Copilot, Pi, events

from coachtui.memory.store import Store
from coachtui.places import project_at

RULE = "Don't run git push."


def repository(path):
    git(".", "init", "-q", "-b", "main", path)
    git(path, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "Begin")
    return path


def projects():
    return os.listdir(Path(os.environ["COACHTUI_HOME"], "projects"))


@pytest.mark.parametrize("kind", HOSTS)
@pytest.mark.parametrize("nested", [repository, Path.mkdir])
def test_a_session_stays_with_the_project_in_which_it_began(kind, nested, project):
    nested(project / "lib")
    kind().prompt(RULE)
    assert kind(cwd=str(project / "lib")).before("git push")
    assert len(projects()) == 1 and events()[-1].cwd.rstrip("/") == str(project / "lib")


def test_a_pause_reaches_a_session_that_has_moved_on(project):
    coachtui("pause")
    ClaudeCode().prompt(RULE)
    ClaudeCode(cwd=str(repository(project / "lib"))).fail()
    assert len(projects()) == 1 and not events()


def test_in_a_worktree_a_session_has_that_worktrees_branch(project):
    git(repository(project), "worktree", "add", "-b", "release", project.parent / "tree")
    ClaudeCode().prompt("Never commit to release.")
    assert not ClaudeCode().before("git commit -m one")
    assert ClaudeCode(cwd=str(project.parent / "tree")).before("git commit -m two")


def test_where_a_session_began_is_forgotten_in_time():
    ClaudeCode("old").prompt(RULE)
    (anchor,) = Path(os.environ["COACHTUI_HOME"], "anchors").iterdir()
    os.utime(anchor, (1, 1))
    ClaudeCode().prompt(RULE)
    assert not anchor.exists()


def test_copilots_subagents_belong_to_the_session_at_the_top():
    Copilot().prompt(RULE)
    assert Copilot("a", agentId="a", parentAgentId="one").before("git push")
    assert Copilot("b", agentId="b", parentAgentId="a").before("git push")
    assert [event.agent for event in events()] == ["", "a", "b"]


@pytest.mark.parametrize("kind", [ClaudeCode, Codex, Pi])
def test_a_fork_takes_over_its_own_parents_rules_and_they_do_not_become_the_projects(kind):
    kind().prompt(RULE)
    kind("other").prompt("Don't use sudo.")
    log = Path.home() / "rollout-fork.jsonl" if kind is Codex else Path.home() / "fork.jsonl"
    log.write_text('{"id":"one","forkedFrom":{"sessionId":"one"},"forked_from_id":"one"}\n')
    fork = kind("fork")
    fork.send("SessionStart", source="fork", transcript_path=str(log), parent_log=str(log))
    assert fork.before("git push") and not fork.before("sudo ls") and not kind("new").before("git push")


@pytest.mark.parametrize(("age", "held"), [(0, [False, True]), (3600, [True, False]), (86_400, [False, False])])
def test_without_a_log_a_forks_parent_is_known_by_when_it_last_spoke(age, held):
    ClaudeCode().prompt(RULE)
    with Store.open(project_at().store_path) as store:
        store._db.execute("UPDATE sessions SET updated = ?", (time.time() - 3600,))
    ClaudeCode("other").prompt("Don't use sudo.")
    fork = ClaudeCode("fork")
    fork.send("SessionStart", source="fork", seconds_since_last_response=age)
    assert [bool(fork.before(command)) for command in ("git push", "sudo ls")] == held


def test_a_fork_follows_the_instruction_files_for_itself(project):
    (project / "CLAUDE.md").write_text("Never use sudo.\n")
    ClaudeCode().prompt("You may use sudo now.")
    fork = ClaudeCode("fork")
    fork.send("SessionStart", source="fork")
    fork.prompt("Now tidy up.")
    assert fork.before("sudo ls")
    (project / "CLAUDE.md").write_text("# Notes\n")
    fork.prompt("Go on.")
    assert not fork.before("sudo pwd")


def remembered(folder, monkeypatch):
    monkeypatch.chdir(folder)
    return "git push" in coachtui("memory", "list").out


def test_a_renamed_repository_keeps_its_memory_and_its_protected_paths(project, monkeypatch):
    repository(project)
    coachtui("memory", "add", "Never run git push.")
    ClaudeCode().prompt("From now on, never modify anything under gen/.")
    (project.parent / "deep").mkdir()
    assert remembered(project.rename(project.parent / "deep/shop"), monkeypatch) and len(projects()) == 1
    assert ClaudeCode("two").before("rm gen/a.py")


def test_a_copy_and_a_new_repository_in_the_old_place_take_no_memory_away(project, monkeypatch):
    repository(project)
    coachtui("memory", "add", "Never run git push.")
    assert not remembered(shutil.copytree(project, project.parent / "copy"), monkeypatch)
    old = project.rename(project.parent / "old")
    repository(project)
    assert not remembered(old, monkeypatch) and remembered(project, monkeypatch)


@pytest.mark.parametrize("across_disks", [False, True])
def test_where_a_move_cannot_be_proved_doctor_says_where_the_memory_is(project, monkeypatch, across_disks):
    new = project.parent / "shop"
    if across_disks:
        repository(project)
    coachtui("memory", "add", "Never run git push.")
    kept = project_at().folder
    if across_disks:
        time.sleep(0.02)  # past the tick of the file system's clock
        shutil.copytree(project, new)
        shutil.rmtree(project)
    else:
        project.rename(new)
    assert not remembered(new, monkeypatch)
    ClaudeCode().prompt("Go on.")
    assert f"may have been {project}, whose memory is in {kept}" in attempt("doctor").out
