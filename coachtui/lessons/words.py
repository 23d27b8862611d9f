"""A person's rules, requirements and facts in the bank: kinds `rule`, `requirement`, `path` and `setting`."""

import re
from collections.abc import Iterator

from coachtui.events import Finish, Instructions, UserMessage
from coachtui.lessons import requirement, rule
from coachtui.lessons.kind import decode, shared
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Operation, Retire, Revise, SaveKnowledge, Scope
from coachtui.steps.step import Step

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
    for ban in words.rules:
        scope: Scope = "project" if ban.standing else "session"
        yield save("rule", ban.key, ban.quote, ban.entities, scope, ban._asdict())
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
        data = decode(rule.Data, entry.data)
        if lifts(text, data.rule, question):
            # Leave to do it once does not end a standing rule, and only an edit of the file ends one of the file's.
            ends = entry.scope != "project" or (not data.file and re.search(_FOR_GOOD, text))
            yield Retire(entry.id, "the user lifted it") if ends else Revise(entry.id, data=waived)
    for entry in memory.entries("requirement"):
        if drops(text, decode(requirement.Data, entry.data).requirement):
            yield Revise(entry.id, data=waived, open=False)
    if not may_say_fixed(text):
        return
    named = [entry for entry in memory.entries("missing") + memory.entries("refusal") if shared(entry).names]
    if named and says_fixed(text, [name for entry in named for name in shared(entry).names], question):
        for entry in named:
            if says_fixed(text, shared(entry).names, question):
                yield Retire(entry.id, "the user said that it is fixed")
