"""The app: themes, help, the command palette, and the links within a stack of screens."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from coachtui.coach import loading
from coachtui.events import Recording
from coachtui.tui import themes
from coachtui.tui.help import help_page, keys_of
from coachtui.tui.links import Source, ToBank, ToExample, ToReminders, ToStep
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.dialogs import Read


class CoachApp(App[None]):
    TITLE = "coachtui"
    CSS_PATH = "app.tcss"
    NOTIFICATION_TIMEOUT = 4
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "report", "Report", tooltip="Open the report"),
        Binding("2", "rules", "Rules", tooltip="Open the project's rules"),
        Binding("3", "reminders", "Reminders", tooltip="List the reminders of all sessions"),
        Binding("t", "switch_theme", show=False, tooltip="Switch between dark and light"),
        Binding("colon,ctrl+p", "command_palette", show=False, tooltip="Run a command by name"),
        Binding("question_mark,f1", "help", "Help", tooltip="Show the keys"),
        Binding("q", "quit", "Quit", tooltip="Quit"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("ctrl+c", "quit", show=False),
    ]

    def __init__(self, first: CoachScreen[Any]) -> None:
        # With ANSI colours Textual honours NO_COLOR by sending none; otherwise it would send greys.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self.animation_level = "none"
        self._first = first
        for theme in (themes.DARK, themes.LIGHT):
            self.register_theme(theme)
        self._wear(themes.remembered())

    def on_mount(self) -> None:
        self.push_screen(self._first)

    def _wear(self, theme: Theme) -> None:
        self.console.push_theme(themes.roles(theme, self.no_color))
        self.theme = theme.name

    def action_switch_theme(self) -> None:
        theme = themes.LIGHT if self.current_theme.dark else themes.DARK
        self._wear(theme)
        themes.remember(theme)

    def action_help(self) -> None:
        if isinstance(self.screen, CoachScreen):
            self.push_screen(Read("Keys", partial(help_page, keys_of(self.screen), self.screen.LEGEND)))

    @property
    def _source(self) -> Source | None:
        source = getattr(self.screen, "source", None)
        return source if isinstance(source, Source) else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("report", "rules", "reminders"):
            return self._source is not None and action != getattr(self.screen, "SECTION", "")
        return True

    def _visit(self, make: Callable[[], CoachScreen[None]]) -> None:
        if isinstance(self.screen, CoachScreen):
            self.screen.visit(make)

    def action_report(self) -> None:
        from coachtui.tui.report.screen import ReportScreen

        if source := self._source:
            self._visit(lambda: ReportScreen(source))

    def on_to_example(self, link: ToExample) -> None:
        from coachtui.tui.report.example import ExampleScreen

        self._visit(lambda: ExampleScreen(link.source))

    def action_rules(self) -> None:
        from coachtui.tui.rules.screen import RulesScreen

        if source := self._source:
            self._visit(lambda: RulesScreen(source.repairs))

    def action_reminders(self) -> None:
        if source := self._source:
            self.on_to_reminders(ToReminders(source, ""))

    def on_to_reminders(self, link: ToReminders) -> None:
        from coachtui.tui.reminders import RemindersScreen

        self._visit(lambda: RemindersScreen(link.source, link.entry))

    def on_to_step(self, link: ToStep) -> None:
        from coachtui.manage.history import recording_in
        from coachtui.tui.session.linked import LinkedScreen

        if not link.log:
            self._visit(lambda: LinkedScreen(link))
        elif isinstance(self.screen, CoachScreen):
            self.screen.background(lambda: recording_in(link.log, link.session), partial(self._replay_to, link))

    def _replay_to(self, link: ToStep, recording: Recording) -> None:
        from coachtui.tui.session.replay import ReplayScreen

        repairs = link.source.repairs
        self._visit(lambda: ReplayScreen.of([(link.log, recording)], loading.shipped(), repairs).at(link.number))

    def on_to_bank(self, link: ToBank) -> None:
        from coachtui.tui.bank.screen import BankScreen

        self._visit(lambda: BankScreen(link.source, link.session, link.entry))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for key in keys_of(screen):
            if key.action != "command_palette":
                yield SystemCommand(key.meaning, f"key: {key.keys}", partial(self.run_action, key.action, key.node))
