"""Time and memory of `coachtui replay --json`, as a process of its own, start-up included."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import NamedTuple

from coachtui.errors import CoachError
from coachtui.evaluation.labels import History
from coachtui.events import SHELL
from coachtui.logs.export import to_native

# A process's peak memory starts at its parent's, so a small parent stands between us and the replay.
_WATCHER = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)
sys.exit(code)
"""
_PEAK_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class ReplaySpeed(NamedTuple):
    copies: int
    """How many times over the logs were given, all as sessions of one project."""
    commands: int
    seconds: float
    cpu_seconds: float
    peak_mb: float


def measure(logs: Sequence[str], copies: int) -> ReplaySpeed:
    replay = [sys.executable, "-P", "-m", "coachtui", "replay", "--json", "--", *list(logs) * copies]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        # An empty home and no variable of ours, so that no setting brings in a model.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("COACHTUI_")}
        started = time.monotonic()
        done = subprocess.run(
            [sys.executable, "-I", "-c", _WATCHER, *replay],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
            env={**environment, "COACHTUI_HOME": home},
            check=False,
        )
        seconds = time.monotonic() - started
        *complaints, usage = done.stderr.splitlines()
        if done.returncode:
            raise CoachError(complaints[-1].removeprefix("coachtui: ") if complaints else "the replay was killed")
        output.seek(0)
        commands = sum(json.loads(line).get("tool") == SHELL for line in output)
    cpu_seconds, peak = map(float, usage.split())
    return ReplaySpeed(copies, commands, seconds, cpu_seconds, peak / _PEAK_UNITS_PER_MB)


def write_logs(history: History, folder: str) -> list[str]:
    """A generated history as files, for when a user has no logs at hand."""
    paths = [os.path.join(folder, f"{session.info.id}.jsonl") for session in history.sessions]
    for path, session in zip(paths, history.sessions, strict=True):
        with open(path, "w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in to_native(session))
    return paths
