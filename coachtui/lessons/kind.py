"""All that shared code knows of a kind of lesson. Each kind's module ends in one of these records."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from coachtui.events import Reason
from coachtui.lessons.verdicts import Lookup
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation
from coachtui.steps.step import Step

D = TypeVar("D", bound=tuple[Any, ...])


class Match(NamedTuple):
    """How an entry bears on a step. These are facts; the provider's gate weighs them."""

    exact: bool
    """It is about this very call, and not a kind of command."""
    words: str
    """The part of the step that it bears on."""
    evidence: str = "F"
    """A letter for each of the latest such runs, oldest first: F where the error came, S where it did not."""
    unless: Lookup | None = None
    """What a live coach should look for before it speaks."""
    cure: str = ""
    """What worked, in words. Empty if that is unknown, or if a person's rule bans it."""

    @property
    def streak(self) -> int:
        """How many of the latest runs failed in a row."""
        return len(self.evidence) - len(self.evidence.rstrip("F"))

    def rate(self, runs: int) -> float:
        """The share of the latest runs that failed."""
        return self.evidence[-runs:].count("F") / len(self.evidence[-runs:])


class Shared(NamedTuple):
    """The keys of `entry.data` that mean the same in every kind, a provider's own kinds included."""

    instead: str = ""
    """What worked."""
    file: str = ""
    """The file that the entry follows."""
    waived: str = ""
    """A session in which the user lifted it."""
    by: str = ""
    """`model`, if one wrote it."""
    worded: str = ""
    """The text that a person gave a learnt entry. The agent reads it in place of ours."""
    names: tuple[str, ...] = ()
    """The programs that a person would name in saying that they have put it right."""


def _learns_nothing(step: Step, memory: Memory, *patterns: Any) -> Iterable[Operation]:
    return ()


def _matches_nothing(entry: Entry, data: Any, step: Step, memory: Memory) -> Match | None:
    return None


def _plain_line(entry: Entry, data: Any) -> str:
    instead = shared(entry).instead
    return f"{entry.text}; it worked {instead}" if instead else entry.text


class Kind(NamedTuple):
    name: str
    data: type[tuple[Any, ...]] = Shared
    """A named tuple for `entry.data`. Fields that were added later have defaults."""
    learn: Callable[..., Iterable[Operation]] = _learns_nothing
    """`(step, memory, *patterns)`: save, confirm and retire."""
    match: Callable[[Entry, Any, Step, Memory], Match | None] = _matches_nothing
    line: Callable[[Entry, Any], str] = _plain_line
    """The entry with its cure, for lists and exports."""
    reason: Reason = "context"
    heading: str = "Notes"
    """In the Markdown export, for an entry of a person's."""
    occasion: str = ""
    """For a kind that is read from a person's words and then checked: when it is said."""


def decode(layout: type[D], stored: Mapping[str, Any]) -> D:
    """Stored JSON as a named tuple, nested ones included. Unknown keys are ignored."""
    fields = {}
    for name, nested in _fields_of(layout):
        if name in stored:
            value = stored[name]
            fields[name] = decode(nested, value) if nested else tuple(value) if isinstance(value, list) else value
    return layout(**fields)


@cache
def _fields_of(layout: type) -> list[tuple[str, Any]]:
    """Each with its own layout, if it has one."""
    return [(name, hint if hasattr(hint, "_fields") else None) for name, hint in layout.__annotations__.items()]


def encode(data: tuple[Any, ...]) -> dict[str, Any]:
    """The inverse of `decode`."""
    names = type(data).__annotations__
    return {name: encode(v) if hasattr(v, "_fields") else v for name, v in zip(names, data, strict=True)}


def shared(entry: Entry) -> Shared:
    """A provider's own kind may use these keys for values of any type."""
    texts = {name: str(entry.data.get(name) or "") for name in Shared._fields if name != "names"}
    names = entry.data.get("names")
    return Shared(**texts, names=tuple(names) if isinstance(names, list | tuple) else ())
