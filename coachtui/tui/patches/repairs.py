"""A project's patches as the screens know them. Repairs run in a thread, and outlast the screen that began them."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from coachtui import config
from coachtui.coach.active import active_provider
from coachtui.coach.loading import Provider
from coachtui.places import Project
from coachtui.repair.patch import Patch, Phase, Progress

if TYPE_CHECKING:
    from coachtui.repair.repairer import Repairer


class Known(NamedTuple):
    """Replaced whole by the repair's thread, so a screen never sees half a change."""

    patches: tuple[Patch, ...] = ()
    """Oldest first."""
    latest: Patch | None = None
    """The one that is being worked on, or was last."""
    phase: Phase = "done"
    trouble: str = ""
    watching: bool = False
    """They are a task's own, which the person only watches."""


class Repairs:
    def __init__(self, project: Project, watching: bool = False) -> None:
        self.project = project
        self.known = Known(watching=watching)
        self._repairer: Repairer | None = None
        self._thread = threading.Thread()

    @property
    def busy(self) -> bool:
        return self._thread.is_alive()

    def provider(self) -> Provider:
        return active_provider(self.project, config.load().provider)

    def hear(self, progress: Progress) -> None:
        phase, patch = progress
        patches = {known.id: known for known in (*self.known.patches, patch) if known.id}
        self.known = self.known._replace(patches=tuple(patches.values()), latest=patch, phase=phase)

    def load(self) -> None:
        if not (self.known.watching or self.busy):
            self._start(lambda repairer: None)

    def begin(self, work: Callable[["Repairer"], Patch]) -> None:
        self.known = self.known._replace(latest=None, phase="evidence", trouble="")
        self._start(work)

    def _start(self, work: Callable[["Repairer"], Patch | None]) -> None:
        def run() -> None:
            from coachtui.repair.repairer import Repairer

            try:
                self._repairer = Repairer.of_project(self.project, on_progress=self.hear)
                latest = work(self._repairer)
                self.known = Known(tuple(self._repairer.history()), latest)
            except Exception as error:
                self.known = self.known._replace(phase="done", trouble=str(error))

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        if self._repairer and self.busy:
            self._repairer.stop()
