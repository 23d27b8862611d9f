"""Takes a replay, with the person's marks, into the project's own memory."""

import os
import time
from collections.abc import Callable, Sequence

from coachtui.coach.loading import Provider
from coachtui.events import Recording
from coachtui.manage.learn_logs import Learner
from coachtui.memory.marks import Mark, set_mark
from coachtui.memory.store import Store
from coachtui.text import counted
from coachtui.tui.recall.model import telling
from coachtui.tui.session.timeline import Row, Timeline

Marks = Sequence[tuple[int, Mark]]
"""Each with its place in `steps_of`."""


def steps_of(store: Store, session: str) -> list[Row]:
    """The steps that a learnt session has too: learning leaves out instruction files, so numbers may differ."""
    return [row for row in Timeline(store.journal, session).rows if row.type != "instructions"]


def keep(
    store: Store, provider: Provider, logs: Sequence[tuple[str, Recording, Marks]], begins: Callable[[int], None]
) -> str:
    """Tells `begins` the number of each session, and returns what happened, for the person."""
    learner, new, lost = Learner(store, provider), 0, 0
    for number, (name, recording, marks) in enumerate(logs, 1):
        begins(number)
        learnt = learner.learn(
            recording, min(os.path.getmtime(name), time.time()) if os.path.isfile(name) else time.time()
        )
        new += learnt.events > 0
        # A session that was seen live has steps of its own, which the log's need not match.
        rows = steps_of(store, learnt.session) if marks and learnt.outcome != "live" else []
        for place, mark in marks:
            if place < len(rows) and rows[place].reminded != (mark == "missed"):
                records = [record for seq in rows[place].seqs if (record := store.journal.record(seq))]
                set_mark(store, (records[0] if mark == "missed" else telling(records)).seq, mark)
            else:
                lost += 1
    return (
        f"Learnt {counted(new, 'session')}."
        + f" {len(logs) - new} added nothing new." * (new < len(logs))
        + f" Left out {counted(lost, 'mark')}: the project's record differs there." * bool(lost)
    )
