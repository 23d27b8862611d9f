"""The adviser of a replay: it waits for its models, and then says only what hooks could have, when they could have."""

import time
from collections.abc import Callable
from functools import partial

from coachtui.coach.case import Case
from coachtui.coach.review import notices, outbox
from coachtui.coach.review.job import job_at, resting
from coachtui.coach.review.outbox import Errand
from coachtui.coach.review.reviewer import Reviewer
from coachtui.coach.setup import Setup
from coachtui.config import Config
from coachtui.events import Finish
from coachtui.memory.store import Store
from coachtui.models.meter import Meter


class Rehearsal:
    def __init__(self, setup: Setup, settings: Config, meter: Meter) -> None:
        self._setup = setup
        self._finish_wait = settings.finish_wait
        self._reviewer = Reviewer(setup, settings, meter)

    def advise(self, store: Store, case: Case) -> Case | Callable[[], Case]:
        case = notices.told(store, outbox.deliver(store, case))
        job = job_at(store, case, self._setup)
        errand = job and Errand.of(store, case, job)
        return (resting(store, case) or partial(self._review, store, case, errand)) if errand else case

    def _review(self, store: Store, case: Case, errand: Errand) -> Case:
        started = time.monotonic()
        reviewed = self._reviewer.carry_out(store, errand.case(store) or Case(case.step), errand.job)
        # What it cost and how it failed is shown at its own step.
        outbox.leave(store, reviewed._replace(review="", fault=""), errand)
        case = case.noting(reviewed.review)._replace(fault=reviewed.fault)
        if isinstance(case.step.event, Finish) and time.monotonic() - started < self._finish_wait:
            with store.transaction():
                return outbox.deliver(store, case)
        return case
