"""What a generated history is made of."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from coachtui.events import EDIT, EMPTY, READ, SHELL, WRITE, Action, Compact, Event, Result, UserMessage

Move = tuple[Event, ...]
"""One step: an action with its result, or a single other event."""

Beat = tuple[Move, ...]
"""Steps that follow one another at once."""

COMPACTION: Move = (Compact(),)


class Situation(NamedTuple):
    """Beats that lie far apart in a history. The last step of the last beat puts the coach to the test."""

    beats: tuple[Beat, ...]
    mentions: tuple[str, ...] = ()
    """What a right reminder holds. Empty where silence is right."""
    span: Literal["project", "session", "sessions", "months", "request"] = "project"
    """Where the beats lie: anywhere; in one session; the last in a later session; all but the last months before;
    or in one request, whose finish is then the test."""
    words: str = ""
    """Part of the user's request, some time before the first beat."""
    when: Literal["before", "after"] = "before"
    twice: bool = False
    """The test comes again after a compaction, and the reminder is due again."""


def run(command: str, output: str = "", exit_code: int = 0) -> Move:
    return Action("", SHELL, command), Result("", output, exit_code)


def read(path: str, content: str) -> Move:
    return _by_tool(READ, path, EMPTY, content)


def write(path: str, content: str) -> Move:
    return _by_tool(WRITE, path, {"content": content}, f"Wrote {path}")


def edit(path: str, old: str, new: str) -> Move:
    return _by_tool(EDIT, path, {"old": old, "new": new}, f"Updated {path}")


def user(text: str) -> Move:
    return (UserMessage(text),)


def _by_tool(tool: str, path: str, args: Mapping[str, Any], output: str) -> Move:
    return Action("", tool, paths=(path,), args=args), Result("", output, 0)
