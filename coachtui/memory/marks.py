"""A person's marks on steps. They count for or against the entries cited, and are evidence for repair."""

import time
from typing import Literal

from coachtui.errors import CoachError
from coachtui.memory.entry import Origin, Revise
from coachtui.memory.store import Store

Mark = Literal["useful", "wrong", "missed"]

_VOTES = {"useful": 1, "wrong": -1}


def by_person(store: Store) -> Origin:
    """The origin of what a person does to the bank outside any step."""
    return Origin("person", store.journal.last_seq(), time.time())


def marks(store: Store) -> dict[int, Mark]:
    return dict(store._db.execute("SELECT seq, mark FROM marks"))


def set_mark(store: Store, seq: int, mark: Mark | None) -> None:
    """Mark a step, in place of any earlier mark. None takes the mark away."""
    with store.transaction():
        record = store.journal.record(seq)
        if record is None:
            raise CoachError("there is no such step")
        reminder = record.decision.reminder
        if mark and bool(reminder) == (mark == "missed"):
            raise CoachError("the coach spoke at this step" if reminder else "the coach said nothing at this step")
        old = store._db.execute("SELECT mark FROM marks WHERE seq = ?", (seq,)).fetchone()
        store._db.execute("DELETE FROM marks WHERE seq = ?", (seq,))
        if mark:
            store._db.execute("INSERT INTO marks VALUES (?, ?)", (seq, mark))
        votes = _VOTES.get(mark or "", 0) - _VOTES.get(old[0] if old else "", 0)
        cited = [entry for entry in (reminder.cites if reminder else ()) if store.bank.get(entry)]
        store.bank.apply([Revise(entry, votes=votes) for entry in cited], by_person(store))
