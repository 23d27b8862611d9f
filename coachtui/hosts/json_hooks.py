"""The setup of the hosts that keep command hooks in JSON settings, under each event's name."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from coachtui.events import EMPTY
from coachtui.instructions.conventions import Home, Setting
from coachtui.instructions.settings import values_of
from coachtui.logs.values import mapping

if TYPE_CHECKING:
    from coachtui.hosts.settings import Settings

SECONDS = 5
FINISH_WAIT = "--finish-wait="
"""In a hook's command line. The host's time-out is set by it, so the hook never waits for longer than its host."""


def finish_wait_in(command: str) -> int:
    seconds = command.partition(FINISH_WAIT)[2].partition(" ")[0]
    return int(seconds) if seconds.isdecimal() else 0


class JsonHooks(NamedTuple):
    host: str
    project_file: str
    home: Home
    user_file: str
    events: tuple[str, ...]
    hook: Mapping[str, Any] = {"type": "command", "command": "", "timeout": SECONDS}
    """One hook, with an empty text where the command goes. Its time-out is in the host's own unit."""
    grouped: bool = True
    """Whether an event lists groups of hooks, or the hooks themselves."""
    preamble: Mapping[str, Any] = EMPTY
    """What a file must have besides its hooks."""
    allows_comments: bool = False

    def path(self, root: str | None) -> str:
        return os.path.join(root, self.project_file) if root else os.path.join(self.home.path(), self.user_file)

    def present(self, path: str) -> list[str]:
        return self._settings(path).commands()

    def add(self, path: str, command: str, dry_run: bool) -> bool:
        settings = self._allowing(finish_wait_in(command))._settings(path)
        settings.add(command, self.preamble)
        return self._saved(settings, dry_run)

    def remove(self, path: str, dry_run: bool) -> bool:
        settings = self._settings(path)
        settings.remove()
        return self._saved(settings, dry_run)

    def _allowing(self, wait: int) -> "JsonHooks":
        longer = {key: value // SECONDS * (SECONDS + wait) for key, value in self.hook.items() if type(value) is int}
        return self._replace(hook={**self.hook, **longer})

    def _settings(self, path: str) -> "Settings":
        from coachtui.hosts.settings import Settings

        return Settings(
            path, self.host, self.hook, self.events, grouped=self.grouped, allows_comments=self.allows_comments
        )

    def _saved(self, settings: "Settings", dry_run: bool) -> bool:
        if settings.changed and not dry_run:
            settings.save(self.preamble, self.project_file)
        return settings.changed


def plugin_in(home: Home, setting: Setting) -> Callable[[str], str]:
    """For a host that lists its plugins as `NAME@MARKETPLACE`. The last file to name ours decides."""

    def find(root: str) -> str:
        found = ""
        for path, plugins in values_of(setting, home.path(), root):
            for name, state in mapping(plugins).items():
                if name.startswith("coachtui@"):
                    found = path if mapping(state).get("enabled", state) is True else ""
        return found

    return find
