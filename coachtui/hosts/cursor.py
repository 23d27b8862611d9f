"""Cursor, editor and CLI, as its documentation describes it. None of this has been tried with Cursor itself."""

import os
import re
from collections.abc import Iterator
from typing import Any

from coachtui.events import SHELL, Action, Finish
from coachtui.hosts.host import Host, Log, log_files
from coachtui.hosts.json_hooks import SECONDS, JsonHooks
from coachtui.hosts.payload import RESULTS, Payload, Say, report_of
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import CURSOR, CURSOR_HOME
from coachtui.logs.cursor import cursor_reply
from coachtui.logs.values import Json, first_string, listed, string

_EVENTS = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "preToolUse": "PreToolUse",
    "postToolUse": "PostToolUse",
    "postToolUseFailure": "PostToolUseFailure",
    "preCompact": "PostCompact",  # it tells only that one is about to happen
    "afterAgentResponse": "AgentResponse",
    "stop": "Stop",
}


def translate(fields: Json) -> Json:
    """Only a tool's events have a folder. Every payload has the user's e-mail address, which goes no further."""
    name = string(fields.get("hook_event_name"))
    root = next(map(string, listed(fields.get("workspace_roots"))), "") or os.environ.get("CURSOR_PROJECT_DIR", "")
    return {
        **{key: value for key, value in fields.items() if key != "user_email"},
        "hook_event_name": _EVENTS.get(name, name),
        "session_id": first_string(fields, "conversation_id", "session_id"),
        "cwd": os.path.join(root, string(fields.get("cwd"))),
        "stop_hook_active": bool(fields.get("loop_count")),
    }


def read(payload: Payload) -> Report:
    name = payload.event_name
    if name in RESULTS:
        action = payload.action()
        return payload.result(action, cursor_reply(payload.fields, shell=action.tool == SHELL))
    if name == "AgentResponse":
        return payload.report()._replace(last_words=Finish(payload.text("text")))
    if name == "Stop" and payload.fields.get("status", "completed") != "completed":
        return payload.report()
    return report_of(payload)._replace(wordless=name == "Stop", opens=name == "SessionStart")


def answer(payload: Payload, report: Report, say: Say) -> dict[str, Any]:
    if say.hold and isinstance(report.event, Action):
        return {"permission": "deny", "agent_message": say.hold, "user_message": say.notice}
    if say.hold:
        return {"followup_message": say.hold}
    return {"additional_context": say.context} if say.context else {}


def find_logs(root: str) -> Iterator[Log]:
    """Only the folder's name tells the project, so a session that began in a subfolder is not found."""
    from coachtui.logs.cursor import read as read_log
    from coachtui.logs.discover import files, spellings

    for name in {re.sub(r"[^A-Za-z0-9]", "-", spelling.lstrip("/")) for spelling in spellings(root)}:
        folder = os.path.join(CURSOR_HOME.path(), "projects", name, "agent-transcripts")
        yield from log_files(files(folder, "*.jsonl") + files(folder, "*/*.jsonl"), read_log)


HOST = Host(
    "cursor",
    "Cursor",
    ("cursor", "cursor-agent"),
    read,
    answer,
    ("SessionStart", "PostToolUse"),
    find_logs,
    loader(CURSOR),
    JsonHooks(
        "cursor",
        ".cursor/hooks.json",
        CURSOR_HOME,
        "hooks.json",
        tuple(_EVENTS),
        {"command": "", "timeout": SECONDS},
        grouped=False,
        preamble={"version": 1},
    ),
    "Start a new conversation in a trusted workspace. Coaching Cursor follows its documentation, and is untried.",
    translate=translate,
    borrows_from="claude-code",
)
