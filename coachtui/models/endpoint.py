"""What the vendors' clients have in common."""

from collections.abc import Generator
from typing import NamedTuple, Protocol

from coachtui.models.errors import ContextFull, ModelError, Rejected, Unavailable
from coachtui.models.messages import Request
from coachtui.models.replies import Draft
from coachtui.text import one_line

NO_KEY = "none"
"""Local servers want no key, but the SDKs insist on one."""

# Endpoints agree on no code for a full context; these are OpenAI's, vLLM's, llama.cpp's and Anthropic's words.
_CONTEXT_FULL = ("context_length", "context length", "context size", "context window", "context limit", "is too long")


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
    detail = body.get("error", body) if isinstance(body, dict) else body
    if isinstance(detail, dict):
        detail = detail.get("message", detail)
    message = f"HTTP {status}: {one_line(str(detail or 'no explanation'), 300)}"
    if status == 413 or (status != 429 and is_context_full(str(body))):
        return ContextFull(message)
    return Unavailable(message) if status in (408, 409, 429) or status >= 500 else Rejected(message)
