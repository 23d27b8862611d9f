"""Strict reading of the TOML files that people write. Every complaint names the file and the place."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NoReturn, TypeVar

from coachtui.errors import CoachError
from coachtui.text import decoded, undecodable

T = TypeVar("T")

SIZE_LIMIT = 4_000_000

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}


class Table:
    def __init__(self, values: Mapping[str, Any], path: str, place: str = "") -> None:
        self.values = values
        self._path = path
        self._place = place

    def fail(self, key: str, problem: str) -> NoReturn:
        raise CoachError(": ".join(filter(None, [self._path, self._place_of(key), problem])))

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                self.fail(key, f"unknown key; {suggestion(key, keys)}")

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The value of a key, which is required unless it has a default."""
        value = self.values.get(key, default)
        if value is None:
            self.fail(key, f"missing; it must be {_KINDS[kind]}")
        if type(value) is not kind:
            self.fail(key, f"must be {_KINDS[kind]}, not {_KINDS.get(type(value), 'a date or time')}")
        return value

    def text(self, key: str) -> str:
        value = self.get(key, str)
        if not value.strip():
            self.fail(key, "must not be empty")
        return value

    def number(self, key: str, default: int, least: int) -> int:
        value = self.get(key, int, default)
        if not least <= value < 10**12:
            self.fail(key, f"must be {least} or more, not {value}" if value < least else "is too large")
        return value

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts; a lone text counts as a list of one."""
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item.strip() for item in items):
            self.fail(key, "must be text in quotes or a list of such, none of it empty")
        return tuple(items)

    def table(self, key: str) -> "Table":
        return Table(self.get(key, dict, {}), self._path, self._place_of(key))

    def tables(self, key: str) -> list["Table"]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            self.fail(key, "must be a list of tables, each headed by [[double brackets]]")
        return [Table(item, self._path, f"{self._place_of(key)}[{n}]") for n, item in enumerate(items, 1)]

    def _place_of(self, key: str) -> str:
        return ".".join(filter(None, [self._place, key]))


def suggestion(word: str, choices: Iterable[str]) -> str:
    known = sorted(choices)
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known) or 'nothing here'}"


def read_table(path: str) -> Table:
    try:
        with open(path, "rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise CoachError(f"{path}: {error.strerror}") from None
    if len(data) > SIZE_LIMIT:
        raise CoachError(f"{path}: larger than {SIZE_LIMIT // 1_000_000} MB, so it is not read")
    try:
        text = decoded(data)
    except UnicodeDecodeError as error:
        raise CoachError(f"{path}: {undecodable(error)}") from None
    # A converter leaves the old byte order mark behind the new one.
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        return Table(tomllib.loads(text), path)
    except (ValueError, RecursionError) as error:
        raise CoachError(f"{path}: not valid TOML: {error}{_quoted(text, str(error))}") from None


def _quoted(text: str, complaint: str) -> str:
    """The text at the place that the parser names, escaped, since the cause may be a character that cannot be seen."""
    place = re.search(r"line (\d+), column (\d+)", complaint)
    if place is None:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
    if re.search(r"(?i)(?:key|token(?!s|_budget)|secret|password)|://.{0,400}@", line[:4000]):
        return "; the line is not shown, since it may hold a secret"
    return f": {line[max(column - 30, 0) : column + 30]!r}"
