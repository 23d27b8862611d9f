"""Histories with their right answers. A coach is given the sessions and never the segments."""

import json
import os
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from coachtui import logs
from coachtui.errors import CoachError
from coachtui.events import Action, Event, Recording, Result
from coachtui.lessons.kind import shared
from coachtui.memory.entry import Entry

_CHARACTERS_PER_TOKEN = 4
_KEYS = ("log", "steps", "window", "when", "mentions", "kind")


class Need(NamedTuple):
    """A reminder is due from step `first` to step `last`."""

    first: int
    last: int
    mentions: tuple[str, ...]
    """What a right reminder holds, all of it, in any case. Empty when that is not known."""
    when: Literal["before", "after"] = "before"
    """`before`: one that comes with the result of step `last` is late."""

    def is_told_by(self, text: str) -> bool:
        return all(word.casefold() in text.casefold() for word in self.mentions)


class Segment(NamedTuple):
    """A stretch of one session, both ends included, that calls for one reminder or for silence."""

    session: str
    first: int
    last: int
    need: Need | None
    kind: str


class History(NamedTuple):
    name: str
    sessions: tuple[Recording, ...]
    """In order, each with an id of its own."""
    segments: tuple[Segment, ...]

    @property
    def tokens(self) -> int:
        return sum(tokens_in(session.events) for session in self.sessions)


def content_of(entry: Entry) -> str:
    """All that a reminder could pass on from an entry, with what worked instead."""
    return f"{entry.text} {shared(entry).instead}"


def tokens_in(events: Iterable[Event]) -> int:
    """An estimate from the characters."""
    characters = 0
    for event in events:
        if isinstance(event, Action):
            characters += sum(len(str(part)) for part in (event.command, *event.paths, *event.args.values()))
        else:
            characters += len(event.output if isinstance(event, Result) else getattr(event, "text", ""))
    return characters // _CHARACTERS_PER_TOKEN


def read_labels(path: str) -> History:
    """A label file and the logs that it names. docs/evaluation.md has the format."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        lines = file.readlines()
    sessions: dict[str, Recording] = {}
    segments: list[Segment] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            label = _label(line)
            name = os.path.normpath(label["log"])
            if name not in sessions:
                sessions[name] = _session(os.path.join(os.path.dirname(path), name), name)
            if len(label) > 1:
                segments.append(_segment(label, sessions[name], segments))
        except CoachError as error:
            raise CoachError(f"{path}, line {number}: {error}") from None
    if not segments:
        raise CoachError(f"{path}: no line labels any `steps`")
    return History(path, tuple(sessions.values()), tuple(segments))


def _label(line: str) -> dict[str, Any]:
    try:
        label = json.loads(line)
    except (ValueError, RecursionError):
        label = None
    if not isinstance(label, dict) or not isinstance(label.get("log"), str):
        raise CoachError('a label is a JSON object such as {"log": "monday.jsonl", "steps": [1, 9]}')
    if unknown := [key for key in label if key not in _KEYS]:
        raise CoachError(f"unknown key {unknown[0]!r}; the keys are {', '.join(_KEYS)}")
    return label


def _session(path: str, name: str) -> Recording:
    if not os.path.isfile(path):
        raise CoachError(f"there is no file {path}")
    recordings = logs.read(path)
    if len(recordings) > 1:
        raise CoachError(f"{name} holds {len(recordings)} sessions, and a labelled log must hold one")
    return recordings[0]._replace(info=recordings[0].info._replace(id=name))


def _segment(label: dict[str, Any], session: Recording, earlier: list[Segment]) -> Segment:
    steps = sum(not isinstance(event, Result) for event in session.events)
    first, last = _span(label, "steps", 1, steps)
    for other in earlier:
        if other.session == session.info.id and other.first <= last and first <= other.last:
            raise CoachError(f"these steps overlap steps {other.first} to {other.last}")
    need = _need(label, first, last) if label.keys() & {"window", "when", "mentions"} else None
    return Segment(session.info.id, first, last, need, str(label.get("kind", "need" if need else "silence")))


def _need(label: dict[str, Any], first: int, last: int) -> Need:
    mentions, when = label.get("mentions", []), label.get("when", "before")
    if not isinstance(mentions, list) or not all(isinstance(word, str) and word.strip() for word in mentions):
        raise CoachError("`mentions` must be a list of words")
    if when not in ("before", "after"):
        raise CoachError('`when` must be "before" or "after"')
    return Need(*_span(label, "window", first, last), tuple(mentions), when)


def _span(label: dict[str, Any], key: str, least: int, most: int) -> tuple[int, int]:
    match label.get(key):
        case [int(first), int(last)] if least <= first <= last <= most:
            return first, last
    raise CoachError(f"`{key}` must be [first, last], within steps {least} to {most}")
