"""What the vendors' clients have in common."""

import re
from collections.abc import Generator
from typing import NamedTuple, Protocol

from coachtui.models.errors import ContextFull, CutReply, ModelError, Overloaded, Rejected, Unavailable
from coachtui.models.messages import Request
from coachtui.models.replies import Draft
from coachtui.text import one_line

NO_KEY = "none"
"""Local servers want no key, but the SDKs insist on one."""

# Endpoints agree on no code for a full context, so these are their words.
_CONTEXT_FULL = (
    *("context_length", "context length", "context size", "context window", "context limit"),
    *("is too long", "exceeds the maximum number of tokens"),
)
_BUSY = r"(?i)overloaded|rate.?limit|api_error|server_error|timeout_error|unavailable|\b(?:429|5\d\d)\b"


class Connection(NamedTuple):
    base_url: str = ""
    """Gives way to the SDK's own variable."""
    timeout: float = 120.0
    """Seconds that the endpoint may stay silent."""
    retries: int = 2

    @property
    def whole_call(self) -> float:
        """Seconds for a whole call, so that a trickle cannot keep it going for ever."""
        return self.timeout * 10


class Endpoint(Protocol):
    def stream(self, request: Request, draft: Draft) -> Generator[str, None, None]:
        """Fill in the draft, yielding its new text, if only "", at each sign of life."""


def is_context_full(complaint: str) -> bool:
    return any(words in complaint.lower() for words in _CONTEXT_FULL)


def status_error(status: int, body: object) -> ModelError:
    message = f"HTTP {status}: {_explanation(body)}"
    if status == 413 or (status != 429 and is_context_full(str(body))):
        return ContextFull(message)
    return Unavailable(message) if status in (408, 409, 429) or status >= 500 else Rejected(message)


def stream_error(body: object) -> ModelError:
    """An error that came inside a stream, after its status of 200."""
    message = f"the reply broke off: {_explanation(body)}"
    if is_context_full(str(body)):
        return ContextFull(message)
    return Overloaded(message) if re.search(_BUSY, str(body)) else CutReply(message)


def _explanation(body: object) -> str:
    detail = body[0] if isinstance(body, list) and body else body
    for key in ("error", "message"):
        detail = detail.get(key, detail) if isinstance(detail, dict) else detail
    return one_line(str(detail or "no explanation"), 300)
