"""What a provider's use stage returns, and how it may read a failure."""

from typing import Literal, NamedTuple

from coachtui.events import Reason

Trouble = Literal["refused", "needs", "lacks", "network", "unknown", "work", "passing"]
"""How a provider reads a failure, and so when it is believed to come again.

At once: `refused`, `needs` (something missing behind a script) and `lacks` (no such subcommand or option). When it has
come again or been cured: `network` and `unknown`. Only when a setting cures it: `work`. Never: `passing`.
"""


class Lookup(NamedTuple):
    """Something that a live coach can look for without running anything."""

    kind: str
    """`program`, `module` or `file`."""
    name: str
    interpreter: str = ""
    required: bool = False
    """The offer is only a suspicion, to be said if the look confirms it."""


class Speak(NamedTuple):
    """A reminder that the provider offers. The coach says the first one that it has not said yet."""

    cites: tuple[str, ...]
    reason: Reason
    text: str
    unless: Lookup | None = None
    """If a live coach finds this, it stays silent and retires what is cited."""


class Drop(NamedTuple):
    """Why a recalled entry is not worth saying now."""

    id: str
    why: str


Verdict = Speak | Drop
