"""Which rules would hold a command. Nothing is run."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from coachtui.events import SHELL, Action
from coachtui.exact.plain import described
from coachtui.manage.rules.listing import Row, holding
from coachtui.places import Project
from coachtui.text import counted
from coachtui.tui.lines import BLANK, line, wrap
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.panes import Page


class CommandScreen(CoachScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "test", "Test", priority=True)]

    def __init__(self, project: Project, rules: Sequence[Row]) -> None:
        super().__init__()
        self._project, self._rules = project, list(rules)
        self._answers: list[tuple[str, list[Row]]] = []
        self.top, self.page = TopBar(), Page("Answers")
        self.box = Input(placeholder="git push --force", select_on_focus=False)
        self.box.border_title = "Command"

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.box
        yield self.page
        yield KeyBar()

    def on_mount(self) -> None:
        self.top.show("Test a command", state=line(("nothing is run", "muted")))
        self.page.say("Type a command and press enter, to see which rules would hold it in a new session.")

    def action_test(self) -> None:
        if command := self.box.value.strip():
            self.box.select_all()
            test = partial(holding, self._project, self._rules, Action("test", SHELL, command))
            self.background(test, partial(self._take, command))

    def _take(self, command: str, found: list[Row]) -> None:
        self._answers.insert(0, (command, found))
        self.page.show(lambda width: [text for answer in self._answers for text in _answer(*answer, width)])


def _answer(command: str, found: list[Row], width: int) -> list[Text]:
    page = wrap(command, width, "bold", ("$ ", "key"))
    if not found:
        return [*page, line(("No rule would hold it.", "good")), BLANK]
    bar = ("┃ ", "coach")
    page.append(line(bar, (" HELD ", "coach.tag"), (f" by {counted(len(found), 'rule')}", "muted")))
    for row in found:
        page += wrap(row.entry.text, width, "coach", line(bar, (f"{row.place} ", "name")), bar)
        page += wrap(described(row.rule), width, "muted", line(bar, "  "), line(bar, "  "))
    return [*page, BLANK]
