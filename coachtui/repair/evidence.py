"""The recorded sessions, and what the coach should have done at each of their steps, as far as that can be told."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from coachtui import logs
from coachtui.coach import hindsight
from coachtui.coach.foretelling import TELLS
from coachtui.coach.hindsight import Sequel
from coachtui.coach.loading import Provider
from coachtui.coach.replay import replay, unused_id
from coachtui.coach.speaker import ALREADY_SAID
from coachtui.events import Action, Recording, Result
from coachtui.memory.decision import Decision
from coachtui.memory.journal import Journalled, label_of
from coachtui.memory.marks import Mark, marks
from coachtui.memory.store import Store
from coachtui.repair.patch import Cited, Shift

MAX_EVENTS = 10_000
_LEAST_SESSIONS = 3

MARKED_MISSED = 'marked "should have spoken"'
MARKED_WRONG = 'marked "wrong"'
CAME_BACK = "a failure came back unannounced"
NEEDLESS = "a hold proved needless"
FAULT = "the provider raised or hung"

_BY_REASON = {
    "failure": "steps that meet an earlier failure",
    "rule": "steps that break a rule",
    "requirement": "finishes with a requirement unmet",
    "context": "steps that a note or a record bears on",
}


class Sessions(NamedTuple):
    recordings: list[Recording]
    marks: dict[int, Mark]
    """By the `seq` that an event gets when the recordings are replayed into an empty store."""
    files: tuple[str, ...] = ()
    """For each recording: the log that it is read from, if it is not in the store."""


class Evidence(NamedTuple):
    records: dict[int, Journalled]
    """What the unpatched provider decides, by `seq`."""
    marks: Mapping[int, Mark]
    sequels: dict[int, Sequel]
    files: dict[str, str]
    """By session."""

    def is_right(self, seq: int, decision: Decision) -> bool | None:
        """None where nothing tells. A person's mark overrules hindsight."""
        said, sequel = decision.reminder, self.sequels.get(seq)
        if decision.fault:
            return False
        if seq in self.marks:
            return bool(said) != (self.marks[seq] == "wrong")
        if sequel and sequel.taught:
            return bool(said)
        # That an action worked does not show that a rule allowed it.
        if sequel is None or sequel.error or sequel.unclear or (said and said.reason != "failure"):
            return None
        return not said

    def is_trouble(self, seq: int, decision: Decision) -> bool:
        """Not a repeat of what the agent has just been warned of: no provider can have a lesson said twice."""
        return self.is_right(seq, decision) is False and (seq in self.marks or decision.silence != ALREADY_SAID)

    def troubles(self) -> list[int]:
        return [seq for seq, record in self.records.items() if self.is_trouble(seq, record.decision)]

    def is_certain(self, seq: int) -> bool:
        """Hindsight may be wrong about a trouble. A person's mark or a fault is taken not to be."""
        return seq in self.marks or bool(self.records[seq].decision.fault)

    def trouble_at(self, seq: int) -> str:
        decision = self.records[seq].decision
        if decision.fault:
            return FAULT
        if seq in self.marks:
            return MARKED_WRONG if decision.reminder else MARKED_MISSED
        return NEEDLESS if decision.reminder else CAME_BACK

    def cite(self, seq: int) -> Cited:
        return Cited(self.records[seq].session, self.records[seq].number, self.trouble_at(seq))

    def shift(self, seq: int, now: Decision) -> Shift | None:
        """None if a decision is the unpatched provider's, its wording aside."""
        record, sequel = self.records[seq], self.sequels.get(seq)
        if _gist(now) == _gist(record.decision):
            return None
        label = label_of(record.event) + (f" → {sequel.error}" if sequel and sequel.error else "")
        shift = Shift(record.session, record.number, "unknown", bool(now.reminder), about=self._about(seq, now))
        shift = shift._replace(
            after=isinstance(record.event, Result), log=self.files.get(record.session, ""), label=label
        )
        if now.fault or record.decision.fault:
            is_cured = not now.fault and (seq not in self.marks or self.is_right(seq, now))
            return shift._replace(outcome="better" if is_cured else "worse" if now.fault else "unknown", basis="fault")
        before, after = self.is_right(seq, record.decision), self.is_right(seq, now)
        if after is False and before is not False:
            shift = shift._replace(outcome="worse")
        elif after and before is False:
            shift = shift._replace(outcome="better")
        else:
            return shift
        return shift._replace(basis="mark" if seq in self.marks else "repeat" if sequel and sequel.taught else "worked")

    def _about(self, seq: int, now: Decision) -> str:
        record, sequel = self.records[seq], self.sequels.get(seq)
        said = now.reminder or record.decision.reminder
        if sequel and sequel.tell and said and said.reason == "failure":
            return TELLS[sequel.tell.partition(":")[0]]
        if said and said.reason == "failure" and isinstance(record.event, Action):
            return "calls like an earlier one that failed"
        return _BY_REASON[said.reason] if said else "steps"


def _gist(decision: Decision) -> tuple[bool, str]:
    return bool(decision.fault), decision.reminder.reason if decision.reminder else ""


def gather(store: Store, files: Sequence[str]) -> Sessions:
    """The latest of the logs' sessions and the store's, up to MAX_EVENTS, in that order. A marked one always counts."""
    marked = marks(store)
    chosen: list[tuple[Recording, list[Mark | None], str]] = []
    events = 0
    for recording, seqs, file in _newest_first(store, files):
        # A session that is there twice would vouch for itself.
        if any(recording.events == other.events for other, *_ in chosen):
            continue
        events += len(recording.events)
        if events <= MAX_EVENTS or len(chosen) < _LEAST_SESSIONS or not marked.keys().isdisjoint(seqs):
            chosen.insert(0, (recording, [marked.get(seq) for seq in seqs], file))
        elif file or not seqs or seqs[0] < min(marked, default=seqs[0] + 1):
            break
    in_order = (mark for _, session_marks, _ in chosen for mark in session_marks)
    return Sessions(
        [recording for recording, *_ in chosen],
        {seq: mark for seq, mark in enumerate(in_order, 1) if mark},
        tuple(file for *_, file in chosen),
    )


def _newest_first(store: Store, files: Sequence[str]) -> Iterator[tuple[Recording, list[int], str]]:
    for session in reversed(store.journal.sessions()):
        if recording := store.journal.recording(session.info.id):
            yield recording, [line.seq for line in store.journal.lines(session.info.id)], ""
    for name in reversed(files):
        for recording in reversed(logs.read(name)):
            if unused_id(store, recording.info.id) == recording.info.id:
                yield recording, [0] * len(recording.events), name


def replay_all(store: Store, recordings: Iterable[Recording], provider: Provider) -> dict[int, Journalled]:
    return {record.seq: record for recording in recordings for record in replay(store, recording, provider)}


def weigh(store: Store, records: dict[int, Journalled], sessions: Sessions) -> Evidence:
    """`store` holds the replay that gave the records."""
    files, seq = {}, 1
    for recording, file in zip(sessions.recordings, sessions.files, strict=False):
        if file and recording.events:
            files[records[seq].session] = file
        seq += len(recording.events)
    return Evidence(records, sessions.marks, hindsight.sequels(store), files)
