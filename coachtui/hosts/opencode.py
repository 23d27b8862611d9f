"""opencode, which is coached through a plugin: shims/opencode.js."""

import os
from collections.abc import Iterator

from coachtui.events import SHELL, UserMessage
from coachtui.hosts.host import Host, Log
from coachtui.hosts.payload import RESULTS, Payload, report_of
from coachtui.hosts.report import Report
from coachtui.hosts.shim import Shim, answer
from coachtui.instructions import loader
from coachtui.instructions.conventions import OPENCODE, OPENCODE_HOME, Home
from coachtui.logs.opencode import opencode_message, opencode_reply, sessions
from coachtui.logs.speech import spoken
from coachtui.logs.values import Json, listed, mapping, string

_DATA = Home("~/.local/share/opencode", "XDG_DATA_HOME", "opencode")


def read(payload: Payload) -> Report:
    if payload.event_name in RESULTS:
        action, state = payload.action(), mapping(payload.fields.get("tool_response"))
        return payload.result(action, opencode_reply(state, shell=action.tool == SHELL), mapping(state.get("metadata")))
    if payload.event_name == "UserPromptSubmit" and not payload.agent:
        return payload.report(_typed(payload.fields))
    return report_of(payload)


def _typed(fields: Json) -> UserMessage | None:
    """Of a command, the message has the filled template. Only the arguments were typed."""
    command = mapping(fields.get("command"))
    if not command:
        return opencode_message(listed(fields.get("parts")))
    arguments = opencode_message([{"type": "text", "text": command.get("arguments")}])
    return spoken(f"/{string(command.get('name'))} {arguments.text if arguments else ''}")


def find_logs(root: str) -> Iterator[Log]:
    from coachtui.logs.discover import first_records, within
    from coachtui.logs.opencode import read as read_log

    database = os.path.join(_DATA.path(), "opencode.db")
    for session in sessions(database) if os.path.isfile(database) else ():
        if within(session.directory, root):
            yield Log(session.name, session.updated, read_log(first_records(session.name)).info.title)


HOST = Host(
    "opencode",
    "opencode",
    ("opencode",),
    read,
    answer,
    ("UserPromptSubmit", "SubagentStart", "PostToolUse"),
    find_logs,
    loader(OPENCODE),
    Shim("opencode.js", ".opencode/plugins/coachtui.js", OPENCODE_HOME, "plugins/coachtui.js"),
    "Start opencode again.",
)
