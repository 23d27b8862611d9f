"""What the hosts' hook payloads, and the answers to them, have in common."""

import json
import os
from typing import Any, NamedTuple

from coachtui.errors import CoachError
from coachtui.events import Action, Compact, Event, Finish, Reminder, SessionInfo, UserMessage
from coachtui.hosts.report import Report
from coachtui.logs.values import Json, first_string, label, string
from coachtui.memory.redaction import redact_name
from coachtui.text import head_and_tail, one_line

MAX_RESULT = 400_000
_NEW_CONTEXT = ("compact", "compress", "clear")


class EventNames(NamedTuple):
    """The defaults are those that most hosts have taken over from the first."""

    message: str = "UserPromptSubmit"
    action: str = "PreToolUse"
    finish: str = "Stop"


COMMON_EVENTS = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostCompact", "SubagentStop", "Stop")


class Payload(NamedTuple):
    info: SessionInfo
    event_name: str
    fields: Json
    at: float

    @property
    def agent(self) -> str:
        return _name(self.fields.get("agent_id"))

    def report(self, event: Event | None = None) -> Report:
        return Report(self.info, event and event._replace(agent=self.agent, at=self.at))

    def action(self) -> Action:
        from coachtui.logs.tools import to_action

        fields = self.fields
        action = to_action(_name(fields.get("tool_use_id")), _name(fields.get("tool_name")), fields.get("tool_input"))
        cwd = os.path.join(self.info.cwd, action.cwd) if action.cwd else self.info.cwd
        return action._replace(cwd=cwd, agent=self.agent, at=self.at)


def parse(host: str, keeps_cwd: bool, data: bytes, at: float) -> Payload:
    try:
        fields = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        raise CoachError(f"the hook's input is not JSON that can be read: {error}") from None
    if not isinstance(fields, dict):
        raise CoachError("the hook's input is not a JSON object")
    for key in ("hook_event_name", "session_id", "cwd"):
        if not label(fields.get(key)) or "\0" in label(fields[key]):
            raise CoachError(f"the hook's input has no usable `{key}`")
    # Each command gets a new shell, and the payload says in which folder.
    info = SessionInfo(
        _name(fields["session_id"]),
        host,
        cwd=os.path.abspath(label(fields["cwd"])),
        keeps_cwd=keeps_cwd,
        keeps_env=False,
    )
    return Payload(info, _name(fields["hook_event_name"]), fields, at)


def report_of(payload: Payload, names: EventNames = EventNames()) -> Report:  # noqa: B008 (a tuple)
    """Any event but a tool's result, which each host words in its own way."""
    name, fields = payload.event_name, payload.fields
    if name == names.action:
        return payload.report(payload.action())
    if name == names.message and not payload.agent:
        from coachtui.logs.speech import own_words

        words = own_words(bounded(string(fields.get("prompt"))))
        return payload.report(UserMessage(words) if words else None)
    # Claude Code also ends the helper that writes a summary with a SubagentStop, which has no type.
    if name == names.finish or (name == "SubagentStop" and payload.agent and fields.get("agent_type") != ""):
        finish = Finish(first_string(fields, "last_assistant_message", "prompt_response"))
        return payload.report(finish)._replace(insists=bool(fields.get("stop_hook_active")))
    if name == "PostCompact" or (name == "SessionStart" and fields.get("source") in _NEW_CONTEXT):
        return payload.report(Compact())
    return payload.report()


def answer(payload: Payload, report: Report, reminder: Reminder) -> dict[str, Any]:
    """Never an `allow`: that would skip the question that the host would have asked."""
    event = {"hookEventName": payload.event_name}
    if reminder.when == "after":
        return {"hookSpecificOutput": {**event, "additionalContext": reminder.text}}
    if isinstance(report.event, Action):
        denial = {"permissionDecision": "deny", "permissionDecisionReason": reminder.text}
        return {"hookSpecificOutput": {**event, **denial}, **notice(report, reminder)}
    return {"decision": "block", "reason": reminder.text, **notice(report, reminder)}


def notice(report: Report, reminder: Reminder) -> dict[str, str]:
    """What the person is told of a hold."""
    held = "a step" if isinstance(report.event, Action) else "the finish"
    return {"systemMessage": f"coachtui held {held} once; `coachtui memory mute {reminder.cites[0]}` stops this one"}


def bounded(text: str) -> str:
    return head_and_tail(text, MAX_RESULT)


def _name(value: object) -> str:
    return one_line(redact_name(label(value)[:4000]), 200)
