"""A search path on which no agent's client is found."""

import os
from pathlib import Path

CLIENTS = frozenset(("claude", "codex", "gemini", "copilot", "opencode", "pi", "cursor", "cursor-agent", "agent"))


def without_clients(search_path, scratch):
    """A folder that has a client gives way to one under `scratch`, with links to its other programs."""
    folders = []
    for number, folder in enumerate(filter(os.path.isdir, search_path.split(os.pathsep))):
        if any(os.path.lexists(os.path.join(folder, name)) for name in CLIENTS):
            others = Path(scratch, str(number))
            others.mkdir(parents=True)
            for name in set(os.listdir(folder)) - CLIENTS:
                (others / name).symlink_to(os.path.abspath(os.path.join(folder, name)))
            folder = str(others)
        folders.append(folder)
    return os.pathsep.join(folders)
