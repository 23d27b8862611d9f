"""GitHub Copilot CLI. Its payloads have one spelling for its own hooks, and another for Claude Code's that it runs."""

import time
from collections.abc import Iterator
from typing import Any

from coachtui.events import POLL, SHELL, Action, Finish
from coachtui.hosts.host import Host, Log, log_files
from coachtui.hosts.json_hooks import SECONDS, JsonHooks, plugin_in
from coachtui.hosts.payload import RESULTS, Payload, Say, bounded, report_of
from coachtui.hosts.payload import answer as usual_answer
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import COPILOT, COPILOT_HOME, Setting
from coachtui.logs.replies import Reply
from coachtui.logs.tools import polled_handle
from coachtui.logs.values import Json, first_string, mapping, moment, string

_EVENTS = (
    "sessionStart userPromptSubmitted preToolUse postToolUse postToolUseFailure preCompact subagentStart agentStop"
)
_USUAL_FIELDS = {
    "sessionId": "session_id",
    "agentId": "agent_id",
    "parentAgentId": "parent_agent_id",
    "toolName": "tool_name",
    "toolArgs": "tool_input",
    "toolResult": "tool_result",
    "transcriptPath": "transcript_path",
    "stopReason": "stop_reason",
}
# In its own spelling a payload does not name its event. The first of these fields that it has does.
_TELLTALES = {
    "tool_result": "PostToolUse",
    "error": "PostToolUseFailure",
    "tool_name": "PreToolUse",
    "prompt": "UserPromptSubmit",
    "response": "SubagentStop",
    "stop_reason": "Stop",
    "agentName": "SubagentStart",
    "trigger": "PreCompact",
    "source": "SessionStart",
}
_OWN_TOOLS = {"Agent": "task", "Grep": "grep", "Glob": "glob", "WebFetch": "web_fetch", "AskUserQuestion": "ask_user"}
_BORROWED = "as Claude Code"
_LOG_SECONDS = 0.4


def translate(given: Json) -> Json:
    fields = {_USUAL_FIELDS.get(key, key): value for key, value in given.items()}
    told = (name for key, name in _TELLTALES.items() if key in fields and (key != "error" or "tool_name" in fields))
    name = string(fields.get("hook_event_name"))
    tool, at = string(fields.get("tool_name")), moment(fields.get("timestamp"))
    if tool == "Edit" and string(fields.get("tool_input")).startswith("*** Begin Patch"):
        tool = "apply_patch"
    return {
        **fields,
        "hook_event_name": name if name[:1].isupper() else next(told, "unknown"),
        "tool_name": _OWN_TOOLS.get(tool, tool),
        "timestamp": at and round(at * 1000),
        "route": _BORROWED if name[:1].isupper() else "",
    }


def read(payload: Payload) -> Report:
    name = payload.event_name
    if name in RESULTS:
        return _result(payload)
    if name == "SubagentStop":  # a sub-agent's end has just come as a Stop
        return payload.report()
    # It tells only that a compaction is about to happen.
    report = report_of(payload._replace(event_name="PostCompact") if name == "PreCompact" else payload)
    if not isinstance(report.event, Finish):
        return report
    words = "" if payload.agent else _last_words(payload)
    return report._replace(event=report.event._replace(text=words), wordless=not words)


def _result(payload: Payload) -> Report:
    from coachtui.logs.copilot import copilot_reply

    action, result = payload.action(), mapping(payload.fields.get("tool_result"))
    text = first_string(result, "textResultForLlm", "text_result_for_llm") or string(payload.fields.get("error"))
    verdict = first_string(result, "resultType", "result_type")
    if verdict in ("denied", "rejected"):
        return payload.result(action, Reply(text, outcome="refused"))
    if not verdict and payload.event_name == "PostToolUse" and action.tool != SHELL:
        return payload.result(action, Reply(text))
    reply = copilot_reply(bounded(text), failed=verdict != "success", shell=action.tool in (SHELL, POLL))
    if action.tool != POLL:
        return payload.result(action, reply)
    return payload.result(action, Reply(reply.output, 0))._replace(endings=payload.ending(polled_handle(action), reply))


def _last_words(payload: Payload) -> str:
    """From its log, which may be a moment behind. Empty unless the agent's last message there ends a turn."""
    from coachtui.hosts.session_log import newest_with

    path, until = payload.text("transcript_path"), time.monotonic() + _LOG_SECONDS
    while path:
        for record in newest_with("type", path):
            data = mapping(record.get("data"))
            if record.get("type") == "assistant.message" and not data.get("toolRequests"):
                return bounded(string(data.get("content")))
            if record.get("type") in ("assistant.message", "user.message", "tool.execution_complete"):
                break
        if time.monotonic() > until:
            break
        time.sleep(0.02)
    return ""


def answer(payload: Payload, report: Report, say: Say) -> dict[str, Any]:
    """It has no way to show the person a notice."""
    if say.hold and isinstance(report.event, Action):
        usual = usual_answer(payload, report, Say(say.hold)) if payload.fields.get("route") == _BORROWED else {}
        return {"permissionDecision": "deny", "permissionDecisionReason": say.hold, **usual}
    if say.hold:
        return {"decision": "block", "reason": say.hold}
    return {"additionalContext": say.context} if say.context else {}


def find_logs(root: str) -> Iterator[Log]:
    from coachtui.logs.copilot import read as read_log
    from coachtui.logs.discover import field, files, within
    from coachtui.logs.source import head

    paths = files(COPILOT_HOME.path(), "session-state/*/events.jsonl")
    return log_files((path for path in paths if within(field(head(path, 2**13), "cwd"), root)), read_log)


_PROJECT_SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
HOST = Host(
    "copilot",
    "Copilot CLI",
    ("copilot",),
    read,
    answer,
    ("UserPromptSubmit", "SubagentStart", *RESULTS),
    find_logs,
    loader(COPILOT),
    JsonHooks(
        "copilot",
        ".github/hooks/coachtui.json",
        COPILOT_HOME,
        "hooks/coachtui.json",
        tuple(_EVENTS.split()),
        {"type": "command", "bash": "", "timeoutSec": SECONDS},
        grouped=False,
        preamble={"version": 1},
    ),
    "Start a new Copilot CLI session. It runs a project's hooks only in a folder that you have trusted.",
    translate=translate,
    borrows_from="claude-code",
    off_switches=((Setting("disableAllHooks", (), _PROJECT_SETTINGS), True),),
    plugin=plugin_in(COPILOT_HOME, Setting("enabledPlugins", ("config.json", "settings.json"), _PROJECT_SETTINGS)),
)
