"""Other agents' logs, read into typed events. Hooks import single modules from here, so this one loads little."""

import os
from collections.abc import Iterable

from coachtui.events import Recording

SHELLS = {
    "claude-code": (True, False),
    "codex": (False, False),
    "copilot": (False, False),
    "gemini": (False, False),
    "mini-swe-agent": (False, False),
    "openclaw": (False, False),
    "opencode": (False, False),
    "pi": (False, False),
}
"""For the agents that start a new shell for each command: whether a `cd`, and an `export`, last all the same."""


class InFolder(str):
    """A file that `expand` came across in a folder. Nobody said that it is a log, so NotALog is only a warning."""


def expand(names: Iterable[str]) -> list[str]:
    """The names as given, each folder replaced by the files under it that may be logs, oldest first.

    A file that another of them links to is left out, since it is read with that one.
    """
    from coachtui.logs.folders import walk
    from coachtui.logs.links import without_linked

    files: list[str] = []
    for name in names:
        files += map(InFolder, walk(name)) if name != "-" and os.path.isdir(name) else [name]
    return without_linked(files)


def split_name(name: str) -> tuple[str, str]:
    """The file that a name means, and the session in it: `opencode.db#ses_1` is one of a database's many."""
    path, _, session = str(name).rpartition("#")
    return (path, session) if os.path.isfile(path) and not os.path.exists(name) else (name, "")


def read(name: str) -> list[Recording]:
    """The sessions in a file, or on standard input for "-". The format is told from the content."""
    from coachtui.logs.formats import recordings

    return recordings(name)
