"""Task files: a workspace, requests, the scripted agent's steps, and a verifier. docs/tasks.md is the reference."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from coachtui.agent.scripted import FINISH, Move
from coachtui.agent.terminal import TIMEOUT
from coachtui.agent.tools import BUILT_IN, CommandTool
from coachtui.errors import CoachError
from coachtui.events import SHELL
from coachtui.shipped import tasks_folder
from coachtui.tomlfile import Table, read_table, suggestion

VERSION = 1
SUFFIX = ".toml"

_Signatures = Mapping[str, tuple[str, ...]]


class TaskSession(NamedTuple):
    request: str
    script: tuple[Move, ...]
    repair_first: bool = False


class Task(NamedTuple):
    name: str
    path: str
    title: str
    about: str
    window: int
    timeout: int
    files: Mapping[str, str]
    setup: str
    tools: tuple[CommandTool, ...]
    sessions: tuple[TaskSession, ...]
    verify: str


def bundled_names() -> list[str]:
    return sorted(name.removesuffix(SUFFIX) for name in os.listdir(tasks_folder()) if name.endswith(SUFFIX))


def bundled_tasks() -> list[Task]:
    return [find_task(name) for name in bundled_names()]


def find_task(name: str) -> Task:
    """A bundled task by its name, or any task by its path."""
    if name in bundled_names():
        return load_task(os.path.join(tasks_folder(), name + SUFFIX))
    if os.path.isfile(name) or name.lower().endswith(SUFFIX) or os.sep in name:
        return load_task(name)
    raise CoachError(f"{name}: no such task or file; {suggestion(name, bundled_names())}")


def names_a_task(text: str, or_a_request: bool) -> bool:
    """Tells `tasks/a.toml` from the request `tidy up pyproject.toml`.

    A lone word is a task's name, perhaps mistyped, unless the user has signalled that a request may be meant.
    """
    one_word = len(text.split()) == 1
    if text.lower().endswith(SUFFIX):
        return one_word or os.path.isfile(text)
    return text in bundled_names() or (one_word and not or_a_request)


def load_task(path: str) -> Task:
    top = read_table(path)
    if "version" not in top.values:
        top.fail("version", f"missing; a task file starts with `version = {VERSION}`")
    if top.get("version", int) != VERSION:
        top.fail("version", f"this coachtui reads version {VERSION}, not {top.values['version']}")
    top.allow(["version", "title", "about", "window", "timeout", "setup", "verify", "files", "tools", "sessions"])
    tools = _tools(top.table("tools"))
    signatures = {tool.name: tuple(tool.parameters["required"]) for tool in BUILT_IN}
    signatures.update({tool.name: tool.parameters for tool in tools})
    sessions = tuple(_session(table, signatures) for table in top.tables("sessions"))
    if not sessions:
        top.fail("sessions", "missing; a task needs at least one [[sessions]] table")
    name = os.path.splitext(os.path.basename(path))[0]
    return Task(
        name=name,
        path=path,
        title=top.get("title", str, "").strip() or name,
        about=" ".join(top.get("about", str, "").split()),
        window=top.number("window", 4, least=1),
        timeout=top.number("timeout", int(TIMEOUT), least=1),
        files=_files(top.table("files")),
        setup=top.get("setup", str, ""),
        tools=tools,
        sessions=sessions,
        verify=top.text("verify"),
    )


def _files(table: Table) -> dict[str, str]:
    for name, content in table.values.items():
        if isinstance(content, dict):
            table.fail(name, 'a file name with a dot needs quotes, as in "notes.txt" = ...')
        if "\0" in name or any(part in ("", ".", "..") for part in name.split("/")):
            table.fail(name, "must be a plain relative path inside the workspace")
        if any(other.startswith(name + "/") for other in table.values):
            table.fail(name, "is both a file and a folder")
    return {name: table.get(name, str) for name in table.values}


def _tools(tools: Table) -> tuple[CommandTool, ...]:
    found = []
    for name in tools.values:
        table = tools.table(name)
        table.allow(["description", "parameters", "run"])
        if name == FINISH or any(name == tool.name for tool in BUILT_IN):
            tools.fail(name, "is the name of a built-in tool")
        parameters = table.texts("parameters")
        for word in (name, *parameters):
            if not re.fullmatch("[a-z][a-z0-9_]{0,63}", word):
                tools.fail(name, f"{word!r} must be a name of small letters, digits and underscores")
        found.append(CommandTool(name, table.get("description", str, ""), parameters, table.text("run")))
    return tuple(found)


def _session(table: Table, signatures: _Signatures) -> TaskSession:
    table.allow(["request", "steps", "repair_first"])
    request, script = table.text("request").strip(), _script(table, "steps", signatures, may_finish=True)
    return TaskSession(request, script, table.get("repair_first", bool, False))


def _script(table: Table, key: str, signatures: _Signatures, may_finish: bool) -> tuple[Move, ...]:
    steps = table.tables(key)
    for step in steps[:-1] if may_finish else steps:
        if FINISH in step.values:
            step.fail(FINISH, "only the last step of a session can finish it")
    return tuple(_move(step, signatures, may_finish and step is steps[-1]) for step in steps)


def _move(step: Table, signatures: _Signatures, is_last: bool) -> Move:
    step.allow(["run", "tool", "args", FINISH, "thought", "if_reminded", "instead"])
    if sum(kind in step.values for kind in ("run", "tool", FINISH)) != 1:
        step.fail("", "a step needs exactly one of run, tool and finish")
    if "args" in step.values and "tool" not in step.values:
        step.fail("args", "goes only with tool")
    cues, instead = step.texts("if_reminded"), _script(step, "instead", signatures, is_last)
    if bool(cues) != bool(instead):
        step.fail("", "if_reminded and instead go together")
    if "run" in step.values:
        tool, arguments = SHELL, {"command": step.text("run").strip()}
    elif FINISH in step.values:
        tool, arguments = FINISH, {"text": step.get(FINISH, str).strip()}
    else:
        tool, given = step.text("tool"), step.table("args")
        if tool not in signatures:
            step.fail("tool", f"no tool is called {tool!r}; {suggestion(tool, signatures)}")
        given.allow(signatures[tool])
        arguments = {name: given.get(name, str) for name in signatures[tool]}
    return Move(tool, arguments, step.get("thought", str, "").strip(), cues, instead)
