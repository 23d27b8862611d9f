"""Whether a cure may be passed on. One that a person's rule bans is kept, and not offered while the rule stands."""

import re
from typing import Any

from coachtui import lessons
from coachtui.events import SHELL, Action
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry
from coachtui.shell.parse import parse
from coachtui.steps import entities
from coachtui.steps.step import Step

_CURES = ("instead", "hint")


def permitted(entry: Entry, step: Step, memory: Memory) -> Entry:
    """The entry less any cure that would break a rule."""
    cures = {key: str(entry.data[key]) for key in _CURES if entry.data.get(key)}
    rules = [rule for rule in memory.entries("rule") if not rule.muted] if cures else []
    if not rules:
        return entry
    banned = {}
    for key, cure in cures.items():
        trials = [_proposing(command, step) for command in _commands(entry, cure)]
        if any(lessons.match(rule, trial, memory) for rule in rules for trial in trials):
            banned[key] = ""
    return entry._replace(data={**entry.data, **banned})


def clause(entry: Entry) -> str:
    """What worked, or else what the error suggests. Empty if neither is known."""
    instead, hint = (entry.data.get(key) for key in _CURES)
    return f"it worked {instead}" if instead else f"the error suggests {hint}" if hint else ""


def cure_of(entry: Entry, step: Step, memory: Memory) -> str:
    return clause(permitted(entry, step, memory))


def line(entry: Entry, data: Any) -> str:
    return "; ".join(filter(None, (entry.text, clause(entry))))


def _commands(entry: Entry, cure: str) -> list[str]:
    """What an agent would run. An entry's text opens with the command, and its cure has the rest in code spans."""
    if "`" not in cure and not cure.startswith("with "):  # a `missing` entry keeps the bare command
        return [cure]
    failed = "".join(entry.text.split("`")[1:2])
    commands = [f"{variable} {failed}" for variable in re.findall(r"(?<=with )\w+=\S+", cure)]
    for word, code in re.findall(r"(\w{0,10}) ?`([^`]+)`", cure):
        if word == "under":
            commands.append(f"{code} {failed}")
        elif word not in ("without", "in"):
            commands.append(f"{failed} {code}" if code.startswith("-") else code)
    return commands


def _proposing(text: str, step: Step) -> Step:
    action, command = Action("", SHELL, text, agent=step.event.agent), parse(text, step.scene.cwd, step.scene.env)
    named = entities.in_view(action, command, step.scene)
    bare = Step(step.seq, step.session, step.number, step.at, action, step.scene, action)
    return bare._replace(command=command, entities=named, seeds=named)
