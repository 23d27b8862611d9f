"""The report, made while the person watches its progress."""

import os
import time
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from coachtui.coach import loading
from coachtui.errors import CoachError
from coachtui.events import Recording
from coachtui.manage.history import Progress, recording_in
from coachtui.manage.report import wording
from coachtui.manage.report.applying import apply, change_for
from coachtui.manage.report.building import build
from coachtui.manage.report.model import Place, Report
from coachtui.memory.retention import DAY
from coachtui.memory.store import Store
from coachtui.text import counted
from coachtui.tui.lines import clip, diff, line, wrap
from coachtui.tui.links import Source, ToExample, ToStep
from coachtui.tui.report.chart import chart
from coachtui.tui.report.drawing import Finding, has_more, sheet_of
from coachtui.tui.screen import TROUBLE, CoachScreen
from coachtui.tui.session.replay import ReplayScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.choices import Choices
from coachtui.tui.widgets.dialogs import Confirm, Pick
from coachtui.tui.widgets.panes import Page
from coachtui.tui.wording import date

_PERIODS = {0: "All sessions", 30: "The last 30 days", 7: "The last 7 days", 1: "The last 24 hours"}
_EARLIER_LOGS = 3
"""So many of a row's earlier logs are replayed before the one that is opened, so that the coach knows the mistake."""
_BAR = 30


class ReportScreen(CoachScreen[None]):
    AUTO_FOCUS = "#findings"
    SECTION = "report"
    LEADING = ("open", "example", "each", "apply", "everything", "period")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Step", tooltip="Go to the row's latest step"),
        Binding("e", "each", "Each time", tooltip="Choose among all of the row's steps"),
        Binding("a", "apply", "Add lines", tooltip="Add the drafted lines to the instruction file"),
        Binding("v", "everything", "All", tooltip="Show all rows, or only the first of each section"),
        Binding("s", "period", "Since", tooltip="Choose how far back the report goes"),
        Binding("x", "example", "Example", tooltip="See the report of the bundled sessions"),
        Binding("right_square_bracket", "section(1)", show=False, tooltip="Next section"),
        Binding("left_square_bracket", "section(-1)", show=False, tooltip="Previous section"),
    ]

    def __init__(self, source: Source) -> None:
        """On the logs of a replay, or else on the project's sessions."""
        super().__init__()
        if "-" in source.logs:
            raise CoachError("A report reads the logs again, and standard input cannot be read twice.")
        self.source, self.root = source, source.repairs.project.root
        self.steps = Source.of_project(source.repairs)
        """Where the steps are that are in no log."""
        self.report: Report | None = None
        self._days, self._everything = 0, False
        self._job: object = None
        self._progress = ("", 0, 0)
        self.top, self.chart = TopBar(), Page("Holds, and what the agent did next", "chart")
        self.list = Choices[Finding](id="findings").add_class("leading")

    def compose(self) -> ComposeResult:
        self.chart.display = self.chart.can_focus = False
        yield self.top
        yield self.chart
        yield self.list
        yield KeyBar()

    def on_mount(self) -> None:
        self._begin()
        self.set_interval(0.2, self._show_progress)

    def on_unmount(self) -> None:
        self._job = None

    def subject(self) -> str:
        return counted(len(self.source.logs), "log") if self.source.logs else os.path.basename(self.root)

    def make(self, since: float, progress: Progress) -> Report:
        """In a thread. Just looking must not leave a store behind."""
        path = self.steps.store_path
        with Store.open(path) if os.path.exists(path) else Store.scratch() as store:
            return build(store, self.root, names=self.source.logs, since=since, progress=progress)

    def _begin(self) -> None:
        self._job = job = object()
        self.report, self._progress, self.chart.display = None, ("Looking for sessions", 0, 0), False

        def progress(label: str, done: int, total: int) -> None:
            if self._job is not job:
                raise _Abandoned
            self._progress = (label, done, total)

        def work() -> Report | str:
            try:
                return self.make(time.time() - self._days * DAY if self._days else 0.0, progress)
            except (*TROUBLE, _Abandoned) as error:
                return str(error)

        self.top.show(f"Report on {self.subject()}")
        self._show_progress()
        self.refresh_bindings()
        self.background(work, self._take, "report")

    def _show_progress(self) -> None:
        if self._job and self.report is None:
            label, done, total = self._progress
            filled = _BAR * done // total if total else 0
            bar = line(("━" * filled, "name"), ("─" * (_BAR - filled), "faint"), f" {done}/{total}" * bool(total))
            self.list.show(lambda width: [line(f"{label}…"), bar])

    def _take(self, report: Report | str) -> None:
        self._job = None
        if isinstance(report, str):
            self.list.show(lambda width: wrap(report, width, "bad"))
            return
        self.report, self.chart.display = report, bool(report.holds)
        self.chart.show(
            lambda width: chart(report.days, width, 6 if self.has_class("-tall") else 2) if report.holds else []
        )
        self.top.show(
            f"Report on {self.subject()}", state=line((_PERIODS[self._days].lower() * bool(self._days), "coach"))
        )
        self._list(rewind=True)

    def _list(self, rewind: bool) -> None:
        if self.report and self.report.sessions:
            self.list.entitle(wording.summary(self.report).rstrip("."))
            self.list.offer(partial(sheet_of, self.report, self._everything), rewind)
        else:
            self.list.entitle("")
            self.list.say(
                "No session in that time. Press s to go further back."
                if self._days
                else "This project has no recorded session, and no agent's log was found for it.\n\n"
                "Press x for the report of some bundled, scripted sessions."
            )
        self.refresh_bindings()

    def on_choices_moved(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        report, places = self.report, self.list.current.places if self.list.current else ()
        able = {
            "open": bool(places),
            "each": len(places) > 1,
            "apply": bool(report and report.drafts),
            "everything": bool(report and has_more(report)),
            "example": bool(report and not report.sessions),
        }
        return able[action] if action in able else super().check_action(action, parameters)

    def action_section(self, direction: int) -> None:
        self.list.to_group(lambda finding: finding.section, direction)

    def action_everything(self) -> None:
        self._everything, chosen = not self._everything, self.list.current
        self._list(rewind=False)
        self.list.place(next((place for place, spot in enumerate(self.list.spots) if spot.item == chosen), 0))

    def action_period(self) -> None:
        def begin(days: int | None) -> None:
            if days is not None:
                self._days = days
                self._begin()

        periods = list(_PERIODS)
        self.app.push_screen(
            Pick("Since", periods, lambda days, _: line(_PERIODS[days]), periods.index(self._days)), begin
        )

    def action_example(self) -> None:
        self.post_message(ToExample(self.source))

    @on(Choices.Chosen)
    def action_open(self) -> None:
        if (finding := self.list.current) and finding.places:
            self._open(finding.places)

    def action_each(self) -> None:
        if finding := self.list.current:
            places = finding.places
            picker = Pick("Each time", range(len(places)), lambda index, width: _draw_place(places[index], width))
            self.app.push_screen(picker, lambda index: None if index is None else self._open(places[index:]))

    def _open(self, places: Sequence[Place]) -> None:
        """The first of them. The others are earlier."""

        def read() -> list[tuple[str, Recording]]:
            logs = list(dict.fromkeys((each.log, each.session) for each in places if each.log))[: _EARLIER_LOGS + 1]
            return [(log, recording_in(log, session)) for log, session in reversed(logs)]

        def show(logs: list[tuple[str, Recording]]) -> None:
            self.app.clear_notifications()
            if self.is_active:
                self.visit(lambda: ReplayScreen.of(logs, loading.shipped(), self.source.repairs).at(places[0].step))

        if places[0].log:
            self.tell("Reading the log…")
            self.background(read, show, "log")
        else:
            self.post_message(ToStep(self.steps, places[0].session, places[0].step))

    def action_apply(self) -> None:
        def applied(report: Report, _: None) -> None:
            self.report = report._replace(drafts=(), change=change_for(self.root, ()))
            self._list(rewind=False)
            self.tell(f"Added {counted(len(report.drafts), 'line')} to {report.change.file}.")

        def write(yes: bool | None) -> None:
            if yes and report:
                self.background(partial(apply, self.root, report.change), partial(applied, report))

        if report := self.report:
            title = f"Add {counted(len(report.drafts), 'line')} to {report.change.file}?"
            changes = report.change.diff.rstrip("\n").split("\n")[3:]
            text = f"This changes the file in {self.root}, which your agents read."
            self.app.push_screen(Confirm(title, text, partial(diff, changes)), write)


class _Abandoned(Exception):
    """The person has left, or asked for another report."""


def _draw_place(place: Place, width: int) -> Text:
    session = os.path.basename(place.log) or place.session
    return clip(line(f"{date(place.at)}  ", (f"step {place.step:<5}", "name"), (session, "muted")), width)
