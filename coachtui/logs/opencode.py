"""opencode's sessions: what `opencode export` and `opencode run --format json` print, and its database."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, NamedTuple

from coachtui.errors import CoachError, NotALog
from coachtui.events import SHELL, Outcome, Recording, UserMessage
from coachtui.logs.replies import Reply
from coachtui.logs.session import RecordingBuilder
from coachtui.logs.speech import is_template, spoken
from coachtui.logs.values import Json, embedded, integer, listed, mapping, moment, string
from coachtui.text import title_of


def recognises(record: Json) -> bool:
    """A message of an export, or an event of a run."""
    message = "parts" in record and "role" in mapping(record.get("info"))
    return message or ("part" in record and "sessionID" in record)


def recognises_export(document: Json) -> bool:
    return "info" in document and any(recognises(mapping(message)) for message in listed(document.get("messages")))


def read(records: Iterable[object]) -> Recording:
    log = _Log()
    log.session.each(records, log.take)
    return log.session.recording()


class _Log:
    def __init__(self) -> None:
        self.session = RecordingBuilder("opencode")
        self._by_person = False

    def take(self, record: Json) -> None:
        session, info = self.session, mapping(record.get("info"))
        session.at = moment(mapping(info.get("time")).get("created", record.get("timestamp")))
        if "messages" in record:
            self._describe(info)
            session.each(listed(record["messages"]), self.take)
        elif "part" in record:
            session.describe(id=string(record.get("sessionID")))
            self._assistant(info, [mapping(record["part"])])
        elif info.get("role") == "user":
            self._user([mapping(part) for part in record["parts"]])
        elif info.get("role") == "assistant":
            self._assistant(info, [] if self._by_person else [mapping(part) for part in record["parts"]])
        elif "parts" in record:
            raise ValueError("a message of an unknown role")

    def _describe(self, info: Json) -> None:
        session, name, parent = self.session, string(info.get("id")), string(info.get("parentID"))
        session.agent = name if parent else ""
        title = "" if string(info.get("title")).startswith("New session - ") else title_of(string(info.get("title")))
        session.describe(id=f"{parent}/{name}" if parent else name, title=title, started=session.at)
        session.describe(cwd=string(info.get("directory")))

    def _user(self, parts: list[Json]) -> None:
        self.session.end_turn()
        self.session.hear(opencode_message(parts))
        # A command that the person ran with `!` is logged as the agent's next message.
        self._by_person = any(part.get("synthetic") and part.get("text") == _RUN_BY_PERSON for part in parts)

    def _assistant(self, info: Json, parts: list[Json]) -> None:
        session = self.session
        if info.get("summary") is True:
            session.compact()
            return
        for part in parts:
            if part.get("type") == "text" and not part.get("synthetic"):
                session.say(string(part.get("text")))
        calls = [(string(part.get("callID")), part) for part in parts if part.get("type") == "tool"]
        calls = [(call_id, part) for call_id, part in calls if mapping(part.get("state")).get("status") != "pending"]
        actions = [
            session.call(call_id, string(part.get("tool")), part["state"].get("input")) for call_id, part in calls
        ]
        for (call_id, part), action in zip(calls, actions, strict=True):
            state = part["state"]
            session.at = moment(mapping(state.get("time")).get("end")) or session.at
            if state.get("status") in ("completed", "error", "running"):
                session.answer(
                    call_id, opencode_reply(state, shell=action.tool == SHELL), mapping(state.get("metadata"))
                )
            else:
                session.leave_unknown(call_id)
        if info.get("error"):
            session.take_words()
        elif info.get("finish") == "stop":
            session.end_turn()


_RUN_BY_PERSON = "The following tool was executed by the user"
_REFUSALS = (
    "The user rejected permission",
    "The user dismissed",
    "Tool execution aborted",
    "Tool execution was interrupted",
)
_NOTES = r"(?s)\n*<(bash|shell)_metadata>\n(.*)</\1_metadata>"


def opencode_message(parts: Iterable[object]) -> UserMessage | None:
    """What the person typed in a message. opencode marks the parts that it adds, but not a command's template."""
    typed = (part for part in map(mapping, parts) if not (part.get("synthetic") or part.get("ignored")))
    text = "\n".join(string(part.get("text")) for part in typed if part.get("type") == "text").strip()
    # `opencode run` quotes a prompt that has spaces.
    if text[:1] == text[-1:] == '"' and '"' not in text[1:-1].replace('\\"', ""):
        text = text[1:-1].replace('\\"', '"')
    return None if is_template(text) else spoken(text)


def opencode_reply(state: Json, *, shell: bool) -> Reply:
    """`state` is a tool part's: `status`, `output` or `error`, and `metadata`."""
    status, metadata = state.get("status"), mapping(state.get("metadata"))
    text = string(state.get("output")) or string(state.get("error")).removeprefix("Error: ")
    if status == "running":
        return Reply(string(metadata.get("output")), outcome="running")
    if status == "error" and text.startswith(_REFUSALS):
        return Reply(text, outcome="refused")
    cut = metadata.get("truncated") is True
    if not shell:
        return Reply(text, {"completed": 0, "error": 1}.get(string(status)), cut=cut)
    found = re.search(_NOTES, text)
    output, notes = (text[: found.start()], found[2]) if found else (text, "")
    if "User aborted" in notes:
        return Reply(output, outcome="refused")
    outcome: Outcome = "timeout" if "timeout" in notes else "ran"
    return Reply("" if output == "(no output)" else output, integer(metadata.get("exit")), outcome, cut)


class Stored(NamedTuple):
    name: str
    """`DATABASE#SESSION`, which `logs.read` takes."""
    directory: str
    updated: float


def is_database(path: str) -> bool:
    if path == "-" or not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def sessions(database: str) -> list[Stored]:
    """The sessions that people began. Empty if the database cannot be read."""
    query = "SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL"
    try:
        rows = list(_rows(database, query))
    except CoachError:
        return []
    return [Stored(f"{database}#{name}", string(folder), moment(updated) or 0.0) for name, folder, updated in rows]


def stored_sessions(database: str, wanted: str = "") -> Iterator[Iterator[Json]]:
    """The records of one session or of all, oldest first."""
    query = (
        "SELECT id, parent_id, directory, title, time_created FROM session WHERE ? IN ('', id) ORDER BY time_created"
    )
    rows = list(_rows(database, query, wanted))
    if not rows:
        raise NotALog(f"no session {wanted} in this database" if wanted else "no session in this database")
    for name, parent, directory, title, created in rows:
        info = {"id": name, "parentID": parent, "directory": directory, "title": title, "time": {"created": created}}
        yield _records(database, info)


def _records(database: str, info: Json) -> Iterator[Json]:
    yield {"info": info, "messages": []}
    query = """SELECT message.id, message.data, part.data FROM message LEFT JOIN part ON part.message_id = message.id
        WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id"""
    for (_, message), rows in groupby(_rows(database, query, info["id"]), lambda row: row[:2]):
        yield {"info": embedded(message), "parts": [embedded(row[2]) for row in rows]}


def _rows(database: str, query: str, *parameters: str) -> Iterator[Any]:
    import sqlite3
    from urllib.parse import quote

    # Without a write-ahead file nobody has it open, and `mode=ro` would make one and leave it behind.
    path = os.path.realpath(database)
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"file:{quote(os.fsencode(path))}?{mode}", uri=True)) as connection:
            yield from connection.execute(query, parameters)
    except sqlite3.Error as error:
        raise NotALog(f"not a database of opencode's that can be read: {error}") from None
