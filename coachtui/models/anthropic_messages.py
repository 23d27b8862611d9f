"""Anthropic's Messages API."""

import os
from collections.abc import Generator, Sequence
from typing import Any

import anthropic

from coachtui.models.endpoint import NO_KEY, Connection, status_error, stream_error
from coachtui.models.errors import Rejected, TimedOut, Unavailable
from coachtui.models.messages import Message, Request
from coachtui.models.names import SERVICES, own_server
from coachtui.models.replies import AT_LIMIT, CONTEXT_FILLED, Draft, DraftCall

_WHOLE = ("end_turn", "tool_use", "stop_sequence")
_CUTS = {"max_tokens": AT_LIMIT, "model_context_window_exceeded": CONTEXT_FILLED}
_THOUGHTS = ("thinking", "redacted_thinking")

# A part of `output_config` that some models refuse, and the words by which a refusal names it.
_OPTIONAL = {"effort": ("effort", "output_config"), "format": ("format", "schema", "output_config")}


class AnthropicMessages:
    def __init__(self, model: str, connection: Connection) -> None:
        base_url = own_server("anthropic", connection.base_url)
        key, token = (os.environ.get(name, "").strip() for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"))
        if not key and not token and not base_url:
            raise Rejected("set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a server of your own")
        self._model = model
        # Given no credential, the SDK would look for one in other programs' files.
        credential: dict[str, Any] = {"auth_token": token} if token and not key else {"api_key": key or NO_KEY}
        self._client = anthropic.Anthropic(
            base_url=base_url or SERVICES["anthropic"].address,
            timeout=connection.timeout,
            max_retries=connection.retries,
            **credential,
        )
        self._refused: set[str] = set()

    def stream(self, request: Request, draft: Draft) -> Generator[str, None, None]:
        with self._open(request) as events:
            draft.accepted = True
            blocks: list[dict[str, Any]] = []
            try:
                for event in events:
                    yield _absorb(event, draft, blocks)
            except anthropic.APIStatusError as error:
                raise stream_error(error.body) from None

    def _open(self, request: Request) -> Any:
        fields = self._fields(request)
        try:
            return self._client.messages.create(**fields)
        except anthropic.APIStatusError as error:
            sent = fields.get("output_config", ())
            named = [part for part in sent if any(word in str(error.body) for word in _OPTIONAL[part])]
            if error.status_code == 400 and named:
                self._refused.add(named[0])
                return self._open(request)
            raise status_error(error.status_code, error.body) from None
        except anthropic.APITimeoutError:
            raise TimedOut("no answer in time") from None
        except anthropic.APIConnectionError:
            raise Unavailable(f"cannot reach {self._client.base_url.netloc.decode()}") from None

    def _fields(self, request: Request) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "model": self._model,
            "messages": _turns(request.messages),
            "max_tokens": request.max_tokens,
            "stream": True,
        }
        if request.system:
            fields["system"] = request.system
        if request.tools:
            fields["tools"] = [
                {"name": tool.name, "description": tool.description, "input_schema": tool.parameters}
                for tool in request.tools
            ]
        output: dict[str, Any] = {"effort": request.effort} if request.effort else {}
        if request.schema and request.schema.get("additionalProperties") is False:
            output["format"] = {"type": "json_schema", "schema": request.schema}
        if output := {part: value for part, value in output.items() if part not in self._refused}:
            fields["output_config"] = output
        return fields


def _turns(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """Tool results count as the user's, and neighbours of one role form one turn."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += _blocks(message)
    return turns


def _blocks(message: Message) -> list[dict[str, Any]]:
    if message.role == "tool":
        return [{"type": "tool_result", "tool_use_id": message.call_id, "content": message.text}]
    said = [{"type": "text", "text": message.text}] if message.text.strip() else []
    calls = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": dict(call.arguments)} for call in message.calls
    ]
    # Thinking keeps its place among the other blocks.
    blocks: list[dict[str, Any]] = []
    for block in message.reasoning or ():
        if block["type"] in _THOUGHTS:
            blocks.append(block)
        elif rest := said if block["type"] == "text" else calls:
            blocks.append(rest.pop(0))
    return [*blocks, *said, *calls]


def _absorb(event: Any, draft: Draft, blocks: list[dict[str, Any]]) -> str:
    if event.type == "message_start":
        _count_input(event.message.usage, draft)
    elif event.type == "content_block_start":
        _begin(event.content_block, draft, blocks)
    elif event.type == "content_block_delta":
        return _extend(event.delta, draft, blocks)
    elif event.type == "message_delta":
        if event.usage:
            _count_input(event.usage, draft)
            draft.output_tokens = event.usage.output_tokens
        if reason := event.delta.stop_reason:
            draft.cut = None if reason in _WHOLE else _CUTS.get(reason, f"it stopped with {reason}")
        if reason == "refusal":
            draft.refusal = getattr(event.delta.stop_details, "explanation", "") or "it gave no reason"
    return ""


def _begin(block: Any, draft: Draft, blocks: list[dict[str, Any]]) -> None:
    if block.type in _THOUGHTS:
        blocks.append(block.to_dict())
        draft.reasoning = blocks
    elif block.type in ("text", "tool_use"):
        blocks.append({"type": block.type})
    if block.type == "tool_use":
        draft.calls.append(DraftCall(block.id, block.name))


def _extend(delta: Any, draft: Draft, blocks: list[dict[str, Any]]) -> str:
    if delta.type == "text_delta":
        draft.text += delta.text
        return str(delta.text)
    if delta.type == "input_json_delta":
        draft.calls[-1].arguments += delta.partial_json
    elif delta.type in ("thinking_delta", "signature_delta"):
        field = delta.type.removesuffix("_delta")
        blocks[-1][field] = blocks[-1].get(field, "") + getattr(delta, field)
    return ""


def _count_input(usage: Any, draft: Draft) -> None:
    if usage and usage.input_tokens is not None:
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        draft.input_tokens = usage.input_tokens + cached


ENDPOINT = AnthropicMessages
