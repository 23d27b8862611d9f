"""From a file, however it was saved, to the JSON values in it."""

import codecs
import gzip
import io
import json
import os
import re
import sys
import zlib
from typing import Any, BinaryIO, NamedTuple

from coachtui.errors import CoachError, NotALog
from coachtui.logs.values import MAX_NESTING, too_deep
from coachtui.text import counted

MAX_LOG_BYTES = 512 * 2**20
MAX_LINE_CHARACTERS = 128 * 2**20

_ARCHIVES = {b"PK\x03\x04": "zip", b"BZh": "bzip2", b"\xfd7zXZ": "xz", b"\x28\xb5\x2f\xfd": "zstd"}
_SURROGATE_ESCAPES = r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})"
_parse = json.JSONDecoder(strict=False).decode


class Source(NamedTuple):
    name: str
    values: list[Any]
    warnings: tuple[str, ...]


def load(name: str) -> Source:
    shown = "standard input" if name == "-" else str(name)
    warnings: list[str] = []
    try:
        if name == "-":
            data = _unpacked(sys.stdin.buffer, shown, warnings)
        else:
            with open(name, "rb") as file:
                _check_size(os.fstat(file.fileno()).st_size, shown)
                data = _unpacked(file, shown, warnings)
    except OSError as error:
        raise CoachError(f"{shown}: cannot be read: {error.strerror or error}") from None
    values = _values(_decoded(data, warnings), shown, warnings)
    return Source(shown, values, tuple(warnings))


def head(path: str, size: int) -> str:
    """The text at the start of a file, or nothing if it cannot be read."""
    try:
        with open(path, "rb") as file:
            data = file.read(size)
        if data.startswith(b"\x1f\x8b"):
            data = zlib.decompressobj(wbits=31).decompress(data, size)
    except (OSError, zlib.error):
        return ""
    return _decoded(data, [])


def _unpacked(file: BinaryIO, name: str, warnings: list[str]) -> bytes:
    data = _bounded(file, name, warnings)
    if data.startswith(b"\x1f\x8b"):
        data = _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)), name, warnings)
    archive = next((kind for magic, kind in _ARCHIVES.items() if data.startswith(magic)), "")
    if archive or data[257:263] in (b"ustar\0", b"ustar "):
        raise NotALog(f"{name}: this is a {archive or 'tar'} file; unpack it first")
    return data


def _check_size(size: int, name: str) -> None:
    if size > MAX_LOG_BYTES:
        raise CoachError(f"{name}: larger than the limit of {MAX_LOG_BYTES // 2**20} MiB; split the log")


def _bounded(file: Any, name: str, warnings: list[str]) -> bytes:
    """Read piece by piece, so that an endless stream or a gzip bomb is refused at the limit."""
    pieces, size = [], 0
    try:
        while piece := file.read1(2**20):
            size += len(piece)
            _check_size(size, name)
            pieces.append(piece)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        if not pieces:
            raise CoachError(f"{name}: the gzip data is damaged") from None
        warnings.append("the gzip data is cut off or damaged; read up to there")
    return b"".join(pieces)


def _decoded(data: bytes, warnings: list[str]) -> str:
    encoding = json.detect_encoding(data)
    try:
        # Not final, so that a character cut in half at the very end is left out like the rest of its line.
        text = codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError:
        text = data.decode(encoding, "replace")
        if encoding == "utf-8" and text.replace("\ufffd", "").isascii():
            text = data.decode("cp1252", "replace")
            warnings.append("not UTF-8; read as Windows-1252")
        else:
            warnings.append(f"replaced {counted(text.count(chr(0xFFFD)), 'unreadable character')}")
    if "\\ud" in text or "\\uD" in text:
        # Hosts cut text in the middle of an emoji, and the half that is left cannot be stored or printed.
        text = re.sub(_SURROGATE_ESCAPES, lambda found: "\ufffd" if found[1] else found[0], text)
    return text if "\n" in text else text.replace("\r", "\n")


def _values(text: str, name: str, warnings: list[str]) -> list[Any]:
    if not text.strip():
        raise NotALog(f"{name}: the file is empty")
    try:
        return [_value(text, name)]
    except ValueError as error:
        fault = error
    # Indented JSON, as `jq .` prints it, spreads each value over many lines.
    indented = re.search(r"(?m)^[{\[][ \t\r]*\n[ \t]", text[:4096])
    values, damaged, line = [], [], 1
    for piece in re.split(r"\n(?=[^\s}\]])", text) if indented else text.split("\n"):
        if len(piece) > MAX_LINE_CHARACTERS:
            raise CoachError(f"{name}, line {line}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters")
        if record := piece.strip("\ufeff\0\x1a\x1e \t\r\n"):
            try:
                values.append(_value(record, f"{name}, line {line}"))
            except ValueError:
                damaged.append(line)
        line += 1 + (piece.count("\n") if indented else 0)
    if not any(isinstance(value, dict | list) for value in values):
        if text.lstrip().startswith(("{", "[")):
            raise NotALog(f"{name}: the JSON is cut off or damaged: {fault}")
        raise NotALog(f"{name}: not an agent's log: it is neither JSON nor JSON Lines")
    if damaged:
        warnings.append(f"skipped {counted(len(damaged), 'damaged or cut-off line')}, first at line {damaged[0]}")
    return values


def _value(text: str, place: str) -> Any:
    try:
        value = _parse(text)
        if text.count("{") + text.count("[") <= MAX_NESTING or not too_deep(value):
            return value
    except RecursionError:
        pass
    raise CoachError(f"{place}: nested deeper than the limit of {MAX_NESTING} levels")
