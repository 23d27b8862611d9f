"""OpenAI's chat completions, which Ollama, vLLM, llama.cpp and OpenRouter also speak."""

import json
import os
from collections.abc import Generator
from typing import Any

import openai

from coachtui.models.endpoint import NO_KEY, Connection, status_error
from coachtui.models.errors import ContextFull, Rejected, TimedOut, Unavailable
from coachtui.models.messages import Message, Request
from coachtui.models.names import SERVICES, own_server
from coachtui.models.replies import Draft, DraftCall

_CUTS = {"length": "it reached its token limit", "content_filter": "a filter stopped it", "error": "the server failed"}

# A field that some endpoints refuse, and the words by which a refusal names it.
_OPTIONAL = {
    "max_tokens": ("max_completion_tokens",),
    "stream_options": ("stream_options",),
    "response_format": ("response_format", "json_schema"),
}


class OpenAIChat:
    def __init__(self, model: str, connection: Connection) -> None:
        base_url = own_server("openai", connection.base_url)
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not key and not base_url:
            raise Rejected("set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
        self._model = model
        self._client = openai.OpenAI(
            api_key=key or NO_KEY,
            base_url=base_url or SERVICES["openai"].address,
            timeout=connection.timeout,
            max_retries=connection.retries,
        )
        # OpenAI's newer models refuse `max_tokens`, while several other servers know no other limit.
        self._refused = set() if base_url else {"max_tokens"}

    def stream(self, request: Request, draft: Draft) -> Generator[str, None, None]:
        with self._open(request) as chunks:
            draft.accepted = True
            calls: dict[object, DraftCall] = {}
            for chunk in chunks:
                if chunk.usage:
                    draft.input_tokens, draft.output_tokens = chunk.usage.prompt_tokens, chunk.usage.completion_tokens
                yield _absorb(chunk.choices[0], draft, calls) if chunk.choices else ""

    def _open(self, request: Request) -> Any:
        while True:
            try:
                return self._client.chat.completions.create(**self._fields(request))
            except openai.APIStatusError as error:
                failure = status_error(error.status_code, error.body)
                named = {field for field, words in _OPTIONAL.items() if any(w in str(error.body) for w in words)}
                if isinstance(failure, ContextFull) or error.status_code not in (400, 422) or named <= self._refused:
                    raise failure from None
                self._refused |= named
            except openai.APITimeoutError:
                raise TimedOut("no answer in time") from None
            except openai.APIConnectionError:
                raise Unavailable(f"cannot reach {self._client.base_url.netloc.decode()}") from None

    def _fields(self, request: Request) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "model": self._model,
            "messages": [{"role": "system", "content": request.system}, *map(_message, request.messages)],
            "max_tokens": request.max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if "max_tokens" in self._refused:
            fields["max_completion_tokens"] = request.max_tokens
        if request.tools:
            fields["tools"] = [{"type": "function", "function": tool._asdict()} for tool in request.tools]
        if request.schema is not None:
            strict = request.schema.get("additionalProperties") is False
            shape = {"name": "reply", "schema": request.schema, "strict": strict}
            fields["response_format"] = {"type": "json_schema", "json_schema": shape}
        return {name: value for name, value in fields.items() if name not in self._refused}


def _message(message: Message) -> dict[str, Any]:
    data: dict[str, Any] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        data["tool_call_id"] = message.call_id
    if message.calls:
        data["tool_calls"] = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(dict(arguments))}}
            for id, name, arguments in message.calls
        ]
    return data


def _absorb(choice: Any, draft: Draft, calls: dict[object, DraftCall]) -> str:
    if choice.finish_reason:
        draft.cut = _CUTS.get(choice.finish_reason)
    if choice.delta is None:
        return ""
    for part in choice.delta.tool_calls or ():
        call = calls.get(part.index)
        # Some servers give every call the same index, and tell them apart by id alone.
        if call is None or (part.id and call.id and part.id != call.id and part.function and part.function.name):
            call = calls[part.index] = DraftCall(part.id or "")
            draft.calls.append(call)
        if part.function:
            call.name = call.name or part.function.name or ""
            arguments = part.function.arguments or ""
            call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
    text: str = choice.delta.content or ""
    draft.text += text
    return text


ENDPOINT = OpenAIChat
