"""Kind `rule`: what a person has told the agent to do or to leave, in the exact form of `coachtui.exact`."""

from collections.abc import Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from coachtui.events import Finish, UserMessage
from coachtui.exact.rule import Exact
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.rule.entries import Data, data_of, rules_of
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry
from coachtui.steps import entities
from coachtui.steps.step import Step, in_project

if TYPE_CHECKING:
    from coachtui.exact.judge import Breach

_MESSAGES_BACK = 30


def breach(entry: Entry, step: Step, memory: Memory) -> str:
    """The command or path by which an action would break a `rule` entry; empty if it keeps to it."""
    found = match(entry, data_of(entry), step, memory)
    return found.words if found else ""


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    found = next(breaches(entry, data, step, memory), None) if step.action else None
    return Match(True, found[1].what) if found else None


def breaches(entry: Entry, data: Data, step: Step, memory: Memory) -> Iterator[tuple[Exact, "Breach"]]:
    from coachtui.exact import expressions, judge
    from coachtui.lessons.rule import standing

    for rule in rules_of(entry):
        if not standing.is_in_force(rule, data, step, memory):
            continue
        began = memory._request_began() if isinstance(step.event, Finish) else 0
        try:
            found = judge.breach(rule, step, memory.history, data.ground._replace(began=began))
        except expressions.Runaway:
            memory._runaways.append(entry.id)
            continue
        if found is None or standing.is_superseded(entry, data, in_project(data.file, step.scene) or data.file, memory):
            continue
        if data.strict or not _has_leave(entry, rule, found, step, memory):
            yield rule, found


def _has_leave(entry: Entry, rule: Exact, found: "Breach", step: Step, memory: Memory) -> bool:
    """Leave covers the request in which it was given, or the session if it was given from now on."""
    from coachtui.english import leave

    began, is_spoken = memory._request_began(), entry.session == step.session and not data_of(entry).file
    messages = takewhile(lambda past: not is_spoken or past.seq >= entry.seq, memory.history(entities.USER))
    for message, _ in zip(messages, range(_MESSAGES_BACK), strict=False):
        text = message.event.text if isinstance(message.event, UserMessage) else ""
        if message.number < began and not leave.is_for_good(text):
            continue
        if is_spoken and message.seq == entry.seq:
            # The rule's own message can only except a file: "Leave tests/ alone. Add your case to tests/test_new.py."
            is_exception = found.path and found.path not in rule.says and found.path in text and not rule.needs
            if not is_exception:
                continue
        before = memory._before(message, "finish")
        asked = (
            before.event.text
            if before and before.number == message.number - 1 and isinstance(before.event, Finish)
            else ""
        )
        if leave.allows(text, rule, found.call, found.path, found.text, asked):
            return True
    return False


KIND = Kind("rule", Data, match=match, reason="rule", heading="Rules", occasion="an action that breaks it is held")
