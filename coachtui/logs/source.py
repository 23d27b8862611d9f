"""From a file, however it was saved, to the JSON values in it. JSON Lines are read one at a time."""

import codecs
import json
import os
import re
from collections.abc import Generator, Iterable, Iterator
from io import TextIOWrapper
from itertools import chain
from typing import Any

from coachtui.errors import CoachError, NotALog
from coachtui.logs.unpacking import check_size, opened
from coachtui.logs.values import MAX_NESTING, too_deep, whole_characters
from coachtui.text import counted, decoded

MAX_LINE_CHARACTERS = 128 * 2**20

# Indented JSON, as `jq .` prints it, spreads each value over many lines.
_INDENTED = r"(?m)^[{\[][ \t]*\n[ \t]"
_OPENING_LINES = 4
_PADDING = "\ufeff\0\x1a\x1e \t\n"
_parse = json.JSONDecoder(strict=False).decode

# No decoded text has this mark, unlike U+FFFD, which hosts write for a command's binary output.
_UNREADABLE = "\udcff"
codecs.register_error("coachtui.mark", lambda error: (_UNREADABLE, getattr(error, "end", 0)))


class Source:
    """The values in a file, or on standard input for "-". Its warnings are complete once they have all been read."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.name = "standard input" if path == "-" else str(path)
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[Any]:
        try:
            check_size(0 if self.path == "-" else os.path.getsize(self.path))
            with opened(self.path, self.warnings) as stream:
                text = TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "coachtui.mark")
                yield from self._values(self._lines(text))
        except OSError as error:
            raise CoachError(f"cannot be read: {error.strerror or error}") from None

    def _lines(self, text: TextIOWrapper) -> Iterator[str]:
        number = unreadable = first = 0
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            number += 1
            if len(line) > MAX_LINE_CHARACTERS:
                raise CoachError(f"line {number}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
            if _UNREADABLE in line:
                unreadable, first = unreadable + line.count(_UNREADABLE), first or number
                line = line.replace(_UNREADABLE, "\ufffd")
            yield line
        if unreadable:
            replaced = f"replaced {counted(unreadable, 'unreadable character')}, first at line {first}"
            self.warnings.append(f"{replaced}; save the file as UTF-8")

    def _values(self, lines: Iterator[str]) -> Iterator[Any]:
        opening = _opening(lines)
        filled = [line for line in opening if line.strip(_PADDING)]
        if not filled:
            raise NotALog("the file is empty")
        indented = bool(re.search(_INDENTED, "".join(line[:4096] for line in opening)))
        fault = ""
        # Any one line may be damaged, and a document that has a record a line has commas between them.
        if not indented and sum(map(_is_record, filled)) >= _OPENING_LINES - 1:
            pieces: Iterable[str] = chain(opening, lines)
        else:
            text = "".join(chain(opening, lines))
            try:
                document = _value(text, 0)
            except ValueError as error:
                fault = str(error)
                pieces = re.split(r"(?<=\n)(?=[^\s}\]])" if indented else r"(?<=\n)", text)
            else:
                del text, opening, filled
                yield document
                return
        if (yield from self._records(pieces)):
            return
        if filled[0].lstrip().startswith(("{", "[")):
            raise NotALog(f"the JSON is cut off or damaged: {fault or 'no line of it is whole'}")
        raise NotALog("not an agent's log: it is neither JSON nor JSON Lines")

    def _records(self, pieces: Iterable[str]) -> Generator[Any, None, bool]:
        """The value in each piece that has one. Returns whether any was an object or a list."""
        line, found, damaged, first = 1, False, 0, 0
        for piece in pieces:
            if record := piece.strip(_PADDING):
                try:
                    value = _value(record, line)
                except ValueError:
                    damaged, first = damaged + 1, first or line
                else:
                    found = found or isinstance(value, dict | list)
                    yield value
            line += piece.count("\n") if "\n" in record else 1
        if damaged:
            self.warnings.append(f"skipped {counted(damaged, 'damaged or cut-off line')}, first at line {first}")
        return found


def head(path: str, size: int) -> str:
    """The text at the start of a file, or nothing if it cannot be read."""
    try:
        with opened(path, []) as stream:
            return decoded(stream.read(size), "replace")
    except (OSError, CoachError):
        return ""


def _opening(lines: Iterator[str]) -> list[str]:
    """Enough lines to tell JSON Lines from one document."""
    opening: list[str] = []
    filled = 0
    for line in lines:
        opening.append(line)
        filled += bool(line.strip(_PADDING))
        if filled == _OPENING_LINES:
            break
    return opening


def _is_record(line: str) -> bool:
    line = line.strip(_PADDING)
    return line[0] + line[-1] in ("{}", "[]")


def _value(text: str, line: int) -> Any:
    try:
        value = _parse(whole_characters(text))
        if text.count("{") + text.count("[") <= MAX_NESTING or not too_deep(value):
            return value
    except RecursionError:
        pass
    raise CoachError(f"{f'line {line}: ' if line else ''}nested deeper than the limit of {MAX_NESTING} levels")
