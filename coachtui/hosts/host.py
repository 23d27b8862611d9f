"""All that shared code knows of a host. Each host's module ends in one of these records."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, NamedTuple, Protocol

from coachtui.events import Recording
from coachtui.hosts.payload import Payload, Say
from coachtui.hosts.report import Report
from coachtui.instructions import Loader
from coachtui.instructions.conventions import Home, Setting
from coachtui.logs.values import Json


class Setup(Protocol):
    """How our hooks get into a host. `add` and `remove` return whether there is anything to change."""

    @property
    def home(self) -> Home: ...

    def path(self, root: str | None) -> str:
        """The file for a project, or with None the user's."""

    def present(self, path: str) -> list[str]:
        """Our hooks' command lines, each once."""

    def add(self, path: str, command: str, dry_run: bool) -> bool: ...

    def remove(self, path: str, dry_run: bool) -> bool: ...


class Log(NamedTuple):
    path: str
    """As `logs.read` takes it."""
    modified: float
    title: str


class Host(NamedTuple):
    name: str
    title: str
    programs: tuple[str, ...]
    """Its commands, by which we tell that it is installed."""
    read: Callable[[Payload], Report]
    answer: Callable[[Payload, Report, Say], dict[str, Any]]
    """What the hook prints."""
    takes_context: tuple[str, ...]
    """The events whose answer can add text for the model."""
    find_logs: Callable[[str], Iterator[Log]]
    """The logs of the sessions that began under a folder."""
    loads: Loader
    setup: Setup
    after_attach: str
    keeps_cwd: bool = False
    translate: Callable[[Json], Json] | None = None
    """Gives its payload's fields and events the names that most hosts use."""
    caller: Callable[[Json], str] | None = None
    """Where other hosts run its hooks too: the name of the one that sent a payload."""
    borrows_from: str = ""
    """The host whose attached hooks it runs as well."""
    in_a_worktree: Literal["own", "own and main", "main"] = "own"
    """Whose project settings it reads in a linked worktree."""
    off_switches: tuple[tuple[Setting, bool], ...] = ()
    """Its settings that stop all hooks, each with the value that does."""
    plugin: Callable[[str], str] | None = None
    """Given the project's root: the file that shows our plugin to be installed, or nothing."""


def log_files(paths: Iterable[str], read_log: Callable[[list[object]], Recording]) -> Iterator[Log]:
    """For a host that keeps each session in a file. Only the start of each is read."""
    from coachtui.logs.discover import first_records

    for path in paths:
        try:
            yield Log(path, os.path.getmtime(path), read_log(first_records(path)).info.title)
        except OSError:
            continue
