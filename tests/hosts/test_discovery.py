import hashlib
import os
import re
from pathlib import Path

import pytest
from support.commands import git
from support.log_samples import REQUEST, SAMPLES, as_lines, claude, codex_says, copilot, pi

from coachtui.hosts.discovery import find


def save(path, records, modified=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_lines(records))
    os.utime(path, (modified, modified))
    return str(path)


def claude_log(home, cwd, **options):
    folder = home / "projects" / re.sub(r"\W|_", "-", str(cwd))
    return save(folder / "s.jsonl", [claude("user", REQUEST, cwd=str(cwd))], **options)


def codex_log(home, cwd, name="a", modified=1, **meta):
    records = [{"type": "session_meta", "payload": {"cwd": str(cwd), **meta}}, codex_says("user", REQUEST)]
    return save(home / f"sessions/2026/01/02/rollout-{name}.jsonl", records, modified)


def gemini_log(home, cwd, **options):
    path = save(home / ".gemini/tmp/slug/chats/session-1.jsonl", SAMPLES["gemini"], **options)
    (home / ".gemini/tmp/slug/.project_root").write_text(str(cwd))
    return path


@pytest.mark.parametrize("moved", [False, True])
def test_each_hosts_logs_are_found_newest_first(project, tmp_path, monkeypatch, moved):
    home = tmp_path if moved else Path.home()
    if moved:
        for variable, folder in (("CLAUDE_CONFIG_DIR", ".claude"), ("CODEX_HOME", ".codex"), ("GEMINI_CLI_HOME", "")):
            monkeypatch.setenv(variable, str(home / folder))
    expected = [
        (codex_log(home / ".codex", project, modified=3), "codex", 3, REQUEST),
        (gemini_log(home, project, modified=2), "gemini", 2, REQUEST),
        (claude_log(home / ".claude", project / "sub"), "claude-code", 1, REQUEST),
    ]
    assert find(str(project)) == expected


def test_other_projects_and_sub_agents_are_left_out(project):
    home, neighbour = Path.home(), f"{project}-two"
    claude_log(home / ".claude", neighbour)
    codex_log(home / ".codex", neighbour)
    codex_log(home / ".codex", project, "b", source={"subagent": "review"})
    gemini_log(home, neighbour)
    assert find(str(project)) == []


def test_an_older_gemini_chat_is_found_by_the_hash_of_the_path(project):
    folder = Path.home() / ".gemini/tmp" / hashlib.sha256(bytes(project)).hexdigest()
    save(folder / "chats/session-1.json", [{"sessionId": "s", "messages": [{"type": "user", "content": "Go."}]}])
    assert [log.title for log in find(str(project))] == ["Go."]


@pytest.mark.parametrize("ours", [True, False])
def test_the_newer_hosts_logs(project, ours):
    home, cwd = Path.home(), str(project) if ours else f"{project}-two"
    start = {"type": "session.start", "data": {"sessionId": "s", "context": {"cwd": cwd}}}
    save(home / ".copilot/session-state/s/events.jsonl", [start, copilot("user.message", content=REQUEST)], 4)
    save(home / ".pi/agent/sessions/--a--/s.jsonl", [{"type": "session", "cwd": cwd}, pi("user", REQUEST)], 3)
    said = {"role": "user", "message": {"content": [{"type": "text", "text": f"<user_query>{REQUEST}</user_query>"}]}}
    save(home / ".cursor/projects" / re.sub(r"\W|_", "-", cwd[1:]) / "agent-transcripts/s/s.jsonl", [said], 2)
    expected = [(host, REQUEST) for host in ("copilot", "pi", "cursor")]
    assert [(log.host, log.title) for log in find(str(project))] == expected * ours


def test_a_worktrees_logs_are_the_projects(project):
    git(project, "init", "-q")
    git(project, "-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "Begin")
    git(project, "worktree", "add", "../tree")
    path = codex_log(Path.home() / ".codex", project.parent / "tree")
    assert [log.path for log in find(str(project))] == [path]
