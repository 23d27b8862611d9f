"""What the hosts' hook payloads, and the answers to them, have in common. The names are Claude Code's."""

import json
import os
from typing import Any, NamedTuple

from coachtui.errors import CoachError
from coachtui.events import EMPTY, POLL, Action, Compact, Event, Finish, Result, SessionInfo
from coachtui.hosts.report import Report
from coachtui.logs.replies import Reply
from coachtui.logs.values import Json, label, string
from coachtui.memory.redaction import redact_name
from coachtui.text import head_and_tail, one_line

MAX_RESULT = 400_000
RESULTS = ("PostToolUse", "PostToolUseFailure")
_NEW_CONTEXT = ("compact", "compress", "clear")


class Say(NamedTuple):
    hold: str = ""
    """For the agent, in place of a call's result or of the end of its turn."""
    context: str = ""
    """For the agent, at no cost of a turn."""
    notice: str = ""
    """For the person."""


class Payload(NamedTuple):
    info: SessionInfo
    event_name: str
    fields: Json
    at: float

    @property
    def agent(self) -> str:
        return as_name(self.fields.get("agent_id"))

    def text(self, key: str) -> str:
        return bounded(string(self.fields.get(key)))

    def report(self, event: Event | None = None) -> Report:
        return Report(self.info, event and event._replace(agent=self.agent, at=self.at), agent=self.agent)

    def action(self) -> Action:
        from coachtui.logs.tools import to_action

        fields = self.fields
        call, tool = as_name(fields.get("tool_use_id")), as_name(fields.get("tool_name"))
        action = to_action(call, tool, fields.get("tool_input"))
        cwd = os.path.join(self.info.cwd, action.cwd) if action.cwd else self.info.cwd
        return action._replace(cwd=cwd, agent=self.agent, at=self.at)

    def result(self, action: Action, reply: Reply, details: Json = EMPTY) -> Report:
        """`details` is the host's own record of the result, where it has one beside the text."""
        from coachtui.logs.tools import ASKS

        reply = reply._replace(output=bounded(reply.output))
        handle = "" if action.tool == POLL else reply.handle
        report = self.report(reply.result(action.id))._replace(action=action, handle=handle)
        if self.agent or not (action.tool.lower() in ASKS or reply.outcome == "refused"):
            return report
        from coachtui.logs.answers import answered

        answer = answered(action, reply, details)
        return report._replace(answer=answer and answer._replace(at=self.at))

    def ending(self, handle: str, news: Reply) -> tuple[Result, ...]:
        """The end of a command that ran on, if the news of it has that."""
        if news.exit_code is None:
            return ()
        return (news._replace(output=bounded(news.output)).result(handle, self.agent, self.at),)


def decode(data: bytes) -> Json:
    try:
        fields = json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError) as error:
        raise CoachError(f"the hook's input is not JSON that can be read: {error}") from None
    if not isinstance(fields, dict):
        raise CoachError("the hook's input is not a JSON object")
    return fields


def parse(host: str, keeps_cwd: bool, fields: Json, at: float) -> Payload:
    for key in ("hook_event_name", "session_id", "cwd"):
        if not label(fields.get(key)) or "\0" in label(fields[key]):
            raise CoachError(f"the hook's input has no usable `{key}`")
    # Each command gets a new shell, and the payload says in which folder.
    info = SessionInfo(
        as_name(fields["session_id"]),
        host,
        cwd=os.path.abspath(label(fields["cwd"])),
        keeps_cwd=keeps_cwd,
        keeps_env=False,
    )
    return Payload(info, as_name(fields["hook_event_name"]), fields, at)


def report_of(payload: Payload) -> Report:
    """Any event but a tool's result, which each host words in its own way."""
    name, fields = payload.event_name, payload.fields
    if name == "PreToolUse":
        return payload.report(payload.action())
    if name == "UserPromptSubmit" and not payload.agent:
        from coachtui.logs.speech import spoken

        return payload.report(spoken(payload.text("prompt")))
    # Claude Code also ends the helper that writes a summary with a SubagentStop, which has no type.
    if name == "Stop" or (name == "SubagentStop" and payload.agent and fields.get("agent_type") != ""):
        finish = Finish(payload.text("last_assistant_message"))
        return payload.report(finish)._replace(insists=bool(fields.get("stop_hook_active")))
    if name == "PostCompact" or (name == "SessionStart" and fields.get("source") in _NEW_CONTEXT):
        return payload.report(Compact())
    if name == "SessionStart" and fields.get("source") == "fork":
        return payload.report()._replace(forked_from=as_name(fields.get("forked_from")), forked_at=payload.at)
    opens = name == "SubagentStart" and bool(payload.agent)
    return payload.report()._replace(opens=opens, batch_over=name == "PostToolBatch")


def answer(payload: Payload, report: Report, say: Say) -> dict[str, Any]:
    """Never an `allow`: that would skip the question that the host would have asked."""
    notice = {"systemMessage": say.notice} if say.notice else {}
    event = {"hookEventName": payload.event_name}
    if say.hold and isinstance(report.event, Action):
        denial = {"permissionDecision": "deny", "permissionDecisionReason": say.hold}
        return {"hookSpecificOutput": {**event, **denial}, **notice}
    if say.hold:
        return {"decision": "block", "reason": say.hold, **notice}
    return {"hookSpecificOutput": {**event, "additionalContext": say.context}, **notice} if say.context else notice


def bounded(text: str) -> str:
    return head_and_tail(text, MAX_RESULT)


def as_name(value: object) -> str:
    return one_line(redact_name(label(value)[:4000]), 200)
