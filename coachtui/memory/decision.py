"""What the coach decided at a step, and why: the journal's record of it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from coachtui.events import Brief, Reminder


class Weighed(NamedTuple):
    """A recalled entry and the gate's word on it."""

    id: str
    route: str
    score: float
    via: tuple[str, ...]
    dropped: str
    """Why it was not spoken of; empty for what was."""


class Decision(NamedTuple):
    reminder: Reminder | None = None
    silence: str = ""
    """Why nothing was said, when that was a choice."""
    fault: str = ""
    """Why the coach could not tell. Never set together with `silence`."""
    shadow: bool = False
    """The reminder was recorded and not delivered."""
    seeds: tuple[str, ...] = ()
    weighed: tuple[Weighed, ...] = ()
    lookups: tuple[str, ...] = ()
    """What the coach looked for on this machine, each with its answer."""
    provider: str = ""
    review: str = ""
    """What a model was asked at this step, and what came of it."""
    brief: Brief | None = None
    """Given after this step."""
    notice: str = ""
    """One line for the person, such as what was remembered of their message."""
    overrides: tuple[str, ...] = ()
    """The entries whose hold the agent has overridden by this step."""
    unread: bool = False
    """The call was sent together with one that was held, so it is no answer to that hold."""

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in zip(self._fields, self, strict=True) if value}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Decision":
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in data.items()}
        if "reminder" in fields:
            when, reason, text, cites = fields["reminder"]
            fields["reminder"] = Reminder(when, reason, text, tuple(cites))
        if "brief" in fields:
            fields["brief"] = Brief(fields["brief"][0], tuple(fields["brief"][1]))
        fields["weighed"] = tuple(
            Weighed(entry, route, score, tuple(via), dropped)
            for entry, route, score, via, dropped in fields.get("weighed", ())
        )
        return cls(**fields)
