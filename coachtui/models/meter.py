"""What model calls have cost, and the budget that they must stay within."""

import threading
from typing import NamedTuple

from coachtui.models.errors import OverBudget

CHARACTERS_PER_TOKEN = 3
"""Fewer than English or code averages, so that estimates err on the dear side."""

_SHORTEST_REPLY = 64


class Usage(NamedTuple):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    prompt_characters: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def estimate_tokens(characters: int) -> int:
    return -(-characters // CHARACTERS_PER_TOKEN)


class Meter:
    """May be shared between models and threads, which then share its budget."""

    def __init__(self, budget: int | None = None, spent: Usage | None = None) -> None:
        self.budget = budget
        self.usage = spent or Usage()
        self._reserved = 0
        self._lock = threading.Lock()

    def reserve(self, input_tokens: int, output_tokens: int) -> int:
        """Set tokens aside for a call, and return how many of them its reply may have."""
        with self._lock:
            if self.budget is not None:
                room = self.budget - self.usage.tokens - self._reserved - input_tokens
                if room < min(output_tokens, _SHORTEST_REPLY):
                    raise OverBudget(
                        f"the budget of {self.budget:,} tokens does not cover another call "
                        f"({self.usage.tokens:,} used, about {input_tokens:,} more to send)"
                    )
                output_tokens = min(output_tokens, room)
            self._reserved += input_tokens + output_tokens
            return output_tokens

    def settle(self, reserved: int, cost: Usage) -> None:
        with self._lock:
            self._reserved -= reserved
            self.usage = Usage(*(before + more for before, more in zip(self.usage, cost, strict=True)))
