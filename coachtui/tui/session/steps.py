"""The panes of a session, kept in step with the cursor and with a store that others are writing to."""

import asyncio
import sqlite3
from collections.abc import Iterable
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from coachtui.coach.cleaning import clean
from coachtui.events import Event
from coachtui.memory.decision import Decision
from coachtui.memory.journal import Journalled, SessionRow
from coachtui.memory.marks import Mark, marks
from coachtui.memory.store import Store
from coachtui.text import counted
from coachtui.tui.lines import Piece, line
from coachtui.tui.recall.pane import RecallPane
from coachtui.tui.screen import CoachScreen
from coachtui.tui.session import detail, timeline
from coachtui.tui.session.memory import MemoryPane
from coachtui.tui.session.scrubber import Scrubber
from coachtui.tui.session.timeline import Row, Timeline
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.panes import Page, Rows


class StepsScreen(CoachScreen[None]):
    AUTO_FOCUS = "#timeline"
    ESCAPE_TO_MINIMIZE = False
    LEGEND = timeline.LEGEND
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "step(1)", show=False, tooltip="Next step"),
        Binding("left,h", "step(-1)", show=False, tooltip="Previous step"),
        Binding("plus", "enlarge", show=False, tooltip="Enlarge the focused pane, or shrink it again"),
        Binding("v", "graph", "Graph", tooltip="Show recall as a graph, or go back"),
        Binding("ctrl+b", "side", show=False, tooltip="Hide or show the side pane"),
    ]
    POLL_SECONDS = 0.1
    EMPTY = "Nothing has been recorded yet."
    NEED_A_SESSION: ClassVar[tuple[str, ...]] = ("step", "graph")
    """The actions that are not offered while there is none."""

    def __init__(self, store_path: str) -> None:
        super().__init__()
        self.store = Store.open(store_path)
        self.sessions: dict[str, SessionRow] = {}
        self.timeline = Timeline(self.store.journal, "")
        self._timelines = {"": self.timeline}
        self._drawn: tuple[Row | None, list[Journalled]] | None = None
        self.records: list[Journalled] = []
        """The events of the selected step."""
        self.marks: dict[int, Mark] = {}
        self.following = False
        """Whether the cursor stays on the newest step."""
        self.touched = False
        """Whether the person has moved at all."""
        self._version: object = None
        self._version_when_left: object = None
        self._focus_before: Widget | None = None
        """Before a pane was enlarged."""
        self.top, self.scrubber, self.memory = TopBar(), Scrubber(), MemoryPane(self.store)
        self.rows = Rows(self._draw_row, "Steps", "timeline", self.EMPTY)
        self.detail, self.recall, self.patch = (
            Page("Step", "detail"),
            RecallPane(self.store),
            Page("Patches", "patch"),
        )

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.scrubber
        with Horizontal():
            yield Vertical(self.rows, self.detail, *self.extra_panes(), id="steps")
            yield Vertical(self.memory, self.recall, self.patch, id="side")
        yield KeyBar()

    def on_mount(self) -> None:
        self.poll()
        self.set_interval(self.POLL_SECONDS, self.poll)

    def on_unmount(self) -> None:
        self.store.close()

    def on_screen_suspend(self) -> None:
        self._version_when_left = self.store.others_version()

    def on_screen_resume(self) -> None:
        if self._version_when_left not in (None, self.store.others_version()):
            self.reload()

    # What kinds of session differ in.

    def extra_panes(self) -> list[Widget]:
        return []

    def listed(self) -> list[SessionRow]:
        return self.store.journal.sessions()

    def name_of(self, session: SessionRow) -> str:
        return session.info.title or session.info.id

    def state(self) -> Text:
        """For the top right corner."""
        return line()

    def arrived(self, new: list[str]) -> None:
        """The store has changed, and has these sessions that it had not."""
        if new and (self.following or not self.timeline.session):
            self.go(new[-1 if self.following else 0])

    def differs(self, row: Row) -> bool:
        return False

    def patch_at(self, row: Row) -> str:
        """The id of a patch that decides the step otherwise."""
        return ""

    def aside(self, row: Row, width: int) -> list[Text]:
        """Lines to go above the selected step."""
        return []

    def expected(self, session: str) -> Iterable[Event]:
        return ()

    def poll(self) -> None:
        try:
            version = self.store.others_version()
            if version != self._version and self.is_current:
                self._catch_up()
                self._version = version
        except sqlite3.Error as error:  # the next poll tries again
            self.top.show((f"The store cannot be read: {error}", "bad"))
            return
        self.show_title()

    def show_title(self) -> None:
        title: list[Piece] = []
        if session := self.sessions.get(self.timeline.session):
            place = f"{list(self.sessions).index(session.info.id) + 1}/{len(self.sessions)}  "
            title = [(place if len(self.sessions) > 1 else "", "muted"), self.name_of(session)]
        self.top.show(*title, state=self.state())

    def _catch_up(self) -> None:
        known, self.sessions = self.sessions, {session.info.id: session for session in self.listed()}
        had_any = bool(known)
        self.marks = marks(self.store)
        if self.timeline.session not in self.sessions:  # deleted meanwhile, or none yet
            self._timelines.clear()
            known, self.timeline = {}, self.timeline_of("")
        self.timeline.catch_up()
        self.rows.fill(self.timeline.rows, len(self.timeline.rows) if self.following else None)
        self.arrived([session for session in self.sessions if session not in known])
        self._show_step(rewind=False)
        if bool(self.sessions) != had_any:
            self.refresh_bindings()

    def timeline_of(self, session: str) -> Timeline:
        if session in self._timelines:
            self._timelines[session].catch_up()
        else:
            self._timelines[session] = Timeline(self.store.journal, session, self.expected(session))
        return self._timelines[session]

    def reload(self) -> None:
        """After the past may have changed, as when an entry is forgotten."""
        self.memory.bank_history.reset()
        self._timelines.clear()
        self.timeline, self._version = self.timeline_of(self.timeline.session), None
        self._drawn = (self.rows.current, [])
        self.poll()

    def go(self, session: str, place: int | None = None) -> None:
        """Without a place: to the start, or to the end while following."""
        self.timeline = self.timeline_of(session)
        self.rows.fill(self.timeline.rows, len(self.timeline.rows) * self.following if place is None else place)
        self._show_step()

    def seek(self, session: str, place: int) -> None:
        """Go somewhere at the person's wish."""
        self.go(session, place)
        self.moved()

    def moved(self) -> None:
        self.touched = True
        self.show_title()

    @on(Rows.Moved, "#timeline")
    async def _cursor_moved(self) -> None:
        self._show_step()
        self.moved()
        # The other panes get a turn to ask for paint, so that they share the cursor's frame.
        await asyncio.sleep(0)

    def on_scrubber_sought(self, sought: Scrubber.Sought) -> None:
        self.seek(self.timeline.session, sought.place)

    def action_step(self, by: int) -> None:
        self.seek(self.timeline.session, self.rows.cursor + by)

    def action_enlarge(self) -> None:
        if self.maximized:
            self.minimize()
            self.set_focus(self._focus_before or self.rows)
        elif self.focused:
            self._enlarge(self.detail if self.focused is self.rows else self.focused)

    def _enlarge(self, pane: Widget) -> None:
        self._focus_before = self._focus_before if self.maximized else self.focused
        self.minimize()
        self.maximize(pane, container=False)
        self.set_focus(pane)

    def action_graph(self) -> None:
        if self.maximized is self.recall:
            self.action_enlarge()
        else:
            self._enlarge(self.recall)

    def action_back(self) -> None:
        if self.maximized:
            self.action_enlarge()
        elif self._is_in_a_pane():
            self.set_focus(self.rows)
        else:
            super().action_back()

    def _is_in_a_pane(self) -> bool:
        return self.focused in (self.detail, self.memory, self.recall, self.patch)

    def on_descendant_focus(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in self.NEED_A_SESSION:
            return bool(self.sessions)
        return self.maximized is not None or self._is_in_a_pane() or super().check_action(action, parameters)

    def action_side(self) -> None:
        side = self.query_one("#side")
        side.display = not side.display

    def mark_of(self, row: Row) -> Mark | None:
        return next((self.marks[seq] for seq in row.seqs if seq in self.marks), None)

    def _draw_row(self, row: Row, width: int) -> Text:
        digits = max(len(str(self.timeline.rows[-1].number)), 2) if self.timeline.rows else 2
        session = self.sessions.get(self.timeline.session)
        return timeline.draw_row(
            row,
            width,
            digits,
            session.info.cwd if session else "",
            self.mark_of(row),
            self.differs(row),
            self.patch_at(row),
        )

    def _show_step(self, rewind: bool = True) -> None:
        steps, row = self.timeline, self.rows.current
        self.detail.display = row is not None
        self.scrubber.show(steps, self.rows.cursor)
        counts = f"{counted(len(steps.reminded), 'reminder')} · {counted(len(steps.failed), 'failure')}"
        self.rows.entitle(
            f"Steps {self.rows.cursor + 1:,}/{len(steps.rows):,}" if row else "Steps", note=counts if row else ""
        )
        self.records = [record for seq in row.seqs if (record := self.store.journal.record(seq))] if row else []
        if row and self.records:
            decisions = [record.decision for record in self.records]
            cited = [cite for decision in decisions if decision.reminder for cite in decision.reminder.cites]
            self.memory.show_step(steps.session, row, cited, rewind)
        elif row:
            self.memory.entitle("Memory")
            self.memory.say("The replay has not come this far yet.")
        else:
            self.memory.show_nothing()
        # Memory can change under a step that does not, as when a person adds to it in another terminal.
        drawn, self._drawn = self._drawn, (row, self.records)
        if drawn != self._drawn:
            rewind = rewind or not drawn or not drawn[0] or not row or drawn[0].number != row.number
            self.recall.show_step(self.records, rewind)
            if row:
                self._show_detail(row, rewind)

    def _show_detail(self, row: Row, rewind: bool) -> None:
        records = self.records or [Journalled(0, "", row.number, 0, clean(event), Decision()) for event in row.ahead]

        def draw(width: int) -> list[Text]:
            return self.aside(row, width) + detail.step_in_full(records, row.error, width, self.detail.is_maximized)

        self.detail.entitle(f"Step {row.number}", detail.ending(records, bool(row.error)))
        self.detail.show(draw if records else lambda width: [], rewind)
