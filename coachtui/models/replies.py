"""A reply as it streams in, and the checks that it must pass to count as one."""

import json
import uuid
from collections.abc import Mapping
from typing import Any

from coachtui.models.errors import ContextFull, CutReply, EmptyReply, MalformedReply, OutOfRoom, Refused
from coachtui.models.messages import Reply, Request, Schema, ToolCall
from coachtui.text import one_line

_TYPES: Mapping[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}


AT_LIMIT = "it reached its token limit"
CONTEXT_FILLED = "it filled the context window"


class DraftCall:
    def __init__(self, id: str = "", name: str = "") -> None:
        self.id = id
        self.name = name
        self.arguments = ""
        self.signature: Any = None


class Draft:
    """Filled in by a vendor's client."""

    def __init__(self) -> None:
        self.accepted = False
        """The endpoint took the request, so it will charge for it."""
        self.text = ""
        self.calls: list[DraftCall] = []
        self.reasoning: Any = None
        self.refusal = ""
        self.cut: str | None = "the stream ended early"
        self.input_tokens: int | None = None
        self.output_tokens: int | None = None

    @property
    def characters(self) -> int:
        return len(self.text) + sum(len(call.arguments) for call in self.calls)

    @property
    def has_thought(self) -> bool:
        """Some endpoints show no reasoning, and only charge for more tokens than the text can account for."""
        unexplained = isinstance(self.output_tokens, int) and self.output_tokens > self.characters + 200
        return bool(self.reasoning) or self.text.lstrip().startswith("<think>") or unexplained

    def finish(self, request: Request) -> Reply:
        if self.refusal:
            raise Refused(f"the model refused: {self.refusal}")
        if self.cut:
            error = {AT_LIMIT: OutOfRoom, CONTEXT_FILLED: ContextFull}.get(self.cut, CutReply)
            raise error(f"the reply was cut: {self.cut}")
        if not self.text.strip() and not self.calls:
            raise EmptyReply("the reply was empty")
        calls = tuple(_call(call, request) for call in self.calls)
        if request.schema is None or calls:
            return Reply(self.text, calls, reasoning=self.reasoning)
        return Reply(
            self.text, data=_parse(_unwrapped(self.text), request.schema, "the reply"), reasoning=self.reasoning
        )


def _call(call: DraftCall, request: Request) -> ToolCall:
    tool = next((tool for tool in request.tools if tool.name == call.name), None)
    if tool is None:
        raise MalformedReply(f"the reply called {one_line(call.name, 60)!r}, which is not one of its tools")
    arguments = _parse(call.arguments or "{}", {"type": "object", **tool.parameters}, f"the input of {tool.name}")
    return ToolCall(call.id or f"call_{uuid.uuid4().hex[:12]}", call.name, arguments, call.signature)


def without_thoughts(text: str) -> str:
    """Some models put their reasoning in front of the answer."""
    text = text.strip()
    return text.partition("</think>")[2].strip() if text.startswith("<think>") else text


def _unwrapped(text: str) -> str:
    """Without the reasoning, the code fence and the remarks around it that models add where no schema is enforced."""
    text = without_thoughts(text)
    if text.startswith(("{", "[")) or text.count("```") < 2:
        return text
    return text.partition("```")[2].rpartition("```")[0].removeprefix("json")


def _parse(text: str, schema: Schema, what: str) -> Any:
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise MalformedReply(f"{what} is not valid JSON: {error}") from None
    _check(value, schema, what)
    return value


def _check(value: Any, schema: Schema, what: str) -> None:
    """The part of JSON Schema that callers rely on: type, enum, required, properties and items."""
    kinds = schema.get("type", ())
    kinds = [kinds] if isinstance(kinds, str) else kinds
    if kinds and not any(type(value) in _TYPES[kind] for kind in kinds):
        raise MalformedReply(f"{what} must be of type {' or '.join(kinds)}")
    if "enum" in schema and value not in schema["enum"]:
        raise MalformedReply(f"{what} must be one of {', '.join(map(str, schema['enum']))}")
    if isinstance(value, dict):
        for key in schema.get("required", ()):
            if key not in value:
                raise MalformedReply(f"{what} lacks `{key}`")
        for key, inner in schema.get("properties", {}).items():
            if key in value:
                _check(value[key], inner, f"`{key}` in {what}")
    elif isinstance(value, list):
        for item in value:
            _check(item, schema.get("items", {}), f"an item of {what}")
