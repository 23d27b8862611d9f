"""Other agents' logs, read into typed events. Hooks import single modules from here, so this one loads little."""

from collections.abc import Iterable

from coachtui.events import Recording

SHELLS = {
    "claude-code": (True, False),
    "codex": (False, False),
    "gemini": (False, False),
    "mini-swe-agent": (False, False),
    "openclaw": (False, False),
    "opencode": (False, False),
}
"""For the agents that start a new shell for each command: whether a `cd`, and an `export`, last all the same."""


class InFolder(str):
    """A file that `expand` came across in a folder. Nobody said that it is a log, so NotALog is only a warning."""


def expand(names: Iterable[str]) -> list[str]:
    """The names as given, each folder replaced by the files under it that may be logs, oldest first."""
    import os

    from coachtui.logs.folders import walk

    files: list[str] = []
    for name in names:
        files += map(InFolder, walk(name)) if name != "-" and os.path.isdir(name) else [name]
    return files


def read(name: str) -> list[Recording]:
    """The sessions in a file, or on standard input for "-". The format is told from the content."""
    from coachtui.logs.formats import recordings
    from coachtui.logs.source import load

    return recordings(load(name))
