"""A project's standing instructions to agents."""

import os
from collections.abc import Sequence

from coachtui.text import head_and_tail

NAMES = ("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md")
LIMIT = 32_000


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
