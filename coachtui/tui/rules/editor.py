"""Rewriting a draft in TOML, with what it then checks in plain words."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from coachtui.errors import CoachError
from coachtui.events import Recording
from coachtui.exact.files import as_toml
from coachtui.exact.plain import described
from coachtui.exact.rule import KEYS, Exact
from coachtui.manage.rules import compiling, trial
from coachtui.manage.rules.trial import Tried
from coachtui.memory.store import Store
from coachtui.places import Project
from coachtui.text import inert
from coachtui.tui.lines import BLANK, field, wrap
from coachtui.tui.rules.drawing import Draft, trial_lines
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.dialogs import Confirm
from coachtui.tui.widgets.panes import Page


class DraftEditor(CoachScreen[Exact]):
    """Answers with the rule to accept."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "accept", "Accept", tooltip="Accept the draft as it is written here"),
        Binding("ctrl+t", "try", "Try on past sessions", tooltip="See how often it would have held"),
    ]

    def __init__(self, project: Project, draft: Draft) -> None:
        super().__init__()
        self._project, self._draft = project, draft
        self._text = inert(as_toml([draft.tried.rule]))
        self._tried: dict[Exact, Tried | None] = {draft.tried.rule: draft.tried}
        """None while the trial is under way."""
        self._history: list[Recording] | None = None
        self.top, self.page = TopBar(), Page("What it means", "meaning")
        self.area = TextArea(self._text, highlight_cursor_line=False)
        self.area.border_title = "The rule, in TOML"

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.area
        yield self.page
        yield KeyBar()

    def on_mount(self) -> None:
        self.top.show(f"Edit the draft of {self._draft.place}")
        self.area.move_cursor(self.area.document.end)
        self.on_text_area_changed()

    def _rule(self) -> Exact | None:
        try:
            return compiling.edited(self.area.text, self._project.root)
        except CoachError as error:
            complaint, keys = str(error), f"The keys are {', '.join(KEYS)}."
            self.page.show(lambda width: [*wrap(complaint, width, "bad"), BLANK, *wrap(keys, width, "muted")])
            return None

    def on_text_area_changed(self) -> None:
        if (rule := self._rule()) is None:
            return
        tried = self._tried.get(rule)
        untried = "Trying it on past sessions…" if rule in self._tried else "Not yet as it is now; ctrl+t does that."
        self.page.show(
            lambda width: (
                field("Checks", f"It {described(rule)}.", width)
                + (trial_lines(tried, width) if tried else field("Tried", untried, width, "muted"))
            )
        )

    def action_try(self) -> None:
        def run(store: Store) -> Tried:
            if self._history is None:
                self._history = trial.history(store, self._project.root, lambda warning: None)
            return trial.on_history([rule], self._history)[0] if rule else self._draft.tried

        def take(tried: Tried) -> None:
            self._tried[tried.rule] = tried
            self.on_text_area_changed()

        if (rule := self._rule()) and not self._tried.get(rule):
            self._tried[rule] = None
            self.on_text_area_changed()
            self.with_store(self._project.store_path, run, take)

    def action_accept(self) -> None:
        if rule := self._rule():
            self.dismiss(rule)

    def action_back(self) -> None:
        if self.area.text == self._text:
            self.dismiss()
        else:
            question = Confirm("Throw away your changes?", "The draft stays as the model wrote it.")
            self.app.push_screen(question, self._leave)

    def _leave(self, yes: bool | None) -> None:
        if yes:
            self.dismiss()
