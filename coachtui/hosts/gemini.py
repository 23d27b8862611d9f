"""Gemini CLI's hook payloads. They have no call ids, and no sign of compaction: PreCompress fires at every step."""

import os
from collections.abc import Iterator
from typing import Any

from coachtui.events import SHELL, Action, Reminder
from coachtui.hosts.host import Host
from coachtui.hosts.json_hooks import SECONDS, JsonHooks
from coachtui.hosts.payload import EventNames, Payload, bounded, notice, report_of
from coachtui.hosts.payload import answer as usual_answer
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import GEMINI, GEMINI_HOME
from coachtui.logs.gemini import gemini_reply
from coachtui.logs.gemini import read as read_log
from coachtui.logs.values import mapping, output_of, string

_NAMES = EventNames("BeforeAgent", "BeforeTool", "AfterAgent")
_EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")


def read(payload: Payload) -> Report:
    if payload.event_name != "AfterTool":
        return report_of(payload, _NAMES)

    action, response = payload.action(), mapping(payload.fields.get("tool_response"))
    error = response.get("error")
    text = output_of(response.get("llmContent")) or string(mapping(error).get("message", error))
    reply = gemini_reply(bounded(text), failed=bool(error), shell=action.tool == SHELL)
    return payload.report(reply.result(action.id))._replace(action=action)


def answer(payload: Payload, report: Report, reminder: Reminder) -> dict[str, Any]:
    if isinstance(report.event, Action):
        return {"decision": "deny", "reason": reminder.text, **notice(report, reminder)}
    return usual_answer(payload, report, reminder)


def find_logs(root: str) -> Iterator[str]:
    import hashlib

    from coachtui.logs.discover import field, files, spellings, within
    from coachtui.logs.source import head

    digests = {hashlib.sha256(os.fsencode(spelling)).hexdigest() for spelling in spellings(root)}
    for path in files(GEMINI_HOME.path(), "tmp/*/chats/session-*.json*"):
        folder = os.path.dirname(os.path.dirname(path))
        marked = head(os.path.join(folder, ".project_root"), 2**12).strip()
        ours = within(marked, root) or os.path.basename(folder) in digests
        if ours and path.endswith((".json", ".jsonl")) and field(head(path, 2**10), "kind") != "subagent":
            yield path


HOST = Host(
    "gemini",
    "Gemini CLI",
    read,
    answer,
    find_logs,
    read_log,
    loader(GEMINI),
    JsonHooks("gemini", ".gemini/settings.json", GEMINI_HOME.path, "settings.json", _EVENTS, timeout=SECONDS * 1000),
    "Start a new Gemini CLI session. It runs hooks only in a folder that you have trusted.",
)
