"""What a person's message, or a file of theirs, adds to the bank and takes out of it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from coachtui import lessons
from coachtui.events import READ, SHELL, Action, Finish, Instructions, UserMessage
from coachtui.lessons import requirement
from coachtui.lessons.kind import shared
from coachtui.lessons.rule.entries import KINDS, Data, data_of, rules_of, saved
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Operation, Retire, SaveKnowledge
from coachtui.steps import effects, entities
from coachtui.steps.step import Step, in_project

if TYPE_CHECKING:
    from coachtui.english.pronouns import Referent

_SAID_BEFORE = 2
"""A rule that so many other sessions have had lasts for the project."""
_JUST_BEFORE = 3
_PLAIN_FLAGS = ("-m", "-am", "-q", "-v", "-x", "-y", "-u", "--message", "--quiet", "--verbose")


def learn_words(step: Step, memory: Memory) -> list[Operation]:
    """What a user's message or a file of instructions adds, lifts, or says has been put right."""
    if isinstance(step.event, UserMessage) and step.event.text:
        # A plan is the agent's wording, so it ends nothing that the person has said.
        taken_back = () if step.event.plan else _taken_back(step, step.event.text, memory)
        return [*taken_back, *_said(step, step.event, memory)]
    if isinstance(step.event, Instructions):
        from coachtui.lessons.rule.following import follow

        return list(follow(step, step.event, memory))
    return []


def _said(step: Step, message: UserMessage, memory: Memory) -> Iterator[SaveKnowledge]:
    from coachtui.english.reading import read_message
    from coachtui.english.words import has, words_of

    opens = len(memory.history(entities.USER)) <= 1
    said = read_message(message.text, _done_last(step, memory), opens=opens, plan=message.plan)
    for rule, lasts in said.rules:
        save = saved(rule, Data(plan=message.plan), lasts)._replace(open=lasts == "request")
        old = memory.find(save.key)
        is_passing = lasts == "request" or message.plan or has(words_of(rule.says), "passing")
        stands = old is not None and not old.retired and old.scope == "project"
        if stands or (not is_passing and memory._other_sessions_with(save.key) >= _SAID_BEFORE):
            save = save._replace(scope="project", open=False)
        yield save
    yield from (requirement.of_a_file(path, quote) for path, quote in said.files)
    for kind, key, entity, quote in said.facts:
        yield SaveKnowledge(kind, key, quote, (entity,), {"file": ""}, "session", "user", quote)


def _done_last(step: Step, memory: Memory) -> "Referent":
    """What the agent has just done or tried, of which a correction may speak."""
    from coachtui.english.pronouns import Referent
    from coachtui.exact.paths import literal
    from coachtui.shell import programs

    last = memory._before(step, "result")
    if last is None or not isinstance(last.action, Action) or step.number - last.number > _JUST_BEFORE:
        return Referent()
    paths = [change.path for change in last.command.changes] or list(last.action.paths)
    files = tuple(f"/{literal(inside)}" for path in paths if (inside := in_project(path, last.scene)))
    if last.action.tool != SHELL:
        return Referent(files=files, tool="" if last.action.paths or last.action.tool == READ else last.action.tool)
    # Of several commands, there is no telling which was meant.
    calls = effects.working_calls(last) or last.command.calls
    if len(calls) != 1:
        return Referent(files=files)
    flags = [arg.partition("=")[0] for arg in calls[0].args if arg.startswith("-") and arg not in _PLAIN_FLAGS]
    removed = [arg for arg in calls[0].args if calls[0].name == "rm" and arg[:1] != "-"][:1]
    words = [programs.head(calls[0]), *(word for word in (*flags, *removed) if " " not in word)]
    return Referent((" ".join(words),), files)


def _taken_back(step: Step, text: str, memory: Memory) -> Iterator[Operation]:
    from coachtui.english import leave
    from coachtui.english.remarks import mended

    own = [entry for kind in KINDS for entry in memory._own(kind)]
    if own and leave.ends_the_task(text):
        yield from (Retire(entry.id, "its task was called off") for entry in own if entry.scope == "request")
    for entry in own:
        path = requirement.file_of(entry)
        if path and leave.gives_up_file(text, path):
            yield Retire(entry.id, "the user no longer wants it")
    if leave.may_end_a_rule(text) or leave.ends_the_task(text):
        spoken = [entry for kind in KINDS for entry in memory.entries(kind) if data_of(entry).ground.anywhere]
        latest = max((entry.seq for entry in spoken if entry.session == step.session), default=0)
        previous = [past.seq for past in memory.history(entities.USER) if past.seq < step.seq][:1]
        for entry in spoken:
            is_taken_back = [entry.seq] == previous and leave.ends_the_task(text)  # "scratch that"
            how = {"is_latest": entry.seq == latest, "is_standing": entry.scope == "project"}
            if is_taken_back or any(leave.ends(text, rule, **how) for rule in rules_of(entry)):
                yield Retire(entry.id, "the user lifted it")
    last = memory.step(step.seq - 1)
    report = last.event.text if last and last.session == step.session and isinstance(last.event, Finish) else ""
    if is_mended := mended(text, report):
        learnt = (entry for kind in lessons.NAMES if kind not in KINDS for entry in memory.entries(kind))
        named = (entry for entry in learnt if shared(entry).names and is_mended(shared(entry).names))
        yield from (Retire(entry.id, "the user said that it is fixed") for entry in named)
