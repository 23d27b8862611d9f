"""Codex's hook payloads. They lack the rights that a command asks for and its exit code: its session log has those."""

import mmap
import os
import re
from collections.abc import Iterator

from coachtui.events import SHELL, Action, Finish, Result
from coachtui.hosts.host import Host
from coachtui.hosts.json_hooks import JsonHooks
from coachtui.hosts.payload import COMMON_EVENTS, Payload, answer, bounded, report_of
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import CODEX, CODEX_HOME
from coachtui.logs.codex import read as read_log
from coachtui.logs.codex.replies import codex_reply, command_reply
from coachtui.logs.replies import Reply, reads_as_error
from coachtui.logs.tools import to_action
from coachtui.logs.values import Json, embedded, mapping, output_of, string

_LOG_TAIL = 4_000_000
_COMMAND = "CommandExecution"
_MOST_ENDINGS = 8


def read(payload: Payload) -> Report:
    if payload.event_name == "PreToolUse":
        return payload.report(_as_called(payload))._replace(endings=_endings(payload))
    if payload.event_name == "PostToolUse":
        action = _as_called(payload)
        return payload.report(_reply(payload, action).result(action.id))._replace(action=action)
    report = report_of(payload)
    return report._replace(endings=_endings(payload)) if isinstance(report.event, Finish) else report


def _as_called(payload: Payload) -> Action:
    action = payload.action()
    if action.tool != SHELL or not action.id:
        return action
    for item in _logged(payload, action.id):
        if item.get("type") == "function_call" and item.get("call_id") == action.id:
            called = to_action(action.id, string(item.get("name")), item.get("arguments"))
            return action._replace(args=called.args or action.args)
    return action


def _reply(payload: Payload, action: Action) -> Reply:
    response = payload.fields.get("tool_response")
    text = bounded(output_of(mapping(response).get("content", response)))
    if action.tool != SHELL:
        reply = codex_reply(text) or Reply(text)
        failed = reply.exit_code or mapping(response).get("isError") or reads_as_error(reply.output)
        return reply._replace(exit_code=int(bool(failed)))
    for item in _logged(payload, action.id) if action.id else ():
        if item.get("type") == _COMMAND and item.get("id") == action.id:
            reply = command_reply(item)
            return reply._replace(output=bounded(reply.output) or text)
    return codex_reply(text) or Reply(text)


def _endings(payload: Payload) -> tuple[Result, ...]:
    """No hook tells of a command that ended while the agent was not waiting for it."""
    endings: list[Result] = []
    for item in _logged(payload, _COMMAND):
        if item.get("type") == _COMMAND and item.get("exit_code") is not None:
            reply = command_reply(item)
            reply = reply._replace(output=bounded(reply.output))
            endings.insert(0, reply.result(string(item.get("id")), payload.agent, payload.at))
        if len(endings) == _MOST_ENDINGS:
            break
    return tuple(endings)


def _logged(payload: Payload, word: str) -> Iterator[Json]:
    """The items at the end of the session log that hold a word, newest first."""
    path = string(payload.fields.get("agent_transcript_path")) or string(payload.fields.get("transcript_path"))
    if not (os.path.isfile(path) and os.access(path, os.R_OK) and os.path.getsize(path)):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        earliest, end = max(0, len(log) - _LOG_TAIL), len(log)
        while (found := log.rfind(f'"{word}"'.encode(), earliest, end)) >= 0:
            stop = log.find(b"\n", found)
            end = max(log.rfind(b"\n", earliest, found) + 1, earliest)
            item = mapping(embedded(log[end : stop if stop >= 0 else None].decode("utf-8", "replace")).get("payload"))
            yield mapping(item.get("item")) or item


def find_logs(root: str) -> Iterator[str]:
    from coachtui.logs.discover import field, files, within
    from coachtui.logs.source import head

    for pattern in ("sessions/*/*/*/rollout-*.jsonl", "sessions/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"):
        for path in files(CODEX_HOME.path(), pattern):
            first = head(path, 2**13).partition("\n")[0]
            if within(field(first, "cwd"), root) and not re.search(r'"source": ?\{"subagent"', first):
                yield path


HOST = Host(
    "codex",
    "Codex",
    read,
    answer,
    find_logs,
    read_log,
    loader(CODEX),
    JsonHooks("codex", ".codex/hooks.json", CODEX_HOME.path, "hooks.json", COMMON_EVENTS),
    "One step remains: start `codex` here and trust the new hooks when it asks, or under /hooks. "
    "Until then `codex exec` skips them without a word.",
)
