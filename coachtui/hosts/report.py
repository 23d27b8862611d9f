"""What a host has to tell at one moment, in a form that needs no store and can wait in the spool."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from coachtui import events
from coachtui.coach.cleaning import clean, clean_info
from coachtui.events import Action, Event, Result, SessionInfo


class Report(NamedTuple):
    info: SessionInfo
    event: Event | None = None
    action: Action | None = None
    """With a result: its action, in case that has not been heard of."""
    handle: str = ""
    """With the result of a command that is still running: the name under which its end will be told."""
    endings: tuple[Result, ...] = ()
    """How earlier commands ended, each under its call id or its handle."""
    insists: bool = False
    """With a finish: a hook has already sent the agent back once."""

    def as_data(self) -> dict[str, Any]:
        """As it may be written: bounded, and without secrets."""
        return {
            **self._asdict(),
            "info": clean_info(self.info)._asdict(),
            "event": self.event and events.encode(clean(self.event)),
            "action": self.action and events.encode(clean(self.action)),
            "endings": [events.encode(clean(result)) for result in self.endings],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Report":
        fields = {
            "info": SessionInfo(**data["info"]),
            "event": data["event"] and events.decode(data["event"]),
            "action": data["action"] and events.decode(data["action"]),
            "endings": tuple(map(events.decode, data["endings"])),
        }
        return cls(**{**data, **fields})
