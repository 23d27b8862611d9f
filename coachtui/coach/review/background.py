"""The adviser that never waits: it leaves jobs for a worker, and hands on what an earlier one found.

This runs inside a hook, so it loads no model code.
"""

import fcntl
import json
import os
import sys
from typing import Any, NamedTuple

from coachtui.coach.case import Case
from coachtui.coach.review.job import FAULT, Job, fresh_offers, has_occasion, job_at, resting
from coachtui.coach.setup import Setup
from coachtui.events import Finish
from coachtui.memory.store import Store
from coachtui.places import data_folder
from coachtui.provider import Speak, Step
from coachtui.steps.entities import USER

QUEUE = "review:queue"
RUNNING = "review:running"
OUTBOX = "review:outbox"
LOCK_FD = 3
"""Where the worker finds the lock that was taken for it."""

STALE_STEPS = 6
STALE_SECONDS = 600


class Errand(NamedTuple):
    """A job, and as much of its case as the journal does not have."""

    job: Job
    seq: int
    seeds: list[str]
    recalled: list[str]
    failing: str
    """The identity of the action that had failed, if one had."""


class Finding(NamedTuple):
    """What a worker leaves for the next event."""

    review: str = ""
    fault: str = ""
    offer: list[Any] | None = None
    seq: int = 0
    failing: str = ""


def lock_path(store: Store) -> str:
    return os.path.join(os.path.dirname(store.path), "review.lock")


def take(store: Store, session: str, key: str) -> Any:
    value = store.journal.state(session, key)
    if value is not None:
        store.journal.drop(session, key)
    return value


class Background:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    def advise(self, store: Store, case: Case) -> Case:
        case = _deliver(store, case)
        if job := job_at(store, case, self._setup):
            case = resting(store, case) or _enqueue(store, case, job)
        session = case.step.session
        if store.journal.state(session, QUEUE) or store.journal.state(session, RUNNING):
            try:
                case = self._start_worker(store, case)
            except OSError as error:
                case = case._replace(fault=f"{FAULT}the worker did not start: {error.strerror}")
        return case

    def _start_worker(self, store: Store, case: Case) -> Case:
        """The kernel frees the lock when its holder dies, so there is no stale one to clear."""
        session = case.step.session
        lock = os.open(lock_path(store), os.O_CREAT | os.O_RDWR, 0o600)
        try:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return case
            if take(store, session, RUNNING):
                case = case._replace(fault=f"{FAULT}the worker ended without an answer")
            if store.journal.state(session, QUEUE):
                _detach([os.path.abspath(store.path), session, json.dumps(self._setup)], lock)
            return case
        finally:
            os.close(lock)


def _detach(arguments: list[str], lock: int) -> None:
    """The shell exits at once, so we are left no child to reap, and the host no pipe to wait on."""
    # Nothing of the user's repository may be imported: not from its folder, nor by a PYTHONPATH that we ignore.
    isolation = ["-P", *["-E"] * sys.flags.ignore_environment, *["-s"] * sys.flags.no_user_site]
    worker = [sys.executable, *isolation, "-m", "coachtui.coach.review.worker", *arguments]
    spare = fcntl.fcntl(lock, fcntl.F_DUPFD_CLOEXEC, LOCK_FD + 1)
    try:
        actions: list[tuple[Any, ...]] = [(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in range(3)]
        actions.append((os.POSIX_SPAWN_DUP2, spare, LOCK_FD))
        command = ["sh", "-c", 'cd / && exec "$@" &', "sh", *worker]
        # The worker leaves the user's folder, so a relative home would lead it to other settings.
        home = {"COACHTUI_HOME": data_folder()} if os.environ.get("COACHTUI_HOME") else {}
        os.waitpid(os.posix_spawn("/bin/sh", command, os.environ | home, file_actions=actions, setsid=True), 0)
    finally:
        os.close(spare)


def _enqueue(store: Store, case: Case, job: Job) -> Case:
    """One review and one question for the gate can wait. A newer one takes the place of an older."""
    step = case.step
    # Once a finish is through, no event of this request is left to carry a reminder.
    silent = isinstance(step.event, Finish) or bool(fresh_offers(store, case))
    job = job._replace(may_speak=False, gate=False) if silent else job
    if not (job.why or job.gate):
        return case
    recalled = [hit.entry.id for hit in case.recalled.hits]
    errand = Errand(job, step.seq, list(step.seeds), recalled, step.identity if step.failure else "")
    queue = store.journal.state(step.session, QUEUE) or {}
    store.journal.keep(step.session, QUEUE, {**queue, "review" if job.why else "gate": errand})
    return case.noting(f"{job.why}: left to a worker") if job.why else case


def _deliver(store: Store, case: Case) -> Case:
    step = case.step
    kept = take(store, step.session, OUTBOX)
    if kept is None:
        return case
    finding = Finding(*kept)
    case = case.noting(finding.review)._replace(fault=finding.fault)
    if finding.offer is None:
        return case
    cites, reason, text = finding.offer
    entries = [entry for id in cites if (entry := store.bank.get(id)) and not entry.retired]
    reviewed = store.journal.record(finding.seq)
    if reviewed is None or len(entries) < len(cites):
        return case.noting("its reminder went stale: what it cites no longer holds")
    if why := _why_stale(store, step, finding, reviewed.number, reviewed.at):
        return case.noting(f"its reminder went stale: {why}")
    if not has_occasion(case) or step.event.agent != reviewed.event.agent or fresh_offers(store, case):
        store.journal.keep(step.session, OUTBOX, finding._replace(review="", fault=""))
        return case
    return case.offering(Speak(tuple(cites), reason, text), entries)


def _why_stale(store: Store, step: Step, finding: Finding, number: int, at: float) -> str:
    def latest(trait: str) -> list[str]:
        runs = store.journal.runs(trait, step.seq, 1, step.session)
        return [run.signature for run in runs if run.seq > finding.seq]

    if latest(USER):
        return "the user has spoken since"
    if finding.failing and latest(finding.failing) == [""]:
        return "the action has worked since"
    return "the agent has moved on" if step.number - number > STALE_STEPS or step.at - at > STALE_SECONDS else ""
