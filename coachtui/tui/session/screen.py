"""What a person can do at a step: ask why, mark it, compare providers, and open the bank or the patches."""

from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.binding import Binding, BindingType

from coachtui.events import Recording
from coachtui.memory.marks import Mark, set_mark
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.text import counted
from coachtui.tui.lines import line
from coachtui.tui.links import Source, ToBank, ToStep
from coachtui.tui.patches.drawing import at_a_step, glance
from coachtui.tui.recall.model import Recalled, telling
from coachtui.tui.repairs import RELOAD_SECONDS, Repairs
from coachtui.tui.replayer import ProviderCode, Recordings
from coachtui.tui.session.comparison import Comparison, providers_of
from coachtui.tui.session.navigation import NavigatingScreen
from coachtui.tui.session.timeline import Row
from coachtui.tui.session.why import Why
from coachtui.tui.widgets.choices import Choices
from coachtui.tui.widgets.dialogs import Pick
from coachtui.tui.widgets.panes import Rows

COMPARED_SESSIONS = 20


class SessionScreen(NavigatingScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("w", "why", "Why?", tooltip="Why the coach spoke or stayed silent here"),
        Binding("enter", "enter", "Open", tooltip="Open the step, the entry or the pane"),
        Binding("b", "bank", "Bank", tooltip="Open the bank"),
        Binding("p", "patches", "Patches", tooltip="Open the patches"),
        Binding("c", "compare", "Compare", tooltip="Compare with another provider"),
        Binding("d", "difference(1)", "Difference", tooltip="Next difference between the providers"),
        Binding("D", "difference(-1)", show=False, tooltip="Previous difference between the providers"),
        Binding("u", "mark('useful')", "Useful", tooltip="Mark this reminder useful"),
        Binding("x", "mark('wrong')", "Wrong", tooltip="Mark this reminder wrong"),
        Binding("m", "mark('missed')", "Missed", tooltip="Mark that the coach should have spoken here"),
    ]
    LEADING: ClassVar[tuple[str, ...]] = ("play", "reminder", "why", "graph", "difference", "failure", "search", "bank")
    NEED_A_SESSION = (*NavigatingScreen.NEED_A_SESSION, "why", "enter", "mark", "compare")
    NOT_KEPT = ""
    """For a scratch store: what becomes of marks and edits."""

    def __init__(self, store_path: str, repairs: Repairs) -> None:
        super().__init__(store_path)
        self.repairs = repairs
        self.meter: Meter | None = None
        self.comparison: Comparison | None = None
        self._compared = line()
        self._compared_in = ""
        self._repairs_seen: object = None
        self._shifts = cache(repairs.known.shifts_in)

    @property
    def source(self) -> Source:
        names = {name: self.name_of(session) for name, session in self.sessions.items()}
        return Source(self.store.path, self.repairs, self.NOT_KEPT, names)

    def on_mount(self) -> None:
        self.repairs.load()
        self.set_interval(RELOAD_SECONDS, self.repairs.load)

    def on_unmount(self) -> None:
        if self.comparison:
            self.comparison.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.comparison is not None if action == "difference" else super().check_action(action, parameters)

    def poll(self) -> None:
        if (known := self.repairs.known) != self._repairs_seen:
            self._repairs_seen, self._shifts = known, cache(known.shifts_in)
            self.rows.refresh()
            self.detail.redraw()
            self.patch.set_class(not (known.patches or known.latest or known.trouble), "-empty")
            self.patch.show(lambda width: glance(known, width, self.size.height >= 36 or self.patch.is_maximized))
        if self.comparison and (self.comparison.catch_up() or self._compared_in != self.timeline.session):
            self._compared, self._compared_in = self.comparison.state(self.timeline), self.timeline.session
            self.rows.refresh()
            self.detail.redraw()
            if trouble := self.comparison.replayer.trouble:
                self._compare(None)
                self.tell(trouble, trouble=True)
        super().poll()

    def state(self) -> Text:
        return line(super().state(), self._compared, (_spent(self.meter) if self.meter else "", "muted"))

    @on(Rows.Chosen, "#timeline")
    def action_why(self) -> None:
        if not self.records:
            self.tell("The coach has not seen a step here yet.")
            return
        self.touched = True
        self.app.push_screen(Why(self.source, self.store, [record.seq for record in self.records]))

    @on(Choices.Chosen)
    def action_enter(self) -> None:
        self.touched = True
        if self.focused is self.memory and self.memory.current:
            self.post_message(ToBank(self.source, self.timeline.session, self.memory.current))
        elif self.focused is self.recall and self.maximized and self.recall.current:
            self._follow(self.recall.current)
        elif self.focused is self.patch:
            self.action_patches()
        elif self._is_in_a_pane() and not self.maximized:
            self.action_enlarge()
        else:
            self.action_why()

    def _follow(self, recalled: Recalled) -> None:
        """To the step behind an entry, or else to the entry."""
        entry, origin = recalled.entry, recalled.origins[0]
        if origin.session:
            self.post_message(ToStep(self.source, origin.session, origin.number, entry.quote))
        else:
            self.post_message(ToBank(self.source, self.timeline.session, entry.id))

    def action_mark(self, mark: Mark) -> None:
        row = self.rows.current
        if row is None or not self.records:
            self.tell("The coach has not seen a step here yet.")
            return
        if row.reminded == (mark == "missed"):
            self.tell(
                "The coach spoke here: u or x marks that." if row.reminded else "No reminder here. m marks a miss."
            )
            return
        seq = telling(self.records).seq if row.reminded else row.seqs[0]
        new = None if self.mark_of(row) == mark else mark
        then = self.NOT_KEPT or "p leads to a repair." * (mark != "useful")
        said = f"Marked {mark}. {then}" if new else "Mark removed."
        self.with_store(self.store.path, lambda store: set_mark(store, seq, new), lambda _: self.tell(said))

    def leading(self) -> tuple[str, ...]:
        return ("enter", *self.LEADING) if self._is_in_a_pane() else self.LEADING

    def action_bank(self) -> None:
        self.touched = True
        self.post_message(ToBank(self.source, self.timeline.session))

    def action_patches(self) -> None:
        from coachtui.tui.patches.screen import PatchesScreen

        self.visit(lambda: PatchesScreen(self.repairs, self.source))

    def recordings(self) -> Recordings:
        """What another provider is tried on: this session, after those just before it."""
        order = list(self.sessions)
        wanted = order[: order.index(self.timeline.session) + 1][-COMPARED_SESSIONS:]

        def read() -> Iterator[Recording]:
            with Store.open(self.store.path) as store:
                yield from filter(None, map(store.journal.recording, wanted))

        return read

    def action_compare(self) -> None:
        if self.comparison:
            self._compare(None)
            self.tell("No longer comparing.")
        elif not self.records:
            self.tell("The coach has not seen a step here yet.")
        else:
            in_use = self.records[0].decision.provider
            others_first = sorted(providers_of(self.repairs.project), key=lambda code: code.name == in_use)
            picker = Pick(
                "Compare with",
                others_first,
                lambda code, _: line(code.name, ("  in use" * (code.name == in_use), "muted")),
            )
            self.app.push_screen(picker, self._compare)

    def _compare(self, provider: ProviderCode | None) -> None:
        if self.comparison:
            self.comparison.close()
        self.comparison = Comparison(self.recordings(), provider) if provider else None
        self._compared, self._compared_in = line(), ""
        self.rows.refresh()
        self.detail.redraw()
        self.refresh_bindings()
        self.show_title()

    def action_difference(self, direction: int) -> None:
        if self.comparison:
            self.jump("difference", direction, self.comparison.differences, lambda session: True)

    def differs(self, row: Row) -> bool:
        return self.comparison is not None and self.comparison.differs(self.timeline.session, row)

    def patch_at(self, row: Row) -> str:
        found = self._shifts(self.timeline.session).get(row.number)
        return found[0].id if found else ""

    def aside(self, row: Row, width: int) -> list[Text]:
        found = self._shifts(self.timeline.session).get(row.number)
        compared = self.comparison.aside(self.timeline.session, row, width) if self.comparison else []
        return compared + (at_a_step(*found, width) if found else [])


def _spent(meter: Meter) -> str:
    def short(tokens: int) -> str:
        return str(tokens) if tokens < 1000 else f"{tokens / 1e3:.3g}k" if tokens < 999_500 else f"{tokens / 1e6:.3g}M"

    usage, budget = meter.usage, f"/{short(meter.budget)}" if meter.budget else ""
    return f"{short(usage.tokens)}{budget} tokens · {counted(usage.calls, 'call')}  " if usage.calls else ""
