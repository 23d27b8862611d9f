"""The whole session on one line, with its reminders and failures marked."""

from itertools import groupby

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

    def _scale(self, timeline: Timeline) -> tuple[int, int]:
        """The last cell and the last place."""
        return max(self.size.width - 3, 1), max(len(timeline.rows) - 1, 1)

    def _marked(self, timeline: Timeline) -> dict[int, int]:
        """The step that each marked cell stands for. A reminder covers a failure."""
        cells, places = self._scale(timeline)
        return {place * cells // places: place for place in (*timeline.failed, *timeline.reminded)}

    def render_line(self, y: int) -> Strip:
        timeline = self._timeline
        if timeline is None or not timeline.rows:
            return strip_of(self, BLANK, self.size.width)
        last, places = self._scale(timeline)
        here = self._cursor * last // places
        cells = [("━", "name")] * here + [("─", "faint")] * (last + 1 - here)
        for cell, place in self._marked(timeline).items():
            cells[cell] = ("◆", "coach") if place in timeline.reminded else ("✗", "bad")
        cells[here] = ("●", "coach" if self._cursor in timeline.reminded else "name")
        runs = ((sign * len(list(run)), role) for (sign, role), run in groupby(cells))
        return strip_of(self, line(" ", *runs), self.size.width)

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        if self._timeline:
            cell, (last, places) = max(event.x - 1, 0), self._scale(self._timeline)
            self.post_message(self.Sought(self._marked(self._timeline).get(cell, round(cell * places / last))))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self.on_mouse_down(event)
