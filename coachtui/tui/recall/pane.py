"""Recall for the selected step: beside the steps, or on the whole screen."""

import re
from collections.abc import Sequence
from functools import partial

from rich.text import Text

from coachtui.memory.decision import Decision
from coachtui.memory.journal import Journalled, label_of
from coachtui.memory.store import Store
from coachtui.tui.lines import BLANK, clip, line, wrap
from coachtui.tui.recall.graph import graph
from coachtui.tui.recall.model import Paths, Recalled, needs_paths, paths_of, recalled_at, telling
from coachtui.tui.recall.outline import outline
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.choices import Choices, Sheet

REST_SECONDS = 0.3
_DEPTHS = (6, 4, 3, 2)


def silence_of(decision: Decision, width: int) -> list[Text]:
    if decision.reminder or decision.fault:
        return []
    why = re.sub(r"^([kp]\d+): (.*)", r"\1 came to mind, and was dropped: \2", decision.silence)
    return wrap(why or "no decision was recorded", width, "muted", ("Silent: ", "bold"), "")


def drawing(recalled: Sequence[Recalled], width: int, height: int) -> Sheet[Recalled]:
    """With as much of each entry's text as lets it all fit."""
    for depth in (depth for depth in _DEPTHS if depth == _DEPTHS[-1] or len(recalled) * (depth + 2) < height):
        sheet = graph(recalled, width, depth) or outline(recalled, width, depth)
        if len(sheet.lines) <= height:
            break
    return sheet


class RecallPane(Choices[Recalled]):
    def __init__(self, store: Store) -> None:
        super().__init__("Recall", id="recall")
        self._store = store
        self._records: Sequence[Journalled] = ()

    def show_step(self, records: Sequence[Journalled], rewind: bool) -> None:
        self._records = records
        if not records:
            self.entitle("Recall")
            self.say("")
            return
        self._show_with(records, {}, rewind)
        if needs_paths(telling(records).decision):
            self.set_timer(REST_SECONDS, partial(self._trace, records))

    def _trace(self, records: Sequence[Journalled]) -> None:
        """Paths need the whole graph, so they are looked for only where the cursor comes to rest."""
        if records is self._records and isinstance(self.screen, CoachScreen):
            find = partial(paths_of, record=telling(records))
            self.screen.with_store(self._store.path, find, partial(self._show_with, records, rewind=False))

    def _show_with(self, records: Sequence[Journalled], paths: Paths, rewind: bool) -> None:
        if records is not self._records:
            return
        told = telling(records)
        decision, recalled = told.decision, recalled_at(self._store, told, paths)

        def draw(width: int) -> Sheet[Recalled]:
            verdict = (" · spoke", "coach") if decision.reminder else " · silent" * bool(decision.silence)
            hint = "enter goes to its step" if self.is_maximized else "v enlarges"
            self.entitle("Recall", f" at step {told.number}" * self.is_maximized, verdict, note=hint * bool(recalled))
            above = [clip(line((label_of(records[0].event), "bold")), width), BLANK] if self.is_maximized else []
            above += wrap("The coach could not tell.", width, "bad") if decision.fault else []
            if not recalled:
                return Sheet(above + silence_of(decision, width))
            return drawing(recalled, width, self.size.height - len(above)).below(above)

        self.offer(draw, rewind)
