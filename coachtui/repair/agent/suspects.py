"""Which steps to repair, which earlier ones bear on them, and the stage that the trace points to."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from coachtui.coach.loading import Provider
from coachtui.events import Action, Result
from coachtui.memory.entry import Entry, Revision
from coachtui.memory.store import Store
from coachtui.repair.agent.troubles import Trouble, ranked, sessions_to_show
from coachtui.repair.evidence import Evidence, Sessions, weigh
from coachtui.repair.patch import Diagnosis, Patch, Stage
from coachtui.repair.rehearsal import Rehearsal
from coachtui.steps.step import Step

STAGES: tuple[Stage, ...] = ("write", "recall", "use")
MAX_SUSPECTS = 8
_RECENT = 3
_ALIKE = 8


class Suspect(NamedTuple):
    key: str
    seqs: tuple[int, ...]
    """The trouble's steps, in the sessions that are shown."""
    diagnosis: Diagnosis
    entries: tuple[Entry, ...]
    """What memory held about the first of them."""
    causes: tuple[int, ...]
    """The earlier steps that most likely bear on it, in order."""
    retirements: tuple[Revision, ...]
    """The end of each entry that memory had held about it."""

    @property
    def seq(self) -> int:
        return self.seqs[0]


class Inquiry(NamedTuple):
    evidence: Evidence
    suspects: list[Suspect]
    shown: tuple[str, ...]
    """The sessions that may be used to choose an edit. The others are kept for the probe."""

    def start(self, patch: Patch) -> Patch:
        """The patch with what is known before any edit; `no patch` if there is nothing to repair."""
        troubled = {self.evidence.records[seq].session for seq in self.evidence.troubles()}
        if self.suspects:
            return patch._replace(
                diagnosis=self.suspects[0].diagnosis,
                troubles=tuple(suspect.key for suspect in self.suspects),
                chosen_on=self.shown,
                unconfirmed=troubled.issubset(self.shown),
            )
        if troubled:
            why = "every trouble that was found has been tried already; one comes up again when it has a new example"
        else:
            why = "no failure came back unannounced, no hold proved needless, and no marked step goes wrong"
        return patch._replace(state="no patch", why=why if self.evidence.records else "no session is recorded")


def investigate(rehearsal: Rehearsal, sessions: Sessions, provider: Provider, set_aside: Collection[str]) -> Inquiry:
    """A suspect for each of the first few troubles that have not been set aside."""
    with rehearsal.trial():
        records = {seq: rehearsal.record(seq, provider) for seq in rehearsal.steps}
        evidence = weigh(rehearsal.store, records, sessions)
        troubles = ranked(evidence, rehearsal.steps)
        shown = sessions_to_show(troubles, evidence, set_aside)
        in_sight = (
            trouble._replace(seqs=tuple(seq for seq in trouble.seqs if records[seq].session in shown))
            for trouble in troubles
            if trouble.key not in set_aside
        )
        first = [trouble for trouble in in_sight if trouble.seqs][:MAX_SUSPECTS]
        return Inquiry(evidence, [_suspect(rehearsal, evidence, trouble) for trouble in first], shown)


def _suspect(rehearsal: Rehearsal, evidence: Evidence, trouble: Trouble) -> Suspect:
    seq, steps = trouble.seqs[0], rehearsal.steps
    step, sequel = steps[seq], evidence.sequels.get(seq)
    taught = sequel.taught if sequel else 0
    known = list(_entries(rehearsal.store, evidence, step, taught))
    entries = tuple(entry for entry in known if not entry.retired)
    histories = (rehearsal.store.bank.revisions(entry.id) for entry in known if entry.retired)
    retirements = tuple([r for r in history if r.seq <= seq][-1] for history in histories)
    shaped = {r.seq for entry in entries[:4] for r in rehearsal.store.bank.revisions(entry.id)[-6:] if r.seq <= seq}
    causes = sorted({*_bearing_on(step, steps), *shaped, taught} - {0, seq})
    stage, summary = _stage(evidence, step, entries, [steps[cause] for cause in causes])
    diagnosis = Diagnosis(stage, summary, tuple(map(evidence.cite, trouble.seqs)))
    return Suspect(trouble.key, trouble.seqs, diagnosis, entries, tuple(causes), retirements)


def _entries(store: Store, evidence: Evidence, step: Step, taught: int) -> Iterator[Entry]:
    reminder = evidence.records[step.seq].decision.reminder
    for entry in reversed(store.bank.entries(step.session, at=step.seq, retired=True)):
        about = entry.seq == taught or not set(entry.entities).isdisjoint(step.entities)
        if entry.part != "status" and (entry.id in reminder.cites if reminder else about):
            yield entry


def _bearing_on(step: Step, steps: Mapping[int, Step]) -> Iterator[int]:
    """The last few results and messages, the results most like the step, and what followed those that failed."""
    earlier = [other for seq, other in steps.items() if seq < step.seq and not isinstance(other.event, Action)]
    results = [other for other in earlier if isinstance(other.event, Result)]
    here = [other for other in earlier if other.session == step.session]
    yield from (other.seq for other in here[-_RECENT:])
    yield from [other.seq for other in here if not isinstance(other.event, Result)][-2 * _RECENT :]
    counts = Counter(entity for other in results for entity in set(step.entities).intersection(other.entities))

    def likeness(position: int) -> tuple[float, int]:
        return sum(1 / counts[entity] for entity in results[position].entities if entity in counts), position

    for position in sorted(range(len(results)), key=likeness, reverse=True)[:_ALIKE]:
        if likeness(position)[0] > 1 / _ALIKE:
            yield from (other.seq for other in results[position : position + 1 + bool(results[position].failure)])


def _stage(evidence: Evidence, step: Step, entries: tuple[Entry, ...], causes: list[Step]) -> tuple[Stage, str]:
    decision = evidence.records[step.seq].decision
    if decision.fault:
        raised = decision.fault.partition(":")[0].rpartition(".")[2]
        return next((stage for stage in STAGES if stage == raised), "use"), "it raised or ran out of time."
    if decision.reminder:
        since = [other for other in causes for entry in entries if other.seq > entry.seq and not other.failure]
        if any(not set(entry.entities).isdisjoint(other.entities) for other in since for entry in entries):
            return "write", "an entry stayed in force after a result that spoke against it."
        return "use", "an entry was spoken of where it did not apply."
    if not entries:
        return "write", "nothing that could have been said was in memory."
    if {entry.id for entry in entries}.isdisjoint(weighed.id for weighed in decision.weighed):
        return "recall", "memory had an entry on the step, and it was not recalled."
    return "use", "an entry on the step was recalled, and then dropped."
