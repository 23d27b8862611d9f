"""The bank as it is now, for a person to read and change."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Input

from coachtui.manage import editing
from coachtui.manage.editing import Edit
from coachtui.manage.shelving import SHELVES, Folded, folded, shelf_of, shelved
from coachtui.manage.unerased import in_patches
from coachtui.memory.entry import Entry
from coachtui.memory.erasure import forgotten_with
from coachtui.memory.store import Store
from coachtui.text import counted
from coachtui.tui.bank.entries import draw_entry, entry_in_full, file_of, place_of
from coachtui.tui.filtering import FilteredScreen
from coachtui.tui.lines import clip, line
from coachtui.tui.links import Source, ToStep
from coachtui.tui.names import kind_in_words
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.dialogs import Ask, Confirm
from coachtui.tui.widgets.panes import Page, Rows

_NEED_AN_ENTRY = ("edit", "pin", "mute", "retire", "forget", "evidence")
_EMPTY = "Nothing is remembered yet. The coach fills the bank as an agent works. Press a to add a rule or a note."


class BankScreen(FilteredScreen):
    LEADING = ("evidence", "filter", "everything")
    LEGEND = (
        ("✓", "good", "A cure is known"),
        ("+2", "muted", "Two more entries say nearly the same"),
        ("dim", "muted", "Ends with its session, or is never said"),
    )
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
        Binding("enter", "evidence", "Step", tooltip="Go to the step that it came from"),
        Binding("v", "everything", "All", tooltip="Also show retired, near-identical and other sessions' entries"),
    ]

    def __init__(self, source: Source, session: str = "", entry: str = "") -> None:
        self.rows = Rows(draw_entry, "Entries", "entries")
        super().__init__(self.rows)
        self.source, self.store = source, Store.open(source.store_path)
        self._session = session
        self._everything = False
        self._entries: list[Entry] = []
        self._version: object = None
        self._wanted = entry
        """The entry to keep the cursor on. It stays listed when it is retired, so that the person sees that."""
        self.top, self.page = TopBar(), Page("Entry", "entry")

    @property
    def entry(self) -> Entry | None:
        return self.rows.current.entry if self.rows.current else None

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.box
        yield Container(self.rows, self.page, classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        self.top.show("Bank", state=line(("scratch memory" if self.source.not_kept else "", "coach")))
        self.poll()
        self.set_interval(0.5, self.poll)

    def on_unmount(self) -> None:
        self.store.close()

    def poll(self) -> None:
        version = self.store.others_version(), self._everything
        if version != self._version and not self.is_busy("entries"):
            self._version, session = version, None if self._everything else self._session

            def read(store: Store) -> list[Entry]:
                return shelved(store.bank.entries(session, retired=True))

            self.with_store(self.store.path, read, self._take, "entries")

    def _take(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._list()

    @on(Input.Changed)
    def _list(self) -> None:
        entries = [
            entry
            for entry in self._entries
            if (self._everything or not entry.retired or entry.id == self._wanted)
            and self.passes(f"{entry.id} {entry.part} {entry.kind} {kind_in_words(entry.kind)} {entry.text}")
        ]
        shown = [Folded(entry, []) for entry in entries] if self._everything else folded(entries)
        places = {each.id: place for place, (entry, twins) in enumerate(shown) for each in (entry, *twins)}
        place = places.get(self._wanted, self.rows.cursor)
        self.rows.empty = "No entry matches. esc clears the filter." if self.box.value else _EMPTY
        self.rows.fill(shown, None if place == self.rows.cursor else place)
        count = Counter(shelf_of(each.entry) for each in shown)
        passing = sum(count[shelf] for shelf in SHELVES[2:])
        counts = f"{counted(count['rule'], 'rule')} · {counted(count['lesson'], 'lasting lesson')}"
        counts += f" · {passing} of {'sessions' if self._everything else 'this session'}" if passing else ""
        self.rows.entitle("All entries" if self._everything else "Entries", note=counts)
        self._show(rewind=False)

    def on_rows_moved(self) -> None:
        self._wanted = self.entry.id if self.entry else ""
        self._show(rewind=True)

    def _show(self, rewind: bool) -> None:
        self.refresh_bindings()
        if self.rows.current is None:
            self.page.entitle("Entry")
            self.page.say("")
            return
        entry, twins = self.rows.current
        title = f"{entry.id} · {kind_in_words(entry.kind)} · {entry.part}"
        self.page.entitle(title, note="private" if entry.part == "status" else "")
        self.page.show(partial(entry_in_full, self.store, entry, twins, self._session), rewind)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.entry is not None if action in _NEED_AN_ENTRY else super().check_action(action, parameters)

    def action_everything(self) -> None:
        self._everything = not self._everything
        self.poll()

    @on(Rows.Chosen)
    def action_evidence(self) -> None:
        if (entry := self.entry) and entry.session and self.store.journal.session(entry.session):
            self.post_message(ToStep(self.source, entry.session, entry.number, entry.quote))
        elif entry:
            self.tell(f"{entry.id} has no step: {file_of(entry) or place_of(self.store.journal, entry)}.")

    def _change(self, edit: Callable[[Store], Edit]) -> None:
        def done(made: Edit) -> None:
            self._wanted = made.entries[0].id if made.entries else self._wanted
            self.tell(made.message + (" This memory is a scratch one." if self.source.not_kept else ""))
            self.poll()

        self.with_store(self.store.path, edit, done)

    def action_add(self) -> None:
        def add(text: str | None) -> None:
            if text:
                repairs = self.source.repairs
                self._change(lambda store: editing.add(store, text, (), repairs.provider(), repairs.project.root))

        self.app.push_screen(Ask("Remember for this project", "Never push to main."), add)

    def action_edit(self) -> None:
        def save(entry: Entry, text: str | None) -> None:
            if text and text != entry.text:
                repairs = self.source.repairs
                self._change(
                    lambda store: editing.edit(store, entry.id, text, (), repairs.provider(), repairs.project.root)
                )

        if entry := self.entry:
            self.app.push_screen(Ask(f"Edit {entry.id}", value=entry.text), partial(save, entry))

    def action_pin(self) -> None:
        if entry := self.entry:
            self._change(lambda store: editing.pin(store, entry.id, not entry.pinned))

    def action_mute(self) -> None:
        if entry := self.entry:
            self._change(lambda store: editing.mute(store, entry.id, not entry.muted))

    def action_retire(self) -> None:
        if entry := self.entry:
            self._change(lambda store: editing.retire(store, entry.id, not entry.retired))

    def action_undo(self) -> None:
        self._change(editing.undo)

    def action_forget(self) -> None:
        if entry := self.entry:
            doomed = forgotten_with(self.store, entry)
            remains = in_patches(self.store)
            question = Confirm(
                f"Forget {entry.id}?",
                f"It is erased with every quote of it, and never learnt again. There is no undo. {remains}".rstrip(),
                lambda width: [clip(draw_entry(Folded(each, []), width), width) for each in doomed],
            )
            self.app.push_screen(
                question, lambda yes: self._change(lambda store: editing.forget(store, entry.id)) if yes else None
            )
