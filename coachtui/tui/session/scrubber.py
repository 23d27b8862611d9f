"""The whole session on one line, with its reminders and failures marked."""

from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from coachtui.tui.lines import BLANK, line
from coachtui.tui.session.timeline import Timeline
from coachtui.tui.widgets.panes import strip_of


class Scrubber(Widget):
    ALLOW_SELECT = False
    _timeline: Timeline | None = None
    _cursor = 0

    class Sought(Message):
        def __init__(self, place: int) -> None:
            super().__init__()
            self.place = place

    def show(self, timeline: Timeline, cursor: int) -> None:
        self._timeline, self._cursor = timeline, cursor
        self.refresh()

    @property
    def _cells(self) -> int:
        return max(self.size.width - 2, 2)

    def _marked(self, timeline: Timeline) -> dict[int, int]:
        """The step that each marked cell stands for. A reminder covers a failure."""
        return {self._cell(timeline, place): place for place in (*timeline.failed, *timeline.reminded)}

    def _cell(self, timeline: Timeline, place: int) -> int:
        return place * (self._cells - 1) // max(len(timeline.rows) - 1, 1)

    def render_line(self, y: int) -> Strip:
        timeline = self._timeline
        if timeline is None or not timeline.rows:
            return strip_of(self, BLANK, self.size.width)
        here = self._cell(timeline, self._cursor)
        cells = [("━", "name")] * here + [("─", "faint")] * (self._cells - here)
        for cell, place in self._marked(timeline).items():
            cells[cell] = ("◆", "coach") if place in timeline.reminded else ("✗", "bad")
        cells[here] = ("●", "coach" if self._cursor in timeline.reminded else "name")
        return strip_of(self, line(" ", *cells), self.size.width)

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        if self._timeline:
            cell = max(event.x - 1, 0)
            under = round(cell * (len(self._timeline.rows) - 1) / (self._cells - 1))
            self.post_message(self.Sought(self._marked(self._timeline).get(cell, under)))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self.on_mouse_down(event)
