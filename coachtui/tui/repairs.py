"""A project's patches as the screens know them. Repairs run in a thread, and outlast the screen that began them."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from coachtui import config
from coachtui.coach.active import active_provider
from coachtui.coach.loading import Provider
from coachtui.coach.upkeep import start_if_behind
from coachtui.places import Project
from coachtui.repair.patch import Patch, Phase, Progress, Shift
from coachtui.tui.screen import TROUBLE

if TYPE_CHECKING:
    from coachtui.repair.repairer import Repairer


RELOAD_SECONDS = 3


class Known(NamedTuple):
    """Replaced whole by the repair's thread, so a screen never sees half a change."""

    patches: tuple[Patch, ...] = ()
    """Oldest first."""
    latest: Patch | None = None
    """The one that is being worked on, or was last."""
    phase: Phase | Literal["starting"] = "done"
    trouble: str = ""
    watching: bool = False
    """They are a task's own, which the person only watches."""

    def shifts_in(self, session: str) -> dict[int, tuple[Patch, Shift]]:
        """By step: the latest patch, in force or proposed, that decides it otherwise."""
        standing = (patch for patch in self.patches if patch.state in ("active", "proposed"))
        return {
            shift.number: (patch, shift) for patch in standing for shift in patch.shifts if shift.session == session
        }


class Repairs:
    def __init__(self, project: Project, watching: bool = False) -> None:
        self.project = project
        self.known = Known(watching=watching)
        self._repairer: Repairer | None = None

    def provider(self) -> Provider:
        return active_provider(self.project, config.load().provider)

    def hear(self, progress: Progress) -> None:
        phase, patch = progress
        patches = {known.id: known for known in (*self.known.patches, patch) if known.id}
        self.known = self.known._replace(patches=tuple(patches.values()), latest=patch, phase=phase)

    def load(self) -> None:
        """Read the history again: another process may have added to it."""
        if not self.known.watching and self.known.phase == "done":
            threading.Thread(target=self._load, args=(self.known,), daemon=True).start()

    def _load(self, before: Known) -> None:
        from coachtui.repair.repairer import Repairer

        try:
            repairer = Repairer.of_project(self.project)
            start_if_behind(repairer.folder, repairer.provider)
            patches = tuple(repairer.history())
            latest = next((p for p in patches if before.latest and p.id == before.latest.id), before.latest)
            after = before._replace(patches=patches, latest=latest)
        except TROUBLE as error:
            after = before._replace(trouble=str(error))
        if self.known is before:
            self.known = after

    def begin(self, work: Callable[["Repairer"], Patch]) -> None:
        def run() -> None:
            from coachtui.repair.repairer import Repairer

            try:
                self._repairer = Repairer.of_project(self.project, on_progress=self.hear)
                latest = work(self._repairer)
                self.known = Known(tuple(self._repairer.history()), latest)
            except Exception as error:
                self.known = self.known._replace(phase="done", trouble=str(error))

        self.known = self.known._replace(latest=None, phase="starting", trouble="")
        threading.Thread(target=run, daemon=True).start()

    def stop(self) -> None:
        if self._repairer and self.known.phase != "done":
            self._repairer.stop()
