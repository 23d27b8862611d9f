"""Each kind of lesson: how it is learnt, matched and ended. A kind's module is loaded when it is first needed."""

from functools import cache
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
    return _loaded(name) if name in _MODULES else Kind(name)


@cache
def _loaded(name: str) -> Kind:
    kind: Kind = import_module(f"{__name__}.{_MODULES[name]}").KIND
    return kind


def _kind_of(entry: Entry) -> Kind:
    """A provider may have had a kind of its own by a name that we took later. Its entries stay only text."""
    kind = named(entry.kind)
    return kind if fits(kind.data, entry) else Kind(entry.kind)


def learn(kind: str, step: Step, memory: Memory, *patterns: Any) -> list[Operation]:
    """What a step adds to the entries of a kind, confirms or ends.

    `patterns` are lists of regular expressions. In order, each list finds an error that says:

    missing   no such program; no such module. The first group is its name.
    operand   no such flag, subcommand or value; no such script; no such file; the command is broken;
              the paths that follow are ignored; no such package, service or other name (optional).
    argument  no such tool; the file is too big; no such parameter; its type is wrong; it is required;
              no such value. In the three on parameters, the first group has the name.
    dialect   zsh rejects a word; the shell has any complaint.
    sandbox   access is denied; there is no network.
    barred    the harness will not start the command.
    remedy    it hung; something is not running; something is not found.

    refusal takes the arguments of `learn_refusals` instead, and the other kinds take none.
    A provider's own kind that has one of these names is treated as plain text.
    """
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
