"""Ending a program on a signal, by an exception, so that its clean-up runs."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

_AGAIN_SECONDS = 0.02


@contextmanager
def stopped_by(numbers: Iterable[int], exception: Callable[[int], BaseException]) -> Iterator[None]:
    """Raise `exception(number)` in the main thread at each of these signals.

    A handler runs wherever Python happens to be. In a finaliser or a weak reference's callback its exception is
    dropped, so the signal is then sent again.
    """
    raised: dict[BaseException, int] = {}
    report = sys.unraisablehook

    def stop(number: int, _: object) -> None:
        raised[error := exception(number)] = number
        raise error

    def dropped(unraisable: "sys.UnraisableHookArgs") -> None:
        if unraisable.exc_value is None or unraisable.exc_value not in raised:
            report(unraisable)
            return
        # Not at once: the handler would then run inside this hook, where it is dropped too.
        target = threading.main_thread().ident, raised.pop(unraisable.exc_value)
        again = threading.Timer(_AGAIN_SECONDS, signal.pthread_kill, target)
        undo.callback(again.cancel)
        again.start()

    with ExitStack() as undo:
        for number in numbers:
            undo.callback(signal.signal, number, signal.signal(number, stop))
        undo.callback(setattr, sys, "unraisablehook", report)
        sys.unraisablehook = dropped
        yield
