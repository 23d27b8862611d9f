"""The lines at the top and the bottom of every screen."""

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from coachtui.tui.lines import BLANK, Piece, line, spread
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.panes import strip_of

ALWAYS_SHOWN = ("back", "help", "quit")


class TopBar(Widget):
    ALLOW_SELECT = False
    title = BLANK
    state = BLANK

    def show(self, *title: Piece, state: Text = BLANK) -> None:
        if (line(*title), state) != (self.title, self.state):
            self.title, self.state = line(*title), state
            self.refresh()

    def render_line(self, y: int) -> Strip:
        left = line((" coachtui ", "key"), " ", self.title)
        return strip_of(self, spread(left, line(self.state, " "), self.size.width), self.size.width)


class KeyBar(Widget):
    """The keys that work now. Textual's footer cuts off what does not fit; this one leaves out the least needed."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._places: list[tuple[range, str]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def _keys(self) -> list[tuple[Binding, Text]]:
        shown: dict[str, Binding] = {}
        for active in sorted(self.screen.active_bindings.values(), key=lambda active: active.binding.key == "ctrl+q"):
            typed = isinstance(self.screen.focused, Input) and active.binding.key == "slash"  # Textual misses this one
            if active.binding.show and active.enabled and not typed:
                shown.setdefault(active.binding.action, active.binding)
        order = (*(self.screen.leading() if isinstance(self.screen, CoachScreen) else ()), *ALWAYS_SHOWN)

        def rank(binding: Binding) -> tuple[bool, int]:
            name = binding.action.partition("(")[0]
            return name in ALWAYS_SHOWN, order.index(name) if name in order else len(order)

        keys = [
            (binding, line(" ", (self.app.get_key_display(binding), "key"), " ", (binding.description, "muted"), " "))
            for binding in sorted(shown.values(), key=rank)
        ]
        optional = [key for key in keys if key[0].action not in ALWAYS_SHOWN]
        while optional and sum(label.cell_len for _, label in keys) > self.size.width:
            keys.remove(optional.pop())
        return keys

    def render_line(self, y: int) -> Strip:
        keys, text, self._places = self._keys(), line(), []
        gap = self.size.width - sum(label.cell_len for _, label in keys)
        for binding, label in keys:
            if binding.action in ALWAYS_SHOWN:
                text.append(" " * gap)
                gap = 0
            self._places.append((range(text.cell_len, text.cell_len + label.cell_len), binding.key))
            text.append_text(label)
        return strip_of(self, text, self.size.width)

    def on_click(self, event: events.Click) -> None:
        for cells, key in self._places:
            if event.x in cells:
                self.app.simulate_key(key)
