"""Why the coach spoke or stayed silent at a step, down to the quoted evidence."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from coachtui.events import Result
from coachtui.memory.decision import Weighed
from coachtui.memory.entry import Entry
from coachtui.memory.journal import Journalled, label_of
from coachtui.memory.store import Store
from coachtui.tui.bank.entries import evidence, place_of
from coachtui.tui.lines import BLANK, clip, heading, line, spread, wrap
from coachtui.tui.session.detail import verdict
from coachtui.tui.session.recall import Paths, recall_graph, silence_of, telling
from coachtui.tui.widgets.bars import KeyBar
from coachtui.tui.widgets.dialogs import Dialog
from coachtui.tui.widgets.panes import Page, Rows


class Witness(NamedTuple):
    weighed: Weighed
    entry: Entry


def _draw(witness: Witness, width: int) -> Text:
    weighed, entry = witness
    role = "muted" if weighed.dropped else "coach"
    return spread(
        line((f"{entry.id} ", role), entry.text), line(("dropped" if weighed.dropped else "kept", role)), width
    )


class Why(Dialog[Entry]):
    """Answers with the entry whose evidence the person wants to see."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow", "Go to the evidence"),
        Binding("w", "dismiss", show=False),
    ]

    def __init__(self, store: Store, records: Sequence[Journalled]) -> None:
        super().__init__()
        self._store, self._records, self._paths = store, records, dict[str, tuple[str, ...]]()
        self.page = Page(f"Why, at step {records[0].number}")
        self.rows = Rows(_draw, "Entries weighed", id="witnesses")
        witnesses: dict[str, Witness] = {}
        for record in (telling(records), *records):
            for weighed in record.decision.weighed:
                if entry := store.bank.get(weighed.id, record.seq):
                    witnesses.setdefault(entry.id, Witness(weighed, entry))
        self._witnesses = list(witnesses.values())

    def compose(self) -> ComposeResult:
        several = len(self._witnesses) > 1
        with Vertical(id="why").set_class(several, "-several"):
            if several:
                yield self.rows
            yield self.page
        yield KeyBar()

    def on_mount(self) -> None:
        if self.rows.is_attached:
            self.rows.fill(self._witnesses)
        self.page.show(self._explain)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "follow" or bool(self._witnesses)

    def show_paths(self, paths: Paths) -> None:
        self._paths.update(paths)
        if self.page.is_attached:
            self.page.redraw()

    def on_rows_moved(self) -> None:
        self.page.redraw()

    @on(Rows.Chosen)
    def action_follow(self) -> None:
        self.dismiss(self._witnesses[self.rows.cursor].entry)

    def _explain(self, width: int) -> list[Text]:
        page = [clip(line((label_of(self._records[0].event), "bold")), width)]
        for record in self._records:
            decision = record.decision
            moment = "After its result" if isinstance(record.event, Result) else "At this step"
            moment = "Before it ran" if len(self._records) > 1 and record is self._records[0] else moment
            page.append(heading(moment, width, decision.provider and f"provider {decision.provider}"))
            page += verdict(decision, width) + silence_of(decision, width)
            page += wrap(decision.review, width, "", ("Model: ", "bold"), "") if decision.review else []
            page += [text for lookup in decision.lookups for text in wrap(f"Looked for {lookup}", width, "muted")]
        if self._witnesses:
            weighed, entry = self._witnesses[self.rows.cursor]
            page += [BLANK, heading("Evidence", width, f"{entry.id} · {entry.kind}"), *evidence(entry, width)]
            page += wrap(place_of(self._store.journal, entry, self._records[0].session), width, "name", "  ")
            page += wrap(f"Dropped: {weighed.dropped}", width, "muted", "  ") if weighed.dropped else []
        if graph := recall_graph(self._store.bank, telling(self._records), self._paths, width):
            page += [BLANK, heading("Recall", width), *graph]
        return page
