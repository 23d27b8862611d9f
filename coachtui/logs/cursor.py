"""Cursor's agent transcripts and tool results, as its documentation describes them. Untried with Cursor itself.

A transcript has no call ids, results or times, and only its file's name tells the session.
"""

import os
import re
from collections.abc import Iterable

from coachtui.events import Recording
from coachtui.logs.replies import CODE, Reply, data_reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.values import Json, embedded, listed, mapping, output_of, string, text_of, texts

_PLACE = r"/agent-transcripts/(?:([^/]+)/subagents/|[^/]+/)?([^/.]+)\.jsonl$"


def recognises(record: Json) -> bool:
    turn = record.get("role") in ("user", "assistant") and "type" not in record
    return turn and "content" in mapping(record.get("message"))


def read(records: Iterable[object], path: str = "") -> Recording:
    session = RecordingBuilder("cursor")
    if place := re.search(_PLACE, os.path.abspath(path)):
        parent, name = place.groups()
        session.describe(id=f"{parent}/{name}" if parent else name)
        session.agent = name if parent else ""

    def take(record: Json) -> None:
        content = mapping(record.get("message")).get("content")
        if record.get("role") == "user":
            session.user_turn(["\n".join(texts(content))])
        elif record.get("role") == "assistant":
            session.say(text_of(content))
            calls = [block for block in map(mapping, listed(content)) if block.get("type") == "tool_use"]
            for call in calls:
                session.call("", string(call.get("name")), call.get("input"))
            for _ in calls:
                session.leave_unknown("")
        elif "message" in record:
            raise ValueError("a message of an unknown role")

    session.each(records, take)
    return session.recording()


def cursor_reply(fields: Json, *, shell: bool) -> Reply:
    """The result in a `postToolUse` or `postToolUseFailure` payload. Nothing else is read, such as `user_email`."""
    if "error_message" in fields or "failure_type" in fields:
        text, kind = string(fields.get("error_message")), fields.get("failure_type")
        if kind == "permission_denied" or fields.get("is_interrupt"):
            return Reply(text, outcome="refused")
        if kind == "timeout":
            return Reply(text, outcome="timeout")
        # A failure without a code is still a failure.
        code = re.search(rf"(?i)exit(?:ed with)? code:? {CODE}", text) if shell else None
        return Reply(text, (int(code[1]) if code else 0) or 1)
    given = fields.get("tool_output")
    if shell:
        return data_reply({"output": "", **embedded(given)}) or Reply(output_of(given))
    return Reply(output_of(given), None if given is None else 0)
