"""Secrets of every listed kind, in every place that a session has, by every way in: none is anywhere afterwards."""

import json
import os
import stat
from itertools import count
from pathlib import Path

import pytest
from support.commands import attempt, coachtui, git, learn_grounds_for_a_patch, shell, unheeded, user, write_log
from support.hooks import HOSTS, ClaudeCode, configure
from support.keeping import project_store
from support.mock_model import MockModel, calls
from support.reviewing import quiet
from support.terminal_user import TerminalUser

from coachtui import logs
from coachtui.hosts.hook import worker
from coachtui.logs.export import to_native
from coachtui.places import project_at

# Every secret holds this, so one search finds any of them, whole or cut short.
CORE = "Zq7Lm9Xw"
_EDGE = "-----{} OPENSSH PRIVATE" + " KEY-----"
KINDS = (
    "ghp_{}",
    "sk-ant-api03-{}",
    "eyJ{0}.eyJ{0}.{0}",
    "DEPLOY_TOKEN={}",
    "--password {}",
    "postgres://app:{}" + "@db/app",
    "'Authorization: Bearer {}'",
    f"'{_EDGE.format('BEGIN')}\n{{0}}\n{{0}}\n{_EDGE.format('END')}'",
)


def secrets(place):
    """Named after their place, so that a failure says which one leaked."""
    return [kind.format(f"{CORE}{place}{CORE * 4}") for kind in KINDS]


def token(place):
    return secrets(place)[0]


def every(place):
    return " ".join(secrets(place))


def leaks(data):
    data = (data.encode() if isinstance(data, str) else data).lower()
    return sorted({part[:12] for part in data.split(CORE.lower().encode())[1:]})


def assert_clean_state():
    home = Path(os.environ["COACHTUI_HOME"])
    paths = [home, *home.rglob("*")]
    assert {path.name: found for path in paths if path.is_file() and (found := leaks(path.read_bytes()))} == {}
    assert not leaks(" ".join(map(str, paths)))
    assert [str(path.relative_to(home)) for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


@pytest.fixture(autouse=True)
def lax_umask_and_a_watcher():
    """An open connection keeps the WAL, and with it every page that was ever written."""
    before = os.umask(0)
    with project_store() as store:
        store.journal.sessions()
        yield
    os.umask(before)


@pytest.fixture
def mock(monkeypatch):
    with MockModel() as mock:
        mock.fallback = quiet
        for name, value in mock.environment.items():
            monkeypatch.setenv(name, value)
        yield mock


def session_with_secrets():
    lines = [user(f"{token('title')} Deploy it. Never run `release {token('rule')}`. {every('user')}")]
    for secret, shown in zip(secrets("command"), secrets("output"), strict=True):
        failing = shell(f"deploy {secret}", f"deploy: permission denied for {shown}", 1, thought=every("thought"))
        lines += [failing, failing]
    lines += [
        shell("ls", cwd=f"/srv/{token('cwd')}"),
        shell(f"export PATH=/opt/{token('env')}; git switch -c {token('branch')}"),
        shell("env", "x" * 5_975 + f" {every('cut')} " + "y" * 50_000 + f" {every('tail')} " + "z" * 5_900),
        {"type": "action", "tool": "write", "path": f"{token('path')}.env", "args": {"content": every("file")}},
        {"type": "action", "tool": token("tool"), "args": {"password": CORE * 2, token("key"): [every("args")]}},
        {"type": "action", "tool": "upload", "args": {"body": "x" * 49_980 + f" {every('long')} " + "y" * 60_000}},
        {"type": "finish", "text": every("finish")},
    ]
    return write_log("session.jsonl", *lines)


def recording_with_secrets():
    info = {"id": token("id"), **{name: token(name) for name in ("host", "title", "cwd", "machine", "branch")}}
    return write_log(
        "recording.jsonl",
        {"format": "coachtui-recording", "version": 1, "session": info},
        {"type": "instructions", "path": f"{token('agents')}/AGENTS.md", "text": f"Never run `rm`. {every('md')}"},
        {"type": "action", "id": token("call"), "tool": "shell", "command": "rm a", "agent": token("agent")},
        {"type": "result", "id": token("call"), "output": "sh: rm: not found", "exit_code": 127},
    )


def everything_shown():
    lines = ["sessions list --json", "memory export", "memory export --format markdown", "memory graph", "doctor"]
    for session in coachtui("sessions", "list", "--json").records:
        lines += [f"sessions {verb} {session['id']}" for verb in ("show", "export", "export --format jsonl")]
    return "".join(coachtui(*line.split()).out for line in lines)


def test_logs_that_are_learnt_exported_and_made_into_training_data():
    given = (
        session_with_secrets(),
        recording_with_secrets(),
        write_log("more.jsonl", *[shell("x", "sh: x: not found", 127)] * 2),
    )
    coachtui("memory", "learn", *given)
    shown = everything_shown()
    assert "permission denied for [redacted]" in shown and not leaks(shown)
    coachtui("train", "data", "-o", "from-store")
    coachtui("train", "data", *given, "-o", "from-logs")
    examples = "".join(path.read_text() for path in Path().glob("from-*/*"))
    assert "deploy" in examples and not leaks(examples)
    assert_clean_state()


@pytest.mark.parametrize("command", ["replay", "replay --json", "replay --summary --json", "eval logs --misses --json"])
def test_what_is_printed_of_a_log(command):
    said = coachtui(*command.split(), session_with_secrets(), recording_with_secrets())
    assert said.out and not leaks(said.out + said.err)


@pytest.mark.parametrize("spooled", [False, True])
@pytest.mark.parametrize("kind", HOSTS)
def test_hooks_and_their_spool(kind, spooled):
    host, numbers = kind(token("session")), count()
    Path("AGENTS.md").write_text(f"Never run `publish {token('rule')}`. {every('md')}")
    if spooled:
        host.send = lambda event, **fields: worker.rescue(
            host.arguments, host.payload(event, **fields), 2e9 + next(numbers), every("cause")
        )
    host.prompt(every("user"))
    call = {**host.call(f"deploy {every('command')}"), "tool_use_id": token("call"), "agent_id": token("agent")}
    said = [host.before(call), host.after(call, f"permission denied {every('output')}", 1), host.before(call)]
    host.send(token("event"))
    host.stop(every("finish"))
    assert_clean_state()
    coachtui("doctor", "--fix")
    shown = everything_shown()
    assert "permission denied [redacted]" in shown and not leaks(shown + json.dumps(said))
    assert_clean_state()


def test_what_a_person_adds_edits_and_imports():
    coachtui("memory", "add", f"Log in with {every('add')}", "--about", token("about"))
    coachtui("memory", "edit", "k1", f"Never run `login {token('edit')}`.")
    header, entry, *_ = coachtui("memory", "export").records
    texts = {name: token(name) for name in ("key", "text", "quote", "session", "retired")}
    entry |= {**texts, "about": [f"program:{token('about')}"], "data": {token("name"): every("data")}}
    coachtui("memory", "import", write_log("export.jsonl", header, entry))
    assert not leaks(everything_shown())
    assert_clean_state()


def test_a_patch_its_history_and_its_model(mock):
    learn_grounds_for_a_patch()
    info = {"format": "coachtui-recording", "version": 1, "session": {"id": token("id")}}
    missed = write_log("more.jsonl", user(every("user")), *unheeded(f"DEPLOY_TOKEN={CORE * 3} pack"))
    events = [json.loads(line) for line in to_native(logs.read(missed)[0])][1:]
    coachtui("memory", "learn", write_log("named.jsonl", info, *events))
    mock.fallback = "I see no edit."
    attempt("patch", "propose", session_with_secrets(), "--model", "openai:mock")
    said = coachtui("patch", "propose", missed).out + coachtui("patch", "apply", "--yes").out
    history = git(project_at().providers_folder, "log", "--all", "--patch")
    assert "not in your PATH" in history and mock.requests
    assert not leaks(said + history + json.dumps(mock.requests))
    assert_clean_state()


@pytest.mark.parametrize("vendor", ["openai", "anthropic"])
def test_requests_of_the_agent_the_coach_and_the_gate(mock, vendor):
    Path("AGENTS.md").write_text(every("md"))
    Path("dotenv").write_text(every("file"))
    mock.answers += [
        calls("shell", every("thought"), command="cat dotenv"),
        calls("read", path="dotenv"),
        calls("shell", command=f"echo {token('command')}"),
        every("finish"),
    ]
    coachtui("run", every("request"), "--model", f"{vendor}:mock", "--yes", "--json")
    models = ("--coach-model", f"{vendor}:mock", "--gate-model", f"{vendor}:mock", "--review-every", "3")
    coachtui("replay", "--json", *models, session_with_secrets(), recording_with_secrets())
    assert "permission denied for [redacted]" in json.dumps(mock.requests)
    assert not leaks(json.dumps(mock.requests) + everything_shown())
    assert_clean_state()


def test_the_coached_shell_and_its_history():
    person = TerminalUser("shell")
    try:
        person.at_prompt()
        person.enter(f"echo {' '.join(secrets('typed')[:-1])}")
        person.press("\x04")
        assert person.ended() == 0
    finally:
        person.close()
    assert "echo [redacted]" in everything_shown()
    assert not leaks(b"".join(path.read_bytes() for path in Path.home().rglob("*") if path.is_file()))
    assert_clean_state()


def test_a_key_in_a_broken_config_is_not_repeated():
    configure(f"openai_api_key = {secrets('config')[1]}\n")
    said = attempt("doctor")
    assert ClaudeCode(apart=True).before("ls") is None
    assert "line 1" in said.out and not leaks(said.out + attempt("doctor").out)
