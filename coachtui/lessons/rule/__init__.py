"""Kind `rule`: what a person told the agent not to do."""

from typing import NamedTuple

from coachtui.english.rule import Rule
from coachtui.lessons.kind import Kind, Match, decode
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry
from coachtui.steps.step import Step


class Data(NamedTuple):
    rule: Rule
    file: str
    waived: str = ""


def breach(entry: Entry, step: Step, memory: Memory) -> str:
    """The command or path by which an action would break a `rule` entry; empty if it keeps to it."""
    found = match(entry, decode(Data, entry.data), step, memory)
    return found.words if found else ""


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    from coachtui.lessons.rule import breaches

    found = None if data.waived == step.session else breaches.breach(data.rule, step, memory.history)
    return Match(True, found.what) if found else None


KIND = Kind("rule", Data, match=match, reason="rule", heading="Rules", occasion="an action that breaks it is held once")
