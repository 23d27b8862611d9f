"""The commands that open the TUI, as processes on a pty."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from support.terminal_user import TerminalUser
from support.tui import FIRST, record

LOG = json.dumps({"type": "user", "text": "Paint the shed."})


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("arguments", [[], ["watch"]])
def test_without_a_terminal_there_is_one_clear_line(arguments):
    ended = subprocess.run([sys.executable, "-m", "coachtui", *arguments], capture_output=True, text=True)
    assert ended.returncode == 1 and re.fullmatch("coachtui: the TUI needs a terminal.*\n", ended.stderr)


def test_watch_follows_another_process_and_honours_no_color(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with closing(TerminalUser("watch")) as person:
        person.sees("Waiting for a session")
        record(FIRST)
        person.sees("jq .name package.json")
        assert not re.search(r"\x1b\[(\d+;)*([34][0-8]|9[0-7]|10[0-7])[;m]", person.output)
        person.press("\x03")
        assert person.ended() == 0


def test_keys_work_when_the_log_came_on_standard_input(project, scratch, monkeypatch):
    (project / "log").write_text(LOG)
    piped = project / "piped"
    piped.write_text(f'#!/bin/sh\ncat log | "{sys.executable}" "$@"')
    piped.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(piped))
    with closing(TerminalUser("replay", "-")) as person:
        person.sees("Paint the shed.")
        person.press("q")
        assert person.ended() == 0 and not os.listdir(scratch)


def test_a_hang_up_leaves_no_scratch_store(project, scratch):
    (project / "log").write_text(LOG)
    with closing(TerminalUser("replay", "log")) as person:
        person.sees("Paint the shed.")
        assert os.listdir(scratch)
        person.process.send_signal(signal.SIGHUP)
        person.ended()
    assert not os.listdir(scratch)
