"""A screen whose list can be narrowed by typing."""

from textual.widget import Widget
from textual.widgets import Input

from coachtui.tui.screen import CoachScreen


class FilteredScreen(CoachScreen[None]):
    """It composes `box`, binds a key to `filter`, and lists anew at `Input.Changed`."""

    def __init__(self, listed: Widget) -> None:
        super().__init__()
        self.box = Input(placeholder="filter", id="filter")
        self._listed = listed

    def passes(self, text: str) -> bool:
        return all(word in text.casefold() for word in self.box.value.casefold().split())

    def action_filter(self) -> None:
        self.box.display = True
        self.box.focus()

    def on_input_submitted(self) -> None:
        self.box.display = bool(self.box.value)
        self._listed.focus()

    def action_back(self) -> None:
        if self.box.display:
            self.box.clear()
            self.on_input_submitted()
        elif self.focused is not self._listed:
            self._listed.focus()
        else:
            super().action_back()
