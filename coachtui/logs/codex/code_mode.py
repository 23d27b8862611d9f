"""Codex's code mode, where the model calls its tools from JavaScript.

A call that a script spells out is an action at once. Its result is Codex's own record of it, which only newer logs
have, or else what the script printed.
"""

import json
import re
from collections.abc import Iterator

from coachtui.events import EDIT, POLL, SHELL, WRITE
from coachtui.logs.codex.replies import codex_reply
from coachtui.logs.replies import Reply, data_reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.tools import to_action
from coachtui.logs.values import embedded

# An unclosed string runs to the end, so that no text is scanned twice.
_TOKEN = r"""(?s)//[^\n]*|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|(?:String\.raw)?`(?:[^`\\]|\\.)*+`?|[\w$.]+|[^\s\w]"""
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


class Scripts:
    def __init__(self, session: RecordingBuilder) -> None:
        self._session = session
        self.recorded = False
        """Whether this log has Codex's own records of what scripts ran."""
        self._calls: dict[str, list[str]] = {}
        # By command, with "" for patches: the calls whose record may still come.
        self._unrecorded: dict[str, list[str]] = {}
        self._handles: dict[str, str] = {}

    def __contains__(self, call_id: str) -> bool:
        return call_id in self._calls

    def start(self, call_id: str, script: str) -> None:
        self._calls[call_id] = []
        for number, (tool, arguments) in enumerate(_calls(script), 1):
            action = to_action(f"{call_id}.{number}", tool, arguments)
            unspelled = action.tool == "exec_command" or (action.tool == EDIT and not action.paths)
            if self.recorded and (unspelled or ("${" in action.command and "`" in script)):
                continue
            self._calls[call_id].append(action.id)
            self._session.act(action)
            if action.tool in (SHELL, EDIT, WRITE):
                self._unrecorded.setdefault(action.command, []).append(action.id)

    def record(self, command: str, reply: Reply) -> bool:
        """Take Codex's record of a command or a patch. False if no script spelled it out."""
        if not self._unrecorded.get(command):
            return False
        inner_id = self._unrecorded[command].pop()
        if inner_id in self._handles:
            self._session.progress(self._handles.pop(inner_id), reply, whole=True)
        elif self._session.waiting(inner_id) and reply != Reply():
            # Of a command that it rejected Codex records nothing. The script's error has the reason.
            self._session.answer(inner_id, reply)
        return True

    def end(self, call_id: str, parts: list[str]) -> None:
        session, inner_ids, text = self._session, self._calls.pop(call_id), "\n".join(parts)
        error = text.partition("Script error:\n")[2] if text.startswith("Script failed") else ""
        for inner_id, reply in zip(inner_ids, replies(parts, len(inner_ids)), strict=True):
            if not (action := session.waiting(inner_id)):
                continue
            if error and reply.exit_code is None:
                # The first call without a result raised the error, and those after it never ran.
                session.answer(inner_id, codex_reply(error) or Reply(error))
                return
            unended = action.tool == POLL or (action.tool == SHELL and self.recorded)
            if unended and reply.exit_code is None:
                reply = reply._replace(outcome="running", handle=reply.handle or inner_id)
            if reply.outcome == "running":
                self._handles[inner_id] = reply.handle
            session.answer(inner_id, reply)


def _calls(script: str) -> list[tuple[str, object]]:
    """The name and arguments of each `tools.NAME(...)` in a script."""
    tokens = [token for token in re.findall(_TOKEN, script) if not token.startswith("//")]
    names: dict[str, object] = {}
    found = []
    for index, token in enumerate(tokens[:-2]):
        if tokens[index + 1] == "=":
            names[token] = _literal(tokens[index + 2], names)
        elif token.startswith("tools.") and tokens[index + 1] == "(":
            start = tokens[index + 2]
            arguments = dict(_fields(tokens, index + 3, names)) if start == "{" else _literal(start, names)
            found.append((token.removeprefix("tools."), arguments))
    return found


def replies(parts: list[str], count: int) -> list[Reply]:
    """The answers to a script's calls, as far as what it printed can be shared out among them."""
    text = "\n".join(parts)
    whole = codex_reply(text) or Reply(text)
    printed = [reply for line in whole.output.split("\n") if (reply := data_reply(embedded(line)))]
    if len(printed) == count:
        return printed
    if len(parts) == count + 1 and text.startswith("Script completed"):
        return [codex_reply(part) or Reply(part) for part in parts[1:]]
    if count == 1:
        return [data_reply(embedded(whole.output)) or codex_reply(whole.output) or whole]
    return [Reply(cut=True)] * count


def _fields(tokens: list[str], start: int, names: dict[str, object]) -> Iterator[tuple[str, object]]:
    depth = 0
    for index in range(start, min(len(tokens) - 1, start + 200)):
        token = tokens[index]
        depth += (token in "{[(") - (token in "}])")
        if depth < 0:
            return
        if depth == 0 and tokens[index - 1] in "{,":
            after = tokens[index + 1 : index + 4]
            if after[0] in ",}":
                yield token, names.get(token)
            elif len(after) == 3 and after[0] == ":" and after[2] in ",}":
                yield token.strip("\"'"), _literal(after[1], names)


def _literal(token: str, names: dict[str, object]) -> object:
    if token.startswith("String.raw`"):
        return token[11:-1]
    if token[0] in "\"'`":
        text = re.sub(r"(?s)\\(u[0-9a-fA-F]{4}|.)", _unescaped, token[1:-1])
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    try:
        return json.loads(token)
    except ValueError:
        return names.get(token)


def _unescaped(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if len(escape[1]) == 5 else _ESCAPES.get(escape[1], escape[1])
