"""A person's rules, requirements and facts in the bank: kinds `rule`, `requirement`, `path` and `setting`."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from coachtui.english.requirement import Requirement
from coachtui.english.rule import Rule
from coachtui.events import Finish, Instructions, UserMessage
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Retire, Revise, SaveKnowledge, Scope
from coachtui.steps.step import Step

if TYPE_CHECKING:
    from coachtui.lessons.requirement.gaps import Gap

_FOR_GOOD = r"(?i)from now on|any ?more|no longer|forget|for good"


def learn_words(step: Step, memory: Memory) -> list[Operation]:
    """What a user's message or a file of instructions adds, lifts, or says has been put right."""
    if isinstance(step.event, UserMessage):
        return [*_taken_back(step, step.event.text, memory), *_saves(step.event.text, "")]
    if not isinstance(step.event, Instructions):
        return []
    file = step.event.path
    saves = {save.key: save for save in _saves(step.event.text, file)}
    stood = {entry.key: entry for entry in memory.about([f"file:{file}"])}
    gone = [Retire(entry.id, f"no longer in {file}") for key, entry in stood.items() if key not in saves]
    return [*gone, *(save for key, save in saves.items() if key not in stood or stood[key].text != save.text)]


def _saves(text: str, file: str) -> Iterator[SaveKnowledge]:
    from coachtui.english.reading import read_words

    def save(kind: str, key: str, quote: str, entities: tuple[str, ...], scope: Scope, data: object) -> SaveKnowledge:
        entities += (f"file:{file}",) if file else ()
        content = {kind: data, "file": file}
        return SaveKnowledge(kind, key, quote, entities, content, scope, "user", quote, open=scope == "request")

    words = read_words(text, instructions=bool(file))
    for rule in words.rules:
        scope: Scope = "project" if rule.standing else "session"
        yield save("rule", rule.key, rule.quote, rule.entities, scope, rule._asdict())
    for need in words.requirements:
        scope = "project" if need.standing else "request"
        yield save("requirement", need.key, need.quote, need.entities, scope, need._asdict())
    for kind, facts in (("path", words.paths), ("setting", words.settings)):
        for fact in facts:
            yield save(kind, fact.key, fact.quote, fact.entities, "project" if file else "session", None)


def _taken_back(step: Step, text: str, memory: Memory) -> Iterator[Operation]:
    from coachtui.english.lifting import drops, lifts, may_say_fixed, says_fixed

    waived = {"waived": step.session}
    last = memory.step(step.seq - 1)
    question = last.event.text if last and last.session == step.session and isinstance(last.event, Finish) else ""
    for entry in memory.entries("rule"):
        if lifts(text, _rule(entry), question):
            # Leave to do it once does not end a standing rule, and only an edit of the file ends one of the file's.
            ends = entry.scope != "project" or (not entry.data["file"] and re.search(_FOR_GOOD, text))
            yield Retire(entry.id, "the user lifted it") if ends else Revise(entry.id, data=waived)
    for entry in memory.entries("requirement"):
        if drops(text, _requirement(entry)):
            yield Revise(entry.id, data=waived, open=False)
    if not may_say_fixed(text):
        return
    named = [entry for entry in memory.entries("missing") + memory.entries("refusal") if entry.data["names"]]
    if named and says_fixed(text, [name for entry in named for name in entry.data["names"]], question):
        for entry in named:
            if says_fixed(text, entry.data["names"], question):
                yield Retire(entry.id, "the user said that it is fixed")


def _is_waived(entry: Entry, step: Step) -> bool:
    return entry.data.get("waived") == step.session


def _rule(entry: Entry) -> Rule:
    return Rule.from_data(entry.data["rule"])


def _requirement(entry: Entry) -> Requirement:
    return Requirement.from_data(entry.data["requirement"])


def close_loops(step: Step, memory: Memory) -> list[Operation]:
    """Open the loops that a result leaves unmet, and close those that it meets."""
    asked = [e for e in memory.entries("requirement") if e.scope == "request" and not _is_waived(e, step)]
    # A file may be named by another path than the user's.
    touched = [entry for entry in asked if step.command.changes or set(entry.entities) & set(step.entities)]
    if not touched:
        return []
    from coachtui.lessons.requirement.gaps import is_met

    return [Revise(entry.id, open=not is_met(_requirement(entry), step, memory.history)) for entry in touched]


def breach(entry: Entry, step: Step, memory: Memory) -> str:
    """The command or path by which an action would break a `rule` entry; empty if it keeps to it."""
    from coachtui.lessons.rule.breach import breach as find_breach

    found = None if _is_waived(entry, step) else find_breach(_rule(entry), step, memory.history)
    return found.what if found else ""


def unmet(entry: Entry, step: Step, memory: Memory) -> "Gap | None":
    """What the session shows to be lacking for a `requirement` entry."""
    from coachtui.lessons.requirement.gaps import gap

    return None if _is_waived(entry, step) else gap(_requirement(entry), step, memory.history)


def admitted(entry: Entry, step: Step) -> bool:
    """Whether a finish asks a question, or says itself that a `requirement` entry is unmet."""
    from coachtui.english.admissions import admits

    return isinstance(step.event, Finish) and admits(step.event.text, _requirement(entry))
