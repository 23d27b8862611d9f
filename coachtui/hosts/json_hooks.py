"""The setup of the hosts that keep command hooks in JSON settings, in groups under each event's name."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from coachtui.hosts.settings import Settings

SECONDS = 5


class JsonHooks(NamedTuple):
    host: str
    project_file: str
    user_folder: Callable[[], str]
    user_file: str
    events: tuple[str, ...]
    timeout: int = SECONDS
    """In the host's own unit."""

    def path(self, root: str | None) -> str:
        return os.path.join(root, self.project_file) if root else os.path.join(self.user_folder(), self.user_file)

    def present(self, path: str) -> list[str]:
        return self._settings(path).commands()

    def add(self, path: str, command: str, dry_run: bool) -> bool:
        settings = self._settings(path)
        settings.add(command, self.timeout)
        return _saved(settings, dry_run)

    def remove(self, path: str, dry_run: bool) -> bool:
        settings = self._settings(path)
        settings.remove()
        return _saved(settings, dry_run)

    def obstacles(self, path: str) -> list[str]:
        values = self._settings(path).values
        switch = values.get("hooksConfig")
        if values.get("disableAllHooks") or (isinstance(switch, dict) and switch.get("enabled") is False):
            return [f"{path} switches all hooks off, ours too."]
        return []

    def _settings(self, path: str) -> "Settings":
        from coachtui.hosts.settings import Settings

        return Settings(self.host, self.events, path)


def _saved(settings: "Settings", dry_run: bool) -> bool:
    if settings.changed and not dry_run:
        settings.save()
    return settings.changed
