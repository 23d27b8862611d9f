"""A page of text and a list of rows. Both draw only the lines in view, so their length costs nothing."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events, on
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from coachtui.tui.lines import BLANK, Piece, line, wrap

T = TypeVar("T")


def strip_of(widget: Widget, text: Text, width: int, base: Style | None = None) -> Strip:
    base = base or widget.rich_style
    return Strip(Segment.apply_style(text.render(widget.app.console), base)).adjust_cell_length(width, base)


class _Painted(Strip):
    """Textual's strip caches itself when left undivided. Such cycles pile up for a collection that stalls a key."""

    __slots__ = ()

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


class Pane(ScrollView, can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = False

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(id=id)
        self._titles: tuple[tuple[Piece, ...], Piece] = ((title,), "")
        self._look = (Style(), 0)
        self._strips: LRUCache[object, Strip] = LRUCache(512)

    @property
    def room(self) -> int:
        return self.scrollable_content_region.width

    def on_mount(self) -> None:
        self._draw_titles()
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._draw_titles())

    def render_lines(self, crop: Region) -> list[Strip]:
        # Once a frame: Textual works out both anew at each asking.
        if (look := (self.rich_style, self.room)) != self._look:
            self._look = look
            self._strips.clear()
        return [_Painted(strip, strip.cell_length) for strip in super().render_lines(crop)]

    def get_line_filters(self) -> Sequence[LineFilter]:
        # The themes have no ANSI colours to convert, and looking for them copies every line.
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def _strip(self, text: Text, role: str = "") -> Strip:
        key, (base, room) = (text.plain, *text.spans, role), self._look
        if (strip := self._strips.get(key)) is None:
            base = base + self.app.console.get_style(role) if role else base
            strip = self._strips[key] = strip_of(self, text, room, base)
        return strip

    def _set_length(self, lines: int) -> None:
        size = Size(0, max(lines, 1))
        if self.styles.is_auto_height or not self.size:
            self.virtual_size = size
        elif size != self.virtual_size:
            # Assigning it would lay out and paint the screen, then do both again if the scrollbar comes or goes.
            self.set_reactive(Widget.virtual_size, size)
            bar, height = self.vertical_scrollbar, self.container_size.height
            bar.window_virtual_size, bar.window_size = size.height, height
            bar.display = self.show_vertical_scrollbar = size.height > height
            self.scroll_y = min(self.scroll_y, self.max_scroll_y)

    def entitle(self, *title: Piece, note: Piece = "") -> None:
        if (title, note) != self._titles:
            self._titles = (title, note)
            self._draw_titles()

    def _draw_titles(self) -> None:
        # A plain string would be read as markup.
        self.border_title, self.border_subtitle = line(*self._titles[0]) or None, line(self._titles[1]) or None


class Page(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "scroll_up", show=False),
        Binding("down,j", "scroll_down", show=False),
        Binding("pageup", "page_up", show=False),
        Binding("pagedown", "page_down", show=False),
        Binding("home,g", "scroll_home", show=False),
        Binding("end,G", "scroll_end", show=False),
    ]

    def __init__(self, title: str = "", id: str | None = None) -> None:
        super().__init__(title, id)
        self.lines: Sequence[Text] = ()
        self._draw: Callable[[int], Sequence[Text]] = lambda width: ()
        self._drawn_for = Size()

    @property
    def text(self) -> str:
        return "\n".join(text.plain for text in self.lines)

    def show(self, draw: Callable[[int], Sequence[Text]], rewind: bool = True) -> None:
        """`draw` makes the lines for a width, and is asked again when that changes."""
        self._draw = draw
        self.redraw()
        if rewind and self.scroll_y:
            self.scroll_to(y=0, animate=False)

    def say(self, text: str) -> None:
        self.show(lambda width: wrap(text, width, "muted"))

    def redraw(self) -> None:
        """A hidden page has no width. It drops its old lines, and draws when it is shown."""
        before, self._drawn_for = self.lines, self.size
        self.lines = self._draw(self.room) if self.room > 0 else ()
        self._set_length(len(self.lines))
        if self.lines != before:
            self.refresh()

    def point_at(self, wanted: str) -> None:
        """Light up a text, and scroll to where it first occurs."""
        self.lines = [text.copy() for text in self.lines]
        found = [y for y, text in enumerate(self.lines) if text.highlight_words([wanted], "tag", case_sensitive=False)]
        if found and found[0] >= self.size.height:
            self.scroll_to(y=found[0] - 1, animate=False, force=True)
        self.refresh()

    @on(events.Resize)
    @on(events.Show)
    def _fit(self) -> None:
        if self.size != self._drawn_for:
            self.redraw()

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        return self._strip(self.lines[index] if index < len(self.lines) else BLANK)


class Rows(Pane, Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home,g", "edge(0)", "First", show=False),
        Binding("end,G", "edge(1)", "Last", show=False),
    ]

    class Touched(Message):
        def __init__(self, rows: "Rows[Any]", overshoot: int = 0) -> None:
            super().__init__()
            self.rows = rows
            self.overshoot = overshoot
            """1 or -1 for a step past an end of the list."""

        @property
        def control(self) -> "Rows[Any]":
            return self.rows

    class Moved(Touched):
        """The person moved the cursor."""

    class Chosen(Touched):
        """The person clicked a row twice."""

    def __init__(self, draw: Callable[[T, int], Text], title: str = "", id: str | None = None, empty: str = "") -> None:
        super().__init__(title, id)
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.empty = empty
        self._draw = draw

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.cursor < len(self.items) else None

    def fill(self, items: Sequence[T], cursor: int | None = None) -> None:
        """Without a `cursor`, the view stays where the person has scrolled it."""
        self.items = items
        self._set_length(len(items))
        if cursor is not None or self.cursor >= len(items):
            self.place(self.cursor if cursor is None else cursor)
        self.refresh()

    def place(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))
        height, top = self.scrollable_content_region.height, self.scroll_offset.y
        margin = min(2, max(height - 1, 0) // 2)
        if not top - 1 <= self.cursor <= top + height:
            top = self.cursor - height // 2
        top = max(min(top, self.cursor - margin), self.cursor + margin - height + 1)
        self.scroll_to(y=top, animate=False, force=True)
        self.refresh()

    def _moved(self, overshoot: int = 0) -> None:
        # Straight to the screen: while it bubbled up, the cursor would be painted in a frame of its own.
        self.screen.post_message(self.Moved(self, overshoot))

    def action_move(self, by: int) -> None:
        before = self.cursor
        self.place(before + by)
        self._moved(by if abs(by) == 1 and self.cursor == before else 0)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height - 1, 2))

    def action_edge(self, last: int) -> None:
        self.place(last * len(self.items))
        self._moved()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y + self.scroll_offset.y >= len(self.items):
            return
        if event.chain > 1:
            self.post_message(self.Chosen(self))
        else:
            self.cursor = offset.y + self.scroll_offset.y
            self.refresh()
            self._moved()

    def on_resize(self) -> None:
        self.place(self.cursor)

    def render_line(self, y: int) -> Strip:
        index, room = y + self.scroll_offset.y, self._look[1]
        if index >= len(self.items):
            hint = [] if self.items else wrap(self.empty, room, "muted", " ")
            return self._strip(hint[y] if y < len(hint) else BLANK)
        chosen = index == self.cursor and (self.has_focus or not self.has_class("one-of-several"))
        text = line(("▌" if chosen else " ", "key"), self._draw(self.items[index], room - 1))
        return self._strip(text, "cursor" if chosen else "")
