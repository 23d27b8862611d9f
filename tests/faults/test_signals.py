"""A handler's exception must tell even when the signal arrives where Python drops exceptions."""

import signal
import threading
import time
import weakref

import pytest

from coachtui.coach.deadline import Overdue, within
from coachtui.stopping import stopped_by


class Doomed:
    pass


def in_a_callback(work):
    doomed = Doomed()
    reference = weakref.ref(doomed, lambda _: work())
    del doomed
    assert reference() is None


def spin(seconds=20):
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        pass


@pytest.mark.parametrize("exception", [SystemExit, KeyboardInterrupt])
def test_a_signal_in_a_weak_references_callback_still_ends_the_program(exception):
    before = signal.getsignal(signal.SIGTERM)
    with pytest.raises(exception), stopped_by([signal.SIGTERM], exception):
        in_a_callback(lambda: signal.raise_signal(signal.SIGTERM))
        time.sleep(20)
    assert signal.getsignal(signal.SIGTERM) == before


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("on_main_thread", [True, False])
def test_a_deadline_that_passes_in_a_callback_still_stops_the_work(on_main_thread):
    outcomes = []

    def work():
        in_a_callback(spin)
        spin()
        outcomes.append("ran to its end")

    def ask():
        with pytest.raises(Overdue):
            within(0.05, work)
        outcomes.append("stopped")

    threads = threading.active_count()
    if on_main_thread:
        ask()
    else:
        asker = threading.Thread(target=ask)
        asker.start()
        asker.join()
    while threading.active_count() > threads:
        time.sleep(0.01)
    assert outcomes == ["stopped"]
