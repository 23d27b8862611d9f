"""Does a hook's work in a child process, so that no crash, stray print or endless computation can reach the host."""

import os
import select
import signal
import time
from collections.abc import Callable

KEPT_BYTES = 8_000_000
"""Of each end of the input."""

_PIECE = 65_536
_DYING_SECONDS = 0.05
_DONE = b"+"
_asking_for_time: list[int] = []
"""In the child: the pipe on which it may ask for more."""


class Failed(Exception):
    """The work gave no answer. The message says why."""


def guarded(work: Callable[[], str], until: float, overtime: float = 0.0) -> str:
    """The work's answer, if it comes by the monotonic time `until`. It may go on unwatched for `overtime` seconds."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the host left it ignored, waiting for a child would raise
    reader, writer = os.pipe()
    asked, asking = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            _asking_for_time.append(asking)
            _work(work, writer, until + overtime)
        finally:
            os._exit(0)
    os.close(writer)
    try:
        said = _answer(reader, asked, until)
    except TimeoutError:
        if not overtime:
            os.kill(child, signal.SIGKILL)
        said = b"the hook ran out of time"
    # A container may have no init to reap the child. But one that is stuck in the kernel must not keep us.
    if select.select([reader], [], [], _DYING_SECONDS)[0]:
        os.waitpid(child, 0)
    for pipe in (reader, asked, asking):
        os.close(pipe)
    if not said.startswith(_DONE):
        raise Failed(said.decode(errors="replace") or "the hook's process died")
    return said[1:].decode()


def lengthen(seconds: int) -> None:
    """Called once by the work, which then has so much longer."""
    for pipe in _asking_for_time:
        os.write(pipe, b"%d" % seconds)
        signal.setitimer(signal.ITIMER_REAL, signal.getitimer(signal.ITIMER_REAL)[0] + seconds)


def _answer(reader: int, asked: int, until: float) -> bytes:
    if asked in select.select([reader, asked], [], [], max(until - time.monotonic(), 0))[0]:
        until += int(os.read(asked, _PIECE))
    return read_all(reader, until)


def _work(work: Callable[[], str], writer: int, until: float) -> None:
    # Ends this process even if the host has killed the one that watches it.
    signal.setitimer(signal.ITIMER_REAL, max(until - time.monotonic(), 0) + 0.1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        if stream != writer:
            os.dup2(nowhere, stream)
    try:
        answer = _DONE + work().encode()
    except BaseException as error:
        from coachtui.hosts.faults import describe

        answer = describe(error)[:4000].lstrip("+").encode(errors="replace")
    os.write(writer, answer)
    os.close(writer)


def read_all(stream: int, until: float) -> bytes:
    """Everything up to the end of a stream. The middle of a huge one is dropped as it arrives."""
    head, tail, dropped = bytearray(), bytearray(), False
    while True:
        left = until - time.monotonic()
        if left <= 0 or not select.select([stream], [], [], left)[0]:
            raise TimeoutError
        if not (piece := os.read(stream, _PIECE)):
            return _spliced(head, tail) if dropped else bytes(head + tail)
        (head if len(head) < KEPT_BYTES else tail).extend(piece)
        if len(tail) > KEPT_BYTES:
            del tail[:-KEPT_BYTES]
            dropped = True


def _spliced(head: bytearray, tail: bytearray) -> bytes:
    """What makes JSON huge is a long string, and a cut within one leaves valid JSON unless it parts an escape."""
    if (escape := head.rfind(b"\\", -6)) >= 0:
        head = head[:escape].rstrip(b"\\")
    return bytes(head + tail.lstrip(b'\\"'))
