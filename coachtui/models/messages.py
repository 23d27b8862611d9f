"""A conversation with a model, in terms that belong to no vendor."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

Schema = Mapping[str, Any]


class Tool(NamedTuple):
    name: str
    description: str
    parameters: Schema


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Mapping[str, Any]
    signature: Any = None
    """The endpoint's own proof of the reasoning behind the call, which it wants back."""


class Message(NamedTuple):
    role: Literal["user", "assistant", "tool"]
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""
    """For the role `tool`: the call that this answers."""
    reasoning: Any = None
    """For the role `assistant`, in the endpoint's own form. It goes back there as it came, and nowhere else."""

    @property
    def characters(self) -> int:
        calls = sum(len(call.name) + _length(dict(call.arguments)) for call in self.calls)
        return len(self.text) + calls + (_length(self.reasoning) if self.reasoning else 0)


class Request(NamedTuple):
    system: str
    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    schema: Schema | None = None
    """Asks for a JSON object of this shape. Endpoints enforce only schemas with `additionalProperties: false`."""
    max_tokens: int = 4096
    """For the answer. A model that spends it on thinking is asked again with more."""
    effort: Literal["", "low"] = ""
    """How hard a model that thinks should do so. Empty leaves that to it."""

    @property
    def characters(self) -> int:
        tools = sum(_length(tool) for tool in self.tools)
        return len(self.system) + sum(message.characters for message in self.messages) + tools


class Reply(NamedTuple):
    text: str
    calls: tuple[ToolCall, ...] = ()
    """Each names an offered tool, with arguments that fit its parameters."""
    data: Any = None
    """The parsed JSON, when a schema was given. It fits the schema."""
    reasoning: Any = None

    @property
    def message(self) -> Message:
        return Message("assistant", self.text, self.calls, reasoning=self.reasoning)


def _length(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))
