"""What an agent can do: run commands, handle files, and call a task's own tools."""

import json
import os
import shlex
import threading
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from coachtui.agent.terminal import OUTPUT_LIMIT, TIMEOUT, Terminal
from coachtui.events import EDIT, READ, SHELL, WRITE, Action, Result
from coachtui.models.messages import Tool
from coachtui.text import head_and_tail

FILE_LIMIT = 4_000_000


class CommandTool(NamedTuple):
    """A tool that is a bash script. It finds each argument in the variable of the same name."""

    name: str
    description: str
    parameters: tuple[str, ...]
    script: str


def _tool(name: str, description: str, parameters: Sequence[str]) -> Tool:
    properties = {parameter: {"type": "string"} for parameter in parameters}
    return Tool(name, description, {"type": "object", "properties": properties, "required": list(parameters)})


BUILT_IN = (
    _tool(SHELL, "Run a bash command. The directory and variables last. It gets no input.", ["command"]),
    _tool(READ, "Show a text file.", ["path"]),
    _tool(WRITE, "Create a text file, or replace all of it.", ["path", "content"]),
    _tool(EDIT, "Replace the text `old`, which must occur exactly once in the file, by `new`.", ["path", "old", "new"]),
)


def action_for(tool: str, arguments: Mapping[str, Any], thought: str = "") -> Action:
    """A call of a tool, as an event."""
    action = Action(uuid.uuid4().hex[:12], tool, thought=thought)
    if tool == SHELL:
        return action._replace(command=arguments["command"])
    if tool in (READ, WRITE, EDIT):
        rest = {name: value for name, value in arguments.items() if name != "path"}
        return action._replace(paths=(arguments["path"],), args=rest)
    return action._replace(args=dict(arguments))


def arguments_of(action: Action) -> dict[str, Any]:
    """The inverse of `action_for`."""
    if action.tool == SHELL:
        return {"command": action.command}
    return {"path": action.paths[0], **action.args} if action.paths else dict(action.args)


def describe(action: Action) -> str:
    if action.tool == SHELL:
        return action.command
    return f"{action.tool} {' '.join(action.paths) or json.dumps(dict(action.args), ensure_ascii=False)}"


class Toolbox:
    def __init__(self, terminal: Terminal, extra: Sequence[CommandTool] = (), timeout: float = TIMEOUT) -> None:
        self.terminal = terminal
        self.tools = (*BUILT_IN, *(_tool(tool.name, tool.description, tool.parameters) for tool in extra))
        self._extra = {tool.name: tool for tool in extra}
        self._timeout = timeout

    def perform(self, action: Action, cancel: threading.Event | None = None) -> Result:
        if action.tool == SHELL:
            return Result(action.id, *self.terminal.run(action.command, self._timeout, cancel))
        if action.tool in self._extra:
            ran = self.terminal.run(self._script(action), self._timeout, cancel)
            return Result(action.id, ran.output.strip(), ran.exit_code and 1, ran.outcome, ran.cut)
        try:
            text = self._handle_file(action)
        except (OSError, ValueError) as error:
            return Result(action.id, f"Error: {action.paths[0]}: {getattr(error, 'strerror', None) or error}", 1)
        return Result(action.id, head_and_tail(text, OUTPUT_LIMIT), 0, cut=len(text) > OUTPUT_LIMIT)

    def _script(self, action: Action) -> str:
        tool = self._extra[action.tool]
        exports = "".join(f"export {name}={shlex.quote(str(action.args[name]))}; " for name in tool.parameters)
        return f"(cd {shlex.quote(self.terminal.root)} || exit; {exports}eval {shlex.quote(tool.script)})"

    def _handle_file(self, action: Action) -> str:
        root = self.terminal.root
        path = os.path.realpath(os.path.join(self.terminal.cwd, action.paths[0]))
        # These run in our own process, where a sandbox cannot stop them.
        if os.path.commonpath([root, path]) != root:
            raise ValueError(f"file tools work only under {root}")
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError("not a regular file")
        if action.tool == READ:
            return _read(path)
        text = action.args["content"] if action.tool == WRITE else _edited(_read(path), action.args)
        data = text.encode()
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(data)
        return f"{'Wrote' if action.tool == WRITE else 'Edited'} {action.paths[0]}."


def _read(path: str) -> str:
    if os.path.getsize(path) > FILE_LIMIT:
        raise ValueError("too large for a file tool; use the shell")
    with open(path, encoding="utf-8", newline="") as file:
        return file.read()


def _edited(text: str, arguments: Mapping[str, str]) -> str:
    old, new = arguments["old"], arguments["new"]
    if old not in text and "\r\n" in text:
        old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
    count = text.count(old) if old else 0
    if count != 1:
        raise ValueError(f"the text to replace occurs {count} times, and must occur once")
    return text.replace(old, new)
