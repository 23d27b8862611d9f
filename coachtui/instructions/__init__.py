"""A project's standing instructions to agents."""

import os
from collections.abc import Callable, Sequence

from coachtui.events import Instructions
from coachtui.text import head_and_tail

NAMES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
LIMIT = 32_000


Loader = Callable[[str, str, Sequence[str]], list[Instructions]]
"""The files that an agent has loaded, given the project's root, the folder that it began in and those it has been in.

A file's `path` counts from the root, unless it lies outside.
"""


def of_any_host(root: str, start: str, visited: Sequence[str] = ()) -> list[Instructions]:
    """For an agent whose habits are unknown."""
    found = {path: text for folder in (start, *visited) for path, text in instruction_files(root, folder).items()}
    return [
        Instructions(path, text, folder=os.path.dirname(path).removesuffix(".claude").rstrip("/"))
        for path, text in found.items()
    ]


def of_project(root: str) -> list[Instructions]:
    """Every file that some host may load for work somewhere in the project."""
    return of_any_host(root, root)


def instruction_files(root: str, folder: str, names: Sequence[str] = NAMES) -> dict[str, str]:
    """The text of each such file from the project's root down to the folder, by its path from the root."""
    parts = [part for part in os.path.relpath(os.path.realpath(folder), root).split(os.sep) if part != "."]
    found: dict[str, str] = {}
    for name in (os.path.join(*parts[:depth], name) for depth in range(len(parts) + 1) for name in names):
        if os.path.isfile(os.path.join(root, name)):
            found.setdefault(os.path.realpath(os.path.join(root, name)), name)
    # A link in a cloned repository must not bring in one of the user's other files.
    inside = (path for path in found if os.path.commonpath([root, path]) == root and os.access(path, os.R_OK))
    return {found[path]: _text(path) for path in inside}


def _text(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        return head_and_tail(file.read(LIMIT * 32).removeprefix("\ufeff"), LIMIT)
