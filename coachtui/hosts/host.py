"""All that shared code knows of a host. Each host's module ends in one of these records."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, Protocol

from coachtui.events import Recording, Reminder
from coachtui.hosts.payload import Payload
from coachtui.hosts.report import Report
from coachtui.instructions import Loader


class Setup(Protocol):
    """How our hooks get into a host. `add` and `remove` return whether there is anything to change."""

    def path(self, root: str | None) -> str:
        """The file for a project, or with None the user's."""

    def present(self, path: str) -> list[str]:
        """Our hooks' command lines, each once."""

    def add(self, path: str, command: str, dry_run: bool) -> bool: ...

    def remove(self, path: str, dry_run: bool) -> bool: ...

    def obstacles(self, path: str) -> list[str]:
        """What would keep our hooks from running."""


class Host(NamedTuple):
    name: str
    title: str
    read: Callable[[Payload], Report]
    answer: Callable[[Payload, Report, Reminder], dict[str, Any]]
    """What the hook prints."""
    find_logs: Callable[[str], Iterator[str]]
    """The logs of the sessions that began under a folder."""
    read_log: Callable[[list[object]], Recording]
    loads: Loader
    setup: Setup
    after_attach: str
    keeps_cwd: bool = False
