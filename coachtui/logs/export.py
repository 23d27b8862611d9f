"""A session as ATIF or as our own recording. Secrets must have been redacted before it gets here."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from types import MappingProxyType
from typing import Any

from coachtui.events import Action, Compact, Event, Finish, Recording, Reminder, Result, UserMessage, encode
from coachtui.logs import native
from coachtui.logs.values import Json, integer, listed, mapping

_NO_REMINDERS: Mapping[int, Reminder] = MappingProxyType({})
# The field of each event that ATIF has a place for. The others go under `extra`, so that reading back loses nothing.
_PROSE = {"user": "text", "instructions": "text", "finish": "text", "action": "thought", "result": "output"}


def to_native(recording: Recording, reminders: Mapping[int, Reminder] = _NO_REMINDERS) -> Iterator[str]:
    """The lines of a recording, each without its line break. `reminders` is keyed by index in the events."""
    yield json.dumps(native.header(recording.info))
    for index, event in enumerate(recording.events):
        yield json.dumps(_with_reminder(event, reminders.get(index)))


def to_atif(recording: Recording, reminders: Mapping[int, Reminder] = _NO_REMINDERS) -> dict[str, Any]:
    """One step per event, except that ATIF wants a result in the step of its call."""
    steps: list[dict[str, Any]] = []
    calls: dict[str, dict[str, Any]] = {}
    for index, event in enumerate(recording.events):
        data = _with_reminder(event, reminders.get(index))
        prose = data.pop(_PROSE.get(data["type"], ""), "")
        extra: dict[str, Any] = {"coachtui": {"index": index, **data}}
        if isinstance(event, Result) and event.id in calls:
            result = {"source_call_id": event.id, "content": prose, "extra": extra}
            calls.pop(event.id)["observation"] = {"results": [result]}
            continue
        source = (
            "user" if isinstance(event, UserMessage) else "agent" if isinstance(event, Action | Finish) else "system"
        )
        step = {"step_id": len(steps) + 1, "source": source, "message": prose, "extra": extra}
        if event.at is not None and 0 <= event.at < 1e11:
            step["timestamp"] = datetime.fromtimestamp(event.at, UTC).isoformat()
        if isinstance(event, Action):
            step["tool_calls"] = [_tool_call(event)]
            calls[event.id] = step
        elif isinstance(event, Compact):
            extra["context_management"] = {"type": "compaction", "boundary": "replace"}
        steps.append(step)
    return {
        "schema_version": "ATIF-v1.7",
        "session_id": recording.info.id,
        "agent": {"name": recording.info.host, "version": "unknown"},
        "steps": steps or [{"step_id": 1, "source": "system", "message": "Nothing was recorded."}],
        "extra": {"coachtui": native.header(recording.info)},
    }


def wrote(document: Json) -> bool:
    return native.recognises(_ours(document))


def from_atif(document: Json) -> Recording:
    """The inverse of `to_atif`."""
    records = []
    for step in map(mapping, listed(document.get("steps"))):
        for part in (step, *map(mapping, listed(mapping(step.get("observation")).get("results")))):
            data = _ours(part)
            prose = part.get("message", part.get("content", ""))
            records.append({**data, _PROSE.get(str(data.get("type")), ""): prose})
    return native.restore(_ours(document), sorted(records, key=lambda record: integer(record.get("index")) or 0))


def _ours(part: Json) -> Json:
    return mapping(mapping(part.get("extra")).get("coachtui"))


def _with_reminder(event: Event, reminder: Reminder | None) -> dict[str, Any]:
    return encode(event) | ({"reminder": reminder._asdict()} if reminder else {})


def _tool_call(action: Action) -> dict[str, Any]:
    given = {"command": action.command, "paths": list(action.paths), "cwd": action.cwd}
    arguments = {**action.args, **{key: value for key, value in given.items() if value}}
    return {"tool_call_id": action.id, "function_name": action.tool, "arguments": arguments}
