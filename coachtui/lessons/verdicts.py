"""What a provider's use stage returns."""

from typing import NamedTuple

from coachtui.events import Reason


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
