"""`attach` with no host, in worktrees and through links, and what `doctor` makes of it."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.commands import attempt, coachtui, git
from support.hooks import HOSTS
from support.log_samples import as_lines, codex_says
from support.terminal_user import TerminalUser

from coachtui import hosts

every_host = pytest.mark.parametrize("name", hosts.HOOKED)


def write(path, text):
    path = Path(path).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps(text))
    return path


def doctor(check):
    return next(finding for finding in attempt("doctor", "--json").records if finding["check"] == check)


def commit(project):
    git(project, "init", "-q")
    git(project, "add", "-A")
    git(project, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "Begin")


def worktree(project, name="tree"):
    git(project, "worktree", "add", project.parent / name)
    return project.parent / name


def program(monkeypatch, name, script=""):
    write(f"~/bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o700)
    monkeypatch.setenv("PATH", f"{Path.home()}/bin:{os.environ['PATH']}")


def test_with_no_host_it_attaches_those_installed_and_in_a_pipe_only_names_the_next_steps(project, monkeypatch):
    assert "no agent was found" in attempt("attach").err
    program(monkeypatch, "pi")
    write("~/.cursor/argv.json", {})
    write("AGENTS.md", "Never run ls.")
    assert [change["host"] for change in coachtui("attach", "--dry-run", "--json").records] == ["pi", "cursor"]
    assert os.listdir(project) == ["AGENTS.md"]
    assert "`coachtui rules compile`" in coachtui("attach").out and doctor("pi")["detail"].startswith("attached")
    assert coachtui("detach").out.count("Detached") == 2 and os.listdir(project) == ["AGENTS.md"]


@pytest.mark.parametrize("agrees", [True, False])
def test_on_a_terminal_it_shows_the_files_asks_and_offers_to_learn(project, agrees):
    meta = {"type": "session_meta", "payload": {"id": "s", "cwd": str(project)}}
    said = codex_says("user", "From now on, never run git push.")
    write("~/.codex/sessions/2026/01/02/rollout-a.jsonl", as_lines([meta, said]))
    write("AGENTS.md", "Never run ls.")
    with closing(TerminalUser("attach")) as user:
        user.sees("Attach?")
        assert user.saw(".codex/hooks.json") and not os.path.exists(".codex")
        user.press("y\r" if agrees else "n\r")
        for question, answer in (("Learn from them?", "\r"), ("draft exact rules", "n\r")) if agrees else ():
            user.sees(question)
            user.press(answer)
        assert (user.ended() == 0) == os.path.exists(".codex") == agrees
    assert ("git push" in coachtui("memory", "list").out) == agrees


def test_on_a_terminal_it_offers_to_compile_the_rules():
    write("~/.cursor/argv.json", {})
    write("AGENTS.md", "Never run ls.")
    with closing(TerminalUser("attach")) as user:
        for question in ("Attach?", "draft exact rules"):
            user.sees(question)
            user.press("y\r")
        user.sees("--model")  # `rules compile` found no agent that can be a model
        assert user.ended() == 0 and os.path.exists(".cursor/hooks.json")


def test_one_hosts_trouble_does_not_stop_the_next_and_a_plugin_is_not_doubled(monkeypatch):
    program(monkeypatch, "codex"), program(monkeypatch, "pi"), program(monkeypatch, "coachtui")
    write("~/.claude/settings.json", {"enabledPlugins": {"coachtui@coachtui": True}})
    write(".codex/hooks.json", "[")
    said = attempt("attach")
    assert said.status == 1 and "hooks.json" in said.err and "Attached to pi" in said.out
    assert not os.path.exists(".claude") and "as a plugin" in doctor("claude-code")["detail"]


@every_host
def test_attaching_in_the_main_checkout_reaches_its_worktrees_and_detaching_leaves_nothing(name, project, monkeypatch):
    commit(project)
    tree, excluded = worktree(project), (project / ".git/info/exclude").read_text()
    coachtui("attach", name)
    assert not git(tree, "status", "--porcelain") and not git(project, "status", "--porcelain")
    monkeypatch.chdir(tree)
    assert doctor(name)["detail"].startswith("attached") and "no event yet" in doctor(name)["detail"]
    monkeypatch.chdir(project)
    coachtui("detach", name)
    assert os.listdir(tree) == os.listdir(project) == [".git"]
    assert (project / ".git/info/exclude").read_text() == excluded


@pytest.mark.parametrize("name", ["codex", "gemini"])
def test_doctor_tells_of_a_later_worktree_that_is_not_reached(name, project, monkeypatch):
    commit(project)
    coachtui("attach", name)
    monkeypatch.chdir(worktree(project))
    assert doctor(name)["state"] == "warn" and "does not reach this worktree" in doctor(name)["detail"]
    assert coachtui("attach", name).out.startswith("Attached") and "no event yet" in doctor(name)["detail"]


@pytest.mark.parametrize("leaver", ["project", "tree"])
def test_detaching_one_worktree_keeps_anothers_settings_out_of_git(project, monkeypatch, leaver):
    commit(project)
    folders = (project, worktree(project))
    for folder in folders:
        monkeypatch.chdir(folder)
        coachtui("attach", "claude-code")
    monkeypatch.chdir(project.parent / leaver)
    coachtui("detach", "claude-code")
    assert sum((folder / ".claude").exists() for folder in folders) == 1
    assert not any(git(folder, "status", "--porcelain", "-uall") for folder in folders)


@pytest.mark.parametrize("tracked", [True, False])
@pytest.mark.parametrize(("link", "target"), [(".codex", "conf[1]"), (".codex/hooks.json", "../conf[1]/hooks.json")])
def test_a_file_behind_a_link_is_spared_if_tracked_and_else_kept_out_of_git(project, link, target, tracked):
    if not tracked:
        commit(project)
    real = write("conf[1]/hooks.json", "{}")
    if tracked:
        commit(project)
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(target)
    assert attempt("attach", "codex").status == tracked and ("coachtui" in real.read_text()) != tracked
    assert "conf" not in git(project, "status", "--porcelain", "-uall")


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("claude-code", "~/.claude/settings.json", {"disableAllHooks": True}),
        ("codex", "~/.codex/config.toml", "[features]\nhooks = false"),
        ("gemini", "~/.gemini/settings.json", '{"hooksConfig": {"enabled": false}} // for now'),
    ],
)
def test_hooks_that_the_users_settings_switch_off(name, file, text):
    write(file, text)
    assert "switches all hooks off" in coachtui("attach", name).out
    next(kind for kind in HOSTS if kind.name == name)().fail()
    assert doctor(name)["state"] == "warn" and "switches all hooks off" in doctor(name)["detail"]


def test_a_project_may_switch_them_on_again():
    write("~/.claude/settings.json", {"disableAllHooks": True})
    write(".claude/settings.json", {"disableAllHooks": False})
    assert "switches all hooks off" not in coachtui("attach", "claude-code").out


def test_hooks_from_an_earlier_version_are_sound_and_attaching_again_adds_events():
    coachtui("attach", "claude-code")
    path = Path(".claude/settings.local.json")
    hooks = json.loads(path.read_text())["hooks"]
    write(path, {"hooks": {event: hooks[event] for event in hooks.keys() - {"PostToolBatch", "SubagentStart"}}})
    HOSTS[0]().fail()
    assert doctor("claude-code")["state"] == "ok" and "again adds newer events" in doctor("claude-code")["detail"]
    coachtui("attach", "claude-code")
    assert "again" not in doctor("claude-code")["detail"]


def test_a_git_or_an_sqlite_that_is_too_old(monkeypatch):
    program(monkeypatch, "git", "echo git version 2.27.0")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "is 2.27" in doctor("git")["detail"] and doctor("sqlite")["state"] == "fail"
