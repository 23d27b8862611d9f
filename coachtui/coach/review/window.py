"""The steps of a session that a model may see and quote, with their paths counted from the project's root."""

import json
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from coachtui.events import SHELL, Action, Event, Result, UserMessage
from coachtui.memory.journal import Line
from coachtui.memory.store import Store
from coachtui.provider import Step
from coachtui.steps.step import top_of
from coachtui.steps.stored import scene_from
from coachtui.text import one_line

WINDOW = 8
"""Steps shown with their output, as in the paper."""

_MESSAGES = 3


class Turn(NamedTuple):
    """One numbered step: a message, a finish, or an action with its result."""

    number: int
    seq: int
    event: Event
    result: Result | None
    error: str
    """The line that says why it failed, if it did."""
    root: str = ""
    cwd: str = ""

    @property
    def failed(self) -> bool:
        return bool(self.error)

    @property
    def by_person(self) -> bool:
        return isinstance(self.event, UserMessage)

    @property
    def deed(self) -> str:
        return relative(action_text(self.event), self.root) if isinstance(self.event, Action) else ""

    @property
    def words(self) -> str:
        """What the person said, as it was typed, or what the agent said."""
        words = str(getattr(self.event, "thought", "") or getattr(self.event, "text", ""))
        return words if self.by_person else relative(words, self.root)

    @property
    def output(self) -> str:
        # What a refused action got in place of a result may be our own hold.
        return relative(self.result.output, self.root) if self.result and self.result.outcome != "refused" else ""

    @property
    def ending(self) -> str:
        if self.result is None:
            return "no result yet"
        if self.result.outcome != "ran":
            return {"refused": "did not run", "timeout": "timed out", "running": "still running"}[self.result.outcome]
        if self.failed:
            return "failed"
        return "ran" if self.result.exit_code is None else f"exit {self.result.exit_code}"

    def outlined(self, deed: str, room: int, error_room: int) -> str:
        is_error = self.ending == "failed" and error_room
        return f"{one_line(deed, room)} -> {self.ending}" + (
            f": {one_line(self.error, error_room)}" if is_error else ""
        )


def action_text(action: Action) -> str:
    if action.tool == SHELL:
        return f"$ {action.command}"
    arguments = [json.dumps(dict(action.args), ensure_ascii=False)] if action.args else []
    return " ".join([action.tool, *action.paths, *arguments])


def relative(text: str, root: str) -> str:
    """With the project's root taken off its paths."""
    if len(root) < 2 or root not in text:
        return text
    whole = rf"(?<![\w./-]){re.escape(root)}"
    return re.sub(rf"{whole}(?![\w-]|\.\w)", ".", re.sub(rf"{whole}/(?=[\w.@*])", "", text))


class Window:
    """A session up to a step, and nothing later."""

    def __init__(self, store: Store, step: Step) -> None:
        self._journal = store.journal
        self.step = step
        self._lines: dict[int, list[Line]] = defaultdict(list)
        for line in store.journal.lines(step.session):
            if line.seq <= step.seq and line.type not in ("compact", "instructions"):
                self._lines[line.number].append(line)

    @cached_property
    def root(self) -> str:
        """Only an action's scene knows the top of the working tree."""
        actions = self.numbers("action")
        found = self._journal.findings(self._lines[actions[-1]][0].seq).get("scene") if actions else None
        return top_of(scene_from(found) if found else self.step.scene)

    def turn(self, number: int) -> Turn | None:
        lines = self._lines.get(number, [])
        events = [record.event for line in lines if (record := self._journal.record(line.seq))]
        if not events or isinstance(events[0], Result):
            return None
        result = events[-1] if isinstance(events[-1], Result) else None
        cwd = self._journal.findings(lines[0].seq).get("scene", {}).get("cwd", "")
        error = lines[-1].label if lines[-1].failed else ""
        return Turn(number, lines[-1].seq, events[0], result, error, self.root, cwd)

    def numbers(self, *types: str) -> list[int]:
        return [number for number, lines in self._lines.items() if lines[0].type in types]

    def turns(self, numbers: list[int]) -> list[Turn]:
        return [turn for number in numbers if (turn := self.turn(number))]

    @cached_property
    def messages(self) -> list[Turn]:
        """The first and the latest few."""
        numbers = self.numbers("user")
        return self.turns(sorted({*numbers[:1], *numbers[-_MESSAGES:]}))

    def latest(self, count: int) -> list[Turn]:
        """Actions and finishes, in the order in which they ended: a poll may bring an old command's result."""
        # Later calls of the same batch, still unanswered, must not push what has happened out of the window.
        numbers = [n for n in self.numbers("action", "finish") if n <= self.step.number or len(self._lines[n]) > 1]
        return self.turns(sorted(numbers, key=lambda number: self._lines[number][-1].seq)[-count:])

    @cached_property
    def recent(self) -> list[Turn]:
        return self.latest(WINDOW)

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
