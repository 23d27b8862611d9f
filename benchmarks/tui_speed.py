"""Times the real TUI through a pty, on a generated session: python benchmarks/tui_speed.py [STEPS]

A time ends when a step's output reaches the terminal. CPU time is the TUI process's, all threads, until then; for a
key it also covers the 0.15 s that follow. Linux only. Everything happens in a temporary home.
"""

import fcntl
import json
import os
import random
import re
import resource
import select
import sqlite3
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from coachtui import places

COLUMNS, ROWS = 160, 48
STARTS, PRESSES = 7, 40
STEP_SHOWN = rb"output-of-\d+"


class Timing(NamedTuple):
    wall: float
    cpu: float


def session(steps: int) -> Iterator[dict[str, object]]:
    """Reads, edits, and checks that fail and get fixed, so that the bank grows with the session."""
    yield {"type": "user", "text": "output-of-0: tidy the parser. Do not modify anything under vendor/."}
    for number in range(1, steps):
        name, listing = (
            f"part{number // 10}",
            "".join(f"def step_{i}(tokens): return tokens[{i}:]\n" for i in range(30)),
        )
        check = f"python3 checks/{name}.py"
        command, output, code = {
            3: (check, f"Traceback (most recent call last):\nValueError: {name} is off", 1),
            4: (f"sed -i s/old/new/ src/{name}.py", "", 0),
            5: (check, "ok", 0),
        }.get(number % 10, (f"cat src/{name}.py", listing, 0))
        if number % 500 in (100, 200):
            command, output, code = f"tool{number // 500} src", f"bash: tool{number // 500}: command not found", 127
        output = f"output-of-{number}\n{output}"
        yield {"type": "action", "tool": "shell", "command": command, "output": output, "exit_code": code}


class Terminal:
    def __init__(self, *arguments: str) -> None:
        self._master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        began, command = time.perf_counter(), [sys.executable, "-m", "coachtui", *arguments]
        self._process = subprocess.Popen(command, stdin=slave, stdout=slave, stderr=slave, start_new_session=True)
        os.close(slave)
        self.await_text(STEP_SHOWN)
        self.first_screen = Timing(time.perf_counter() - began, self._cpu())

    def _cpu(self) -> float:
        total = 0
        for thread in Path(f"/proc/{self._process.pid}/task").iterdir():
            with suppress(OSError):
                total += int((thread / "schedstat").read_text().split()[0])
        return total / 1e9

    def await_text(self, pattern: bytes, patience: float = 60) -> None:
        seen = b""
        while not re.search(pattern, seen):
            if not select.select([self._master], [], [], patience)[0]:
                raise TimeoutError(f"the TUI never showed {pattern!r}")
            seen = seen[-200:] + os.read(self._master, 2**20)

    def drain(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and select.select([self._master], [], [], left)[0]:
            os.read(self._master, 2**20)

    def press(self, key: str) -> Timing:
        cpu, began = self._cpu(), time.perf_counter()
        os.write(self._master, key.encode())
        self.await_text(STEP_SHOWN)
        wall = time.perf_counter() - began
        self.drain(0.15)
        return Timing(wall, self._cpu() - cpu)

    def close(self) -> None:
        self._process.terminate()
        with suppress(OSError):
            self.drain(20)
        self._process.wait()
        os.close(self._master)


def bare_import() -> Timing:
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, "-c", "import textual.app"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timing(time.perf_counter() - began, sum(after[:2]) - sum(before[:2]))


def time_starts(*arguments: str) -> None:
    bare, ours = [], []
    for _ in range(STARTS):
        bare.append(bare_import())
        with closing(Terminal(*arguments)) as terminal:
            ours.append(terminal.first_screen)
    for index, clock in enumerate(Timing._fields):
        base, first = (statistics.median(timing[index] for timing in timings) for timings in (bare, ours))
        print(f"first screen of {arguments[0]}, {clock}: {first:.2f} s, {first / base:.1f} x the import's {base:.2f} s")


def time_keys(terminal: Terminal, name: str, key: Callable[[int], str]) -> None:
    timings = [terminal.press(key(count)) for count in range(PRESSES)]
    figures = []
    for clock, times in zip(Timing._fields, zip(*timings, strict=True), strict=True):
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        figures.append(f"{clock} median {median * 1000:.0f} ms, 95th percentile {high * 1000:.0f} ms")
    print(f"{name}: {'; '.join(figures)}")


def main(steps: int, home: Path) -> None:
    for name in [name for name in os.environ if name.startswith("COACHTUI")]:
        del os.environ[name]
    os.environ.update(HOME=str(home), COACHTUI_HOME=str(home / "state"), TMPDIR=str(home), TERM="xterm-256color")
    os.chdir(home)
    Path("log.jsonl").write_text("".join(json.dumps(line) + "\n" for line in session(steps)))
    print(f"{steps:,} steps at {COLUMNS}x{ROWS}; load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    time_starts("replay", "log.jsonl")

    began, columns = time.perf_counter(), random.Random(0).sample(range(5, COLUMNS - 5), PRESSES)
    with closing(Terminal("replay", "log.jsonl")) as terminal:
        terminal.drain(1)
        time_keys(terminal, "step, while still replaying", lambda count: "jk"[count % 2])
        time_keys(terminal, "jump between the ends, while still replaying", lambda count: "Gg"[count % 2])
        (scratch,) = home.glob("coachtui-*/memory.db")
        with closing(sqlite3.connect(scratch)) as source:
            while source.execute("SELECT max(steps) FROM sessions").fetchone()[0] < steps:
                terminal.drain(0.5)
            print(f"all steps replayed after {time.perf_counter() - began:.0f} s")
            terminal.drain(1)
            places.make_private(places.project_at().folder)
            with closing(sqlite3.connect(places.project_at().store_path)) as copy:
                source.backup(copy)
        time_keys(terminal, "jump between the ends", lambda count: "Gg"[count % 2])
        time_keys(terminal, "jump by the scrubber", lambda count: "\x1b[<0;{0};2M\x1b[<0;{0};2m".format(columns[count]))
        time_keys(terminal, "next reminder", lambda count: "r")
        terminal.press("G")
        time_keys(terminal, "step, at the end", lambda count: "k")
    time_starts("watch")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000, Path(folder))
