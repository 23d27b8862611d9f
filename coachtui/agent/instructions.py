"""A project's standing instructions to agents."""

import os

from coachtui.text import head_and_tail

NAME = "AGENTS.md"
LIMIT = 32_000


def read_instructions(root: str, folder: str) -> dict[str, str]:
    """The text of each AGENTS.md from the project's root down to the folder, by its path from the root."""
    parts = [part for part in os.path.relpath(folder, root).split(os.sep) if part != "."]
    found = {}
    for depth in range(len(parts) + 1):
        name = os.path.join(*parts[:depth], NAME)
        path = os.path.realpath(os.path.join(root, name))
        # A link in a cloned repository must not send one of the user's other files to a model.
        if os.path.commonpath([root, path]) == root and os.path.isfile(path) and os.access(path, os.R_OK):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                found[name] = head_and_tail(file.read(LIMIT * 32), LIMIT)
    return found
