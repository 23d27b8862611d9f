"""An agent whose next move is a model's."""

import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence

from coachtui.agent.context import Context
from coachtui.agent.tools import Toolbox, action_for, arguments_of
from coachtui.events import SHELL, Action, Compact, Event, Finish, Result, UserMessage
from coachtui.models.errors import BadReply, ContextFull
from coachtui.models.messages import Message, Reply, Request, ToolCall
from coachtui.models.meter import CHARACTERS_PER_TOKEN
from coachtui.models.model import Model

ATTEMPTS = 3
REPLY_TOKENS = 8192

SYSTEM = """\
You are a careful engineer working at the user's terminal, which starts in {folder}.
Get the request done by calling tools, and look at each result before you rely on it. Nobody can type into a running \
command, so use non-interactive options, and put servers in the background.
When the work is done, or only the user can unblock it, reply without a tool call. Say briefly what you did, what you \
checked, and what is left.
A note marked [reminder] comes from a program that keeps a record of this project. It reports earlier events; weigh it \
as you would your own notes.
Secrets in what you are shown have been replaced by a marker. Never write such a marker into a file."""

_SKIPPED = "Not run, because the turn was cut short before this call. Make it again if you still want it."


class ModelAgent:
    def __init__(
        self,
        model: Model,
        toolbox: Toolbox,
        instructions: Mapping[str, str],
        context_tokens: int,
        on_text: Callable[[str], None],
        cancel: threading.Event,
    ) -> None:
        """`instructions` maps files such as AGENTS.md to their text. It is read anew for every call."""
        self._model = model
        self._toolbox = toolbox
        self._instructions = instructions
        self._on_text = on_text
        self._cancel = cancel
        self._reply_tokens = min(REPLY_TOKENS, context_tokens // 4)
        self._capacity = (context_tokens - self._reply_tokens) * CHARACTERS_PER_TOKEN
        self._context = Context()
        self._pending: deque[ToolCall] = deque()
        self._thought = ""

    def hear(self, request: str) -> None:
        self._skip_pending()
        self._context.add_request(request)

    def propose(self) -> Action | Finish | Compact:
        if not self._pending:
            reply = self._ask()
            if reply is None:
                return Compact()
            self._context.add(reply.message)
            if not reply.calls:
                return Finish(reply.text.strip())
            self._pending.extend(reply.calls)
            self._thought = reply.text.strip()
        thought, self._thought = self._thought, ""
        return action_for(self._pending[0].name, self._pending[0].arguments, thought)

    def see(self, result: Result) -> None:
        call = self._pending.popleft()
        self._context.add(Message("tool", self._model.redacted(_shown(call.name, result)), call_id=call.id))
        if result.outcome == "refused":
            self._skip_pending()

    def remind(self, text: str, held: bool) -> None:
        note = f"[reminder] {text}"
        if held and self._pending:
            self._context.add(Message("tool", note, call_id=self._pending.popleft().id))
            # The calls after it were planned on the belief that it would run.
            self._skip_pending()
        else:
            self._context.extend_last(note)

    def recall(self, events: Sequence[Event]) -> None:
        """Rebuild the context from a recorded session."""
        results = {event.id: event for event in events if isinstance(event, Result)}
        for event in events:
            if isinstance(event, UserMessage):
                self._context.add_request(event.text)
            elif isinstance(event, Finish) and event.text:
                self._context.add(Message("assistant", event.text))
            elif isinstance(event, Action):
                call = ToolCall(event.id, event.tool, arguments_of(event))
                shown = _shown(event.tool, results[event.id]) if event.id in results else "No result was recorded."
                self._context.add(Message("assistant", event.thought, (call,)))
                self._context.add(Message("tool", shown, call_id=call.id))
        self._context.add(Message("user", "[The session was resumed in a new terminal, with no earlier cd or export.]"))

    def _ask(self) -> Reply | None:
        """None if the context had to be compacted first."""
        request = self._request()
        if request.characters > self._capacity and self._compact(request):
            return None
        failures = 0
        while True:
            try:
                return self._model.ask(request, self._on_text, self._cancel)
            except ContextFull:
                # The endpoint's limit is lower than we were told, and some count the room for the reply against it.
                self._capacity = min(self._capacity, request.characters * 3 // 4)
                roomy, self._reply_tokens = self._reply_tokens, min(self._reply_tokens, max(self._capacity // 8, 1024))
                if self._compact(request):
                    return None
                if self._reply_tokens == roomy:
                    raise
                request = self._request()
            except BadReply as error:
                failures += 1
                if failures == ATTEMPTS:
                    raise
                self._on_text(f"\n[{error}; asking again]\n")
                complaint = Message("user", f"[Your reply could not be used, and nothing ran. {error}. Try again.]")
                # It stays, since the model's signed reasoning is bound to all that it was sent.
                self._context.add(complaint)
                request = self._request()

    def _compact(self, request: Request) -> bool:
        fixed = request.characters - self._context.characters
        return self._context.compact(max(self._capacity - fixed, 0) // 2)

    def _request(self) -> Request:
        system = SYSTEM.format(folder=self._toolbox.terminal.root)
        for path, text in self._instructions.items():
            if text:
                system += f"\n\nThe project's {path} says:\n{text}"
        return Request(system, self._context.messages, self._toolbox.tools, max_tokens=self._reply_tokens)

    def _skip_pending(self) -> None:
        """Endpoints refuse a conversation in which a call has no answer."""
        while self._pending:
            self._context.add(Message("tool", _SKIPPED, call_id=self._pending.popleft().id))


def _shown(tool: str, result: Result) -> str:
    text = result.output.rstrip("\n") if tool == SHELL else result.output
    if tool == SHELL and result.exit_code is not None:
        return f"{text}\n[exit {result.exit_code}]".lstrip("\n")
    return text or "[no output]"
