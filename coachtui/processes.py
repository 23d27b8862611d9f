"""Finding and ending everything that a command started."""

import os
import signal
import subprocess
import time
from collections.abc import Collection
from contextlib import suppress

GRACE = 1.0
"""Seconds between asking and forcing, so that tools such as git can remove their lock files."""


def started_by(sessions: Collection[int]) -> set[int]:
    """Live processes in these sessions, and their descendants.

    A process group is not enough: `timeout` and job control start new groups, and test runners new sessions.
    """
    parents = _parents()
    found = set()
    for pid in parents:
        with suppress(OSError):
            if os.getsid(pid) in sessions:
                found.add(pid)
    while children := {pid for pid, parent in parents.items() if parent in found} - found:
        found |= children
    return found


def end(sessions: Collection[int]) -> None:
    """Return once the sessions' processes are gone, or have outlasted even SIGKILL."""
    if not sessions:
        return
    doomed = started_by(sessions)
    try:
        _signal(doomed, signal.SIGTERM)
        _await_end(doomed)
    finally:
        doomed = (doomed & _parents().keys()) | started_by(sessions)
        for session in sessions:
            # The group as a whole, which catches a child forked since the list was made.
            with suppress(OSError):
                os.killpg(session, signal.SIGKILL)
        _signal(doomed, signal.SIGKILL)
        _await_end(doomed)


def _signal(pids: Collection[int], number: int) -> None:
    for pid in pids:
        with suppress(OSError):
            os.kill(pid, number)


def _await_end(pids: set[int]) -> None:
    deadline = time.monotonic() + GRACE
    while pids and pids & _parents().keys() and time.monotonic() < deadline:
        time.sleep(0.02)


def _parents() -> dict[int, int]:
    """The parent of each process that is not a zombie."""
    if not os.path.exists("/proc/self/stat"):
        table = subprocess.run(["/bin/ps", "-A", "-o", "pid=,ppid=,stat="], capture_output=True, text=True).stdout
        rows = (line.split() for line in table.splitlines())
        return {int(pid): int(parent) for pid, parent, state in rows if not state.startswith("Z")}
    parents = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, ValueError), open(f"/proc/{name}/stat", "rb") as file:
            state, parent = file.read().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                parents[int(name)] = int(parent)
    return parents
