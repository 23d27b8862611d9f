"""OpenAI's chat completions, which Ollama, vLLM, llama.cpp and OpenRouter also speak."""

import json
import os
from collections.abc import Generator
from typing import Any

import openai

from coachtui.models.endpoint import NO_KEY, Connection, status_error, stream_error
from coachtui.models.errors import ContextFull, Rejected, TimedOut, Unavailable
from coachtui.models.messages import Message, Request, ToolCall
from coachtui.models.names import SERVICES, own_server
from coachtui.models.replies import AT_LIMIT, Draft, DraftCall

_CUTS = {"length": AT_LIMIT, "content_filter": "a filter stopped it", "error": "the server failed"}

# A field that some endpoints refuse, and the words by which a refusal names it.
_OPTIONAL = {
    "max_tokens": ("max_completion_tokens",),
    "stream_options": ("stream_options",),
    "response_format": ("response_format", "json_schema"),
    "reasoning_effort": ("reasoning_effort", "reasoning.effort", "support thinking"),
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
            try:
                for chunk in chunks:
                    if usage := chunk.usage:
                        draft.input_tokens, draft.output_tokens = usage.prompt_tokens, usage.completion_tokens
                    yield _absorb(chunk.choices[0], draft, calls) if chunk.choices else ""
            except openai.APIConnectionError:
                raise
            except openai.APIError as error:
                raise stream_error(error.body) from None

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
        if request.effort:
            fields["reasoning_effort"] = request.effort
        if request.tools:
            fields["tools"] = [{"type": "function", "function": tool._asdict()} for tool in request.tools]
        if request.schema is not None:
            strict = request.schema.get("additionalProperties") is False
            shape = {"name": "reply", "schema": request.schema, "strict": strict}
            fields["response_format"] = {"type": "json_schema", "json_schema": shape}
        return {name: value for name, value in fields.items() if name not in self._refused}


def _message(message: Message) -> dict[str, Any]:
    data: dict[str, Any] = {"role": message.role, "content": message.text, **(message.reasoning or {})}
    if message.role == "tool":
        data["tool_call_id"] = message.call_id
    if message.calls:
        data["tool_calls"] = list(map(_call, message.calls))
    return data


def _call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": json.dumps(dict(call.arguments))}
    signed = {"extra_content": call.signature} if call.signature else {}
    return {"id": call.id, "type": "function", "function": function, **signed}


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
        call.signature = getattr(part, "extra_content", None) or call.signature
        if part.function:
            call.name = call.name or part.function.name or ""
            arguments = part.function.arguments or ""
            call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
    draft.reasoning = _with_reasoning(draft.reasoning or {}, choice.delta.model_extra or {}) or None
    draft.refusal += choice.delta.refusal or ""
    text: str = choice.delta.content or ""
    draft.text += text
    return text


def _with_reasoning(kept: dict[str, Any], delta: dict[str, Any]) -> dict[str, Any]:
    """Servers add fields of their own for it, and each wants its own back."""
    for field in ("reasoning_content", "reasoning"):
        if (piece := delta.get(field)) and isinstance(piece, str):
            kept[field] = kept.get(field, "") + piece
    if delta.get("extra_content"):
        kept["extra_content"] = delta["extra_content"]
    for detail in delta.get("reasoning_details") or ():
        _add_detail(kept.setdefault("reasoning_details", []), detail)
    return kept


def _add_detail(details: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """Text comes in pieces, with its signature last. Encrypted items come whole."""
    field = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(piece.get("type", ""))
    last = details[-1] if details else {}
    if field and all(last.get(key) == piece.get(key) for key in ("type", "index")):
        text = (last.get(field) or "") + (piece.get(field) or "")
        last |= {key: value for key, value in piece.items() if value} | {field: text}
    else:
        details.append(dict(piece))


ENDPOINT = OpenAIChat
