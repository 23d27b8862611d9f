"""The typed events that agents, hosts, logs and the coach exchange.

These are named tuples because every hook is a new process, and `dataclasses` alone costs half an interpreter start.
`at` is Unix time, or None where a log has none. `agent` is "" for the main agent, else the sub-agent's id.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

EMPTY: Mapping[str, Any] = MappingProxyType({})

SHELL = "shell"
EDIT = "edit"
WRITE = "write"
READ = "read"
POLL = "poll"


class SessionInfo(NamedTuple):
    """What is known of a session when it starts."""

    id: str
    """The host's own id where it has one, so that a log and the hooks name a session alike."""
    host: str = "plain"
    title: str = ""
    cwd: str = ""
    machine: str = ""
    """Empty when unknown, as in most logs."""
    branch: str = ""
    keeps_cwd: bool = True
    """Whether a `cd` lasts into the next command."""
    keeps_env: bool = True
    """Whether an `export` or an activated environment lasts into the next command."""
    started: float | None = None


class UserMessage(NamedTuple):
    """A person's own words. Never a summary, a prompt to a sub-agent, or text that a host or the coach put in."""

    text: str
    agent: str = ""
    at: float | None = None
    plan: bool = False
    """The agent wrote these words as a plan, and the person approved them."""


class Instructions(NamedTuple):
    """The whole present text of an AGENTS.md or a file like it. Empty text means that the file is gone."""

    path: str
    text: str
    agent: str = ""
    at: float | None = None
    folder: str = ""
    """Where its paths count from and its rules apply, from the project's root. Empty for the whole project."""
    globs: tuple[str, ...] = ()
    """The files that it is about, if it is not about all."""


class Action(NamedTuple):
    """Something the agent proposes to do."""

    id: str
    """Pairs the action with its result."""
    tool: str
    """SHELL, EDIT (change or delete files), WRITE (make a whole file), READ, POLL, or any other tool's own name."""
    command: str = ""
    paths: tuple[str, ...] = ()
    args: Mapping[str, Any] = EMPTY
    """For SHELL only what changes how it runs, such as a request for more rights. For WRITE, `content` is the text."""
    cwd: str = ""
    thought: str = ""
    agent: str = ""
    at: float | None = None


Outcome = Literal["ran", "timeout", "running", "refused"]


class Result(NamedTuple):
    """What came of an action."""

    id: str
    output: str = ""
    exit_code: int | None = None
    """None when unknown. Tools other than the shell report 1 for an error and 0 otherwise."""
    outcome: Outcome = "ran"
    """`refused`: a person or a hold kept it from running, or a person stopped it. That is no failure."""
    cut: bool = False
    """Part of the output is missing."""
    agent: str = ""
    at: float | None = None


class Compact(NamedTuple):
    """The agent's context was summarised or cleared, so it no longer has what it was told."""

    agent: str = ""
    at: float | None = None


class Finish(NamedTuple):
    """The agent proposes to end its turn."""

    text: str = ""
    agent: str = ""
    at: float | None = None


def asks_a_question(finish: Finish) -> bool:
    return "?" in finish.text[-300:]


Event = UserMessage | Instructions | Action | Result | Compact | Finish

Reason = Literal["failure", "rule", "requirement", "context"]


class Reminder(NamedTuple):
    """What the coach says. One that comes `before` an action or a finish holds it."""

    when: Literal["before", "after"]
    reason: Reason
    text: str
    cites: tuple[str, ...]


class Brief(NamedTuple):
    """A few lines for the start of a context, one item to a line. It holds nothing and costs no turn."""

    text: str
    cites: tuple[str, ...]


class Recording(NamedTuple):
    """A whole session, in the order in which things became known."""

    info: SessionInfo
    events: tuple[Event, ...]
    warnings: tuple[str, ...] = ()


EVENT_TYPES: Mapping[str, type[Event]] = {
    "user": UserMessage,
    "instructions": Instructions,
    "action": Action,
    "result": Result,
    "compact": Compact,
    "finish": Finish,
}
_TYPE_NAMES = {cls: name for name, cls in EVENT_TYPES.items()}


def type_of(event: Event) -> str:
    return _TYPE_NAMES[type(event)]


def encode(event: Event) -> dict[str, Any]:
    """The event as JSON data, without the fields that have their default."""
    defaults = event._field_defaults
    data: dict[str, Any] = {"type": type_of(event)}
    for name, value in zip(event._fields, event, strict=True):
        if name not in defaults or value != defaults[name]:
            data[name] = dict(value) if isinstance(value, Mapping) else value
    return data


def decode(data: Mapping[str, Any]) -> Event:
    """The inverse of `encode`. Unknown keys are ignored."""
    cls = EVENT_TYPES[data["type"]]
    fields = {name: data[name] for name in cls._fields if name in data}
    for name in ("paths", "globs"):
        if name in fields:
            fields[name] = tuple(fields[name])
    return cls(**fields)
