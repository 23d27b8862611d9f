"""A page on which some stretches can be chosen, as rows are in a list."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip

from coachtui.tui.lines import BLANK, line
from coachtui.tui.widgets.panes import Page

T = TypeVar("T")


class Spot(NamedTuple, Generic[T]):
    item: T
    rows: range
    columns: range | None = None
    """Where it does not take the whole width."""


class Sheet(Generic[T]):
    def __init__(self, lines: Iterable[Text] = ()) -> None:
        self.lines = list(lines)
        self.spots: list[Spot[T]] = []

    def add(self, lines: Sequence[Text], item: T | None = None) -> None:
        if item is not None and lines:
            self.spots.append(Spot(item, range(len(self.lines), len(self.lines) + len(lines))))
        self.lines += lines

    def below(self, lines: Sequence[Text]) -> "Sheet[T]":
        sheet, by = Sheet[T]([*lines, *self.lines]), len(lines)
        sheet.spots = [spot._replace(rows=range(spot.rows.start + by, spot.rows.stop + by)) for spot in self.spots]
        return sheet


class Choices(Page, Generic[T]):
    """The cursor shows only while the pane has the focus, unless it has the class `leading`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home,g", "edge(0)", show=False),
        Binding("end,G", "edge(1)", show=False),
    ]

    class Touched(Message):
        def __init__(self, pane: "Choices[Any]") -> None:
            super().__init__()
            self.pane = pane

    class Moved(Touched):
        """Another item is under the cursor."""

    class Chosen(Touched):
        """The person clicked an item twice."""

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(title, id)
        self.spots: list[Spot[T]] = []
        self.cursor = 0

    @property
    def current(self) -> T | None:
        return self.spots[self.cursor].item if self.spots else None

    def offer(self, draw: Callable[[int], Sheet[T]], rewind: bool = True) -> None:
        def lines(width: int) -> list[Text]:
            before, sheet = self.current, draw(width - 1)  # the first column is the cursor's
            self.spots, self.cursor = sheet.spots, max(min(self.cursor, len(sheet.spots) - 1), 0)
            if self.current != before:
                self.post_message(self.Moved(self))
            return sheet.lines

        if rewind:
            self.spots, self.cursor = [], 0
        super().show(lines, rewind)

    def show(self, draw: Callable[[int], Sequence[Text]], rewind: bool = True) -> None:
        self.offer(lambda width: Sheet(draw(width)), rewind)

    def place(self, index: int) -> None:
        """The first and the last item bring what is above and below them into view."""
        if not self.spots:
            return
        self.cursor = max(0, min(index, len(self.spots) - 1))
        rows, height = self.spots[self.cursor].rows, self.size.height
        first = self.spots[self.cursor - 1].rows.stop if self.cursor else 0
        last = self.spots[self.cursor + 1].rows.start if self.cursor + 1 < len(self.spots) else len(self.lines)
        top = max(min(self.scroll_offset.y, first), last - height)
        self.scroll_to(y=min(max(top, rows.stop - height), rows.start), animate=False, force=True)
        self.refresh()
        self.post_message(self.Moved(self))

    def to_group(self, group_of: Callable[[T], object], direction: int) -> None:
        """To the first item of the next group, going round, with what stands above it at the top."""
        groups = [group_of(spot.item) for spot in self.spots]
        starts = [groups.index(group) for group in dict.fromkeys(groups)][::direction]
        if starts:
            self.place(next((start for start in starts if (start - self.cursor) * direction > 0), starts[0]))
            above = self.spots[self.cursor - 1].rows.stop + 1 if self.cursor else 0
            self.scroll_to(y=max(above, self.spots[self.cursor].rows.stop - self.size.height), animate=False)

    def action_move(self, by: int) -> None:
        if 0 <= self.cursor + by < len(self.spots):
            self.place(self.cursor + by)
        else:
            self.scroll_to(y=self.scroll_offset.y + by, animate=False)

    def action_turn(self, direction: int) -> None:
        if not 0 <= self.cursor + direction < len(self.spots):
            self.scroll_to(y=self.scroll_offset.y + direction * self.size.height, animate=False)
            return
        here = self.spots[self.cursor].rows.start
        passed = sum(0 < (spot.rows.start - here) * direction < self.size.height for spot in self.spots)
        self.place(self.cursor + direction * max(passed, 1))

    def action_edge(self, last: int) -> None:
        self.place(last * len(self.spots))
        self.scroll_to(y=last * len(self.lines), animate=False)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for index, spot in enumerate(self.spots):
            if offset is not None and offset.y + self.scroll_offset.y in spot.rows:
                self.cursor = index
                self.refresh()
                self.post_message((self.Chosen if event.chain > 1 else self.Moved)(self))

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        text = self.lines[index] if index < len(self.lines) else BLANK
        spot = self.spots[self.cursor] if self.spots and (self.has_focus or self.has_class("leading")) else None
        if spot is None or index not in spot.rows:
            return self._strip(line(" ", text))
        if spot.columns is None:
            return self._strip(line(("▌", "key"), text), "cursor")
        plain, shaded = self._strip(line(" ", text)), self._strip(line(" ", text), "cursor")
        start, stop = spot.columns.start + 1, spot.columns.stop + 1
        beside = plain.crop(start - 1, start)
        marker = self._strip(line(("▐", "key"))).crop(0, 1) if beside.text == " " else beside
        return Strip.join([plain.crop(0, start - 1), marker, shaded.crop(start, stop), plain.crop(stop)])
