"""Whether a cure may be passed on. One that a person's rule bans is kept, and not offered while the rule stands."""

import re

from coachtui import lessons
from coachtui.events import SHELL, Action
from coachtui.lessons.kind import shared
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry
from coachtui.shell.parse import parse
from coachtui.steps import entities
from coachtui.steps.step import Step


def cure_of(entry: Entry, step: Step, memory: Memory) -> str:
    """An entry's `instead`, unless following it would break a rule."""
    cure = shared(entry).instead
    rules = [rule for rule in memory.entries("rule") if not rule.muted] if cure else []
    trials = [_proposing(command, step) for command in _commands(entry.text, cure)] if rules else []
    return "" if any(lessons.match(rule, trial, memory) for rule in rules for trial in trials) else cure


def _commands(text: str, cure: str) -> list[str]:
    """What an agent would run. An entry's text opens with the command, and its cure has the rest in code spans."""
    if "`" not in cure and not cure.startswith("with "):  # a `missing` entry keeps the bare command
        return [cure]
    failed = "".join(text.split("`")[1:2])
    commands = [f"{variable} {failed}" for variable in re.findall(r"(?<=with )\w+=\S+", cure)]
    for word, code in re.findall(r"(\w{0,10}) ?`([^`]+)`", cure):
        if word == "under":
            commands.append(f"{code} {failed}")
        elif word != "without":
            commands.append(f"{failed} {code}" if code.startswith("-") else code)
    return commands


def _proposing(text: str, step: Step) -> Step:
    action, command = Action("", SHELL, text, agent=step.event.agent), parse(text, step.scene.cwd, step.scene.env)
    named = entities.in_view(action, command, step.scene)
    bare = Step(step.seq, step.session, step.number, step.at, action, step.scene, action)
    return bare._replace(command=command, entities=named, seeds=named)
