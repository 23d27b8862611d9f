"""Gemini CLI's hook payloads. They have no call ids, and no sign of compaction: PreCompress fires at every step."""

from coachtui.events import SHELL
from coachtui.hosts.payload import Payload, bounded, report_of
from coachtui.hosts.report import Report
from coachtui.logs.values import mapping, output_of, string


def read(payload: Payload) -> Report:
    if payload.event_name != "AfterTool":
        return report_of(payload)
    from coachtui.logs.replies import gemini_reply

    action, response = payload.action(), mapping(payload.fields.get("tool_response"))
    error = response.get("error")
    text = output_of(response.get("llmContent")) or string(mapping(error).get("message", error))
    reply = gemini_reply(bounded(text), failed=bool(error), shell=action.tool == SHELL)
    return payload.report(reply.result(action.id))._replace(action=action)
