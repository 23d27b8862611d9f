"""Our own recording: a header line, then one event a line, with nothing lost."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any, get_args

from coachtui.errors import CoachError
from coachtui.events import EVENT_TYPES, Event, Outcome, Recording, SessionInfo, decode
from coachtui.logs.values import Json, integer, mapping
from coachtui.text import counted

FORMAT = "coachtui-recording"
VERSION = 1

_NOT_TEXT: dict[str, Any] = {
    "at": float | int | None,
    "started": float | int | None,
    "exit_code": int | None,
    "paths": list | tuple,
    "args": dict,
    "globs": list | tuple,
    "cut": bool,
    "plan": bool,
    "keeps_cwd": bool,
    "keeps_env": bool,
}


def recognises(record: Json) -> bool:
    return record.get("format") == FORMAT


def header(info: SessionInfo) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "session": info._asdict()}


def read(records: Iterable[object]) -> list[Recording]:
    """Each header starts a session, so that recordings can be joined with `cat`."""
    recordings = []
    headers: list[Json] = []
    for is_header, group in groupby(map(mapping, records), recognises):
        if is_header:
            headers = list(group)
            recordings += [restore(head, ()) for head in headers]
        elif headers:
            recordings[-1] = restore(headers[-1], group)
    return recordings


def restore(head: Json, records: Iterable[object]) -> Recording:
    version = integer(head.get("version"))
    if version and version > VERSION:
        raise CoachError(f"a recording of version {version}, and this coachtui reads up to {VERSION}; upgrade coachtui")
    facts = {key: value for key, value in mapping(head.get("session")).items() if key in SessionInfo._fields}
    if not version or "id" not in facts or not _well_typed(facts):
        raise CoachError("the recording's header is damaged")
    events = [_event(record) for record in map(mapping, records) if str(record.get("type", "user")) in EVENT_TYPES]
    damaged = events.count(None)
    warnings = (f"skipped {counted(damaged, 'damaged record')}",) if damaged else ()
    return Recording(SessionInfo(**facts), tuple(event for event in events if event is not None), warnings)


def _event(record: Json) -> Event | None:
    try:
        event = decode(record)
    except (KeyError, TypeError):
        return None
    fields = {key: record[key] for key in event._fields if key in record}
    return event if _well_typed(fields) and fields.get("outcome", "ran") in get_args(Outcome) else None


def _well_typed(fields: Json) -> bool:
    typed = all(isinstance(value, _NOT_TEXT.get(key, str)) for key, value in fields.items())
    return typed and all(isinstance(path, str) for key in ("paths", "globs") for path in fields.get(key, ()))
