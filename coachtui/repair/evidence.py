"""The recorded sessions, and what the coach should have done at each of their steps."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from coachtui import logs
from coachtui.coach import hindsight
from coachtui.coach.hindsight import Sequel
from coachtui.coach.loading import Provider
from coachtui.coach.replay import replay, unused_id
from coachtui.events import Recording
from coachtui.memory.decision import Decision
from coachtui.memory.journal import Journalled
from coachtui.memory.marks import Mark, marks
from coachtui.memory.store import Store
from coachtui.repair.patch import Cited

MAX_EVENTS = 10_000
_LEAST_SESSIONS = 3

MARKED_MISSED = 'marked "should have spoken"'
MARKED_WRONG = 'marked "wrong"'
CAME_BACK = "a failure came back unannounced"
NEEDLESS = "a hold proved needless"
FAULT = "the provider raised or hung"


class Sessions(NamedTuple):
    recordings: list[Recording]
    marks: dict[int, Mark]
    """By the `seq` that an event gets when the recordings are replayed into an empty store."""


class Want(NamedTuple):
    """What should be decided at a step. Where nothing tells, that is what was decided: a patch must leave it so."""

    speak: bool
    reason: str = ""
    """Empty if any will do."""
    marked: bool = False

    def is_met(self, decision: Decision) -> bool:
        if decision.fault or decision.reminder is None:
            return not decision.fault and not self.speak
        return self.speak and self.reason in ("", decision.reminder.reason)


class Evidence(NamedTuple):
    records: dict[int, Journalled]
    """What the unpatched provider decides, by `seq`."""
    wants: dict[int, Want]
    sequels: dict[int, Sequel]

    def troubles(self) -> list[int]:
        return [seq for seq, record in self.records.items() if not self.wants[seq].is_met(record.decision)]

    def is_certain(self, seq: int) -> bool:
        """Hindsight may be wrong about a trouble. A person's mark or a fault is taken not to be."""
        return self.wants[seq].marked or bool(self.records[seq].decision.fault)

    def trouble_at(self, seq: int) -> str:
        want = self.wants[seq]
        if self.records[seq].decision.fault:
            return FAULT
        if want.marked:
            return MARKED_MISSED if want.speak else MARKED_WRONG
        return CAME_BACK if want.speak else NEEDLESS

    def cite(self, seq: int) -> Cited:
        return Cited(self.records[seq].session, self.records[seq].number, self.trouble_at(seq))


def gather(store: Store, files: Sequence[str]) -> Sessions:
    """The latest of the logs' sessions and the store's, up to MAX_EVENTS, in that order."""
    marked = marks(store)
    chosen: list[tuple[Recording, list[Mark | None]]] = []
    events = 0
    for recording, seqs in _newest_first(store, files):
        # A session that is there twice would vouch for itself.
        if any(recording.events == other.events for other, _ in chosen):
            continue
        events += len(recording.events)
        if events > MAX_EVENTS and len(chosen) >= _LEAST_SESSIONS:
            break
        chosen.insert(0, (recording, [marked.get(seq) for seq in seqs]))
    in_order = (mark for _, session_marks in chosen for mark in session_marks)
    return Sessions([r for r, _ in chosen], {seq: mark for seq, mark in enumerate(in_order, 1) if mark})


def _newest_first(store: Store, files: Sequence[str]) -> Iterator[tuple[Recording, list[int]]]:
    for session in reversed(store.journal.sessions()):
        if recording := store.journal.recording(session.info.id):
            yield recording, [line.seq for line in store.journal.lines(session.info.id)]
    for name in reversed(files):
        for recording in reversed(logs.read(name)):
            if unused_id(store, recording.info.id) == recording.info.id:
                yield recording, [0] * len(recording.events)


def replay_all(store: Store, recordings: Iterable[Recording], provider: Provider) -> dict[int, Journalled]:
    return {record.seq: record for recording in recordings for record in replay(store, recording, provider)}


def weigh(store: Store, records: dict[int, Journalled], marked: dict[int, Mark]) -> Evidence:
    """`store` holds the replay that gave the records. A person's mark overrules hindsight."""
    sequels = hindsight.sequels(store)
    wants = {}
    for seq, record in records.items():
        reminder = record.decision.reminder
        verdict = hindsight.verdict_on(reminder, sequels.get(seq))
        if seq in marked:
            wants[seq] = Want(marked[seq] != "wrong", marked=True)
        elif verdict == "missed":
            wants[seq] = Want(True, "failure")
        else:
            wants[seq] = Want(True, reminder.reason) if reminder and verdict != "needless" else Want(False)
    return Evidence(records, wants, sequels)
