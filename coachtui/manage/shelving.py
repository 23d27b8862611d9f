"""Entries as a person wants to meet them: what lasts first, near-identical ones once, each with its cure."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from coachtui import lessons
from coachtui.events import UserMessage
from coachtui.lessons.offers import permitted
from coachtui.lessons.view import Memory
from coachtui.memory.bank import row_of
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.steps.step import Step

Shelf = Literal["rule", "lesson", "session", "status"]
"""A `lesson` lasts for the project. What is on the last two shelves ends with its session."""
SHELVES: tuple[Shelf, ...] = get_args(Shelf)


class Folded(NamedTuple):
    entry: Entry
    twins: list[Entry]
    """They say nearly the same, and are not shown."""


def shelf_of(entry: Entry) -> Shelf:
    if entry.part == "status":
        return "status"
    if lessons.named(entry.kind).occasion and entry.scope != "request":
        return "rule"
    return "session" if entry.owner else "lesson"


def shelved(entries: Iterable[Entry]) -> list[Entry]:
    """By shelf, and on each the live ones first. Of lessons the most often seen lead, otherwise the newest."""

    def place(entry: Entry) -> tuple[int, bool, int, int]:
        shelf = shelf_of(entry)
        sightings = entry.support if shelf == "lesson" else 0
        return SHELVES.index(shelf), bool(entry.retired), -sightings, -row_of(entry.id)

    return sorted(entries, key=place)


def folded(entries: Iterable[Entry]) -> list[Folded]:
    """Of near-identical entries, the first stands for the rest."""
    found: dict[object, Folded] = {}
    for entry in entries:
        if first := found.get(gist := gist_of(entry)):
            first.twins.append(entry)
        else:
            found[gist] = Folded(entry, [])
    return list(found.values())


def gist_of(entry: Entry) -> object:
    """Equal for the same words, and for the same error of the same program with other arguments.

    Entries that stand differently are never alike: muting one must not hide that its twin still speaks.
    """
    standing = (entry.part == "status" and entry.kind, entry.muted, entry.pinned, entry.votes < 0, bool(entry.retired))
    if entry.source == "user" or not entry.quote:
        return standing, " ".join(entry.text.casefold().split()).rstrip(".")
    text = re.sub(r"`([^` ]*)[^`]*`", r"\1", entry.text)
    return standing, re.sub(r"\b\d+\b", "0", f"{text}\n{entry.quote}")


def cure_of(entry: Entry) -> str:
    """What the brief adds to the entry's text, such as "it worked without `--short`". Empty if nothing is known."""
    line, opening = lessons.line(entry), f"{entry.text}; "
    return line.removeprefix(opening) if line.startswith(opening) else ""


def is_cure_banned(store: Store, entry: Entry, session: str) -> bool:
    """Whether a person's rule forbids the cure, so that agents are not told of it."""
    step = Step(store.journal.last_seq(), session, 0, entry.at, UserMessage(""))
    return cure_of(permitted(entry, step, Memory(store, step))) != cure_of(entry)
