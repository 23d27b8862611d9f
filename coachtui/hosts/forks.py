"""A forked session has its parent's context under a new id, so it takes over what the parent was told."""

import time

from coachtui.coach.cleaning import clean_info
from coachtui.coach.live import LiveCoach
from coachtui.hosts.report import Report
from coachtui.memory.entry import Origin, SaveKnowledge, SaveProcedure
from coachtui.memory.store import Store

_LEEWAY_SECONDS = 600


def inherit(coach: LiveCoach, report: Report) -> None:
    """Inside the caller's transaction. What was asked of the parent's last request stays behind."""
    store, session = coach.store, coach.info.id
    if store.journal.session(session):
        return
    parent = report.forked_from or _parent_by_time(store, report)
    store.journal.begin(clean_info(coach.info), time.time())  # or tidying would take the copies for leftovers
    for entry in store.bank.owned_by(parent) if parent else ():
        if entry.scope == "session" and entry.part != "status" and not (entry.muted or entry.votes < 0):
            save = SaveKnowledge if entry.part == "knowledge" else SaveProcedure
            copy = save(*(getattr(entry, field) for field in save._fields))
            origin = Origin("coach", store.journal.last_seq(), entry.at, session, spoken_by_person=True)
            store.bank.apply([copy], origin)


def _parent_by_time(store: Store, report: Report) -> str:
    sessions = [row for row in store.journal.sessions() if row.info.host == report.info.host]
    distances = {row.info.id: abs(row.updated - (report.forked_at or 0)) for row in sessions}
    nearest = min(distances, key=distances.__getitem__, default="")
    return nearest if nearest and distances[nearest] < _LEEWAY_SECONDS else ""
