"""Each kind of lesson: how it is learnt, matched and ended. A kind's module is loaded when it is first needed."""

from importlib import import_module
from typing import Any

from coachtui.lessons.kind import Kind, Match, decode, shared
from coachtui.lessons.layouts import fits
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation
from coachtui.steps.step import Step

_MODULES = {
    "argument": "argument",
    "asked": "asked",
    "barred": "barred",
    "dialect": "dialect",
    "failure": "attempts",
    "missing": "missing",
    "note": "note",
    "operand": "operand",
    "preference": "preference",
    "record": "record",
    "refusal": "refusal",
    "remedy": "remedy",
    "requirement": "requirement",
    "rule": "rule",
    "sandbox": "sandbox",
    "setback": "setback",
    "workaround": "workaround",
}
NAMES = tuple(_MODULES)


def named(name: str) -> Kind:
    """A kind that is not in the table, such as a provider's own, is only text."""
    if name not in _MODULES:
        return Kind(name)
    kind: Kind = import_module(f"{__name__}.{_MODULES[name]}").KIND
    return kind


def _kind_of(entry: Entry) -> Kind:
    """A provider may have had a kind of its own by a name that we took later. Its entries stay only text."""
    kind = named(entry.kind)
    return kind if fits(kind.data, entry) else Kind(entry.kind)


def learn(kind: str, step: Step, memory: Memory, *patterns: Any) -> list[Operation]:
    """What a step adds to the entries of a kind, confirms or ends. docs/providers.md lists each kind's `patterns`."""
    if kind not in _MODULES:
        raise ValueError(f"there is no kind {kind!r}; choose from {', '.join(NAMES)}")
    return list(named(kind).learn(step, memory, *patterns))


def match(entry: Entry, step: Step, memory: Memory) -> Match | None:
    """How an entry of any kind bears on a proposed action or finish; None if it does not."""
    kind = _kind_of(entry)
    return kind.match(entry, decode(kind.data, entry.data), step, memory)


def line(entry: Entry) -> str:
    kind = _kind_of(entry)
    return shared(entry).worded or kind.line(entry, decode(kind.data, entry.data))
