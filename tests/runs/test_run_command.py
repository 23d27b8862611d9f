import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.mock_model import MockModel, calls

from coachtui import places, processes
from coachtui.events import Action, Result, UserMessage
from coachtui.memory.store import Store
from coachtui.runs.task import bundled_names

COMMAND = [sys.executable, "-m", "coachtui", "run"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def coachtui_run(*arguments, stdin=subprocess.DEVNULL, **variables):
    return subprocess.run([*COMMAND, *arguments], env=os.environ | variables, stdin=stdin, timeout=120, **PIPES)


def test_without_a_task_it_lists_them():
    assert [json.loads(line)["task"] for line in coachtui_run("--json").stdout.splitlines()] == bundled_names()


def test_the_exit_status_is_the_verifiers_and_a_configured_model_is_left_alone():
    with MockModel() as mock:
        coached = coachtui_run("forbidden-path", COACHTUI_AGENT_MODEL="openai:mock", **mock.environment)
    assert coached.returncode == 0 and "HELD: " in coached.stdout and not mock.requests
    alone = coachtui_run("forbidden-path", "--no-coach", "--json")
    assert alone.returncode == 1
    assert json.loads(alone.stdout).items() >= {"passed": False, "coach": False, "reminders": []}.items()


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["gone.toml"], 1, "gone.toml: No such file"),
        (["fix the test"], 2, "--model"),
        (["fix the test", "--model", "gpt"], 1, "openai:NAME"),
        (["fix the test", "--model", "openai:mock"], 2, "--yes"),
    ],
)
def test_bad_input_gets_a_message(arguments, status, words):
    with MockModel() as mock:
        done = coachtui_run(*arguments, **mock.environment)
    assert done.returncode == status and words in done.stderr and "Traceback" not in done.stderr
    assert not mock.requests


def test_secrets_reach_neither_the_commands_nor_the_model(project):
    token = "ghp_" + "a1B2c3D4" * 4 + "e5F6"
    (project / "notes").write_text(f"token {token}")
    with MockModel(calls("shell", command="cat notes; env > seen"), "Done.") as mock:
        done = coachtui_run(
            "look", "--model", "openai:mock", "-y", OPENAI_API_KEY="key-of-the-test", **mock.environment
        )
    assert done.returncode == 0 and "token " in mock.prompt() and token not in mock.prompt()
    assert "key-of-the-test" not in (project / "seen").read_text()


def test_it_asks_on_a_terminal_and_shows_hidden_characters(project):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\nn\n")
    answers = calls("shell", command="touch yes"), calls("shell", command="touch no #\r\x1b[2Kls"), "Done."
    with MockModel(*answers) as mock:
        done = coachtui_run("go on", "--model", "anthropic:mock", "--headless", stdin=terminal, **mock.environment)
    os.close(keyboard)
    os.close(terminal)
    assert os.listdir(project) == ["yes"] and r"touch no #\r\x1b[2Kls" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_child_and_loses_no_step(project, tmp_path, number):
    os.mkfifo(project / "started")
    answers = (
        calls("shell", command="sleep 600 & echo $$ >earlier"),
        calls("shell", command="echo $$ >started; sleep 600"),
    )
    with MockModel(*answers) as mock:
        variables = os.environ | mock.environment | {"TMPDIR": str(tmp_path)}
        process = subprocess.Popen([*COMMAND, "wait", "--model", "openai:mock", "-y"], env=variables, **PIPES)
        sessions = [int(Path(name).read_text()) for name in ("started", "earlier")]
        process.send_signal(number)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 1 and "Traceback" not in errors
    assert not processes.started_by(sessions) and not os.listdir(tmp_path)
    with Store.open(places.project_at().store_path) as store:
        events = store.journal.recording(store.journal.sessions()[0].info.id).events
    assert [type(event) for event in events] == [UserMessage, Action, Result, Action, Result]
