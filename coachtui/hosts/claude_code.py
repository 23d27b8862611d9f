"""Claude Code: its hook payloads, its settings and the place of its logs."""

import os
import re
from collections.abc import Iterator
from typing import Any

from coachtui.events import POLL, SHELL, Action, Finish
from coachtui.hosts.host import Host, Log, log_files
from coachtui.hosts.json_hooks import JsonHooks, plugin_in
from coachtui.hosts.payload import RESULTS, Payload, Say, as_name, bounded, report_of
from coachtui.hosts.payload import answer as usual_answer
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import CLAUDE_CODE, CLAUDE_CODE_HOME, Setting
from coachtui.logs.replies import Reply, data_reply
from coachtui.logs.tools import polled_handle
from coachtui.logs.values import Json, between, embedded, first_string, integer, listed, mapping, output_of, string
from coachtui.text import digest

_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", *RESULTS, "PostToolBatch", "PostCompact")
_SCHEDULERS = ("CronCreate", "ScheduleWakeup")
_TYPED_SOURCES = (None, "user", "sdk")
# The oldest version that was seen to go on after a finish that is answered with context.
_FEEDBACK_SINCE = [2, 1, 358]


def caller(fields: Json) -> str:
    """Copilot CLI and Cursor run its attached hooks, and Codex and Copilot CLI its plugins.

    A variable alone may be inherited, as when one agent starts another from its shell.
    """
    if "cursor_version" in fields or "conversation_id" in fields:
        return "cursor"
    if "sessionId" in fields or "tool_result" in fields:
        return "copilot"
    if "prompt_id" in fields or os.environ.get("CLAUDE_CODE_SESSION_ID", "") == fields.get("session_id"):
        return "claude-code"
    if "turn_id" in fields or os.path.basename(string(fields.get("transcript_path"))).startswith("rollout-"):
        return "codex"
    if os.environ.get("COPILOT_CLI"):
        return "copilot"
    return "codex" if os.environ.get("PLUGIN_ROOT") else "claude-code"


def read(payload: Payload) -> Report:
    name, fields = payload.event_name, payload.fields
    if name in RESULTS:
        return _result(payload)
    report = report_of(payload)
    if name == "UserPromptSubmit":
        return _prompt(payload, report)
    if name == "Stop":
        crons = (mapping(cron).get("prompt") for cron in listed(fields.get("session_crons")))
        waits = any(mapping(task).get("status") == "running" for task in listed(fields.get("background_tasks")))
        return report._replace(event=None if waits else report.event, scheduled=tuple(map(_mark, crons)))
    return _forked(payload, report) if report.forked_at else report


def _prompt(payload: Payload, report: Report) -> Report:
    from coachtui.logs.claude_code import claude_poll

    prompt = payload.text("prompt")
    if prompt.startswith("<task-notification>"):
        handle = between(prompt, "<task-id>", "</task-id>") or ""
        return report._replace(endings=payload.ending(handle, claude_poll(prompt)))
    typed = payload.fields.get("source") in _TYPED_SOURCES
    return report._replace(event=report.event if typed else None, prompt_mark=_mark(prompt))


def _mark(prompt: object) -> str:
    """By its start, since the list of scheduled prompts cuts a long one."""
    return digest(string(prompt).strip()[:500])


def _forked(payload: Payload, report: Report) -> Report:
    """`/branch` names the parent in the log. After `--fork-session` there is no log yet, only the parent's age."""
    from coachtui.hosts.session_log import beginning

    parent = between(beginning(payload.text("transcript_path")), '"forkedFrom":{', "}") or ""
    age = integer(payload.fields.get("seconds_since_last_response")) or 0
    return report._replace(forked_from=as_name(embedded(f"{{{parent}}}").get("sessionId")), forked_at=payload.at - age)


def _result(payload: Payload) -> Report:
    from coachtui.logs.claude_code import claude_poll

    action, response = payload.action(), mapping(payload.fields.get("tool_response"))
    reply = _reply(action, payload.fields, failed=payload.event_name == "PostToolUseFailure")
    report = payload.result(action, reply, response)
    if action.tool in _SCHEDULERS:
        return report._replace(scheduled=(_mark(action.args.get("prompt")),))
    if action.tool != POLL:
        return report
    news = data_reply(mapping(response.get("task")) or response) or claude_poll(reply.output)
    return report._replace(endings=payload.ending(polled_handle(action), news))


def _reply(action: Action, fields: Json, *, failed: bool) -> Reply:
    from coachtui.logs.claude_code import claude_reply

    shell, response = action.tool == SHELL, fields.get("tool_response")
    details = mapping(response)
    task = first_string(details, "backgroundTaskId", "taskId") if shell else ""
    if failed:
        text = string(fields.get("error"))
    elif shell and (task or "stdout" in details or "stderr" in details):
        text = "\n".join(filter(None, (string(details.get(stream)) for stream in ("stdout", "stderr"))))
    elif shell or response is None:
        return Reply(output_of(response))
    elif action.paths:
        text = ""  # the whole file comes back, which the model does not see and the journal does not need
    else:
        text = output_of(details.get("content", response))
    reply = claude_reply(bounded(text), failed=failed, shell=shell)
    if task:
        return Reply(reply.output, outcome="running", handle=task)
    if reply.outcome == "ran" and (fields.get("is_interrupt") or details.get("interrupted")):
        return reply._replace(outcome="refused")
    return reply


def answer(payload: Payload, report: Report, say: Say) -> dict[str, Any]:
    """It shows a blocked finish as a hook's error, and context as feedback. Either keeps the agent at work."""
    if say.hold and isinstance(report.event, Finish) and _version() >= _FEEDBACK_SINCE:
        say = Say(context=say.hold, notice=say.notice)
    return usual_answer(payload, report, say)


def _version() -> list[int]:
    found = re.match(r"claude-code_(\d+)-(\d+)-(\d+)", os.environ.get("AI_AGENT", ""))
    return list(map(int, found.groups())) if found else []


def find_logs(root: str) -> Iterator[Log]:
    from coachtui.logs.claude_code import read as read_log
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
                yield from log_files([path], read_log)


_SETTINGS = (("settings.json",), (".claude/settings.json", ".claude/settings.local.json"))
HOST = Host(
    "claude-code",
    "Claude Code",
    ("claude",),
    read,
    answer,
    ("SessionStart", "UserPromptSubmit", "SubagentStart", *RESULTS),
    find_logs,
    loader(CLAUDE_CODE),
    JsonHooks(
        "claude-code",
        ".claude/settings.local.json",
        CLAUDE_CODE_HOME,
        "settings.json",
        (*_EVENTS, "SubagentStart", "SubagentStop", "Stop"),
    ),
    "Start a new Claude Code session. It runs hooks only in a folder that you have trusted.",
    keeps_cwd=True,
    caller=caller,
    in_a_worktree="own and main",
    off_switches=((Setting("disableAllHooks", *_SETTINGS), True),),
    plugin=plugin_in(CLAUDE_CODE_HOME, Setting("enabledPlugins", *_SETTINGS)),
)
