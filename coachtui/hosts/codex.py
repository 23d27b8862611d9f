"""Codex's hook payloads. They lack the rights that a command asks for and its exit code: its session log has those."""

import re
from collections.abc import Iterator

from coachtui.events import SHELL, Action, Finish, Result
from coachtui.hosts.host import Host, Log, log_files
from coachtui.hosts.json_hooks import JsonHooks, plugin_in
from coachtui.hosts.payload import Payload, answer, as_name, bounded, report_of
from coachtui.hosts.report import Report
from coachtui.hosts.session_log import beginning, newest_with
from coachtui.instructions import loader
from coachtui.instructions.conventions import CODEX, CODEX_HOME, Setting
from coachtui.logs.codex.replies import codex_reply, command_reply
from coachtui.logs.replies import Reply, reads_as_error
from coachtui.logs.tools import to_action
from coachtui.logs.values import Json, first_string, mapping, output_of, string

_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostCompact")
_COMMAND = "CommandExecution"
_MOST_ENDINGS = 8


def read(payload: Payload) -> Report:
    if payload.event_name == "PreToolUse":
        return payload.report(_as_called(payload))._replace(endings=_endings(payload))
    if payload.event_name == "PostToolUse":
        action = _as_called(payload)
        return payload.result(action, _reply(payload, action))
    report = report_of(payload)
    if report.forked_at:
        parent = re.search(r'"forked_from_id": ?"([^"]+)"', beginning(payload.text("transcript_path")))
        return report._replace(forked_from=as_name(parent[1]) if parent else "")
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
    if action.tool != SHELL and response is not None:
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
    for record in newest_with(word, first_string(payload.fields, "agent_transcript_path", "transcript_path")):
        item = mapping(record.get("payload"))
        yield mapping(item.get("item")) or item


def find_logs(root: str) -> Iterator[Log]:
    from coachtui.logs.codex import read as read_log
    from coachtui.logs.discover import field, files, within
    from coachtui.logs.source import head

    for folder in ("sessions/*/*/*", "sessions", "archived_sessions"):
        for path in files(CODEX_HOME.path(), f"{folder}/rollout-*.jsonl*"):
            first = head(path, 2**13).partition("\n")[0] if path.endswith((".jsonl", ".jsonl.zst")) else ""
            if within(field(first, "cwd"), root) and not re.search(r'"source": ?\{"subagent"', first):
                yield from log_files([path], read_log)


_SETTINGS = (("config.toml",), (".codex/config.toml",))
HOST = Host(
    "codex",
    "Codex",
    ("codex",),
    read,
    answer,
    ("SessionStart", "UserPromptSubmit", "SubagentStart", "PostToolUse"),
    find_logs,
    loader(CODEX),
    JsonHooks(
        "codex", ".codex/hooks.json", CODEX_HOME, "hooks.json", (*_EVENTS, "SubagentStart", "SubagentStop", "Stop")
    ),
    "One step remains: start `codex` here and trust the new hooks when it asks, or under /hooks. "
    "Until then `codex exec` skips them without a word.",
    in_a_worktree="main",
    off_switches=tuple((Setting(f"features.{name}", *_SETTINGS), False) for name in ("hooks", "codex_hooks")),
    plugin=plugin_in(CODEX_HOME, Setting("plugins", *_SETTINGS)),
)
