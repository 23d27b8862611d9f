"""The steps of a session as a model is shown them. Whatever is left out is marked as left out."""

import json
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from coachtui.events import SHELL, Action, Event, Finish, Instructions, Result, UserMessage
from coachtui.memory.journal import Line
from coachtui.memory.store import Store
from coachtui.provider import Step
from coachtui.text import head_and_tail, inert, one_line

WINDOW = 8
"""Steps shown with their output, as in the paper."""

_OUTLINED = 16
_MESSAGES = 3
_REQUEST = 3_000
_OLDER_MESSAGE = 1_200
_COMMAND = 240
_OUTPUT = 400
_FAILED_OUTPUT = 800


class Turn(NamedTuple):
    """One numbered step: a message, a finish, or an action with its result."""

    number: int
    seq: int
    event: Event
    result: Result | None
    failed: bool

    @property
    def by_person(self) -> bool:
        return isinstance(self.event, UserMessage | Instructions)

    @property
    def deed(self) -> str:
        return action_text(self.event) if isinstance(self.event, Action) else ""

    @property
    def words(self) -> str:
        """What the person or the agent said."""
        return str(getattr(self.event, "thought", "") or getattr(self.event, "text", ""))

    @property
    def output(self) -> str:
        # What a refused action got in place of a result may be our own hold.
        return self.result.output if self.result and self.result.outcome != "refused" else ""


def action_text(action: Action) -> str:
    if action.tool == SHELL:
        return f"$ {action.command}"
    arguments = [json.dumps(dict(action.args), ensure_ascii=False)] if action.args else []
    return " ".join([action.tool, *action.paths, *arguments])


def _block(text: str, limit: int) -> str:
    """Indented, so that no line of it can pass for a heading or a step of ours."""
    lines = head_and_tail(inert(text).strip(), limit).splitlines()
    return "".join(f"\n  | {line.rstrip()}" for line in lines if line.strip())


class Window:
    """A session up to a step, and nothing later."""

    def __init__(self, store: Store, step: Step) -> None:
        self._journal = store.journal
        self.step = step
        self._lines: dict[int, list[Line]] = defaultdict(list)
        for line in store.journal.lines(step.session):
            if line.seq <= step.seq and line.type != "compact":
                self._lines[line.number].append(line)

    def turn(self, number: int) -> Turn | None:
        lines = self._lines.get(number, [])
        events = [record.event for line in lines if (record := self._journal.record(line.seq))]
        if not events or isinstance(events[0], Result):
            return None
        result = events[-1] if isinstance(events[-1], Result) else None
        return Turn(number, lines[-1].seq, events[0], result, bool(lines[-1].failed))

    def _numbers(self, *types: str) -> list[int]:
        return [number for number, lines in self._lines.items() if lines[0].type in types]

    def _turns(self, numbers: list[int]) -> list[Turn]:
        return [turn for number in numbers if (turn := self.turn(number))]

    @cached_property
    def messages(self) -> list[Turn]:
        numbers = self._numbers("user")
        return self._turns(sorted({*numbers[:1], *numbers[-_MESSAGES:]}))

    @cached_property
    def recent(self) -> list[Turn]:
        # Later calls of the same batch, still unanswered, must not push what has happened out of the window.
        numbers = [n for n in self._numbers("action", "finish") if n <= self.step.number or len(self._lines[n]) > 1]
        return self._turns(sorted({*numbers[-WINDOW:], *({self.step.number} & set(numbers))}))

    def task(self) -> str:
        """The first message and the latest few."""
        return "\n".join(
            f"step {turn.number}, the user:"
            + _block(turn.words, _REQUEST if turn is self.messages[-1] else _OLDER_MESSAGE)
            for turn in self.messages
        )

    def outline(self, before: int, count: int = _OUTLINED) -> list[str]:
        """A line for each of the last actions before a step."""
        numbers = [number for number in self._numbers("action") if number < before][-count:]
        return [f"{turn.number} {one_line(turn.deed, 60)} -> {self._ending(turn, 70)}" for turn in self._turns(numbers)]

    def steps(self, outline: bool = True) -> str:
        """The window, after an outline of what led up to it: a success just outside would change its meaning."""
        if not self.recent:
            return "(none yet)"
        first = self.recent[0].number
        lines = self.outline(first) if outline else []
        if hidden := sum(number < first for number in self._numbers("action")) - len(lines):
            lines.insert(0, f"[… {hidden} earlier steps cut …]")
        return "\n".join([*lines, *map(self._shown, self.recent)])

    def reminders(self, count: int = 4) -> str:
        """The last things that the coach has said."""
        seqs = sorted(
            line.seq for lines in self._lines.values() for line in lines if line.spoke in ("before", "after", "shadow")
        )
        records = (self._journal.record(seq) for seq in seqs[-count:])
        said = [
            f"step {r.number}: {one_line(r.decision.reminder.text, 200)}" for r in records if r and r.decision.reminder
        ]
        return "\n".join(said) or "(none)"

    def _ending(self, turn: Turn, limit: int = 0) -> str:
        if turn.result is None:
            return "no result yet"
        if turn.result.outcome != "ran":
            return {"refused": "did not run", "timeout": "timed out", "running": "still running"}[turn.result.outcome]
        if turn.failed:
            return f"failed: {one_line(self._lines[turn.number][-1].label, limit)}" if limit else "failed"
        code = turn.result.exit_code
        return "ran" if code is None else f"exit {code}"

    def _shown(self, turn: Turn) -> str:
        who = "a sub-agent" if turn.event.agent else "the agent"
        if isinstance(turn.event, Finish):
            return f"step {turn.number}, {who} ends its turn:{_block(turn.words, _FAILED_OUTPUT)}"
        thought = f"\n  said: {one_line(turn.words, 120)}" if turn.words else ""
        output = _block(turn.output, _FAILED_OUTPUT if turn.failed else _OUTPUT)
        cut = "\n  [… part of the output was cut …]" if turn.result and turn.result.cut else ""
        command = " ".join(head_and_tail(inert(turn.deed), _COMMAND).split())
        return f"step {turn.number}, {who}: {command}{thought}\n  {self._ending(turn)}{output}{cut}"
