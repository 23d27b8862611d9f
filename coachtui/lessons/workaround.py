"""Kind `workaround`: a failure and its cure, which a model has paired and the log bears out.

Its exact rule only says which calls fail so. It is nobody's order, and the first such call that works ends it.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from coachtui.exact import expressions, judge
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.lessons import offers
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import decoded
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Revise
from coachtui.steps import checks, entities
from coachtui.steps.step import Step


class Data(NamedTuple):
    exact: Mapping[str, Any]
    signature: str
    instead: str
    names: tuple[str, ...] = ()
    by: str = "model"


def ground_at(step: Step) -> Ground:
    """The project, unless the log does not say where that is."""
    return Ground(anywhere=not step.scene.root)


def has_worked(step: Step) -> bool:
    ran = step.result is not None and step.result.outcome == "ran"
    return ran and not step.failure and checks.verdict(step) != "red"


def _covered(data: Data, step: Step, memory: Memory) -> str:
    try:
        found = judge.breach(Exact.from_data(data.exact), step, memory.history, ground_at(step))
    except expressions.Runaway:
        return ""
    return found.what if found else ""


def _may_be_left_over(data: Data) -> bool:
    """A service that was started, or a thing that was built, may still be there in the next session."""
    return bool(data.exact.get("needs")) and not data.exact.get("changed")


def _recurs(data: Data, step: Step) -> bool:
    return step.failure is not None and step.failure.signature == data.signature


def learn(step: Step, memory: Memory) -> Iterator[Operation]:
    for entry, data in decoded(Data, memory.entries(KIND.name)):
        if not _covered(data, step, memory):
            continue
        if _recurs(data, step):
            yield Revise(entry.id, support=1)
        elif _got_past(entry, step) and not _may_be_left_over(data):
            yield Revise(entry.id, against=1, retired="it worked")


def _got_past(entry: Entry, step: Step) -> bool:
    """Tests that ran and failed in another way got past the trouble too."""
    ran_tests = entities.TEST in step.entities and checks.verdict(step) == "red" and checks.red_summary(step)
    return has_worked(step) or bool(ran_tests and step.result and entry.quote not in step.result.output)


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    """What may be left over holds nothing, and is told when the error comes again."""
    is_the_moment = _recurs(data, step) if _may_be_left_over(data) else step.result is None
    what = _covered(data, step, memory) if step.action and is_the_moment else ""
    return Match(True, what, cure=offers.cure_of(entry, step, memory)) if what else None


KIND = Kind("workaround", Data, learn, match, offers.line, reason="failure")
