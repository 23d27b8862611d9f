"""Kind `argument`: what a tool other than the shell has rejected: a parameter, a value, a file, or being called."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from coachtui import events
from coachtui.events import Action
from coachtui.lessons import offers, traps
from coachtui.lessons.kind import Kind, Match
from coachtui.lessons.layouts import data_of, decoded
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Retire, Revise
from coachtui.steps import entities, paths
from coachtui.steps.quoting import quoted, suggested
from coachtui.steps.step import Step
from coachtui.text import one_line

_NAME = r"[\w:@./-]{0,40}[A-Za-z][\w:@./-]{0,40}"
_MAX_ERROR = 2000


class Fault(NamedTuple):
    role: str
    """`parameter`, `type` (of a parameter), `lacking` (a parameter), `value`, `size` (of a file) or `tool`."""
    tool: str
    key: str = ""
    value: str = ""
    """The value, the name of its type, or the file's path from the root."""


class Data(NamedTuple):
    fault: Fault
    names: tuple[str, ...] = ()
    instead: str = ""
    hint: str = ""
    hosts: tuple[str, ...] = ()


class Wordings(NamedTuple):
    """The provider's patterns, by the role of what the line names."""

    no_tool: Sequence[str]
    too_big: Sequence[str]
    no_parameter: Sequence[str]
    wrong_type: Sequence[str]
    required: Sequence[str]
    no_value: Sequence[str]


def learn(step: Step, memory: Memory, *patterns: Sequence[str]) -> Iterator[Operation]:
    action = step.action
    if action is None or step.result is None or step.result.outcome != "ran":
        return
    if step.failure:
        found = _named(step, action, Wordings(*patterns)) if action.tool not in (events.SHELL, events.POLL) else None
        if found and not (found[0].role == "tool" and _comes_and_goes(action, memory)):
            yield _save(step, action, memory, *found)
        return
    entries = (
        memory.entries("argument")
        if step.command.changes
        else memory.at_hand("argument", entities.particular(step.entities), traps.REACH)
    )
    for entry, data in decoded(Data, entries):
        if _has(action, data, step):
            yield Revise(entry.id, against=1, retired="it worked")
        elif _may_supply(data.fault, step):
            yield Retire(entry.id, "its file has changed")
        elif just_now(entry, step, traps.REACH) and not data.instead and action.tool == data.fault.tool:
            failed = memory.step(entry.seq)
            if failed and failed.action and (instead := _replacement(data.fault, failed.action, action)):
                yield Revise(entry.id, data={"instead": instead})


def _named(step: Step, action: Action, wordings: Wordings) -> tuple[Fault, str] | None:
    """What an error blames, with the words that do. A validator's JSON is read as one line."""
    error, tool = one_line(step.diagnostics, _MAX_ERROR), action.tool
    line = step.failure.line if step.failure else ""

    def said(patterns: Sequence[str]) -> Iterator[re.Match[str]]:
        return (found for pattern in patterns for found in re.finditer(pattern, error))

    for found in said(wordings.no_tool):
        if traps.mentions(error, tool):
            return Fault("tool", tool), found[0]
    if tool == events.READ and len(action.paths) == 1 and any(said(wordings.too_big)):
        path = next(name for name in step.entities if name.startswith("read:")).removeprefix("read:")
        return Fault("size", tool, "", _its_like(path) if _is_passing(path, step) else path), line
    for role, patterns in (("parameter", wordings.no_parameter), ("type", wordings.wrong_type)):
        for found in said(patterns):
            if key := next((key for key in re.findall(r"[\w-]+", found[1]) if key in action.args), ""):
                return Fault(role, tool, key, _type_of(action.args[key]) if role == "type" else ""), found[0]
    for found in said(wordings.required):
        if found[1] not in action.args and not action.paths:
            return Fault("lacking", tool, found[1]), found[0]
    if not action.paths and any(re.search(pattern, line) for pattern in wordings.no_value):
        for key, value in action.args.items():
            if (name := _name_in(value)) and not entities.is_id_field(key) and traps.mentions(line, name):
                return Fault("value", tool, key, name), line
    return None


def _comes_and_goes(action: Action, memory: Memory) -> bool:
    """A sub-agent is given fewer tools, and one that has worked here belongs to a server that was down."""
    return bool(action.agent) or any(not run.signature for run in memory.runs(f"tool:{action.tool}", 4))


def _is_passing(path: str, step: Step) -> bool:
    """A host's file of one call's output is not read again in another session."""
    return path.startswith("/") and (paths.is_temporary(path, step.scene.root) or "/tool-results/" in path)


def _its_like(path: str) -> str:
    """No action has this path, so it is only told of in the brief: most files of the kind are small enough."""
    folder, name = path.split("/")[-2:]
    return f"{folder}/*{os.path.splitext(name)[1]}"


def _type_of(value: Any) -> str:
    if isinstance(value, str):  # hosts take a number in quotes, though not a list in quotes
        return "number in quotes" if value.isdigit() else "text"
    return type(value).__name__


def _name_in(value: Any) -> str:
    """A value that names something, or the host of a URL. Prose names nothing."""
    if not isinstance(value, str):
        return ""
    if value.startswith(("http://", "https://")):
        return value.split("/")[2].rpartition("@")[2]
    return value if re.fullmatch(_NAME, value) else ""


def _save(step: Step, action: Action, memory: Memory, fault: Fault, line: str) -> Operation:
    key = " ".join(filter(None, fault))
    names = (fault.value if fault.role == "value" else fault.tool,)
    data = data_of(Data, memory.find(f"argument {key}")) or Data(fault, names)
    hint = suggested(step.diagnostics, fault.value or fault.key)
    data = data._replace(hosts=traps.with_host(data.hosts, step), hint=hint)
    how = {
        "parameter": f" with the parameter `{fault.key}`",
        "type": f" with {fault.value} for `{fault.key}`",
        "lacking": f" without `{fault.key}`",
        "value": f" with {fault.key} `{fault.value}`",
        "size": f" of the whole of `{fault.value}`",
    }.get(fault.role, "")
    about = [f"read:{fault.value}" if fault.role == "size" else f"tool:{fault.tool}"]
    text = f"`{fault.tool}`{how} failed with {quoted(line, 90)}"
    return traps.save("argument", key, text, about, data, step, line)


def _has(action: Action, data: Data, step: Step) -> bool:
    fault = data.fault
    if action.tool != fault.tool or not traps.is_same_host(data.hosts, step):
        return False
    match fault.role:
        case "parameter":
            return fault.key in action.args
        case "type":
            return fault.key in action.args and _type_of(action.args[fault.key]) == fault.value
        case "lacking":
            return fault.key not in action.args
        case "value":
            return _name_in(action.args.get(fault.key)) == fault.value
        case "size":
            is_part = any(key != "offset" or action.args[key] not in (0, 1) for key in action.args)
            return not is_part and f"read:{fault.value}" in step.entities
    return True


def _may_supply(fault: Fault, step: Step) -> bool:
    """A file that is written anew may be smaller, and a skill or an agent is added as a file of its name."""
    changes = step.ahead.changes + step.command.changes
    if fault.role == "size":
        return any(change.how in ("write", "delete") and change.path.endswith(fault.value) for change in changes)
    named = (f"/{fault.value}.md", f"/{fault.value}/SKILL.md")
    return fault.role == "value" and any(change.path.endswith(named) for change in changes)


def _replacement(fault: Fault, failed: Action, action: Action) -> str:
    """How the same tool then did the same job."""
    old, new = failed.args, action.args
    added = [key for key in new if key not in old]
    if failed.paths != action.paths:
        return ""
    if fault.role == "size":
        return f"with {' and '.join(f'`{key}`' for key in new)}" if new else ""
    if fault.role == "lacking":
        return f"with `{fault.key}`"
    if fault.role == "type":
        return f"with a {_type_of(new[fault.key])} there".replace("a int", "a number") if fault.key in new else ""
    if renamed := [key for key in added if new[key] == old.get(fault.key)]:
        return f"with `{renamed[0]}`"
    if any(new.get(key) != value for key, value in old.items() if key != fault.key):
        return ""
    if fault.key not in new:
        return "" if added and fault.role == "parameter" else f"without `{fault.key}`"
    # With no other argument to show that the job is the same, only a longer name for the same thing counts.
    name = _name_in(new[fault.key])
    return f"with `{name}`" if name and (len(old) > 1 or fault.value in name) and "://" not in new[fault.key] else ""


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    if step.action is None or not _has(step.action, data, step) or _may_supply(data.fault, step):
        return None
    if traps.is_said_to_be_changed(entry, memory):
        return None
    return Match(True, "", cure=offers.cure_of(entry, step, memory))


KIND = Kind("argument", Data, learn, match, offers.line, reason="failure")
