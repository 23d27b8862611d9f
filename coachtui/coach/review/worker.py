"""The short-lived process that does a project's queued jobs. It starts with the project's review lock held."""

import json
import os
import signal
import sys

from coachtui import config
from coachtui.coach.review import outbox
from coachtui.coach.review.background import LOCK_FD, QUEUE, RUNNING, SETUP
from coachtui.coach.review.budget import StoredMeter
from coachtui.coach.review.job import FAULT, Job, note_outcome
from coachtui.coach.review.outbox import Errand, take
from coachtui.coach.review.reviewer import Reviewer
from coachtui.coach.setup import Setup
from coachtui.errors import CoachError
from coachtui.memory.store import Store

SECONDS_A_JOB = 600


def work(path: str, session: str, setup: Setup) -> None:
    with Store.open(path) as store:
        reviewers: dict[str, Reviewer] = {}
        while found := _next_errand(store, session, setup):
            # Left to its default, the alarm ends the process wherever it is stuck.
            signal.alarm(SECONDS_A_JOB)
            session, errand = found
            case = errand.case(store)
            if case is None:
                continue
            try:
                if session not in reviewers:
                    settings = config.load()
                    reviewers[session] = Reviewer(setup, settings, StoredMeter(store, session, settings.token_budget))
                case = reviewers[session].carry_out(store, case, errand.job)
            except CoachError as error:
                case = case._replace(fault=f"{FAULT}{error}")
                note_outcome(store, case, reached=False)
            outbox.leave(store, case, errand)


def _next_errand(store: Store, last_served: str, setup: Setup) -> tuple[str, Errand] | None:
    """Messages first, since a rule may hold the very next call. Another session may have no event left to start us."""
    with store.transaction():
        take(store, last_served, RUNNING)
        queues = store.journal.states(QUEUE)
        ours = [name for name in queues if Setup(*store.journal.state(name, SETUP) or setup) == setup]
        slots = [(name, slot) for name in ours for slot in queues[name]]
        if not slots:
            # Hooks queue in a transaction too, so each either finds the lock free or has its job seen above.
            os.close(LOCK_FD)
            return None
        session, slot = min(slots, key=lambda each: (each[1] == "gate", each[1] == "review"))
        job, *rest = taken = queues[session].pop(slot)
        store.journal.drop(session, QUEUE)
        if queues[session]:
            store.journal.keep(session, QUEUE, queues[session])
        store.journal.keep(session, RUNNING, taken)
        return session, Errand(Job(*job), *rest)


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(SECONDS_A_JOB)
    os.set_inheritable(LOCK_FD, False)
    os.closerange(LOCK_FD + 1, 1024)  # a host may wait for the end of any pipe that it gave its hook
    work(sys.argv[1], sys.argv[2], Setup(*json.loads(sys.argv[3])))
