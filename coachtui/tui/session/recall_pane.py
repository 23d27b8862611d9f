"""Recall for the selected step, in the side pane."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.tui.lines import wrap
from coachtui.tui.screen import CoachScreen
from coachtui.tui.session.recall import Paths, needs_paths, paths_of, recall_graph, silence_of, telling
from coachtui.tui.widgets.panes import Page

REST_SECONDS = 0.3


class RecallPane(Page):
    def __init__(self, store: Store) -> None:
        super().__init__("Recall", id="recall")
        self._store = store
        self._told: Journalled | None = None

    def show_step(self, records: Sequence[Journalled]) -> None:
        self._told = told = telling(records) if records else None
        if told is None:
            self.entitle("Recall")
            self.say("")
            return
        decision = told.decision
        self.entitle("Recall", (" · spoke", "coach") if decision.reminder else " · silent" * bool(decision.silence))
        self._show_with(told, {})
        if needs_paths(decision):
            self.set_timer(REST_SECONDS, partial(self._trace, told))

    def _trace(self, told: Journalled) -> None:
        """Paths need the whole graph, so they are looked for only where the cursor comes to rest."""
        if told is self._told and isinstance(self.screen, CoachScreen):
            self.screen.with_store(self._store.path, partial(paths_of, record=told), partial(self._show_with, told))

    def _show_with(self, told: Journalled, paths: Paths) -> None:
        def draw(width: int) -> list[Text]:
            graph = recall_graph(self._store.bank, told, paths, width)
            if told.decision.fault:
                return wrap("The coach could not tell.", width, "bad") + graph
            return graph if told.decision.weighed else silence_of(told.decision, width) + graph

        if told is self._told:
            self.show(draw)
