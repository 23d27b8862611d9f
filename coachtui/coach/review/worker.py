"""The short-lived process that does one session's queued jobs. It starts with the project's review lock held."""

import json
import os
import signal
import sys

from coachtui import config
from coachtui.coach.case import Case
from coachtui.coach.review.background import LOCK_FD, OUTBOX, QUEUE, RUNNING, Errand, Finding, take
from coachtui.coach.review.budget import StoredMeter
from coachtui.coach.review.job import FAULT, Job, note_outcome
from coachtui.coach.review.reviewer import Reviewer
from coachtui.coach.setup import Setup
from coachtui.errors import CoachError
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.provider import Hit, Memory, Recall, Speak, Step

SECONDS_A_JOB = 600


def work(path: str, session: str, setup: Setup) -> None:
    with Store.open(path) as store:
        reviewer: Reviewer | None = None
        while errand := _next_errand(store, session):
            # Left to its default, the alarm ends the process wherever it is stuck.
            signal.alarm(SECONDS_A_JOB)
            case = _case(store, session, errand)
            if case is None:
                continue
            try:
                settings = config.load()
                reviewer = reviewer or Reviewer(setup, settings, StoredMeter(store, session, settings.token_budget))
                case = reviewer.carry_out(store, case, errand.job)
            except CoachError as error:
                case = case._replace(fault=f"{FAULT}{error}")
                note_outcome(store, case, reached=False)
            _leave(store, case, errand)


def _next_errand(store: Store, session: str) -> Errand | None:
    with store.transaction():
        take(store, session, RUNNING)
        queue = take(store, session, QUEUE)
        if not queue:
            # Hooks queue in a transaction too, so each either finds the lock free or has its job seen above.
            os.close(LOCK_FD)
            return None
        job, *rest = queue.pop("review", None) or queue.pop("gate")
        if queue:
            store.journal.keep(session, QUEUE, queue)
        store.journal.keep(session, RUNNING, True)
        return Errand(Job(*job), *rest)


def _case(store: Store, session: str, errand: Errand) -> Case | None:
    record = store.journal.record(errand.seq)
    if record is None:
        return None
    step = Step(errand.seq, session, record.number, record.at, record.event)
    step = (Memory(store, step).step(errand.seq) or step)._replace(seeds=tuple(errand.seeds))
    hits = tuple(Hit(entry) for id in errand.recalled if (entry := store.bank.get(id)))
    return Case(step, recalled=Recall(step.seeds, hits))


def _leave(store: Store, case: Case, errand: Errand) -> None:
    step = case.step
    offer = next((list(verdict[:3]) for verdict in case.verdicts if isinstance(verdict, Speak)), None)
    with store.transaction():
        if store.journal.record(step.seq) is None:
            return
        waiting = Finding(*store.journal.state(step.session, OUTBOX) or ())
        found = Finding(offer=offer, seq=step.seq, failing=errand.failing) if offer else waiting
        review = "; ".join(filter(None, (waiting.review, case.review and f"step {step.number}: {case.review}")))
        fault = redact(case.fault) or waiting.fault
        store.journal.keep(step.session, OUTBOX, found._replace(review=review, fault=fault))


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(SECONDS_A_JOB)
    os.set_inheritable(LOCK_FD, False)
    work(sys.argv[1], sys.argv[2], Setup(*json.loads(sys.argv[3])))
