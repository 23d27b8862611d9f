"""What has been gathered while following a command, and the limits on that work."""

import time
from collections.abc import Callable
from typing import NamedTuple

from coachtui.shell.command import Call, Change
from coachtui.shell.options import split

MOST_STEPS = 3000
MOST_PARSED = 64_000
"""Characters given to the parser, scripts included. Here-documents do not count."""
MOST_COPIED = 8_000_000
"""Characters of values, files and documents that are passed around."""
MOST_SECONDS = 0.5
"""Of processor time: the last resort against text that is slow to parse."""
DEEPEST = 24

_SMALL = 10_000
_ABSENCE = ("not ", "no ", "missing", "absent", "unavailable", "none", "n/a", "skip")
_NO_ALTERNATIVE = ("true", ":", "false", "exit", "return", "continue", "break", "echo", "printf", "cat", "tail")


class Exhausted(Exception):
    """The command is too large to follow any further."""


class Setting(NamedTuple):
    """What the calls in a stretch of code have in common. The fields are those of `Call`, and the depth."""

    wrappers: tuple[str, ...] = ()
    runner: str = ""
    remote: str = ""
    script: str = ""
    stdin: str = ""
    fed_by: str = ""
    conditional: bool = False
    piped: bool = False
    silenced: bool = False
    depth: int = 0


class Trace:
    def __init__(self, read_script: Callable[[str], str | None] | None) -> None:
        self.calls: list[Call] = []
        self.changes: list[Change] = []
        self.shapes: set[str] = set()
        self.cut = False
        self._read_script = read_script
        self._files: dict[str, str | None] = {}
        self._looked_for: set[str] = set()
        self._steps = self._parsed = self._copied = 0
        self._deadline: float | None = None

    def step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS or (self._parsed > _SMALL and self.calls and self._is_late()):
            raise Exhausted

    def _is_late(self) -> bool:
        """The clock starts with the first question: reading it is a system call, and small commands never ask."""
        now = time.thread_time()
        self._deadline = self._deadline or now + MOST_SECONDS
        return now > self._deadline

    def spend(self, characters: int) -> None:
        self._copied += characters
        if self._copied > MOST_COPIED:
            raise Exhausted

    def affordable(self, code: str) -> str:
        """As much of `code` as may still be parsed."""
        self.cut |= len(code) > MOST_PARSED - self._parsed
        code = code[: MOST_PARSED - self._parsed]
        self._parsed += len(code)
        return code

    def add_call(self, call: Call) -> None:
        self.step()
        self.spend(len(call.source) + len(call.stdin) + 20 * len(call.args))
        if call.name in self._looked_for:
            call = call._replace(guarded=True)
        self.calls.append(call)
        if call.tool in ("which", "type", "hash", "command") or (
            call.tool in ("[", "[[", "test") and "-x" in call.args
        ):
            self._looked_for.update(operand.rpartition("/")[2] for operand in split(call.args).operands)

    def add_change(self, change: Change) -> None:
        self.step()
        if change.path.startswith("/dev/"):
            return
        self.changes.append(change)
        if change.how == "append" and change.content is not None:
            before = self.read(change.path)
            self._files[change.path] = None if before is None else before + change.content
        else:
            self._files[change.path] = change.content

    def read(self, path: str) -> str | None:
        """The text of a file that the agent wrote, in this command or before it."""
        if path not in self._files:
            self._files[path] = self._read_script(path) if self._read_script else None
        text = self._files[path]
        self.spend(len(text or ""))
        return text

    def guard(self, start: int, end: int) -> bool:
        """Mark calls `start` to `end` as guarded, if the calls since then are ready for their absence.

        `|| true` and `|| echo failed` only swallow an error; `|| echo "not installed"` expects this one.
        """
        ready = any(
            fallback.name not in _NO_ALTERNATIVE or any(sign in " ".join(fallback.args).lower() for sign in _ABSENCE)
            for fallback in self.calls[end:]
        )
        if ready:
            self.mark_guarded(start, end)
        return ready

    def mark_guarded(self, start: int, end: int) -> None:
        self.calls[start:end] = [call._replace(guarded=True) for call in self.calls[start:end]]
