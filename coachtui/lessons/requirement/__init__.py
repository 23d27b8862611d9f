"""Kind `requirement`: what a person wants to be true when the agent finishes: a file written, or a check passed."""

from typing import NamedTuple

from coachtui.events import Finish
from coachtui.exact import triggers
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.rule import breaches
from coachtui.lessons.rule.entries import Data, data_of, rules_of
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Revise, SaveKnowledge
from coachtui.steps import entities
from coachtui.steps.step import Step


class Gap(NamedTuple):
    detail: str
    path: str = ""
    """The file that should be there, when the gap is about one."""
    sure: bool = True
    """False when a program ran that may have written the file, so that only a look can tell."""


def of_a_file(path: str, quote: str) -> SaveKnowledge:
    data = {"requirement": {"kind": "file", "target": path}, "file": ""}
    about = (entities.FINISH, f"path:{path}")
    return SaveKnowledge(KIND.name, f"file:{path}", quote, about, data, "request", "user", quote, open=True)


def file_of(entry: Entry) -> str:
    """The file that an entry asks for, if it does."""
    wanted = data_of(entry).requirement
    return str(wanted["target"]) if wanted and wanted["kind"] == "file" else ""


def close_loops(step: Step, memory: Memory) -> list[Operation]:
    """Open the loops that a result leaves unmet, and close those that it meets."""
    if not (step.command.changes or step.command.calls):
        return []
    asked = [entry for entry in memory._own(KIND.name) if entry.scope == "request"]
    return [Revise(entry.id, open=not _is_met(entry, step, memory)) for entry in asked if _bears_on(entry, step)]


def _bears_on(entry: Entry, step: Step) -> bool:
    needs = triggers.in_history(need for rule in rules_of(entry) for need in rule.needs)
    may_turn = bool(step.command.changes) and (bool(file_of(entry)) or not entry.open)  # no edit meets a need
    return may_turn or not {*step.entities, *triggers.of_runs(step.command)}.isdisjoint(needs)


def _is_met(entry: Entry, step: Step, memory: Memory) -> bool:
    from coachtui.exact.duties import is_met
    from coachtui.lessons.requirement.outputs import is_written

    if path := file_of(entry):
        return is_written(path, step, memory.history)
    return all(is_met(rule, step, memory.history, data_of(entry).ground) for rule in rules_of(entry))


def unmet(entry: Entry, step: Step, memory: Memory) -> Gap | None:
    """What the session shows to be lacking for a `requirement` entry, or for a `rule` that is checked at a finish."""
    data = data_of(entry)
    if path := file_of(entry):
        from coachtui.lessons.requirement.outputs import missing

        lack = None if data.waived == step.session else missing(path, step, memory.history)
        return Gap(lack[0], path, lack[1]) if lack else None
    at_a_finish = step if isinstance(step.event, Finish) else step._replace(event=Finish(), action=None)
    for rule, found in breaches(entry, data, at_a_finish, memory):
        from coachtui.exact.duties import shortfall

        return Gap(shortfall(rule, found.path, memory.history))
    return None


def admitted(entry: Entry, step: Step) -> bool:
    """Whether a finish asks a question, or says itself that a `requirement` entry is unmet."""
    from coachtui.english.admissions import admits

    names = [file_of(entry), *(need for rule in rules_of(entry) for need in rule.needs[:1])]
    return isinstance(step.event, Finish) and admits(step.event.text, [name for name in names if name])


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    gap = unmet(entry, step, memory) if isinstance(step.event, Finish) else None
    return Match(gap.sure, gap.detail) if gap else None


_OCCASION = "a finish that leaves it unmet is held once"
KIND = Kind(
    "requirement", Data, close_loops, match, reason="requirement", heading="Before you finish", occasion=_OCCASION
)
