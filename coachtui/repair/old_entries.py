"""Whether a patched provider still works with the entries that the old one wrote."""

from collections.abc import Iterator

from coachtui.coach.loading import Provider
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS
from coachtui.events import Action, Compact, Event, Finish, Result
from coachtui.memory.decision import Decision
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.repair.patch import Check

MAX_ENTRIES = 200
_OLD_MEMORY = "old entries load and recall"


def old_entries(stores: list[Store], old: Provider, new: Provider) -> Check:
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
