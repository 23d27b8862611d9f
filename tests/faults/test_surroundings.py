"""Odd places to be run in, and odd places to print to."""

import os
import subprocess

import pytest
from support.commands import COACHTUI, attempt, coachtui
from support.terminal_user import TerminalUser

from coachtui import processes


def test_a_terminal_that_is_not_utf8(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    done = subprocess.run([*COACHTUI, "memory", "add", "Use `λ → μ`.", "--about", "λ.py"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and b"?.py" in done.stdout


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["memory list --json", "memory export"])
def test_output_to_a_full_disk(command):
    coachtui("memory", "add", "Careful.")
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COACHTUI, *command.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "make room" in done.stderr


def test_output_to_a_reader_that_has_gone():
    coachtui("memory", "add", "Careful.")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COACHTUI, "memory", "list", "--json"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_folder_that_has_been_removed(project):
    project.rmdir()
    status, _, err = attempt("memory", "list")
    project.mkdir()
    assert status == 1 and "the current folder" in err


@pytest.mark.skipif(not os.path.exists("/bin/ps"), reason="needs ps")
def test_processes_are_ended_where_there_is_no_proc(monkeypatch):
    exists = os.path.exists
    monkeypatch.setattr(os.path, "exists", lambda path: not str(path).startswith("/proc/") and exists(path))
    with subprocess.Popen(
        ["sh", "-c", "sleep 600 & echo $!; wait"], stdout=subprocess.PIPE, start_new_session=True
    ) as sh:
        assert {int(sh.stdout.readline()), sh.pid} == processes.started_by([sh.pid])
        processes.end([sh.pid])
        assert sh.stdout.read() == b""


def test_an_error_in_the_shells_prompt_waits_for_no_key(monkeypatch, tmp_path):
    """As when a terminal's answer comes while the prompt is being torn down."""
    fault = "import prompt_toolkit.renderer as r; r.Renderer.report_absolute_cursor_row = lambda *_: 1 / 0"
    (tmp_path / "sitecustomize.py").write_text(fault)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    user = TerminalUser("shell")
    try:
        user.sees("division by zero")
        user.press("echo $((6 * 7))\r")
        user.sees("42\n")
    finally:
        user.close()
