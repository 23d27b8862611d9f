"""What the model agent has in its context, and what it gives up when that is full."""

from coachtui.agent.tools import action_for, describe
from coachtui.models.messages import Message, ToolCall
from coachtui.text import head_and_tail, one_line

_SHORTEST_RESULT = 400
_DIGEST_HEADING = "[Earlier steps were removed to make room. The latest of them, with how each result ended:]"


class Context:
    def __init__(self) -> None:
        self._messages: list[Message] = []
        self._requests: list[Message] = []
        self._digest: list[str] = []
        self._preface: list[Message] = []

    @property
    def messages(self) -> list[Message]:
        return [*self._preface, *self._messages]

    @property
    def characters(self) -> int:
        return sum(message.characters for message in self.messages)

    def add(self, message: Message) -> None:
        self._messages.append(message)

    def add_request(self, text: str) -> None:
        """The user's words outlast every compaction."""
        self._requests.append(Message("user", text))
        self.add(self._requests[-1])

    def extend_last(self, text: str) -> None:
        last = self._messages[-1] if self._messages else None
        if last is not None and last.role == "tool":
            self._messages[-1] = last._replace(text=f"{last.text}\n\n{text}")
        else:
            self.add(Message("user", text))

    def compact(self, target: int) -> bool:
        """Shrink towards `target` characters, with no model call. False if nothing more could go."""
        before = self.characters
        start = self._start_of_kept(target * 3 // 4)
        dropped, kept = self._messages[:start], self._messages[start:]
        results = {message.call_id: message.text for message in dropped if message.role == "tool"}
        self._digest += [_summary(call, results.get(call.id, "")) for message in dropped for call in message.calls]
        while sum(map(len, self._digest)) > target // 4:
            del self._digest[0]
        self._preface = [request for request in self._requests if not any(request is other for other in kept)]
        if self._digest:
            self._preface.append(Message("user", "\n".join([_DIGEST_HEADING, *self._digest])))
        self._messages = kept
        if self.characters > target:
            share = max(target // 2 // max(len(kept), 1), _SHORTEST_RESULT)
            self._messages = [_shortened(message, share) for message in kept]
        return self.characters < before

    def _start_of_kept(self, room: int) -> int:
        """The newest exchange always stays, and a call is never parted from its result."""
        start, size = len(self._messages), 0
        for index in reversed(range(len(self._messages))):
            size += self._messages[index].characters
            if self._messages[index].role != "tool":
                if size > room and start < len(self._messages):
                    break
                start = index
        return start


def _summary(call: ToolCall, result: str) -> str:
    return f"- {one_line(describe(action_for(call.name, call.arguments)), 120)} -> {one_line(result[-100:], 100)}"


def _shortened(message: Message, limit: int) -> Message:
    def cut(text: str) -> str:
        return head_and_tail(text, limit) if len(text) > limit + 100 else text

    if message.role == "user":
        return message
    calls = tuple(
        call._replace(arguments={name: cut(v) if isinstance(v, str) else v for name, v in call.arguments.items()})
        for call in message.calls
    )
    return message._replace(text=cut(message.text), calls=calls)
