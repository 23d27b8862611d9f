"""The plain log, which any home-made agent can write: one line per message, action, compaction and finish."""

from collections.abc import Iterable

from coachtui.events import SHELL, Action, Compact, Finish, Recording, Result, UserMessage
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.tools import SHELL_NAMES, command_line
from coachtui.logs.values import Json, integer, mapping, output_of, string, text_of


def _kind(record: Json) -> str:
    """Home-made writers differ in case, and a line that is skipped for that would go unnoticed."""
    return string(record.get("type")).strip().lower()


def recognises(record: Json) -> bool:
    kind = _kind(record)
    return (
        kind in ("finish", "compact")
        or (kind == "user" and "text" in record)
        or (kind == "action" and "action" not in record)
    )


def read(records: Iterable[object]) -> Recording:
    session = RecordingBuilder("plain")

    def take(record: Json) -> None:
        match _kind(record):
            case "user":
                session.add(UserMessage(text_of(record["text"])))
            case "action":
                action = session.act(_action(record))
                session.add(Result(action.id, output_of(record.get("output")), integer(record.get("exit_code"))))
            case "compact":
                session.add(Compact())
            case "finish":
                session.add(Finish(string(record.get("text"))))

    session.each(records, take)
    return session.recording()


def _action(record: Json) -> Action:
    tool, args = string(record.get("tool", SHELL)), mapping(record.get("args"))
    command = record.get("command", args.get("command") if tool.lower() in SHELL_NAMES else "")
    if tool.lower() in SHELL_NAMES and isinstance(command, str | list):
        tool, args = SHELL, {key: value for key, value in args.items() if key != "command"}
    elif tool in ("", SHELL):
        raise ValueError("an action needs a tool, and the shell a command")
    path = string(record.get("path"))
    cwd, thought = string(record.get("cwd")), string(record.get("thought"))
    return Action("", tool, command_line(command), (path,) if path else (), args, cwd, thought)
