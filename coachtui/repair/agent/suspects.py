"""Which steps to repair, which earlier ones bear on them, and the stage that the trace points to."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coachtui.coach.hindsight import kind_of
from coachtui.coach.loading import Provider
from coachtui.events import Action, Result
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.repair.agent.rehearsal import Rehearsal
from coachtui.repair.evidence import Evidence, Sessions, weigh
from coachtui.repair.patch import Diagnosis, Stage
from coachtui.steps.step import Step

STAGES: tuple[Stage, ...] = ("write", "recall", "use")
_MOST_KINDS = 40
_RECENT = 3
_ALIKE = 8


class Suspect(NamedTuple):
    seq: int
    diagnosis: Diagnosis
    entries: tuple[Entry, ...]
    """What memory held about the step."""
    causes: tuple[int, ...]
    """The earlier steps that most likely bear on it, in order."""
    chosen_on: tuple[str, ...]
    """The sessions that may be used to choose its edit. The others are kept for the probe."""


def investigate(rehearsal: Rehearsal, sessions: Sessions, provider: Provider) -> tuple[Evidence, list[Suspect]]:
    """One suspect for each kind of trouble: the certain ones first, then the most frequent."""
    with rehearsal.trial():
        records = {seq: rehearsal.record(seq, provider) for seq in rehearsal.steps}
        evidence = weigh(rehearsal.store, records, sessions.marks)
        kinds = sorted(_by_kind(evidence), key=lambda seqs: (not evidence.is_certain(seqs[0]), -len(seqs)))
        return evidence, [_suspect(rehearsal, evidence, seqs) for seqs in kinds[:_MOST_KINDS]]


def _by_kind(evidence: Evidence) -> list[list[int]]:
    kinds = defaultdict(list)
    for seq in evidence.troubles():
        decision, sequel = evidence.records[seq].decision, evidence.sequels.get(seq)
        cause = decision.reminder.cites if decision.reminder else kind_of(sequel.error) if sequel else ""
        kinds[evidence.trouble_at(seq), decision.fault or cause].append(seq)
    return list(kinds.values())


def _suspect(rehearsal: Rehearsal, evidence: Evidence, seqs: list[int]) -> Suspect:
    seq, steps = seqs[0], rehearsal.steps
    step, sequel = steps[seq], evidence.sequels.get(seq)
    taught = sequel.taught if sequel else 0
    entries = tuple(_entries(rehearsal.store, evidence, step, taught))
    shaped = {r.seq for entry in entries[:4] for r in rehearsal.store.bank.revisions(entry.id)[-6:] if r.seq <= seq}
    causes = sorted({*_bearing_on(step, steps), *shaped, taught} - {0, seq})
    needed = {step.session, *([steps[taught].session] if taught else [])}
    rest = [session for session in dict.fromkeys(s.session for s in steps.values()) if session not in needed]
    chosen_on = (*sorted(needed), *rest[::-1][1::2])
    stage, summary = _stage(evidence, step, entries, [steps[cause] for cause in causes])
    cited = tuple(evidence.cite(other) for other in seqs if steps[other].session in chosen_on)
    return Suspect(seq, Diagnosis(stage, summary, cited), entries, tuple(causes), chosen_on)


def _entries(store: Store, evidence: Evidence, step: Step, taught: int) -> Iterator[Entry]:
    reminder = evidence.records[step.seq].decision.reminder
    for entry in reversed(store.bank.entries(step.session, at=step.seq)):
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
