"""What an agent keeps walking into, read from the bank's history."""

from collections import Counter
from typing import NamedTuple

from coachtui.lessons.kind import shared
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
