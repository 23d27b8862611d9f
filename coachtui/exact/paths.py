"""Path patterns: lines of a `.gitignore`, counted from the project's root."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@lru_cache(maxsize=1024)
def _spec(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    # Git would take `./a` for a folder named `.`, which nobody means.
    return GitIgnoreSpec.from_lines(pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns)


def complaint(pattern: str) -> str:
    if pattern.startswith("#"):
        return "is a comment; put \\ before the #"
    try:
        _spec((pattern,))
    except (ValueError, re.error):
        return "is not a path pattern"
    return ""


def covers(patterns: Sequence[str], path: str) -> bool:
    """Whether a path, counted from the root, is or lies under what the patterns name.

    pathspec takes as long to load as two bare interpreters, so it is asked only where `fnmatch` cannot tell.
    """
    likely = tuple(pattern for pattern in patterns if path and all(piece in path for piece in _pieces(pattern)))
    if path.startswith(("/", "./")) or any(re.search(r"^!|^\./|//|\s$|[\\\[]|\*\*", _inner(each)) for each in likely):
        return _spec(likely).match_file(path)
    return any(_plainly_covers(pattern, path.split("/")) for pattern in likely)


@lru_cache(maxsize=4096)
def _pieces(pattern: str) -> tuple[str, ...]:
    """What every path that matches has in it."""
    return tuple(re.findall(r"[^*?/!.\s]+", re.split(r"[\\\[]", pattern)[0]))


def _inner(pattern: str) -> str:
    return pattern.removeprefix("**/") or pattern


def _plainly_covers(pattern: str, parts: list[str]) -> bool:
    names = _inner(pattern).strip("/").split("/")
    last = len(parts) - len(names) - pattern.endswith("/")
    is_anchored = "/" in pattern.rstrip("/") and not pattern.startswith("**/")
    starts = range(min(last, 0) + 1 if is_anchored else last + 1)
    return any(parts[start + len(names) - 1] and all(map(fnmatchcase, parts[start:], names)) for start in starts)


def literal(path: str) -> str:
    """A pattern for this very name, whatever its characters. A `*` stays a wildcard."""
    return re.sub(r"[\[\]?\\]|^[#!]", r"\\\g<0>", path)
