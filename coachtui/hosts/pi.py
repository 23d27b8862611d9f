"""pi, which is coached through an extension: shims/pi.js."""

import os
from collections.abc import Iterator

from coachtui.events import SHELL
from coachtui.hosts.host import Host, Log, log_files
from coachtui.hosts.payload import Payload, as_name, bounded, report_of
from coachtui.hosts.report import Report
from coachtui.hosts.shim import Shim, answer
from coachtui.instructions import loader
from coachtui.instructions.conventions import PI, PI_HOME
from coachtui.logs.pi import pi_reply
from coachtui.logs.values import embedded, mapping, text_of


def read(payload: Payload) -> Report:
    if payload.event_name == "PostToolUse":
        action, response = payload.action(), mapping(payload.fields.get("tool_response"))
        failed = flag if isinstance(flag := response.get("isError"), bool) else None
        text = bounded(text_of(response.get("content")))
        return payload.result(action, pi_reply(text, failed=failed, shell=action.tool == SHELL, details=response))
    report = report_of(payload)
    if report.forked_at:
        from coachtui.hosts.session_log import beginning

        header = embedded(beginning(payload.text("parent_log")).partition("\n")[0])
        return report._replace(forked_from=as_name(header.get("id")), forked_at=None)
    return report


def find_logs(root: str) -> Iterator[Log]:
    from coachtui.logs.discover import field, files, within
    from coachtui.logs.pi import read as read_log
    from coachtui.logs.source import head

    moved = os.path.expanduser(os.environ.get("PI_CODING_AGENT_SESSION_DIR", ""))
    paths = files(PI_HOME.path(), "sessions/*/*.jsonl") + (files(moved, "*.jsonl") if moved else [])
    return log_files((path for path in paths if within(field(head(path, 2**13), "cwd"), root)), read_log)


HOST = Host(
    "pi",
    "pi",
    ("pi",),
    read,
    answer,
    ("UserPromptSubmit", "PostToolUse", "PostCompact"),
    find_logs,
    loader(PI),
    Shim("pi.js", ".pi/extensions/coachtui.js", PI_HOME, "extensions/coachtui.js"),
    "Start a new pi session. It loads a project's extensions only in a folder that you have trusted.",
)
