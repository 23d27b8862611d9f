"""Proves a patch on recorded history. This runs in the child process, on a copy of memory."""

from collections.abc import Iterator

from coachtui.coach import loading
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS, replay
from coachtui.events import Action, Compact, Event, Finish, Result
from coachtui.memory.decision import Decision
from coachtui.memory.entry import Entry
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.repair.evidence import Evidence, Sessions, replay_all, weigh
from coachtui.repair.patch import Check, Comparison, Patch, Probe

MAX_ENTRIES = 200
_OLD_MEMORY = "old entries load and recall"


def probe(memory: Store, sessions: Sessions, patch: Patch, before: str, after: str) -> Probe:
    """Details name steps and entries by id alone, since they go into a commit message."""
    old = loading.from_source(before)
    try:
        new = loading.from_source(after)
    except BrokenProvider:
        return Probe("failed", (Check("loads", False, "the patched provider does not load"),))
    with Store.scratch() as first, Store.scratch() as second:
        evidence = weigh(first, replay_all(first, sessions.recordings, old), sessions.marks)
        patched = _replay_until_fault(second, sessions, new, evidence)
        # Logs leave nothing in the project's memory, so the memory that the old code made of them is tried as well.
        kept = _old_entries([memory, first] if patch.logs else [memory], old, new)
    if isinstance(patched, Journalled):
        fault = Check("no new fault", False, f"it raises or hangs at {patched.session} step {patched.number}")
        return Probe("failed", (kept, fault))
    return _compare(evidence, patched, patch, kept)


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


def _compare(evidence: Evidence, patched: dict[int, Journalled], patch: Patch, kept: Check) -> Probe:
    records = evidence.records
    was = set(evidence.troubles())
    now = {seq for seq, record in patched.items() if not evidence.wants[seq].is_met(record.decision)}
    cited = {step[:2] for step in patch.diagnosis.steps} if patch.diagnosis else set()
    motivating = {seq for seq, record in records.items() if (record.session, record.number) in cited}
    used = {*patch.chosen_on, *(session for session, _ in cited)}
    # A session without an action exercises nothing.
    others = {record.session for record in records.values() if isinstance(record.event, Action)} - used
    elsewhere = {seq for seq, record in records.items() if record.session in others}

    aimed = Comparison(len(was & motivating), len(now & motivating))
    found = [kept]
    if motivating:  # a person's edit has none, and retention may have taken those of an old patch
        detail = f"motivating steps that go wrong: {aimed.before} before, {aimed.after} after"
        found.append(Check("it helps", aimed.after < aimed.before, detail))
    broken = [records[seq] for seq in sorted(now - was)]
    named = ", ".join(f"{record.session} step {record.number}" for record in broken[:3])
    more = f" and {len(broken) - 3} more" if len(broken) > 3 else ""
    found.append(Check("no step gets worse", not broken, f"it makes {named}{more} worse" if broken else ""))
    failed = not all(check.passed for check in found)
    detail = f"{len(others)} not used to choose the edit" if others else "no other recorded session can vouch for it"
    found.append(Check("other sessions", bool(others), detail))
    return Probe(
        "failed" if failed else "passed" if others else "insufficient evidence",
        tuple(found),
        aimed,
        Comparison(len(was & elsewhere), len(now & elsewhere)),
        len(others),
    )


def _old_entries(stores: list[Store], old: Provider, new: Provider) -> Check:
    """Each live entry meets its own step again. What the old code recalls there, the new code must recall."""
    tried = 0
    for store in stores:
        for entry in [entry for entry in store.bank.entries() if entry.part != "status"][-MAX_ENTRIES:]:
            was, now = (_meet_again(store, entry, provider) for provider in (old, new))
            if any(d.fault for d in now) and not any(d.fault for d in was):
                return Check(_OLD_MEMORY, False, f"it raises on the old entry {entry.id}")
            if _recalls(was, entry) and not _recalls(now, entry):
                return Check(_OLD_MEMORY, False, f"it no longer recalls the old entry {entry.id}")
            tried += 1
    return Check(_OLD_MEMORY, True, f"{tried} entries")


def _recalls(decisions: list[Decision], entry: Entry) -> bool:
    return any(weighed.id == entry.id for decision in decisions[:1] for weighed in decision.weighed)


def _meet_again(store: Store, entry: Entry, provider: Provider) -> list[Decision]:
    sessions = [store.journal.session(entry.session)] if entry.session else store.journal.sessions()[-1:]
    if not sessions or sessions[0] is None:
        return []
    coach = Coach(store, sessions[0].info, provider, seconds=REPLAY_SECONDS)
    events = list(_occasion(store, entry, sessions[0].info.id, entry.at))
    with store.trial():
        for event in events[:1]:  # in the old context a held action would now be let through unseen
            coach.record(Compact(event.agent, entry.at))
        return [coach.record(event).decision for event in events]


def _occasion(store: Store, entry: Entry, session: str, at: float) -> Iterator[Event]:
    """The action that taught an entry and its result; for a person's words, the last step that recalled them."""
    record = store.journal.record(entry.seq)
    if record and isinstance(record.event, Result):
        if action := store.journal.call(session, record.event.id, before=record.seq):
            yield from (action.event._replace(at=at), record.event._replace(at=at))
        return
    recalled = [
        later.event
        for later in store.journal.records(session, entry.seq)
        if isinstance(later.event, Action | Finish) and _recalls([later.decision], entry)
    ]
    yield (recalled[-1] if recalled else Finish())._replace(at=at)
