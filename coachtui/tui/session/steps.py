"""The panes of a session, kept in step with the cursor and with a store that others are writing to."""

import sqlite3
from contextlib import suppress
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from coachtui.memory.journal import Record, Session
from coachtui.memory.marks import Mark, marks
from coachtui.memory.store import Store
from coachtui.tui.lines import Piece, counted, line, wrap
from coachtui.tui.screen import CoachScreen
from coachtui.tui.session import detail, recall, timeline
from coachtui.tui.session.memory import MemoryPane
from coachtui.tui.session.scrubber import Scrubber
from coachtui.tui.session.timeline import Row, Timeline
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.panes import Page, Rows

POLL_SECONDS = 0.1
REST_SECONDS = 0.3


class StepsScreen(CoachScreen[None]):
    AUTO_FOCUS = "#timeline"
    LEGEND = timeline.LEGEND
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "step(1)", show=False, tooltip="Next step"),
        Binding("left,h", "step(-1)", show=False, tooltip="Previous step"),
        Binding("plus", "enlarge", show=False, tooltip="Enlarge the focused pane, or shrink it again"),
        Binding("ctrl+b", "side", show=False, tooltip="Hide or show the side pane"),
    ]
    EMPTY = "Nothing has been recorded yet."

    def __init__(self, store_path: str) -> None:
        super().__init__()
        self.store = Store.open(store_path)
        self.sessions: dict[str, Session] = {}
        self.timeline = Timeline(self.store.journal, "")
        self.records: list[Record] = []
        """The events of the selected step."""
        self.marks: dict[int, Mark] = {}
        self.following = False
        """Whether the cursor stays on the newest step."""
        self.touched = False
        """Whether the person has moved at all."""
        self._version: object = None
        self.top, self.scrubber, self.memory = TopBar(), Scrubber(), MemoryPane(self.store)
        self.rows = Rows(self._draw_row, "Steps", "timeline", self.EMPTY)
        self.detail, self.recall, self.patch = (
            Page("Step", "detail"),
            Page("Recall", "recall"),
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
        self.memory.show_nothing()
        self.poll()
        self.set_interval(POLL_SECONDS, self.poll)

    def on_unmount(self) -> None:
        self.store.close()

    # What kinds of session differ in.

    def extra_panes(self) -> list[Widget]:
        return []

    def listed(self) -> list[Session]:
        return self.store.journal.sessions()

    def name_of(self, session: Session) -> str:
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

    def aside(self, row: Row, width: int) -> list[Text]:
        """Lines to go above the selected step."""
        return []

    def poll(self) -> None:
        with suppress(sqlite3.OperationalError):  # locked for a moment; the next poll reads it
            version = self.store.db.execute("PRAGMA data_version").fetchone()
            if version != self._version and self.is_current:
                self._catch_up()
                self._version = version
        session = self.sessions.get(self.timeline.session)
        several = f"{list(self.sessions).index(session.info.id) + 1}/{len(self.sessions)}  " if session else ""
        title: list[Piece] = (
            [(several if len(self.sessions) > 1 else "", "muted"), self.name_of(session)] if session else []
        )
        self.top.show(*title, state=self.state())

    def _catch_up(self) -> None:
        known, self.sessions = self.sessions, {session.info.id: session for session in self.listed()}
        self.marks = marks(self.store)
        if self.timeline.session not in self.sessions:  # deleted meanwhile, or none yet
            known, self.timeline = {}, Timeline(self.store.journal, "")
        self.timeline.catch_up()
        self.rows.fill(self.timeline.rows, len(self.timeline.rows) if self.following else None)
        self.arrived([session for session in self.sessions if session not in known])
        self._show_step(rewind=False)

    def reload(self) -> None:
        """After the past may have changed, as when an entry is forgotten."""
        self.memory.ledger.reset()
        self.timeline, self.records, self._version = Timeline(self.store.journal, self.timeline.session), [], None
        self.poll()

    def go(self, session: str | Timeline, place: int | None = None) -> None:
        """Without a place: to the start, or to the end while following."""
        if isinstance(session, Timeline):
            self.timeline = session
        elif session != self.timeline.session:
            self.timeline = Timeline(self.store.journal, session)
        self.rows.fill(self.timeline.rows, len(self.timeline.rows) * self.following if place is None else place)
        self._show_step()

    def seek(self, session: str | Timeline, place: int) -> None:
        """Go somewhere at the person's wish."""
        self.go(session, place)
        self.moved()

    def moved(self) -> None:
        self.touched = True
        self.poll()

    @on(Rows.Moved, "#timeline")
    def _cursor_moved(self) -> None:
        self._show_step()
        self.moved()

    def on_scrubber_sought(self, sought: Scrubber.Sought) -> None:
        self.seek(self.timeline, sought.place)

    def action_step(self, by: int) -> None:
        self.seek(self.timeline, self.rows.cursor + by)

    def action_enlarge(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.detail if self.focused is self.rows else self.focused, container=False)

    def action_side(self) -> None:
        side = self.query_one("#side")
        side.display = not side.display

    def mark_of(self, row: Row) -> Mark | None:
        return next((self.marks[seq] for seq in row.seqs if seq in self.marks), None)

    def _draw_row(self, row: Row, width: int) -> Text:
        digits = max(len(str(self.timeline.rows[-1].number)), 2) if self.timeline.rows else 2
        return timeline.draw_row(row, width, digits, self.mark_of(row), self.differs(row))

    def _show_step(self, rewind: bool = True) -> None:
        steps, row = self.timeline, self.rows.current
        self.detail.display = row is not None
        self.scrubber.show(steps, self.rows.cursor)
        counts = f"{counted(len(steps.reminded), 'reminder')} · {counted(len(steps.failed), 'failure')}"
        self.rows.entitle(
            f"Steps {self.rows.cursor + 1:,}/{len(steps.rows):,}" if row else "Steps", note=counts if row else ""
        )
        records = [record for seq in row.seqs if (record := self.store.journal.record(seq))] if row else []
        if records == self.records:
            return
        rewind = rewind or records[:1] != self.records[:1]
        self.records = records
        if row is None or not records:
            self.memory.show_nothing()
            self.detail.say("")
            self.recall.say("")
            return
        self.detail.entitle(f"Step {row.number}", detail.ending(records, bool(row.error)))
        self.detail.show(
            lambda width: (
                self.aside(row, width) + detail.step_in_full(records, row.error, width, self.detail.is_maximized)
            ),
            rewind,
        )
        cited = [cite for record in records if record.decision.reminder for cite in record.decision.reminder.cites]
        self.memory.entitle(f"Memory at step {row.number}")
        self.memory.show_step(steps.session, row.seqs, cited)
        told = recall.telling(records)
        self._show_recall(told, {})
        if recall.needs_paths(told.decision):
            self.set_timer(REST_SECONDS, partial(self._trace, told))

    def _trace(self, told: Record) -> None:
        """Paths need the whole graph, so they are looked for only where the cursor comes to rest."""
        if told in self.records:
            self.with_store(self.store.path, partial(recall.paths_of, record=told), partial(self._show_recall, told))

    def _show_recall(self, told: Record, paths: recall.Paths) -> None:
        def draw(width: int) -> list[Text]:
            graph = recall.recall_graph(self.store.bank, told, paths, width)
            if told.decision.fault:
                return wrap("The coach could not tell.", width, "bad")
            return graph if told.decision.weighed else recall.silence_of(told.decision, width) + graph

        if told in self.records:
            verdict: Piece = (
                (" · spoke", "coach") if told.decision.reminder else "" if told.decision.fault else " · silent"
            )
            self.recall.entitle("Recall", verdict)
            self.recall.show(draw)
