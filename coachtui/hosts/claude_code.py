"""Claude Code: its hook payloads, its settings and the place of its logs."""

import os
import re
from collections.abc import Iterator

from coachtui.events import POLL, SHELL, Action, Result
from coachtui.hosts.host import Host
from coachtui.hosts.json_hooks import JsonHooks
from coachtui.hosts.payload import COMMON_EVENTS, Payload, answer, bounded, report_of
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import CLAUDE_CODE, CLAUDE_CODE_HOME
from coachtui.logs.claude_code import claude_poll, claude_reply
from coachtui.logs.claude_code import read as read_log
from coachtui.logs.replies import Reply, data_reply
from coachtui.logs.tools import polled_handle
from coachtui.logs.values import Json, between, mapping, output_of, string


def read(payload: Payload) -> Report:
    if payload.event_name in ("PostToolUse", "PostToolUseFailure"):
        return _result(payload)
    report = report_of(payload)
    prompt = bounded(string(payload.fields.get("prompt")))
    if prompt.startswith("<task-notification>"):
        handle = between(prompt, "<task-id>", "</task-id>") or ""
        return report._replace(endings=_ending(payload, handle, claude_poll(prompt)))
    return report


def _result(payload: Payload) -> Report:
    action = payload.action()
    reply = _reply(action, payload.fields, failed=payload.event_name == "PostToolUseFailure")
    report = payload.report(reply.result(action.id))._replace(action=action, handle=reply.handle)
    if action.tool != POLL:
        return report
    response = mapping(payload.fields.get("tool_response"))
    news = data_reply(mapping(response.get("task")) or response) or claude_poll(reply.output)
    return report._replace(endings=_ending(payload, polled_handle(action), news))


def _reply(action: Action, fields: Json, *, failed: bool) -> Reply:
    shell, response = action.tool == SHELL, fields.get("tool_response")
    details = mapping(response)
    if failed:
        text = string(fields.get("error"))
    elif shell and details:
        text = "\n".join(filter(None, (string(details.get(stream)) for stream in ("stdout", "stderr"))))
    elif action.paths:
        text = ""  # the whole file comes back, which the model does not see and the journal does not need
    else:
        text = output_of(details.get("content", response))
    reply = claude_reply(bounded(text), failed=failed, shell=shell)
    if task := string(details.get("backgroundTaskId")):
        return Reply(reply.output, outcome="running", handle=task)
    if reply.outcome == "ran" and (fields.get("is_interrupt") or details.get("interrupted")):
        return reply._replace(outcome="refused")
    return reply


def _ending(payload: Payload, handle: str, news: Reply) -> tuple[Result, ...]:
    if news.exit_code is None:
        return ()
    return (news._replace(output=bounded(news.output)).result(handle, payload.agent, payload.at),)


def find_logs(root: str) -> Iterator[str]:
    from coachtui.logs.discover import HEAD_BYTES, field, files, spellings, within
    from coachtui.logs.source import head

    # Very long names are cut and given a hash.
    names = tuple(re.sub(r"[^A-Za-z0-9]", "-", spelling)[:200] for spelling in spellings(root))
    for path in files(CLAUDE_CODE_HOME.path(), "projects/*/*.jsonl"):
        folder = os.path.basename(os.path.dirname(path))
        if folder.startswith(names) and not os.path.basename(path).startswith("agent-"):
            text = head(path, HEAD_BYTES)
            cwd = field(text, "cwd")
            if within(cwd, root) if cwd else (folder in names and re.search(r'"type": ?"user"', text)):
                yield path


_EVENTS = (*COMMON_EVENTS, "PostToolUseFailure")
HOST = Host(
    "claude-code",
    "Claude Code",
    read,
    answer,
    find_logs,
    read_log,
    loader(CLAUDE_CODE),
    JsonHooks("claude-code", ".claude/settings.local.json", CLAUDE_CODE_HOME.path, "settings.json", _EVENTS),
    "Start a new Claude Code session. It runs hooks only in a folder that you have trusted.",
    keeps_cwd=True,
)
