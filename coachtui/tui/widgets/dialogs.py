"""Small modal screens: ask for a line, pick from a list, confirm, or just read."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Input

from coachtui.text import inert
from coachtui.tui.lines import BLANK, line, wrap
from coachtui.tui.widgets.bars import KeyBar
from coachtui.tui.widgets.panes import Page, Rows

T = TypeVar("T")


class Dialog(ModalScreen[T | None], Generic[T]):
    """Answers None when it is closed."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Close")]


class Ask(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "Done", priority=True)]

    def __init__(self, title: str, hint: str = "", value: str = "", replace: bool = False) -> None:
        """With `replace`, typing overwrites the value."""
        super().__init__()
        self._input = Input(inert(value).replace("\n", " ").expandtabs(4), hint, select_on_focus=replace)
        self._title = title

    def compose(self) -> ComposeResult:
        self._input.border_title = line(self._title)
        yield self._input
        yield KeyBar()

    def action_submit(self) -> None:
        self.dismiss(self._input.value.strip())


class Pick(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose")]

    def __init__(self, title: str, items: Sequence[T], draw: Callable[[T, int], Text], cursor: int = 0) -> None:
        super().__init__()
        self.rows = Rows(draw, title)
        self._items, self._cursor = items, cursor

    def compose(self) -> ComposeResult:
        yield self.rows
        yield KeyBar()

    def on_mount(self) -> None:
        self.rows.fill(self._items, self._cursor)

    @on(Rows.Chosen)
    def action_choose(self) -> None:
        self.dismiss(self.rows.current)


class Read(Dialog[T]):
    def __init__(self, title: str, draw: Callable[[int], Sequence[Text]]) -> None:
        super().__init__()
        self.page = Page(title)
        self._draw = draw

    def compose(self) -> ComposeResult:
        yield self.page
        yield KeyBar()

    def on_mount(self) -> None:
        self.page.show(self._draw)


class Confirm(Read[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("y", "dismiss(True)", "Yes"), Binding("n", "dismiss(False)", "No")]

    def __init__(self, title: str, text: str, subject: Callable[[int], list[Text]] | None = None) -> None:
        super().__init__(title, lambda width: wrap(text, width) + ([BLANK, *subject(width)] if subject else []))
        self.page.entitle(title, note="y yes · n no")
