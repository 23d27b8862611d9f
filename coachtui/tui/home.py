"""The first screen: bundled tasks, this project's sessions, and the logs that agents have left for it."""

import os
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical

from coachtui import logs
from coachtui.coach import loading
from coachtui.coach.switch import why_off
from coachtui.events import Recording
from coachtui.hosts.discovery import Found, find
from coachtui.memory.journal import SessionRow
from coachtui.memory.store import Store
from coachtui.runs.task import Task, bundled_tasks
from coachtui.text import counted
from coachtui.tui.lines import BLANK, clip, field, heading, line, spread, wrap
from coachtui.tui.links import Source, ToBank
from coachtui.tui.repairs import Repairs
from coachtui.tui.screen import CoachScreen
from coachtui.tui.session.project import ProjectScreen
from coachtui.tui.session.replay import ReplayScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.panes import Page, Rows
from coachtui.tui.wording import date, day

_TAGLINE = "one reminder just before it matters, or silence"
_NO_SESSIONS = "None yet. `coachtui attach HOST` starts them."
_NO_LOGS = "None found. `coachtui replay FILE` opens any agent's log."


def _draw_task(task: Task, width: int) -> Text:
    return clip(line((f"{task.name:<22}", "name"), task.title), width)


def _draw_session(session: SessionRow, width: int) -> Text:
    said = line((f"{counted(session.reminders, 'reminder')}  " if session.reminders else "", "coach"))
    left = line((f"{session.info.host[:11]:<12}", "name"), session.info.title or session.info.id)
    return spread(left, line(said, (f"{day(session.updated):>6}", "muted")), width)


def _draw_log(log: Found, width: int) -> Text:
    left = line((f"{log.host:<12}", "name"), log.title or os.path.basename(log.path))
    return spread(left, line((day(log.modified), "muted")), width)


def _about(item: Task | SessionRow | Found, width: int) -> list[Text]:
    match item:
        case Task():
            page = wrap(item.about, width)
            page += wrap(
                "A scripted agent runs real commands in a temporary folder. No model, no network.", width, "muted"
            )
            for number, session in enumerate(item.sessions, 1):
                title = "The request" if len(item.sessions) == 1 else f"Request {number}"
                page += [BLANK, heading(title, width), *wrap(session.request, width)]
            return page
        case SessionRow():
            counts = f"{counted(item.steps, 'step')}, {counted(item.reminders, 'reminder')}"
            fields = {"Recorded": counts, "Started": date(item.started), "Folder": item.info.cwd, "Id": item.info.id}
            page = wrap(item.info.title or "(no title)", width)
            return page + [text for name, value in fields.items() if value for text in field(name, value, width)]
        case Found():
            page = wrap("See what the coach would have said. Nothing is run and nothing is stored.", width)
            return (
                page
                + field("Title", item.title, width)
                + field("Saved", date(item.modified), width)
                + field("File", item.path, width)
            )


class HomeScreen(CoachScreen[None]):
    LEADING = ("open", "report", "rules", "reminders", "bank", "watch")
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Run the task, or open the session or log"),
        Binding("w", "watch", "Watch", tooltip="Follow this project's live sessions"),
        Binding("b", "bank", "Bank", tooltip="Open the project's bank"),
        Binding("p", "patches", "Patches", tooltip="Open the project's patches"),
        Binding("A", "replay_all", "Replay all logs", tooltip="Replay all the logs, oldest first"),
    ]

    def __init__(self, repairs: Repairs) -> None:
        super().__init__()
        self.repairs, self.project = repairs, repairs.project
        self.source = Source.of_project(repairs)
        self.top, self.about = TopBar(), Page(id="about")
        self.tasks = Rows(_draw_task, "Try a task", "tasks")
        self.sessions = Rows(_draw_session, "This project's sessions", "sessions", _NO_SESSIONS)
        self.found = Rows(_draw_log, "Logs of your agents", "logs", "Looking…")
        self._lists: list[Rows[Any]] = [self.tasks, self.sessions, self.found]
        self._chosen = self._lists[0]

    def compose(self) -> ComposeResult:
        yield self.top
        yield Container(
            Vertical(*(rows.add_class("one-of-several") for rows in self._lists)), self.about, classes="split"
        )
        yield KeyBar()

    def on_mount(self) -> None:
        self.tasks.fill(bundled_tasks())
        self.set_interval(3, self._read_sessions)

    def on_screen_resume(self) -> None:
        off = why_off(self.project)
        self.top.show(
            os.path.basename(self.project.root), state=line((f"off: {off}", "bad") if off else (_TAGLINE, "muted"))
        )
        self.background(lambda: find(self.project.root), self._take_logs, "logs")
        self._read_sessions()

    def _read_sessions(self) -> None:
        # Just looking must not leave a store behind for every folder.
        if self.is_active and os.path.exists(self.project.store_path):
            self.with_store(self.project.store_path, _newest_first, self._take_sessions, "sessions")

    def _take_sessions(self, sessions: list[SessionRow]) -> None:
        if sessions != self.sessions.items:
            chosen = self.sessions.current and self.sessions.current.info.id
            place = next((place for place, session in enumerate(sessions) if session.info.id == chosen), 0)
            self.sessions.fill(sessions, None if place == self.sessions.cursor else place)
            self.sessions.entitle("This project's sessions", note=str(len(sessions) or ""))
            self._describe()

    def _take_logs(self, found: list[Found]) -> None:
        self.found.empty = _NO_LOGS
        self.found.fill(found)
        self._describe()

    def on_descendant_focus(self) -> None:
        if isinstance(self.focused, Rows):
            self._chosen = self.focused
            self._describe()

    def on_rows_moved(self, moved: Rows.Moved) -> None:
        """The arrows run on from one list into the next."""
        ahead = self._lists[self._lists.index(moved.rows) :: moved.overshoot or 1][1:] if moved.overshoot else []
        if filled := next((rows for rows in ahead if rows.items), None):
            filled.focus()
        self._describe()

    def _describe(self) -> None:
        item = self._chosen.current
        for rows in self._lists:
            rows.set_class(not rows.items, "-empty")
        self.set_class(bool(self.sessions.items or self.found.items), "-in-use")
        self.about.entitle(
            "About", note="enter runs it" if isinstance(item, Task) else "enter opens it" if item else ""
        )
        self.about.show(lambda width: _about(item, width) if item else wrap(self._chosen.empty, width, "muted"))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        able = {"open": self._chosen.current is not None, "replay_all": len(self.found.items) > 1}
        return able[action] if action in able else super().check_action(action, parameters)

    @on(Rows.Chosen)
    def action_open(self) -> None:
        match self._chosen.current:
            case Task() as task:
                from coachtui.runs.task_run import TaskRun
                from coachtui.tui.session.run import RunScreen

                self.visit(lambda: RunScreen(TaskRun(task), self.repairs, owned=True))
            case SessionRow() as session:
                self.visit(lambda: ProjectScreen(self.repairs, session.info.id))
            case Found() as log:
                self._replay([log])

    def action_replay_all(self) -> None:
        self._replay(list(reversed(self.found.items)))

    def _replay(self, found: list[Found]) -> None:
        def show(read: list[tuple[str, Recording]]) -> None:
            self.app.clear_notifications()
            self.visit(lambda: ReplayScreen.of(read, loading.shipped(), self.repairs))

        self.tell(f"Reading {counted(len(found), 'log')}…")
        self.background(lambda: [(log.path, each) for log in found for each in logs.read(log.path)], show, "reading")

    def action_watch(self) -> None:
        self.visit(lambda: ProjectScreen(self.repairs))

    def action_bank(self) -> None:
        self.post_message(ToBank(self.source))

    def action_patches(self) -> None:
        from coachtui.tui.patches.screen import PatchesScreen

        self.visit(lambda: PatchesScreen(self.repairs))


def _newest_first(store: Store) -> list[SessionRow]:
    return sorted(store.journal.sessions(), key=lambda session: -session.updated)
