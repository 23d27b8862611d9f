"""Anthropic's Messages API."""

import os
from collections.abc import Generator, Sequence
from typing import Any

import anthropic

from coachtui.models.endpoint import NO_KEY, Connection, status_error
from coachtui.models.errors import Rejected, TimedOut, Unavailable
from coachtui.models.messages import Message, Request
from coachtui.models.names import SERVICES, own_server
from coachtui.models.replies import Draft, DraftCall

_WHOLE = ("end_turn", "tool_use", "stop_sequence")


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
        self._enforces_schemas = True

    def stream(self, request: Request, draft: Draft) -> Generator[str, None, None]:
        with self._open(request) as events:
            draft.accepted = True
            for event in events:
                yield _absorb(event, draft)

    def _open(self, request: Request) -> Any:
        fields = self._fields(request)
        try:
            return self._client.messages.create(**fields)
        except anthropic.APIStatusError as error:
            about_format = any(word in str(error.body) for word in ("output_config", "format", "schema"))
            if error.status_code == 400 and "output_config" in fields and about_format:
                self._enforces_schemas = False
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
        if request.schema and request.schema.get("additionalProperties") is False and self._enforces_schemas:
            fields["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
        return fields


def _turns(messages: Sequence[Message]) -> list[dict[str, Any]]:
    """Tool results count as the user's, and neighbours of one role form one turn."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        blocks = turns[-1]["content"]
        if message.role == "tool":
            blocks.append({"type": "tool_result", "tool_use_id": message.call_id, "content": message.text})
        elif message.text.strip():
            blocks.append({"type": "text", "text": message.text})
        for call in message.calls:
            blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": dict(call.arguments)})
    return turns


def _absorb(event: Any, draft: Draft) -> str:
    if event.type == "message_start":
        _count_input(event.message.usage, draft)
    elif event.type == "content_block_start" and event.content_block.type == "tool_use":
        draft.calls.append(DraftCall(event.content_block.id, event.content_block.name))
    elif event.type == "content_block_delta" and event.delta.type == "input_json_delta":
        draft.calls[-1].arguments += event.delta.partial_json
    elif event.type == "content_block_delta" and event.delta.type == "text_delta":
        draft.text += event.delta.text
        return str(event.delta.text)
    elif event.type == "message_delta":
        if event.usage:
            _count_input(event.usage, draft)
            draft.output_tokens = event.usage.output_tokens
        if reason := event.delta.stop_reason:
            why = "it reached its token limit" if reason == "max_tokens" else f"it stopped with {reason}"
            draft.cut = None if reason in _WHOLE else why
    return ""


def _count_input(usage: Any, draft: Draft) -> None:
    if usage and usage.input_tokens is not None:
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        draft.input_tokens = usage.input_tokens + cached


ENDPOINT = AnthropicMessages
