"""Runs a job on a copy of memory, in a process with limits on time and memory and with none of our environment."""

import json
import os
import shutil
import subprocess
import sys
import threading
import time
from typing import Any

from coachtui import places
from coachtui.coach.active import write_whole
from coachtui.errors import CoachError
from coachtui.memory.soundness import verify
from coachtui.memory.store import Store
from coachtui.text import one_line

SECONDS = 600
MEMORY_BYTES = 2 * 2**30
CANNOT_WRITE = os.EX_IOERR
"""The child's exit status when the disk failed it, which says nothing of a patch."""


class ChildFailed(CoachError):
    """The child hit a limit or crashed."""


class Stopped(CoachError):
    pass


class Child:
    def __init__(self, store_path: str, folder: str, seconds: float = SECONDS, memory: int = MEMORY_BYTES) -> None:
        self._store_path = store_path
        self._folder = os.path.abspath(folder)
        self.seconds = seconds
        self._memory = memory
        self.stopping = threading.Event()
        """Any thread may set it to end the job."""

    def run(self, job: str, **given: Any) -> Any:
        """What the job of that name in `jobs` returns."""
        places.make_private(self._folder)
        try:
            if os.path.exists(self._store_path):
                with Store.open(self._store_path) as store:
                    store.copy_to(os.path.join(self._folder, "memory.db")).close()
            order = {"job": job, "given": given, "memory": self._memory}
            write_whole(os.path.join(self._folder, "job.json"), json.dumps(order).encode())
            answer = self._answer(job)
        except ChildFailed:
            if os.path.exists(self._store_path):  # a damaged store must not count against a patch
                with Store.open(self._store_path) as store:
                    verify(store)
            raise
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)
        if "error" in answer:
            raise CoachError(answer["error"])
        return answer["result"]

    def _answer(self, job: str) -> Any:
        environment = {
            "HOME": self._folder,
            "COACHTUI_HOME": self._folder,
            "TMPDIR": self._folder,
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "PYTHONPATH": os.pathsep.join(path for path in sys.path if os.path.isabs(path)),
        }
        # The child ends when its standard input closes, so it does not outlive us even if we are killed.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "coachtui.repair.jobs"],
            cwd=self._folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            umask=0o077,
        ) as process:
            deadline = time.monotonic() + self.seconds
            try:
                while process.poll() is None:
                    if self.stopping.wait(0.02):
                        raise Stopped("stopped")
                    if time.monotonic() > deadline:
                        raise ChildFailed(f"the {job} took more than {self.seconds:g} s")
            finally:
                process.kill()
        try:
            with open(os.path.join(self._folder, "answer.json"), encoding="utf-8") as file:
                answer = json.load(file)
        except (OSError, ValueError):
            if process.returncode == CANNOT_WRITE:
                raise CoachError(f"the {job} could not write in {self._folder}; is the disk full?") from None
            raise ChildFailed(f"the {job} ended with status {process.returncode} and no answer") from None
        if "crash" in answer:
            raise ChildFailed(f"the {job} crashed with {one_line(answer['crash'], 200)}")
        return answer
