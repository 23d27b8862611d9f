"""A time limit on a provider's code, in whichever thread the coach runs."""

import signal
import sys
import time
from collections.abc import Callable
from types import FrameType
from typing import TypeVar

T = TypeVar("T")
# Python drops an exception that arrives in a finaliser or a weak reference's callback, so it is raised until it tells.
_AGAIN_SECONDS = 0.05
_THREAD_TRIES = 4


class Overdue(BaseException):
    """Not an `Exception`, so that a provider's own `except Exception` cannot swallow it."""


def within(seconds: float, work: Callable[[], T]) -> T:
    threading = sys.modules.get("threading")  # a hook has no other thread, and does not load the module
    if threading is None or threading.current_thread() is threading.main_thread():
        return _by_alarm(seconds, work)
    return _by_thread(seconds, work)


def _by_alarm(seconds: float, work: Callable[[], T]) -> T:
    outer = signal.getitimer(signal.ITIMER_REAL)
    if 0 < outer[0] <= seconds:  # the caller's own alarm comes first
        return work()

    def ring(_: int, frame: FrameType | None) -> None:
        if frame and frame.f_code is not _by_alarm.__code__:  # there, the work is over already
            raise Overdue(f"no answer in {seconds:g} s")

    started = time.monotonic()
    handler = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN_SECONDS)
        return work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        if outer[0]:
            signal.setitimer(signal.ITIMER_REAL, max(outer[0] - (time.monotonic() - started), 0.001), outer[1])


def _by_thread(seconds: float, work: Callable[[], T]) -> T:
    import threading

    answers: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            answers.append(work())
        except BaseException as error:
            errors.append(error)

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    worker.join(seconds)
    if worker.is_alive():
        import ctypes

        # Signals reach only the main thread. This ends the worker at its next line of Python.
        for _ in range(_THREAD_TRIES):
            if worker.is_alive():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(worker.ident or 0), ctypes.py_object(Overdue))
                worker.join(_AGAIN_SECONDS)
        raise Overdue(f"no answer in {seconds:g} s")
    if errors:
        raise errors[0]
    return answers[0]
