"""Replays sessions through the real coach, and notes each question that it would put to a model gate."""

from collections.abc import Iterable
from typing import NamedTuple

from coachtui.coach.case import Case
from coachtui.coach.loading import Provider
from coachtui.coach.replay import replay
from coachtui.coach.review import gate, job
from coachtui.coach.review.gate import Evidence, Question
from coachtui.coach.setup import Setup
from coachtui.memory.entry import Entry, Origin, Revision
from coachtui.memory.marks import Mark, marks
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store

_WITH_A_GATE = Setup(gate_model="in training")


class Asked(NamedTuple):
    seq: int
    session: str
    number: int
    question: Question
    entries: tuple[Entry, ...]
    """Those of the question, as they were then."""
    rules: str
    """What the provider's own gate answered."""


class Marked(NamedTuple):
    mark: Mark
    keys: tuple[str, ...]
    """Of the entries that the marked reminder cited. Ids differ from one replay to the next, and keys do not."""


class Listener:
    """An adviser that changes nothing."""

    def __init__(self) -> None:
        self.asked: list[Asked] = []

    def advise(self, store: Store, case: Case) -> Case:
        due = job.job_at(store, case, _WITH_A_GATE)
        if due and due.gate:
            step, entries = case.step, job.candidates(store, case)
            question = _redacted(gate.question_at(store, step, entries))
            rules = next((offer.cites[0] for offer in job.fresh_offers(store, case)), gate.NONE)
            self.asked.append(Asked(step.seq, step.session, step.number, question, tuple(entries), rules))
        return case


def _redacted(question: Question) -> Question:
    """Once more, as for any model: a command and its ending, put side by side, may spell out a new secret."""
    evidence = tuple(Evidence(item.id, redact(item.text), item.when) for item in question.evidence)
    return Question(redact(question.action), evidence, tuple(map(redact, question.before)))


def replay_store(kept: Store, scratch: Store, provider: Provider, listener: Listener) -> dict[int, Marked]:
    """Play a project's sessions again. Returns the person's marks, by the steps of `scratch`.

    A replay brings back only what the provider wrote. What people and models did to the bank is put in at its step.
    """
    scratch.bank.forget_as(kept.bank)
    given, marked = marks(kept), {}
    sessions = kept.journal.sessions()
    first = min((line.seq for session in sessions for line in kept.journal.lines(session.info.id)[:1]), default=1)
    _carry_over(kept.bank.changes(0, first - 1), scratch)
    for session in sessions:
        recording = kept.journal.recording(session.info.id)
        if recording is None:
            continue
        for old, new in zip(
            list(kept.journal.records(session.info.id)),
            replay(scratch, recording, provider, adviser=listener),
            strict=False,
        ):
            _carry_over(kept.bank.changes(old.seq, old.seq), scratch)
            if old.seq in given:
                cited = map(kept.bank.get, old.decision.reminder.cites if old.decision.reminder else ())
                marked[new.seq] = Marked(given[old.seq], tuple(entry.key for entry in cited if entry))
    return marked


def _carry_over(revisions: Iterable[Revision], scratch: Store) -> None:
    seq = scratch.journal.last_seq()
    for _, operation, author, entry in revisions:
        if author not in ("person", "model") or entry.part == "status":
            continue
        old = scratch.bank.find(entry.key, entry.owner)
        if old and operation != "save":
            # The provider's data points at steps, which are numbered differently here.
            entry = entry._replace(data=old.data)
        entry = entry._replace(id=old.id, seq=old.seq) if old else entry._replace(seq=seq)
        with scratch.transaction():
            scratch.bank.put(entry, old, Origin(author, seq, entry.at), operation)
