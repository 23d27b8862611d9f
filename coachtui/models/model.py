"""The one way to ask a model: redacted, metered, timed and checked."""

import json
import os
import queue
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from typing import Any

from coachtui.models.endpoint import Connection, Endpoint
from coachtui.models.errors import Cancelled, CutReply, ModelError, Rejected, TimedOut
from coachtui.models.messages import Reply, Request
from coachtui.models.meter import Meter, Usage, estimate_tokens
from coachtui.models.names import split_name
from coachtui.models.replies import Draft
from coachtui.text import one_line

_KEY_VARIABLES = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
_SHORTEST_KEY = 12
"""Shorter ones are the dummies that local servers take, and may be ordinary words."""
_PATIENCE = 10
"""A whole call may last this many time-outs, so that a trickle cannot keep it going for ever."""


class Model:
    def __init__(
        self, name: str, redact: Callable[[str], str], meter: Meter | None = None, connection: Connection | None = None
    ) -> None:
        """Sends nothing yet, but raises if the name is wrong or there is neither a key nor an endpoint."""
        self.name = name
        self.meter = meter or Meter()
        self._redact = redact
        self._connection = connection or Connection()
        try:
            self._endpoint = _endpoint(*split_name(name), self._connection)
        except ModelError as error:
            raise self._named(error) from None

    def ask(
        self, request: Request, on_text: Callable[[str], None] | None = None, cancel: threading.Event | None = None
    ) -> Reply:
        """A whole and well-formed reply, or a ModelError."""
        try:
            return self._ask(self._outgoing(request), on_text, cancel or threading.Event())
        except ModelError as error:
            raise self._named(error) from None

    def _ask(self, request: Request, on_text: Callable[[str], None] | None, cancel: threading.Event) -> Reply:
        characters = request.characters
        estimate = estimate_tokens(characters)
        request = request._replace(max_tokens=self.meter.reserve(estimate, request.max_tokens))
        draft = Draft()
        try:
            for piece in self._pieces(request, draft, cancel):
                if piece and on_text is not None:
                    on_text(piece)
        finally:
            # A reply that broke off was still paid for, though no count came with it.
            sent = _count(draft.input_tokens) or (estimate if draft.accepted else 0)
            received = _count(draft.output_tokens) or estimate_tokens(draft.characters)
            self.meter.settle(estimate + request.max_tokens, Usage(1, sent, received, characters))
        return draft.finish(request)

    def _pieces(self, request: Request, draft: Draft, cancel: threading.Event) -> Iterator[str]:
        """The stream is read on a thread of its own, so that a stalled one can be left at once."""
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
        deadline = time.monotonic() + max(self._connection.timeout * _PATIENCE, 60)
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

    def _outgoing(self, request: Request) -> Request:
        system = request.system
        if request.schema is not None:
            # Not every endpoint enforces a schema, and some that do never show it to the model.
            system += f"\n\nAnswer with one JSON object, and nothing else, of this schema: {json.dumps(request.schema)}"
        messages = [
            message._replace(
                text=self.redacted(message.text),
                calls=tuple(call._replace(arguments=self.redacted(call.arguments)) for call in message.calls),
            )
            for message in request.messages
        ]
        return request._replace(system=self.redacted(system), messages=messages)

    def redacted(self, value: Any) -> Any:
        """Text, or the texts in JSON data, as they would be sent. Whoever shortens a text does this first."""
        if isinstance(value, Mapping):
            return {key: self.redacted(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.redacted(item) for item in value]
        if not isinstance(value, str):
            return value
        for name in _KEY_VARIABLES:
            if len(key := os.environ.get(name, "").strip()) >= _SHORTEST_KEY:
                value = value.replace(key, "[redacted]")
        return self._redact(value).encode(errors="replace").decode()

    def _named(self, error: ModelError) -> ModelError:
        # Endpoints quote a wrong key back.
        return type(error)(f"{self.name}: {self.redacted(str(error))}")


def _endpoint(vendor: str, model: str, connection: Connection) -> Endpoint:
    try:
        if vendor == "openai":
            from coachtui.models.openai_chat import OpenAIChat

            return OpenAIChat(model, connection)
        from coachtui.models.anthropic_messages import AnthropicMessages

        return AnthropicMessages(model, connection)
    except ModelError:
        raise
    except Exception as error:
        # A bad address or proxy variable surfaces as any of the HTTP library's own exceptions.
        raise Rejected(f"the client could not be set up: {one_line(str(error), 200)}") from None


def _typed(error: Exception, draft: Draft) -> ModelError:
    """Once a stream is open, the SDKs let through whatever the transport or a strange chunk raises."""
    if isinstance(error, ModelError):
        return error
    if "Timeout" in type(error).__name__:
        return TimedOut("the reply stalled")
    detail = one_line(str(error), 200) or type(error).__name__
    return CutReply(f"the reply was cut: {detail}") if draft.accepted else Rejected(f"could not be asked: {detail}")


def _count(reported: object) -> int:
    return reported if isinstance(reported, int) and reported > 0 else 0
