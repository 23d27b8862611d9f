"""`coachtui patch mark`."""

from typing import TYPE_CHECKING

import click

from coachtui.cli import json_keys
from coachtui.cli.here import store_here
from coachtui.cli.output import json_option, print_json, say
from coachtui.errors import CoachError

if TYPE_CHECKING:
    from coachtui.memory.journal import Line
    from coachtui.memory.marks import Mark

_MARKS: dict[str, "Mark | None"] = {"missed": "missed", "wrong": "wrong", "useful": "useful", "none": None}


@click.command(epilog=json_keys.MARK)
@click.argument("word", metavar="missed|wrong|useful|none", type=click.Choice(list(_MARKS)))
@click.argument("session", default="last")
@click.argument("step", type=click.IntRange(1), required=False)
@json_option
def mark(word: str, session: str, step: int | None, as_json: bool) -> None:
    """Mark a step at which the coach was wrong, or right.

    A repair starts from your marks, and no patch may go against one. SESSION and STEP are as `coachtui sessions show`
    has them. Without STEP: the session's last unannounced failure, or its last reminder. `none` takes a mark away.

    \b
    Examples:
      coachtui patch mark wrong
      coachtui patch mark missed last 14
    """
    from coachtui.cli.sessions import named
    from coachtui.memory.marks import marks, set_mark

    with store_here() as store:
        session = named(store, session).info.id
        lines, marked = store.journal.lines(session), marks(store)
        number = step or _latest(lines, word, set(marked))
        if not (events := [line for line in lines if line.number == number]):
            raise CoachError(f"session {session} has no step {number}; `coachtui sessions show` lists its steps")
        telling = next((line for line in events if line.seq in marked or _has_spoken(line)), events[0])
        set_mark(store, telling.seq, _MARKS[word])
    if as_json:
        print_json({"session": session, "step": number, "mark": _MARKS[word]})
    else:
        say(f"Step {number} is {f'marked {word}' if _MARKS[word] else 'no longer marked'}: {events[0].label}")
        if word in ("missed", "wrong"):
            say("`coachtui patch propose` looks for a repair.")


def _has_spoken(line: "Line") -> bool:
    return line.spoke not in ("", "fault")


def _latest(lines: "list[Line]", word: str, marked: set[int]) -> int:
    spoken = {line.number for line in lines if _has_spoken(line)}
    if word == "missed":
        what, numbers = "unannounced failure", {line.number for line in lines if line.failed} - spoken
    elif word == "none":
        what, numbers = "mark", {line.number for line in lines if line.seq in marked}
    else:
        what, numbers = "reminder", spoken
    if not numbers:
        raise CoachError(f"that session has no {what}; name another, or a step")
    return max(numbers)
