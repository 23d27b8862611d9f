"""Reading an endpoint's stream on a thread of its own, so that a stalled one can be left at once."""

import queue
import threading
import time
from collections.abc import Iterator
from contextlib import closing

from coachtui.models.endpoint import Connection, Endpoint
from coachtui.models.errors import Cancelled, CutReply, ModelError, Rejected, TimedOut
from coachtui.models.messages import Request
from coachtui.models.replies import Draft
from coachtui.text import one_line


class Streamed:
    def __init__(self, endpoint: Endpoint, connection: Connection) -> None:
        self._endpoint = endpoint
        self._connection = connection

    def answer(self, request: Request, draft: Draft, cancel: threading.Event) -> Iterator[str]:
        pieces: queue.SimpleQueue[str | Exception | None] = queue.SimpleQueue()
        abandoned = threading.Event()

        def pump() -> None:
            try:
                with closing(self._endpoint.stream(request, draft)) as stream:
                    for piece in stream:
                        if abandoned.is_set():
                            return
                        pieces.put(piece)
                pieces.put(None)
            except Exception as error:
                pieces.put(error)

        threading.Thread(target=pump, daemon=True).start()
        deadline = time.monotonic() + max(self._connection.whole_call, 60)
        try:
            while not cancel.is_set():
                if time.monotonic() > deadline:
                    raise TimedOut("the reply did not end in time")
                try:
                    piece = pieces.get(timeout=0.1)
                except queue.Empty:
                    continue
                if piece is None:
                    return
                if isinstance(piece, Exception):
                    raise _typed(piece, draft)
                yield piece
            raise Cancelled("the call was interrupted")
        finally:
            abandoned.set()


def _typed(error: Exception, draft: Draft) -> ModelError:
    """Once a stream is open, the SDKs let through whatever the transport or a strange chunk raises."""
    if isinstance(error, ModelError):
        return error
    if "Timeout" in type(error).__name__:
        return TimedOut("the reply stalled")
    detail = one_line(str(error), 200) or type(error).__name__
    return CutReply(f"the reply was cut: {detail}") if draft.accepted else Rejected(f"could not be asked: {detail}")
