"""Entries with their data decoded, less those of a provider's own kind that merely shares a name with ours."""

from collections.abc import Iterable
from typing import Any

from coachtui.lessons.kind import D, decode
from coachtui.memory.entry import Entry


def fits(layout: Any, entry: Entry) -> bool:
    return all(name in entry.data or name in layout._field_defaults for name in layout._fields)


def decoded(layout: type[D], entries: Iterable[Entry]) -> list[tuple[Entry, D]]:
    return [(entry, decode(layout, entry.data)) for entry in entries if fits(layout, entry)]


def data_of(layout: type[D], entry: Entry | None) -> D | None:
    return decode(layout, entry.data) if entry and fits(layout, entry) else None
