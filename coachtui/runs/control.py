"""Pausing, stepping and stopping a run from another thread."""

import threading
import time
from typing import Literal

Ending = Literal["finished", "stopped", "limit", "error"]


class Halt(Exception):
    """Ends the agent's turn before it has finished."""

    def __init__(self, ending: Ending, detail: str = "") -> None:
        super().__init__(detail)
        self.ending = ending


class Control:
    def __init__(self) -> None:
        self.pace = 0.0
        """Seconds to wait before each step, so that a person can follow."""
        self.paused = False
        self.stopping = False
        self.cancel = threading.Event()
        """Ends the command or model call in progress."""
        self._single_steps = 0
        self._changed = threading.Condition()

    def pause(self) -> None:
        self._set(paused=True, single_steps=0)

    def resume(self) -> None:
        self._set(paused=False, single_steps=0)

    def step(self) -> None:
        """Take one more step, then stay paused."""
        with self._changed:
            self._set(paused=True, single_steps=self._single_steps + 1)

    def interrupt(self) -> None:
        """End the present turn. A run that takes messages goes on with the next one."""
        with self._changed:
            self.cancel.set()
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self.stopping = True
            self.interrupt()

    def _set(self, paused: bool, single_steps: int) -> None:
        with self._changed:
            self.paused, self._single_steps = paused, single_steps
            self._changed.notify_all()

    def _await_step(self) -> None:
        since = time.monotonic()
        with self._changed:
            while not self.cancel.is_set():
                if self._single_steps:
                    self._single_steps -= 1
                    return
                remaining = since + self.pace - time.monotonic()
                if not self.paused and remaining <= 0:
                    return
                self._changed.wait(None if self.paused else remaining)
        raise Halt("stopped")
