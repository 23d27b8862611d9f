"""Kind `record`: what a tool returned about an id, and tool calls that go by a claim against it."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from coachtui import events
from coachtui.lessons.kind import Kind, Match, decode, encode
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, SaveKnowledge
from coachtui.steps import entities
from coachtui.steps.step import Past, Step
from coachtui.text import one_line

_MAX_FIELDS = 24
_NOT_RECORDS = (events.SHELL, events.READ, events.EDIT, events.WRITE, events.POLL)


class ToolRecord(NamedTuple):
    id: str
    tool: str
    fields: Mapping[str, str]


class Data(NamedTuple):
    record: ToolRecord


class Conflict(NamedTuple):
    id: str
    field: str
    recorded: str
    claimed: str


def record_in(step: Step) -> ToolRecord | None:
    """The JSON object that a tool call about one id gave back."""
    action, result = step.action, step.result
    if not action or not result or step.failure or action.tool in _NOT_RECORDS or result.output.lstrip()[:1] != "{":
        return None
    try:
        data = json.loads(result.output)
    except (ValueError, RecursionError):
        return None
    fields = {name: _spelt(value) for name, value in data.items() if isinstance(value, str | int | float)}
    given = entities.ids_in(action)
    own = [value for name, value in fields.items() if entities.is_id_field(name)]
    ids = [value for value in given if value in own] or (given if len(given) == 1 else own)
    return ToolRecord(ids[0], action.tool, dict(list(fields.items())[:_MAX_FIELDS])) if ids and fields else None


def _spelt(value: Any) -> str:
    return (f"{value:.12g}" if isinstance(value, float) else str(value))[:80]


def conflict(record: ToolRecord, step: Step, past: Past) -> Conflict | None:
    """An argument whose value comes from the user's words, where the record has another."""
    if step.action is None or record.id not in entities.ids_in(step.action):
        return None
    for name, value in step.action.args.items():
        recorded, claimed = record.fields.get(name), _spelt(value)
        if recorded is None or entities.is_id_field(name) or recorded.casefold() == claimed.casefold() or not claimed:
            continue
        said = " ".join(getattr(message.event, "text", "") for message in past.history(entities.USER)[:20])
        if re.search(rf"(?<!\w){re.escape(claimed)}(?!\w)", said, re.IGNORECASE):
            return Conflict(record.id, name, recorded, claimed)
    return None


def learn_record(step: Step) -> list[Operation]:
    record = record_in(step)
    if record is None:
        return []
    fields = ", ".join(f"{name}={value}" for name, value in record.fields.items())
    text, data = one_line(f"{record.tool} gave for {record.id}: {fields}", 300), encode(Data(record))
    return [SaveKnowledge("record", f"record {record.id}", text, (f"id:{record.id}",), data, "session")]


def contradiction(entry: Entry, step: Step, memory: Memory) -> Conflict | None:
    """Where a tool call goes by the user's claim against a `record` entry."""
    return conflict(decode(Data, entry.data).record, step, memory)


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    found = conflict(data.record, step, memory)
    return Match(True, found.field) if found else None


KIND = Kind("record", Data, lambda step, memory: learn_record(step), match)
