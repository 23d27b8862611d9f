"""A window's steps as text for a model. Whatever is left out is marked as left out."""

from collections.abc import Iterator, Sequence

from coachtui.coach.review.window import WINDOW, Turn, Window, relative
from coachtui.events import POLL, Action, Finish, UserMessage
from coachtui.text import head_and_tail, inert, one_line

_REQUEST = 3_000
_OLDER_MESSAGE = 800
_LINE = 120
_COMMAND = 280
_OUTPUT = 400
_FAILED_OUTPUT = 800
_EARLIER_FAILURES = 4
_LAST_WORDS = 500
_DEEDS = 12


def _block(text: str, limit: int) -> str:
    """Indented, so that no line of it can pass for a heading or a step of ours."""
    lines = head_and_tail(inert(text).strip(), limit).splitlines()
    return "".join(f"\n  | {line.rstrip()}" for line in lines if line.strip())


def _message(turn: Turn, limit: int) -> str:
    is_plan = isinstance(turn.event, UserMessage) and turn.event.plan
    return (
        f"step {turn.number}, {'a plan that the user approved' if is_plan else 'the user'}:{_block(turn.words, limit)}"
    )


def task(window: Window) -> str:
    last = window.messages[-1:]
    return "\n".join(_message(turn, _REQUEST if turn in last else _OLDER_MESSAGE) for turn in window.messages)


def _deed(turn: Turn) -> str:
    folder = relative(turn.cwd, turn.root)
    place = f"(in {folder}) " if folder not in ("", ".") and turn.deed.startswith("$") else ""
    return place + turn.deed.replace("$ cd . && ", "$ ", 1)


def _line(turn: Turn, room: int, error_room: int) -> str:
    if isinstance(turn.event, Finish):
        return f"step {turn.number}: a turn ends"
    turn = turn._replace(error=relative(turn.error, turn.root))
    return f"step {turn.number}: {turn.outlined(_deed(turn), room, error_room)}"


def _whole(turn: Turn, output_room: int) -> str:
    who = "a sub-agent" if turn.event.agent else "the agent"
    if isinstance(turn.event, Finish):
        return f"step {turn.number}, {who} ends its turn:{_block(turn.words, _FAILED_OUTPUT)}"
    thought = f"\n  said: {one_line(turn.words, 120)}" if turn.words else ""
    cut = "\n  [… part of the output was cut …]" if turn.result and turn.result.cut else ""
    command = " ".join(head_and_tail(inert(_deed(turn)), _COMMAND).split())
    # A poll's own exit code says nothing of the command that it asked about.
    ending = "brought" if _is_poll(turn) and turn.output else turn.ending
    return f"step {turn.number}, {who}: {command}{thought}\n  {ending}{_block(turn.output, output_room)}{cut}"


def _is_poll(turn: Turn) -> bool:
    return isinstance(turn.event, Action) and turn.event.tool == POLL


def _cut_before(window: Window, turns: Sequence[Turn]) -> list[str]:
    shown = {turn.number for turn in turns}
    hidden = sum(number not in shown and number < window.step.number for number in window.numbers("action"))
    return [f"[… {hidden} earlier steps cut …]"] if hidden else []


def steps(window: Window, count: int) -> str:
    """The last few with their output, after an outline: a success just outside would change their meaning."""
    turns = window.latest(count)
    return "\n".join([*_cut_before(window, turns), *_steps(turns)]) or "(none yet)"


def _steps(turns: Sequence[Turn]) -> Iterator[str]:
    earlier = turns[:-WINDOW]
    failures = list({turn.error: turn for turn in earlier if turn.failed}.values())[-_EARLIER_FAILURES:]
    for place, turn in enumerate(earlier):
        may_be_a_cure = any(past.failed for past in earlier[max(place - 3, 0) : place])
        yield _whole(turn, _OUTPUT) if turn in failures else _line(turn, _COMMAND if may_be_a_cure else _LINE, 70)
    for turn in turns[-WINDOW:]:
        yield _whole(turn, _FAILED_OUTPUT if turn.failed or _is_poll(turn) else _OUTPUT)


def lead_up(window: Window) -> list[Turn]:
    """What the agent did before the latest message."""
    return window.latest(_DEEDS)


def conversation(window: Window) -> str:
    """The person's messages and what the agent did between them, without a word of any tool's output."""
    turns, lines = lead_up(window), []
    for turn in sorted([*window.messages, *turns], key=lambda turn: turn.seq):
        if turn.by_person:
            lines.append(_message(turn, _REQUEST if turn is window.messages[-1] else _OLDER_MESSAGE))
        elif turn is turns[-1] and isinstance(turn.event, Finish) and not turn.event.agent:
            lines.append(f"step {turn.number}, the agent ends its turn:{_block(turn.words, _LAST_WORDS)}")
        else:
            lines.append(_line(turn, _COMMAND if turn in turns[-3:] else _LINE, 0))
    return "\n".join([*_cut_before(window, turns), *lines])
