"""What a model's own reasoning asks of us: room in the reply, and being handed back only while it is valid."""

import re

from coachtui.models.errors import ModelError, OutOfRoom, Refused, Rejected
from coachtui.models.messages import Message, Request
from coachtui.models.replies import Draft
from coachtui.text import digest

ROOM = 16_000
"""Tokens for thinking, on top of the limit for the answer."""

_ABOUT_REASONING = re.compile(r"(?i)signature|thinking|reasoning|extra_content")


class Reasoning:
    """Learns from one model's replies. Until it is seen to think, nothing is changed: small servers refuse much."""

    def __init__(self) -> None:
        self._thinks = False
        self._room: int | None = None
        """None until thinking has used up a reply; 0 if the endpoint then had no more to give."""
        self._stale: set[str] = set()

    def adapted(self, request: Request) -> Request:
        return request._replace(
            messages=[_bare(message) if _name(message) in self._stale else message for message in request.messages],
            max_tokens=request.max_tokens + (self._room or 0),
            effort=request.effort if self._thinks else "",
        )

    def saw(self, draft: Draft) -> None:
        self._thinks |= draft.has_thought

    def mends(self, sent: Request, error: ModelError) -> bool:
        """True if the same request, adapted anew, may get past this error."""
        if isinstance(error, OutOfRoom) and self._thinks and self._room is None:
            self._room = ROOM
            return True
        if not isinstance(error, Rejected) or isinstance(error, Refused):
            return False
        # Signed reasoning is bound to all that came before it, which a compaction or an edited AGENTS.md changes.
        carried = set(filter(None, map(_name, sent.messages)))
        if carried and _ABOUT_REASONING.search(str(error)):
            self._stale |= carried
            return True
        if self._room:
            self._room = 0
            return True
        return False


def _name(message: Message) -> str:
    """Empty for a message without reasoning."""
    parts = [message.reasoning, *(call.signature for call in message.calls)]
    return digest(repr(parts)) if any(parts) else ""


def _bare(message: Message) -> Message:
    return message._replace(reasoning=None, calls=tuple(call._replace(signature=None) for call in message.calls))
