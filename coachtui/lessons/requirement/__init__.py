"""Kind `requirement`: what a person wants to be true when the agent finishes."""

from typing import TYPE_CHECKING, NamedTuple

from coachtui.english.requirement import Requirement
from coachtui.events import Finish
from coachtui.lessons.kind import Kind, Match, decode
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Revise
from coachtui.steps.step import Step

if TYPE_CHECKING:
    from coachtui.lessons.requirement.gaps import Gap


class Data(NamedTuple):
    requirement: Requirement
    file: str
    waived: str = ""


def close_loops(step: Step, memory: Memory) -> list[Operation]:
    """Open the loops that a result leaves unmet, and close those that it meets."""
    operations: list[Operation] = []
    for entry in memory.entries("requirement"):
        data = decode(Data, entry.data)
        # A file may be named by another path than the user's.
        touched = step.command.changes or set(entry.entities) & set(step.entities)
        if entry.scope == "request" and data.waived != step.session and touched:
            from coachtui.lessons.requirement.gaps import is_met

            operations.append(Revise(entry.id, open=not is_met(data.requirement, step, memory.history)))
    return operations


def unmet(entry: Entry, step: Step, memory: Memory) -> "Gap | None":
    """What the session shows to be lacking for a `requirement` entry."""
    from coachtui.lessons.requirement.gaps import gap

    if entry.kind != KIND.name:
        return None
    data = decode(Data, entry.data)
    return None if data.waived == step.session else gap(data.requirement, step, memory.history)


def admitted(entry: Entry, step: Step) -> bool:
    """Whether a finish asks a question, or says itself that a `requirement` entry is unmet."""
    from coachtui.english.admissions import admits

    return isinstance(step.event, Finish) and admits(step.event.text, decode(Data, entry.data).requirement)


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    gap = unmet(entry, step, memory) if isinstance(step.event, Finish) else None
    return Match(gap.sure, gap.detail) if gap else None


KIND = Kind(
    "requirement",
    Data,
    close_loops,
    match,
    reason="requirement",
    heading="Before you finish",
    occasion="a finish that leaves it unmet is held once",
)
