"""Path patterns: lines of a `.gitignore`, counted from the project's root."""

import re
from collections.abc import Sequence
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
    """Whether a path, counted from the root, is or lies under what the patterns name."""
    return bool(patterns and path) and (patterns == ("*",) or _spec(tuple(patterns)).match_file(path))


def literal(path: str) -> str:
    """A pattern for this very name, whatever its characters. A `*` stays a wildcard."""
    return re.sub(r"[\[\]?\\]|^[#!]", r"\\\g<0>", path)
