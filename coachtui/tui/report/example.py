"""The report of the bundled sessions, whose steps can be opened like any others."""

import threading

from coachtui.manage.history import Progress
from coachtui.manage.report.example import Bakery
from coachtui.manage.report.model import Report
from coachtui.tui.links import Source
from coachtui.tui.repairs import Repairs
from coachtui.tui.report.screen import ReportScreen


class ExampleScreen(ReportScreen):
    def __init__(self, source: Source) -> None:
        self._run = Bakery()
        repairs = Repairs(source.repairs.project, watching=True)
        super().__init__(Source(self._run.store_path, repairs, "A task's memory ends with it."))
        self.steps = self.source

    def on_unmount(self) -> None:
        self._run.stop()
        threading.Thread(target=self._run.close).start()

    def subject(self) -> str:
        return "the bundled sessions"

    def make(self, since: float, progress: Progress) -> Report:
        return self._run.report(progress)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("apply", "period") and super().check_action(action, parameters)
