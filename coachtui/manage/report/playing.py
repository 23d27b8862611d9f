"""Plays the sessions into a scratch memory that has today's written rules, and notes what the report counts."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from coachtui import provider as kit
from coachtui.coach import loading
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS, unused_id
from coachtui.events import SHELL, Action, Event, Finish, Instructions, Result, UserMessage, type_of
from coachtui.manage.history import Past
from coachtui.manage.report.model import Place
from coachtui.manage.report.written import came_later
from coachtui.manage.rules.listing import Row
from coachtui.manage.rules.trial import recall_rules
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.provider import Entry, Memory, Operation, Recall, Step, Verdict


class Break(NamedTuple):
    row: Row
    what: str
    place: Place
    unwritten: bool = False


class Message(NamedTuple):
    text: str
    opens: bool
    """It states the session's task."""
    place: Place


class Player:
    """The coach only learns here. It holds nothing, so every step is checked against the rules."""

    def __init__(self, scratch: Store, rules: Mapping[str, Row], since: float) -> None:
        self.store = scratch
        self.breaks: list[Break] = []
        self.messages: list[Message] = []
        self.results: dict[int, tuple[Place, int]] = {}
        """By `seq`, those that count, each with its turn. Calls that were sent together share one."""
        self.faults = 0
        self._rules = rules
        self._since = since
        self._shipped = loading.shipped()
        self._provider = self._shipped._replace(write=self._write, recall=recall_rules, use=self._check)
        self._broken: dict[str, str] = {}
        self._seen: set[Hashable] = set()

    def play(self, past: Past) -> None:
        info = past.recording.info._replace(id=unused_id(self.store, past.id))
        coach = Coach(self.store, info, self._provider, seconds=REPLAY_SECONDS)
        session = _Session(past)
        for event in past.recording.events:
            self._broken = {}
            record = coach.record(event)
            self.faults += bool(record.decision.fault)
            place = Place(past.id, record.number, record.at, past.log)
            counts = record.at >= self._since and _stamp(event) not in self._seen
            breaks = [Break(self._rules[entry], what, place) for entry, what in self._broken.items()]
            session.follow(record, breaks if counts else [])
            if counts and isinstance(record.event, UserMessage) and not record.event.plan:
                self.messages.append(Message(record.event.text, session.tasks <= 1, place))
            elif counts and isinstance(event, Result):
                self.results[record.seq] = place, session.turns.get(event.id, record.seq)
        self._seen.update(_stamp(event) for event in past.recording.events if event.at)
        self.breaks += session.breaks()

    def _write(self, step: Step, memory: Memory) -> list[Operation]:
        """An old AGENTS.md is not today's."""
        return [] if isinstance(step.event, Instructions) else list(self._shipped.write(step, memory))

    def _check(self, step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
        written = (hit.entry for hit in recalled.hits if hit.entry.id in self._rules)
        self._broken = {entry.id: what for entry in written if (what := _breach(entry, step, memory))}
        return []


def _breach(entry: Entry, step: Step, memory: Memory) -> str:
    if isinstance(step.event, Action):
        what = kit.breach(entry, step, memory)
        return what and (f"`{what}`" if step.event.tool in (SHELL, what) else f"{step.event.tool} `{what}`")
    gap = None if step.event.agent else kit.unmet(entry, step, memory)
    return gap.detail if gap and gap.sure and not kit.admitted(entry, step) else ""


def _stamp(event: Event) -> Hashable:
    """The log of a resumed or forked session begins with a copy of another's events, times and all."""
    return type_of(event), event.at, getattr(event, "id", ""), getattr(event, "command", ""), getattr(event, "text", "")


class _Session:
    """A rule is broken only by a call that ran, or by a finish that did end the turn."""

    def __init__(self, past: Past) -> None:
        self.tasks = 0
        """The messages so far, less bare slash commands."""
        self.turns: dict[str, int] = {}
        self._past = past
        self._batches: dict[str, int] = {}
        self._proposed: dict[str, list[Break]] = {}
        self._finishing: list[Break] = []
        self._done: list[Break] = []

    def follow(self, record: Journalled, breaks: list[Break]) -> None:
        event = record.event
        if isinstance(event, Action):
            self._proposed[event.id] = breaks
            self.turns[event.id] = self._batches.setdefault(event.agent, record.seq)
        else:
            self._batches.pop(event.agent, None)
        if isinstance(event, Result):
            proposed = self._proposed.pop(event.id, [])
            self._done += proposed if event.outcome != "refused" else []
        elif isinstance(event, UserMessage):
            self.tasks += not (event.text.startswith("/") and len(event.text.split()) == 1)
            self._done += self._finishing
            self._finishing = []
        elif isinstance(event, Action | Finish) and not event.agent:
            self._finishing = breaks if isinstance(event, Finish) else []

    def breaks(self) -> list[Break]:
        # A live session has a result for every call that ran; some logs have none at all.
        recording = self._past.recording
        shows_results = recording.info.machine or any(isinstance(event, Result) for event in recording.events)
        presumed = [] if shows_results else [each for breaks in self._proposed.values() for each in breaks]
        found = [*self._done, *presumed, *self._finishing]
        rows = {each.row.entry.id: each.row for each in found}
        too_new = {entry for entry, row in rows.items() if came_later(row, self._past)}
        return [each._replace(unwritten=each.row.entry.id in too_new) for each in found]
