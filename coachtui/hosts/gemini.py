"""Gemini CLI's hook payloads. They have no call ids, and no sign of compaction: PreCompress fires at every step."""

import os
from collections.abc import Iterator
from typing import Any

from coachtui.events import SHELL, Action
from coachtui.hosts.host import Host, Log, log_files
from coachtui.hosts.json_hooks import SECONDS, JsonHooks
from coachtui.hosts.payload import Payload, Say, bounded, report_of
from coachtui.hosts.payload import answer as usual_answer
from coachtui.hosts.report import Report
from coachtui.instructions import loader
from coachtui.instructions.conventions import GEMINI, GEMINI_HOME, Setting
from coachtui.instructions.settings import value_in
from coachtui.logs.replies import Reply
from coachtui.logs.values import mapping, output_of, string

_EVENTS = ("SessionStart", "BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")
_USUAL_NAMES = {"BeforeAgent": "UserPromptSubmit", "BeforeTool": "PreToolUse", "AfterAgent": "Stop"}


def read(payload: Payload) -> Report:
    name, fields = payload.event_name, dict(payload.fields)
    if name == "BeforeAgent":
        fields["prompt"] = _as_typed(payload.text("prompt"), payload.info.cwd)
    fields["last_assistant_message"] = fields.get("prompt_response")
    usual = payload._replace(event_name=_USUAL_NAMES.get(name, name), fields=fields)
    report = _result(payload) if name == "AfterTool" else report_of(usual)
    return report._replace(delegates=fields.get("tool_name") == "invoke_agent")


def _result(payload: Payload) -> Report:
    from coachtui.logs.gemini import gemini_reply

    action, response = payload.action(), mapping(payload.fields.get("tool_response"))
    error = response.get("error")
    if not (error or "llmContent" in response):
        return payload.result(action, Reply())
    text = output_of(response.get("llmContent")) or string(mapping(error).get("message", error))
    return payload.result(action, gemini_reply(bounded(text), failed=bool(error), shell=action.tool == SHELL))


def _as_typed(prompt: str, cwd: str) -> str:
    """A custom command comes filled in, perhaps with a file's text or a program's output. No person typed those."""
    from coachtui.logs.gemini import typed_into

    expanded = prompt.partition("</hook_context>")[2] if prompt.startswith("<hook_context>") else prompt
    for name, template in _custom_commands(cwd):
        if (typed := typed_into(expanded, template)) is not None:
            return typed if typed.startswith("/") else f"/{name} {typed}"
    return prompt


def _custom_commands(cwd: str) -> Iterator[tuple[str, str]]:
    home = GEMINI_HOME.path()
    extensions = [entry.path for entry in os.scandir(top)] if os.path.isdir(top := f"{home}/extensions") else []
    linked = (string(value_in(f"{folder}/.gemini-extension-install.json", "source")) for folder in extensions)
    for owner in (f"{cwd}/.gemini", home, *extensions, *filter(os.path.isabs, linked)):
        for folder, _, files in os.walk(commands := f"{owner}/commands"):
            for path in (os.path.join(folder, file) for file in files if file.endswith(".toml")):
                name = os.path.relpath(path, commands).removesuffix(".toml").replace(os.sep, ":")
                yield name, string(value_in(path, "prompt"))


def answer(payload: Payload, report: Report, say: Say) -> dict[str, Any]:
    if say.hold and isinstance(report.event, Action):
        return {"decision": "deny", "reason": say.hold, "systemMessage": say.notice}
    return usual_answer(payload, report, say)


def find_logs(root: str) -> Iterator[Log]:
    import hashlib

    from coachtui.logs.discover import field, files, spellings, within
    from coachtui.logs.gemini import read as read_log
    from coachtui.logs.source import head

    digests = {hashlib.sha256(os.fsencode(spelling)).hexdigest() for spelling in spellings(root)}
    for path in files(GEMINI_HOME.path(), "tmp/*/chats/session-*.json*"):
        folder = os.path.dirname(os.path.dirname(path))
        marked = head(os.path.join(folder, ".project_root"), 2**12).strip()
        ours = within(marked, root) or os.path.basename(folder) in digests
        if ours and path.endswith((".json", ".jsonl")) and field(head(path, 2**10), "kind") != "subagent":
            yield from log_files([path], read_log)


def _extension(root: str) -> str:
    folder = os.path.join(GEMINI_HOME.path(), "extensions", "coachtui")
    return folder if os.path.isdir(folder) else ""


HOST = Host(
    "gemini",
    "Gemini CLI",
    ("gemini",),
    read,
    answer,
    ("BeforeAgent", "AfterTool"),
    find_logs,
    loader(GEMINI),
    JsonHooks(
        "gemini",
        ".gemini/settings.json",
        GEMINI_HOME,
        "settings.json",
        _EVENTS,
        {"type": "command", "command": "", "timeout": SECONDS * 1000},
        allows_comments=True,
    ),
    "Start a new Gemini CLI session. It runs hooks only in a folder that you have trusted.",
    off_switches=((Setting("hooksConfig.enabled", ("settings.json",), (".gemini/settings.json",)), False),),
    plugin=_extension,
)
