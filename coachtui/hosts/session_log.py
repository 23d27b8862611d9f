"""A look into the log of a running session, for what its host's hooks do not tell."""

import mmap
import os
from collections.abc import Iterator

from coachtui.logs.values import Json, embedded

_TAIL = 4_000_000
_HEAD = 2**16


def newest_with(word: str, path: str) -> Iterator[Json]:
    """The records at the end of the log that hold a word in quotation marks, newest first."""
    if not _is_readable(path):
        return
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        earliest, end = max(0, len(log) - _TAIL), len(log)
        while (found := log.rfind(f'"{word}"'.encode(), earliest, end)) >= 0:
            stop = log.find(b"\n", found)
            end = max(log.rfind(b"\n", earliest, found) + 1, earliest)
            yield embedded(log[end : stop if stop >= 0 else None].decode("utf-8", "replace"))


def beginning(path: str) -> str:
    if not _is_readable(path):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_HEAD)


def _is_readable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK) and os.path.getsize(path) > 0
