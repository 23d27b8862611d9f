"""What an agent keeps walking into, read from the bank's history."""

from collections import Counter
from typing import NamedTuple

from coachtui.lessons.kind import shared
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store


class Lesson(NamedTuple):
    text: str
    times: int
    sessions: int
    held: int
    instead: str
    """What worked, if anything was seen to."""
    over: str
    """Why it no longer holds, if it does not."""


def sightings(store: Store, entry: Entry) -> list[int]:
    """The `seq` of each result that bore an entry out. Some kinds are saved only at the cure, a few steps later."""
    errors = [entity for entity in entry.entities if entity.startswith("error:")]
    found, support = [], 0
    for seq, _, _, revised in store.bank.revisions(entry.id):
        if revised.support > support and (record := store.journal.record(seq)):
            failed = [run.seq for error in errors for run in store.journal.runs(error, seq, 1, record.session)]
            found.append(seq if store.journal.findings(seq).get("failure") else max(failed, default=seq))
        support = revised.support
    return list(dict.fromkeys(found))


def lessons(store: Store) -> list[Lesson]:
    """The project's observed lessons, the most widespread first."""
    spoken = store.journal.spoken("before")
    held = Counter(cite for r in spoken if r.decision.reminder for cite in r.decision.reminder.cites)
    found = []
    for entry in store.bank.entries("", retired=True):
        if entry.source != "user":
            sessions = len({revision.entry.session for revision in store.bank.revisions(entry.id)})
            instead = shared(entry).instead
            found.append(Lesson(entry.text, entry.support, sessions, held[entry.id], instead, entry.retired))
    return sorted(found, key=lambda lesson: (-lesson.sessions, -lesson.times))
