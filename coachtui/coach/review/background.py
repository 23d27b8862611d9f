"""The adviser that never waits: it leaves jobs for a worker, and hands on what an earlier one found.

This runs inside a hook, so it loads no model code.
"""

import fcntl
import json
import os
import sys
import time
from typing import Any

from coachtui.coach.case import Case
from coachtui.coach.review import notices, outbox
from coachtui.coach.review.job import FAULT, Job, job_at, resting
from coachtui.coach.review.outbox import Errand, take
from coachtui.coach.setup import Setup
from coachtui.events import UserMessage
from coachtui.memory.store import Store
from coachtui.places import data_folder

QUEUE = "review:queue"
RUNNING = "review:running"
SETUP = "review:setup"
LOCK_FD = 3
"""Where the worker finds the lock that was taken for it."""

_MOST_WAITING = 8
_POLL_SECONDS = 0.05


def lock_path(store: Store) -> str:
    return os.path.join(os.path.dirname(store.path), "review.lock")


class Background:
    def __init__(self, setup: Setup, speaks_with_a_message: bool = True) -> None:
        self._setup = setup
        self._speaks_with_a_message = speaks_with_a_message

    def advise(self, store: Store, case: Case) -> Case:
        case = notices.told(store, outbox.deliver(store, case, self._speaks_with_a_message))
        if job := job_at(store, case, self._setup):
            case = resting(store, case) or self._enqueue(store, case, job)
        session = case.step.session
        if store.journal.state(session, QUEUE) or store.journal.state(session, RUNNING):
            try:
                case = self._start_worker(store, case)
            except OSError as error:
                case = case._replace(fault=f"{FAULT}the worker did not start: {error.strerror}")
        return case

    def _enqueue(self, store: Store, case: Case, job: Job) -> Case:
        """Each message gets its turn. A newer review of the work, or question for the gate, replaces an older."""
        step, errand = case.step, Errand.of(store, case, job)
        if errand is None:
            return case
        slot = f"message {step.seq}" if isinstance(step.event, UserMessage) else "review" if job.why else "gate"
        queue = {**(store.journal.state(step.session, QUEUE) or {}), slot: errand}
        store.journal.keep(step.session, QUEUE, dict(list(queue.items())[-_MOST_WAITING:]))
        store.journal.keep(step.session, SETUP, self._setup)
        return case.noting(f"{job.why}: left to a worker") if job.why else case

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


def await_reminder(store: Store, session: str, seq: int, seconds: float) -> bool:
    """Wait while a worker may yet have something to say of a step. True if it has."""
    deadline = time.monotonic() + seconds
    while _is_pending(store, session, seq) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
    finding = outbox.waiting(store, session)
    return finding.offer is not None and finding.seq == seq


def _is_pending(store: Store, session: str, seq: int) -> bool:
    # In this order, since a worker moves an errand from the one to the other.
    errands = [*(store.journal.state(session, QUEUE) or {}).values(), store.journal.state(session, RUNNING)]
    ours = (Errand(*errand) for errand in errands if isinstance(errand, list))
    return any(errand.seq == seq and Job(*errand.job).may_speak for errand in ours)
