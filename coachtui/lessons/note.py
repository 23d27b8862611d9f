"""Kind `note`: a person's words that make no rule, said when what they name comes up."""

from coachtui.lessons.kind import Kind, Match, Shared
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry
from coachtui.steps.step import Step


def match(entry: Entry, data: Shared, step: Step, memory: Memory) -> Match | None:
    named = [entity for entity in entry.entities if entity in step.entities]
    return Match(False, named[0].partition(":")[2]) if named else None


KIND = Kind("note", match=match)
