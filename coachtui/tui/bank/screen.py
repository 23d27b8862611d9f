"""The bank as it is now, for a person to read and change."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Input

from coachtui import config
from coachtui.coach.active import active_provider
from coachtui.coach.loading import Provider
from coachtui.manage import editing
from coachtui.manage.editing import Edit
from coachtui.manage.unerased import in_patches
from coachtui.memory.entry import Entry
from coachtui.memory.erasure import forgotten_with
from coachtui.memory.store import Store
from coachtui.places import Project
from coachtui.tui.bank.entries import draw_entry, entry_in_full, place_of
from coachtui.tui.lines import clip, line
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.dialogs import Ask, Confirm
from coachtui.tui.widgets.panes import Page, Rows

PARTS = ("knowledge", "procedural", "status")
_NEED_AN_ENTRY = ("edit", "pin", "mute", "retire", "forget", "evidence")
_EMPTY = "Nothing is remembered yet. The coach fills the bank as an agent works. Press a to add a rule or a note."


class BankScreen(CoachScreen[Entry]):
    """Answers with the entry whose evidence the person wants to see."""

    AUTO_FOCUS = "#entries"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "Filter", tooltip="Filter by text, id, kind or part"),
        Binding("a", "add", "Add", tooltip="Add a rule or a note for this project"),
        Binding("e", "edit", "Edit", tooltip="Edit the entry"),
        Binding("p", "pin", "Pin", tooltip="Pin or unpin: a pinned entry does not age"),
        Binding("m", "mute", "Mute", tooltip="Mute or unmute: a muted entry is never said"),
        Binding("r", "retire", "Retire", tooltip="Retire the entry, or bring it back"),
        Binding("z", "undo", "Undo", tooltip="Undo your last edit"),
        Binding("X", "forget", "Forget", tooltip="Erase the entry for good"),
        Binding("enter", "evidence", "Evidence", tooltip="Go to the step that it came from"),
        Binding("v", "everything", "All", tooltip="Also show retired entries and other sessions'"),
    ]

    def __init__(self, store_path: str, project: Project, session: str = "", not_kept: str = "") -> None:
        super().__init__()
        self.store = Store.open(store_path)
        self._project, self._session, self._not_kept = project, session, not_kept
        self._everything = False
        self._entries: list[Entry] = []
        self._version: object = None
        self._wanted = ""
        """The entry to keep the cursor on. It stays listed when it is retired, so that the person sees that."""
        self.top, self.page = TopBar(), Page("Entry", "entry")
        self.rows = Rows(draw_entry, "Entries", "entries")
        self.box = Input(placeholder="filter", id="filter")

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.box
        yield Container(self.rows, self.page, classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        self.top.show("Bank", state=line(("scratch memory" if self._not_kept else "", "coach")))
        self.poll()
        self.set_interval(0.5, self.poll)

    def on_unmount(self) -> None:
        self.store.close()

    def poll(self) -> None:
        version = self.store.others_version(), self._everything
        if version != self._version and not any(
            worker.group == "entries" and worker.is_running for worker in self.workers
        ):
            self._version, session = version, None if self._everything else self._session
            self.with_store(
                self.store.path, lambda store: store.bank.entries(session, retired=True), self._take, "entries"
            )

    def _take(self, entries: list[Entry]) -> None:
        self._entries = [entry for part in PARTS for entry in reversed(entries) if entry.part == part]
        self._list()

    @on(Input.Changed)
    def _list(self) -> None:
        words = self.box.value.casefold().split()
        shown = [
            entry
            for entry in self._entries
            if (self._everything or not entry.retired or entry.id == self._wanted)
            and all(word in f"{entry.id} {entry.part} {entry.kind} {entry.text}".casefold() for word in words)
        ]
        place = next((place for place, entry in enumerate(shown) if entry.id == self._wanted), self.rows.cursor)
        self.rows.empty = "No entry matches. esc clears the filter." if words else _EMPTY
        self.rows.fill(shown, None if place == self.rows.cursor else place)
        counts = " · ".join(f"{sum(entry.part == part for entry in shown)} {part}" for part in PARTS)
        self.rows.entitle("All entries" if self._everything else "Entries", note=counts)
        self._show(rewind=False)

    def on_rows_moved(self) -> None:
        self._wanted = self.rows.current.id if self.rows.current else ""
        self._show(rewind=True)

    def _show(self, rewind: bool) -> None:
        self.refresh_bindings()
        if (entry := self.rows.current) is None:
            self.page.entitle("Entry")
            self.page.say("")
            return
        place, revisions = place_of(self.store.journal, entry, self._session), self.store.bank.revisions(entry.id)
        self.page.entitle(f"{entry.id} · {entry.part} · {entry.kind}", note="private" if entry.part == "status" else "")
        self.page.show(lambda width: entry_in_full(entry, place, revisions, width), rewind)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.rows.current is not None if action in _NEED_AN_ENTRY else super().check_action(action, parameters)

    def action_filter(self) -> None:
        self.box.display = True
        self.box.focus()

    def on_input_submitted(self) -> None:
        self.box.display = bool(self.box.value)
        self.rows.focus()

    def action_back(self) -> None:
        if self.box.display:
            self.box.clear()
            self.on_input_submitted()
        else:
            super().action_back()

    def action_everything(self) -> None:
        self._everything = not self._everything
        self.poll()

    @on(Rows.Chosen)
    def action_evidence(self) -> None:
        if (entry := self.rows.current) and entry.session and self.store.journal.session(entry.session):
            self.dismiss(entry)
        elif entry:
            self.tell(f"{entry.id}: {place_of(self.store.journal, entry)}.")

    def _change(self, edit: Callable[[Store], Edit]) -> None:
        def done(made: Edit) -> None:
            self._wanted = made.entries[0].id if made.entries else self._wanted
            self.tell(made.message + (" This memory is a scratch one." if self._not_kept else ""))
            self.poll()

        self.with_store(self.store.path, edit, done)

    def _provider(self) -> Provider:
        return active_provider(self._project, config.load().provider)

    def action_add(self) -> None:
        def add(text: str | None) -> None:
            if text:
                self._change(lambda store: editing.add(store, text, (), self._provider(), self._project.root))

        self.app.push_screen(Ask("Remember for this project", "Never push to main."), add)

    def action_edit(self) -> None:
        def save(entry: Entry, text: str | None) -> None:
            if text and text != entry.text:
                root = self._project.root
                self._change(lambda store: editing.edit(store, entry.id, text, (), self._provider(), root))

        if entry := self.rows.current:
            self.app.push_screen(Ask(f"Edit {entry.id}", value=entry.text), partial(save, entry))

    def action_pin(self) -> None:
        if entry := self.rows.current:
            self._change(lambda store: editing.pin(store, entry.id, not entry.pinned))

    def action_mute(self) -> None:
        if entry := self.rows.current:
            self._change(lambda store: editing.mute(store, entry.id, not entry.muted))

    def action_retire(self) -> None:
        if entry := self.rows.current:
            self._change(lambda store: editing.retire(store, entry.id, not entry.retired))

    def action_undo(self) -> None:
        self._change(editing.undo)

    def action_forget(self) -> None:
        if entry := self.rows.current:
            doomed = forgotten_with(self.store, entry)
            remains = in_patches(self.store)
            question = Confirm(
                f"Forget {entry.id}?",
                f"It is erased with every quote of it, and never learnt again. There is no undo. {remains}".rstrip(),
                lambda width: [clip(draw_entry(each, width), width) for each in doomed],
            )
            self.app.push_screen(
                question, lambda yes: self._change(lambda store: editing.forget(store, entry.id)) if yes else None
            )
