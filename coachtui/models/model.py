"""The one way to ask a model: redacted, metered, timed and checked."""

import json
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any, Protocol

from coachtui.models.endpoint import Connection
from coachtui.models.errors import Cancelled, ModelError, Overloaded, Rejected
from coachtui.models.messages import Reply, Request
from coachtui.models.meter import Meter, Usage, estimate_tokens
from coachtui.models.names import SERVICES, split_name
from coachtui.models.reasoning import Reasoning
from coachtui.models.replies import Draft
from coachtui.models.streaming import Streamed
from coachtui.text import one_line

_KEY_VARIABLES = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GEMINI_API_KEY", "CODEX_API_KEY")
_SHORTEST_KEY = 12
"""Shorter ones are the dummies that local servers take, and may be ordinary words."""
_FIRST_WAIT = 1.0
_LONGEST_WAIT = 30.0


class Source(Protocol):
    def answer(self, request: Request, draft: Draft, cancel: threading.Event) -> Iterator[str]:
        """Fill in the draft, yielding its text as it comes."""


class Model:
    def __init__(
        self, name: str, redact: Callable[[str], str], meter: Meter | None = None, connection: Connection | None = None
    ) -> None:
        """Sends nothing yet, but raises if the name is wrong or there is no key, endpoint or program for it."""
        self.name = name
        self.meter = meter or Meter()
        self._redact = redact
        self._reasoning = Reasoning()
        connection = connection or Connection()
        self._retries = connection.retries
        try:
            self._source = _source(*split_name(name), connection)
        except ModelError as error:
            raise self._named(error) from None

    def ask(
        self, request: Request, on_text: Callable[[str], None] | None = None, cancel: threading.Event | None = None
    ) -> Reply:
        """A whole and well-formed reply, or a ModelError."""
        try:
            return self._persist(self._outgoing(request), on_text, cancel or threading.Event())
        except ModelError as error:
            raise self._named(error) from None

    def _persist(self, request: Request, on_text: Callable[[str], None] | None, cancel: threading.Event) -> Reply:
        """Ask again where waiting, or a change that the caller need not know of, will help."""
        waits = (_FIRST_WAIT * 2**tries for tries in range(self._retries))
        while True:
            sent = self._reasoning.adapted(request)
            try:
                return self._ask(sent, on_text, cancel)
            except Overloaded as error:
                if (wait := next(waits, None)) is None:
                    raise
                if on_text is not None:
                    on_text(f"\n[{self._named(error)}; asking again]\n")
                if cancel.wait(min(wait, _LONGEST_WAIT)):
                    raise Cancelled("the call was interrupted") from None
            except ModelError as error:
                if not self._reasoning.mends(sent, error):
                    raise

    def _ask(self, request: Request, on_text: Callable[[str], None] | None, cancel: threading.Event) -> Reply:
        characters = request.characters
        estimate = estimate_tokens(characters)
        request = request._replace(max_tokens=self.meter.reserve(estimate, request.max_tokens))
        draft = Draft()
        try:
            for piece in self._source.answer(request, draft, cancel):
                if piece and on_text is not None:
                    on_text(piece)
        finally:
            # A reply that broke off was still paid for, though no count came with it.
            sent = _count(draft.input_tokens) or (estimate if draft.accepted else 0)
            received = _count(draft.output_tokens) or estimate_tokens(draft.characters)
            self.meter.settle(estimate + request.max_tokens, Usage(1, sent, received, characters))
        self._reasoning.saw(draft)
        return draft.finish(request)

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
        return type(error)(one_line(self.redacted(f"{self.name.rstrip(':')}: {error}"), 500))


def _source(vendor: str, model: str, connection: Connection) -> Source:
    if vendor not in SERVICES:
        from coachtui.models.programs.text_model import TextModel

        return TextModel(vendor, model, connection)
    try:
        endpoint = import_module(f"coachtui.models.{SERVICES[vendor].module}").ENDPOINT
        return Streamed(endpoint(model, connection), connection)
    except ModelError:
        raise
    except Exception as error:
        # A bad address or proxy variable surfaces as any of the HTTP library's own exceptions.
        raise Rejected(f"the client could not be set up: {one_line(str(error), 200)}") from None


def _count(reported: object) -> int:
    return reported if isinstance(reported, int) and reported > 0 else 0
