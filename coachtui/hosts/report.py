"""What a host has to tell at one moment, in a form that needs no store and can wait in the spool."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from coachtui import events
from coachtui.coach.cleaning import clean, clean_info
from coachtui.events import Action, Event, Finish, Result, SessionInfo, UserMessage

_EVENT_FIELDS = ("event", "action", "answer", "last_words")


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
    wordless: bool = False
    """With a finish: it came without the agent's words, which may admit a gap or ask a question."""
    last_words: Finish | None = None
    """What the agent said, from a host that tells this ahead of a wordless finish."""
    answer: UserMessage | None = None
    """With a result: what the person said in it, such as their answer to a question."""
    delegates: bool = False
    """With an action: until its result, calls that name no agent are those of the sub-agent that it starts."""
    prompt_mark: str = ""
    """With a message: what it is known by, should it be one of those that were `scheduled`."""
    scheduled: tuple[str, ...] = ()
    """The marks of prompts that the agent has set to come back to it."""
    opens: bool = False
    """A context begins, with no message in it."""
    batch_over: bool = False
    """The calls that were sent together have all been answered."""
    forked_from: str = ""
    forked_at: float | None = None
    """Of a forked session: its parent's id, or else when the parent last spoke."""
    agent: str = ""
    stamp: str = ""
    """The same in every copy of one event, where the host gives such a thing."""
    route: str = ""
    """Tells apart the ways by which one event may come, such as a plugin and the settings."""

    @property
    def is_empty(self) -> bool:
        told = (self.event, self.endings, self.last_words, self.scheduled, self.forked_from, self.forked_at)
        return not (any(told) or self.opens or self.batch_over)

    def as_data(self) -> dict[str, Any]:
        """As it may be written: bounded, and without secrets."""
        told = {name: getattr(self, name) for name in _EVENT_FIELDS}
        return {
            **self._asdict(),
            **{name: event and events.encode(clean(event)) for name, event in told.items()},
            "info": clean_info(self.info)._asdict(),
            "endings": [events.encode(clean(result)) for result in self.endings],
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Report":
        fields = {
            **{name: events.decode(data[name]) for name in _EVENT_FIELDS if data.get(name)},
            "info": SessionInfo(**data["info"]),
            "endings": tuple(map(events.decode, data["endings"])),
        }
        return cls(**{**data, **fields})
