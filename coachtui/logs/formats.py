"""Tell a log's format from its content, and hand it to its reader.

A new format is a module with `recognises` and `read`, and a line in `FORMATS`. `read` gets each record once, and tells
a `RecordingBuilder` what happened. Its tools' names go in `tools.py`. With a sample in tests/support/log_samples.py,
the tests of file forms, memory and damage cover it too.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from coachtui.errors import CoachError, NotALog
from coachtui.events import EMPTY, Recording
from coachtui.logs import (
    atif,
    claude_code,
    codex,
    copilot,
    cursor,
    gemini,
    messages,
    mini_swe_agent,
    native,
    opencode,
    openhands,
    pi,
    plain,
    split_name,
    swe_agent,
)
from coachtui.logs.source import Source
from coachtui.logs.values import Json, drained, listed, mapping
from coachtui.text import counted


class Log(NamedTuple):
    """What a reader may ask for."""

    records: Iterable[object]
    """They come once, as the file is read."""
    document: Json
    """The JSON object that holds the session, if one does."""
    path: str
    sample: list[object]
    """The first records."""


class Format(NamedTuple):
    read: Callable[[Log], Recording]
    record: Callable[[Json], bool] | None = None
    """Knows one of the records that a session is made of."""
    document: Callable[[Json], bool] | None = None
    """Knows an object that is a whole session."""


def _messages(log: Log) -> Recording:
    if any(codex.recognises(mapping(record)) for record in log.sample):
        # Codex's oldest logs are mostly bare messages.
        return codex.read(log.records)
    if mini_swe_agent.wrote(log.sample, log.document):
        return mini_swe_agent.read(log.records, log.document)
    return messages.read(log.records, log.document)


FORMATS = (
    Format(lambda log: claude_code.read(log.records), claude_code.recognises),
    Format(lambda log: codex.read(log.records), codex.recognises),
    Format(lambda log: plain.read(log.records), plain.recognises),
    Format(lambda log: gemini.read(log.records), gemini.recognises, gemini.recognises_chat),
    Format(lambda log: copilot.read(log.records), copilot.recognises),
    Format(lambda log: opencode.read(log.records), opencode.recognises, opencode.recognises_export),
    Format(lambda log: pi.read(log.records), pi.recognises),
    Format(lambda log: cursor.read(log.records, log.path), cursor.recognises),
    Format(lambda log: openhands.read(log.records, log.document), openhands.recognises),
    Format(_messages, messages.recognises),
    Format(lambda log: atif.read(log.document, log.path), document=atif.recognises),
    Format(lambda log: swe_agent.read(log.document), document=swe_agent.recognises),
)

_ENOUGH_VOTES = 12
_MOST_SAMPLED = 2000
# Where data sets and benchmarks keep the records of one session.
_RECORD_KEYS = ("messages", "traj", "history", "trajectory", "events", "conversation", "input")


def recordings(name: str) -> list[Recording]:
    source = Source(name)
    try:
        return _checked(_found(source), source.warnings)
    except CoachError as error:
        raise type(error)(f"{source.name}{', ' if str(error).startswith('line ') else ': '}{error}") from None
    except MemoryError:
        pass  # reported below, once what was read has been let go
    raise CoachError(f"{source.name}: not enough memory to read this log; split it")


def _found(source: Source) -> list[Recording]:
    path, session = split_name(source.path)
    if opencode.is_database(path):
        return [opencode.read(records) for records in opencode.stored_sessions(path, session)]
    return _read(iter(source), source.path)


def _checked(found: list[Recording], warnings: list[str]) -> list[Recording]:
    if not found:
        raise NotALog("not an agent's log in a format that coachtui knows")
    kept = [recording for recording in found if recording.events]
    if not kept:
        notes = "".join(f"; {warning}" for warning in (*warnings, *found[0].warnings))
        raise NotALog(f"no message or action in this {found[0].info.host} log was understood{notes}")
    empty = [f"skipped {counted(len(found) - len(kept), 'empty session')}"] if len(kept) < len(found) else []
    return [kept[0]._replace(warnings=(*warnings, *empty, *kept[0].warnings)), *kept[1:]]


def _read(values: Iterator[object], path: str) -> list[Recording]:
    """The values are the records of one session, or else each holds whole sessions."""
    sample, winner = _vote(values)
    if found := _session(winner, sample, values, EMPTY, path):
        return found
    return [recording for value in chain(drained(sample), values) for recording in _document(value, path)]


def _document(value: object, path: str) -> list[Recording]:
    if isinstance(value, list):
        return _read(iter(value), path)
    document = mapping(value)
    if known := _whole(document):
        return [known.read(Log([document], document, path, []))]
    for key in _RECORD_KEYS:
        records = iter(listed(document.get(key)))
        sample, winner = _vote(records, paired=key == "history")
        if found := _session(winner, sample, records, document, path):
            return found
    if "simulations" in document:
        return _read(iter(listed(document["simulations"])), path)
    return [atif.read(inner, path) for inner in map(mapping, document.values()) if atif.recognises(inner)]


def _whole(document: Json) -> Format | None:
    return next((known for known in FORMATS if known.document and known.document(document)), None)


def _vote(values: Iterator[object], *, paired: bool = False) -> tuple[list[object], Format | None]:
    """The first values, and the format that most of them have, so that a stray one changes nothing."""
    sample: list[object] = []
    votes = [0] * len(FORMATS)
    for value in values:
        sample.append(value)
        record = mapping((listed(value) or [value])[0] if paired else value)
        for number, known in enumerate(FORMATS):
            votes[number] += bool(known.record and known.record(record))
        enough = len(sample) >= _ENOUGH_VOTES and (max(votes) >= _ENOUGH_VOTES or _holds_sessions(value))
        if enough or len(sample) == _MOST_SAMPLED:
            break
    return sample, FORMATS[votes.index(max(votes))] if any(votes) else None


def _holds_sessions(value: object) -> bool:
    return isinstance(value, list) or any(listed(mapping(value).get(key)) for key in (*_RECORD_KEYS, "steps"))


def _session(
    known: Format | None, sample: list[object], rest: Iterator[object], document: Json, path: str
) -> list[Recording]:
    if any(native.recognises(mapping(record)) for record in sample):
        return native.read(chain(sample, rest))
    return [known.read(Log(chain(sample, rest), document, path, sample))] if known else []
