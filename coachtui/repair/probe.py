"""Judges a patch on recorded history and on the reference scenes. This runs in the child process, on a copy."""

from collections.abc import Iterator, Sequence

from coachtui.coach import loading
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.coach.replay import replay
from coachtui.events import Action
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.repair import behaviour
from coachtui.repair.evidence import Evidence, Sessions, replay_all, weigh
from coachtui.repair.old_entries import old_entries
from coachtui.repair.patch import Check, Comparison, Patch, Probe, Shift
from coachtui.repair.reference.stage import SCENES, Reference
from coachtui.text import counted

_NAMED = 3


def probe(memory: Store, sessions: Sessions, patch: Patch, before: str, after: str, carried: bool = False) -> Patch:
    """The patch with its probe and its shifts. One that is `carried` has been in force, and need only do no harm.

    Details name steps and entries by id alone, since they go into a commit message.
    """
    old = loading.from_source(before)
    try:
        new = loading.from_source(after)
    except BrokenProvider:
        return patch._replace(probe=Probe("failed", (Check("loads", False, "the patched provider does not load"),)))
    with Store.scratch() as first, Store.scratch() as second:
        evidence = weigh(first, replay_all(first, sessions.recordings, old), sessions)
        patched = _replay_until_fault(second, sessions, new, evidence)
        # Logs leave nothing in the project's memory, so the memory that the old code made of them is tried as well.
        kept = old_entries([memory, first] if patch.logs else [memory], old, new)
    if isinstance(patched, Journalled):
        fault = Check("no new fault", False, f"it raises or hangs at {patched.session} step {patched.number}")
        return patch._replace(probe=Probe("failed", (kept, fault)), shifts=())
    shifts = tuple(filter(None, (evidence.shift(seq, record.decision) for seq, record in patched.items())))
    patch = patch._replace(shifts=shifts)
    vetoes = (kept, _marks_hold(shifts), _scenes_hold(old, new))
    return patch._replace(probe=_verdict(evidence, patched, patch, vetoes, carried))


def _replay_until_fault(
    store: Store, sessions: Sessions, new: Provider, old: Evidence
) -> dict[int, Journalled] | Journalled:
    """Stops at a new fault, because a provider that hangs would use up its time limit at every step."""
    records = {}
    for recording in sessions.recordings:
        for record in replay(store, recording, new):
            if record.decision.fault and not old.records[record.seq].decision.fault:
                return record
            records[record.seq] = record
    return records


def _marks_hold(shifts: Sequence[Shift]) -> Check:
    against = [shift for shift in shifts if (shift.outcome, shift.basis) == ("worse", "mark")]
    return Check("your marks", not against, f"it goes against the mark on {_named(against)}" if against else "")


def _scenes_hold(old: Provider, new: Provider) -> Check:
    with Reference() as reference:
        passed = reference.passed_by(old)
        for number in passed:
            if mistake := reference.mistake(new, number):
                detail = f"it spoils the scene in which the coach {SCENES[number].title} ({mistake})"
                return Check("reference scenes", False, detail)
    return Check("reference scenes", True, f"the {len(passed)} that it got right stay right")


def _verdict(
    evidence: Evidence, patched: dict[int, Journalled], patch: Patch, vetoes: Sequence[Check], carried: bool
) -> Probe:
    records = evidence.records
    was = set(evidence.troubles())
    now = {seq for seq, record in patched.items() if evidence.is_trouble(seq, record.decision)}
    cited = {step[:2] for step in patch.diagnosis.steps} if patch.diagnosis else set()
    motivating = {seq for seq, record in records.items() if (record.session, record.number) in cited}
    used = {*patch.chosen_on, *(session for session, _ in cited)}
    # A session without an action exercises nothing.
    others = {record.session for record in records.values() if isinstance(record.event, Action)} - used
    elsewhere = {seq for seq, record in records.items() if record.session in others}

    # A person's edit claims no gain, and retention may have taken the steps that showed an old patch's.
    claims_a_gain = patch.diagnosis is not None and not carried
    found = [*vetoes, *_helps(patch.shifts)] if claims_a_gain else [*vetoes, _does_no_harm(patch.shifts)]
    failed = not all(check.passed for check in found)
    there = [shift for shift in patch.shifts if shift.session in others]
    if claims_a_gain:
        found.append(_gains_elsewhere(there, len(others)))
        failed |= not found[-1].passed and any(shift.outcome == "worse" for shift in there)
    elif not carried:
        found.append(Check("other sessions", bool(others), "" if others else "no session is recorded to try it on"))
    return Probe(
        "failed" if failed else "passed" if found[-1].passed else "insufficient evidence",
        tuple(found),
        Comparison(len(was & motivating), len(now & motivating)),
        Comparison(len(was & elsewhere), len(now & elsewhere)),
        len(others),
    )


def _helps(shifts: Sequence[Shift]) -> Iterator[Check]:
    yield Check("it helps", behaviour.gain(shifts) > 0, _balance(shifts))
    if behaviour.gain(shifts) > 0 and behaviour.is_mostly_unknown(shifts):
        yield Check("it can be judged", False, "at most of the steps that it changes, nothing shows what is right")


def _does_no_harm(shifts: Sequence[Shift]) -> Check:
    return Check("it does no net harm", behaviour.gain(shifts) >= 0, _balance(shifts))


def _gains_elsewhere(shifts: Sequence[Shift], sessions: int) -> Check:
    name = "it gains in other sessions"
    if not sessions:
        return Check(name, False, "every recorded session helped to choose it, so none can confirm it")
    where = f"in {counted(sessions, 'session')} that did not help to choose it"
    return Check(name, behaviour.gain(shifts) > 0, f"{where}, {behaviour.tally(shifts)}")


def _balance(shifts: Sequence[Shift]) -> str:
    worse = [shift for shift in shifts if shift.outcome == "worse"]
    return behaviour.tally(shifts) + (f"; it makes {_named(worse)} worse" if worse else "")


def _named(shifts: Sequence[Shift]) -> str:
    named = ", ".join(f"{shift.session} step {shift.number}" for shift in shifts[:_NAMED])
    return named + (f" and {len(shifts) - _NAMED} more" if len(shifts) > _NAMED else "")
