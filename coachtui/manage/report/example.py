"""The report on the bundled sessions. The agent is a script; the shell, the coach and the report are the real ones."""

import os

from coachtui.config import OFF
from coachtui.errors import CoachError
from coachtui.manage.history import Progress, unwatched
from coachtui.manage.report.building import build
from coachtui.manage.report.model import Report
from coachtui.memory.store import Store
from coachtui.runs.coaching import Observer, Seat, no_coach, rule_coach
from coachtui.runs.task import load_task
from coachtui.runs.task_run import TaskRun
from coachtui.shipped import tasks_folder

_SILENT_SESSIONS = 4


class Bakery(TaskRun):
    """Its sessions have the same names every time, and in the first ones the coach only records."""

    def __init__(self) -> None:
        super().__init__(load_task(os.path.join(tasks_folder(), "report", "bakery.toml")), self._coach_for)
        self._progress: Progress = unwatched

    def _open_session(self, seat: Seat) -> None:
        self._progress("Running the scripted sessions", len(self.sessions), len(self.task.sessions))
        super()._open_session(seat._replace(info=seat.info._replace(id=f"bakery-{len(self.sessions) + 1}")))

    def _coach_for(self, seat: Seat) -> Observer:
        return no_coach(seat) if len(self.sessions) < _SILENT_SESSIONS else rule_coach(seat)

    def report(self, progress: Progress = unwatched) -> Report:
        """Runs the sessions. Their steps stay in the store until the run is closed."""
        self._progress = progress
        outcome = self.run()
        if not outcome.ok:
            raise CoachError(f"the scripted sessions did not run through: {outcome.detail or outcome.verifier_output}")
        with Store.open(self.store_path) as store:
            report = build(store, os.path.join(self.scratch, "workspace"), model=OFF, progress=progress)
        return report._replace(first=0.0, last=0.0, warnings=(*report.warnings, "these sessions are scripted"))


def of_example(progress: Progress = unwatched) -> Report:
    with Bakery() as run:
        return run.report(progress)
