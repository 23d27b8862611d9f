"""Tell a log's format from its content, and hand it to its reader."""

from collections.abc import Callable

from coachtui.errors import CoachError, NotALog
from coachtui.events import Recording
from coachtui.logs import (
    atif,
    claude_code,
    codex,
    gemini,
    messages,
    mini_swe_agent,
    native,
    openhands,
    plain,
    swe_agent,
)
from coachtui.logs.source import Source
from coachtui.logs.values import Json, listed, mapping
from coachtui.text import counted

_SAMPLE = 2000
# Where data sets and benchmarks keep the records of one session.
_RECORD_KEYS = ("messages", "traj", "history", "trajectory", "events", "conversation", "input")


def recordings(source: Source) -> list[Recording]:
    try:
        found = _read(source.values)
    except CoachError as error:
        raise CoachError(f"{source.name}: {error}") from None
    if not found:
        raise NotALog(f"{source.name}: not an agent's log in a format that coachtui knows")
    kept = [recording for recording in found if recording.events]
    if not kept:
        notes = "".join(f"; {warning}" for warning in (*source.warnings, *found[0].warnings))
        raise NotALog(f"{source.name}: no message or action in this {found[0].info.host} log was understood{notes}")
    empty = [f"skipped {counted(len(found) - len(kept), 'empty session')}"] if len(kept) < len(found) else []
    return [kept[0]._replace(warnings=(*source.warnings, *empty, *kept[0].warnings)), *kept[1:]]


def _read(values: list[object]) -> list[Recording]:
    """The values are the records of one session, or else each holds whole sessions."""
    return _stream(values, {}) or [recording for value in values for recording in _document(value)]


def _document(value: object) -> list[Recording]:
    if isinstance(value, list):
        return _read(value)
    document = mapping(value)
    if atif.recognises(document):
        return [atif.read(document)]
    if swe_agent.recognises(document):
        return [swe_agent.read(document)]
    if gemini.recognises(document):
        return [gemini.read([document])]
    for key in _RECORD_KEYS:
        if found := _stream(listed(document.get(key)), document):
            return found
    if "simulations" in document:
        return _read(listed(document["simulations"]))
    return [atif.read(inner) for inner in map(mapping, document.values()) if atif.recognises(inner)]


def _stream(records: list[object], document: Json) -> list[Recording]:
    """Read by the format that most of the records have, so that a stray one changes nothing."""
    if any(native.recognises(mapping(record)) for record in records[:_SAMPLE]):
        return native.read(records)
    readers: list[tuple[Callable[[Json], bool], Callable[[], Recording]]] = [
        (claude_code.recognises, lambda: claude_code.read(records)),
        (codex.recognises, lambda: codex.read(records)),
        (plain.recognises, lambda: plain.read(records)),
        (lambda record: gemini.recognises(record) and not record.get("messages"), lambda: gemini.read(records)),
        (openhands.recognises, lambda: openhands.read(records, document)),
        (messages.recognises, lambda: _messages(records, document)),
    ]
    paired = "history" in document
    sample = [mapping((listed(record) or [record])[0] if paired else record) for record in records[:_SAMPLE]]
    votes = [sum(map(recognises, sample)) for recognises, _ in readers]
    return [readers[votes.index(max(votes))][1]()] if any(votes) else []


def _messages(records: list[object], document: Json) -> Recording:
    if any(codex.recognises(mapping(record)) for record in records[:_SAMPLE]):
        # Codex's oldest logs are mostly bare messages.
        return codex.read(records)
    reader = mini_swe_agent if mini_swe_agent.wrote(records, document) else messages
    recording: Recording = reader.read(records, document)
    return recording
