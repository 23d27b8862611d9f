"""Values under a heading such as `password`, in CSV, Markdown or a database's table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.memory.secrets import Span
from coachtui.memory.secrets.names import Name
from coachtui.memory.secrets.values import LIKELY, is_secret

_WALLS = ("|", "│", "\t", ",", ";", "  ")
_LONGEST_ROW = 1000
_PADDING = " \r\"'`*"
_RULE = "-+=|:─┼├┤ \r"
_TITLE = r"(?:[A-Za-z#][\w-]{0,40}(?: [\w-]{1,20}){0,2})?"


class _Column(NamedTuple):
    wall: str
    width: int
    """The number of cells in a row."""
    index_in_row: int
    top: int


def in_columns(text: str, names: list[Name]) -> Iterator[Span]:
    read_to: dict[int, int] = {}  # so that no column is read twice
    for name in names:
        column = _headed_by(text, name)
        if column is None or name.start < read_to.get(column.index_in_row, 0):
            continue
        for at, row in _rows(text, column.top):
            cells = _cells(row, column.wall)
            if len(cells) == column.width:
                left, right = cells[column.index_in_row]
                value = row[left:right].strip(_PADDING)
                if is_secret(value, min(name.strength, LIKELY)):
                    yield (start := at + row.index(value, left)), start + len(value)
            elif not row or row.strip(_RULE):
                break
            read_to[column.index_in_row] = at + len(row)


def _headed_by(text: str, name: Name) -> _Column | None:
    after = text[name.end : name.end + 40].lstrip("\"'`*")
    if not after.startswith((*_WALLS, " |", " │", " \n", "\n", "\r")):
        return None
    start = text.rfind("\n", max(0, name.start - _LONGEST_ROW), name.start) + 1
    end = text.find("\n", name.end, name.end + _LONGEST_ROW)
    heading = text[start:end] if 0 < end - start < _LONGEST_ROW else ""
    wall = next((wall for wall in _WALLS if wall in heading.strip()), None)
    if wall is None or heading.rstrip().endswith((",", ";")):  # a list in source code
        return None
    titles = [heading[left:right].strip(_PADDING) for left, right in _cells(heading, wall)]
    index = next((n for n, title in enumerate(titles) if title.endswith(name.text)), None)
    if index is None or not all(re.fullmatch(_TITLE, title) for title in titles):
        return None
    return _Column(wall, len(titles), index, end + 1)


def _cells(row: str, wall: str) -> list[Span]:
    cell = r"\S++(?: \S++)*+" if wall == "  " else f"(?:^|(?<=[{wall}]))[^{wall}]*+"
    return [found.span() for found in re.finditer(cell, row)]


def _rows(text: str, start: int) -> Iterator[tuple[int, str]]:
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        yield start, text[start:end]
        start = end + 1
