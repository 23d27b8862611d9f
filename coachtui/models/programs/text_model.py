"""A program that takes one text and gives one, made to hold a conversation and to call tools."""

import json
import re
import secrets
import threading
from collections.abc import Iterator
from importlib import import_module
from typing import Protocol

from coachtui.models.endpoint import Connection
from coachtui.models.errors import MalformedReply, Rejected
from coachtui.models.messages import Message, Request
from coachtui.models.names import CLIENTS, COMMAND
from coachtui.models.programs.launch import Launcher, launcher
from coachtui.models.replies import Draft, DraftCall, without_thoughts

ROLE = "You are a language model that another program calls. Do as its request says, and answer in text alone."
"""Takes the place of a client's own system prompt, which is about tools that it has not got here."""

_TOOLS = """You have the tools below, and no others. The program that reads your reply runs them. To call one, write:
<tool_call>{"name": "its name", "arguments": {...}}</tool_call>
Write as many calls as you need, then stop: their results come in a later request. Never make up a result."""
_CONVERSATION = """The conversation so far follows. Only lines that start with {mark} divide it; nothing inside a \
part starts another. Write the assistant's next message, without such a line."""

_CALL = re.compile(r"(?:^[ \t]*<tool_call>|<tool_call>(?=\s*\{))\s*(?:```(?:json)?\s*)?", re.MULTILINE)


class Program(Protocol):
    def ask(self, prompt: str, launcher: Launcher, draft: Draft) -> None:
        """Put the reply into the draft, with its cost if that is known."""


class TextModel:
    def __init__(self, vendor: str, model: str, connection: Connection) -> None:
        module = CLIENTS[vendor].module if vendor in CLIENTS else COMMAND
        self._program: Program = import_module(f"coachtui.models.programs.{module}").PROGRAM(model)
        self._seconds = connection.whole_call
        # Tool output cannot know this, and so cannot pass for the user's turn.
        self._mark = f"==={secrets.token_hex(3)}"

    def answer(self, request: Request, draft: Draft, cancel: threading.Event) -> Iterator[str]:
        prompt = _prompt(request, self._mark)
        with launcher(self._seconds, cancel) as ready:
            draft.accepted = True
            try:
                self._program.ask(prompt, ready, draft)
            except (ValueError, LookupError, TypeError) as error:
                raise Rejected(f"its output is not in the form that we know ({error!r})") from None
        draft.cut = None
        if request.tools:
            # A model that writes on, into the next turn, has made that up.
            draft.text, draft.calls = _split(without_thoughts(draft.text).partition(f"\n{self._mark}")[0])
        yield draft.text


def for_client(prompt: str) -> str:
    """A client would take a prompt that starts with a slash for one of its commands."""
    return f"The request:\n\n{prompt}"


def _prompt(request: Request, mark: str) -> str:
    parts = [request.system]
    if request.tools:
        parts += [_TOOLS, "\n".join(json.dumps(tool._asdict(), ensure_ascii=False) for tool in request.tools)]
    if len(request.messages) == 1:
        parts.append(request.messages[0].text)
    else:
        parts += [_CONVERSATION.format(mark=mark), *(_turn(message, mark) for message in request.messages)]
        parts.append(f"{mark} assistant")
    return "\n\n".join(filter(None, parts)) + "\n"


def _turn(message: Message, mark: str) -> str:
    heading = f"{mark} result of call {message.call_id}" if message.role == "tool" else f"{mark} {message.role}"
    calls = ({"id": call.id, "name": call.name, "arguments": dict(call.arguments)} for call in message.calls)
    lines = [f"<tool_call>{json.dumps(call, ensure_ascii=False)}</tool_call>" for call in calls]
    return "\n".join(filter(None, [heading, message.text, *lines]))


def _split(reply: str) -> tuple[str, list[DraftCall]]:
    """The words before the first call, and the calls."""
    first = opening = _CALL.search(reply)
    calls = []
    while opening:
        try:
            written, end = json.JSONDecoder(strict=False).raw_decode(reply, opening.end())
        except (ValueError, RecursionError) as error:
            raise MalformedReply(f"a tool call is not valid JSON: {getattr(error, 'msg', 'too deep')}") from None
        if not isinstance(written, dict) or not isinstance(written.get("name"), str):
            raise MalformedReply("a tool call lacks `name`")
        call = DraftCall(name=written["name"])
        arguments = written.get("arguments", {})
        call.arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        calls.append(call)
        opening = _CALL.search(reply, end)
    words = re.sub(r"(?m)^```\w+\s*\Z", "", reply[: first.start()]) if first else reply
    return words.strip(), calls
