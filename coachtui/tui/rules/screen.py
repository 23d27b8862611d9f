"""The project's rules, and a person's say over them."""

import os
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from coachtui.exact.rule import Exact
from coachtui.manage import editing
from coachtui.manage.rules import changing, compiling, listing
from coachtui.manage.rules.listing import Row
from coachtui.manage.rules.trial import Tried
from coachtui.memory.store import Store
from coachtui.tui.lines import line
from coachtui.tui.links import Source, ToReminders, ToStep
from coachtui.tui.repairs import Repairs
from coachtui.tui.rules import drawing
from coachtui.tui.rules.drawing import Draft, Item, Listed
from coachtui.tui.rules.editor import DraftEditor
from coachtui.tui.rules.testing import CommandScreen
from coachtui.tui.screen import TROUBLE, CoachScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.choices import Choices
from coachtui.tui.widgets.dialogs import Confirm
from coachtui.tui.widgets.panes import Page

POLL_SECONDS = 2


class RulesScreen(CoachScreen[None]):
    SECTION = "rules"
    LEADING = ("settle", "edit", "drop", "switch", "test", "open", "undo")
    LEGEND = (
        ("strict", "coach.bold", "Asking again does not pass it"),
        ("resting", "bad", "Set aside until you switch it on"),
        ("lapsed", "bad", "Its words have left their file"),
        ("noisy", "bad", "Would hold in over a sixth of sessions"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "settle(False)", "Accept", tooltip="Accept the draft, for you alone"),
        Binding("A", "settle(True)", "For the team", tooltip="Accept it into .coachtui/rules.toml"),
        Binding("e", "edit", "Edit", tooltip="Edit the draft, and accept it"),
        Binding("d", "drop", "Drop", tooltip="Drop the draft"),
        Binding("o", "switch('off')", "Off", tooltip="Switch the rule off"),
        Binding("o", "switch('on')", "On", tooltip="Switch the rule on"),
        Binding("s", "switch('strict')", "Strict", tooltip="Make the rule strict"),
        Binding("s", "relax", "Relax", tooltip="Let asking again pass the rule"),
        Binding("c", "test", "Test a command", tooltip="See which rules would hold a command"),
        Binding("enter", "open", "Holds", tooltip="List its holds, or go to where it was said"),
        Binding("z", "undo", "Undo", tooltip="Undo your last edit"),
        Binding("right_square_bracket", "group(1)", show=False, tooltip="Next group"),
        Binding("left_square_bracket", "group(-1)", show=False, tooltip="Previous group"),
    ]

    def __init__(self, repairs: Repairs) -> None:
        super().__init__()
        self.source, self.project = Source.of_project(repairs), repairs.project
        self.store = Store.open(self.source.store_path)
        self.listed = Listed()
        self._version: object = None
        self._settled: list[Tried] = []
        """They leave the list at once, so that a quick second key meets the next draft."""
        self.top, self.page = TopBar(), Page("Rule", "rule")
        self.list = Choices[Item](id="rules").add_class("leading")

    def compose(self) -> ComposeResult:
        yield self.top
        yield Container(self.list, self.page, classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        def take_in(store: Store) -> Listed:
            listing.take_in_files(store, self.project.root, self.source.repairs.provider())
            return self._read(store)

        self.top.show(f"Rules of {os.path.basename(self.project.root)}")
        self.list.say("Reading the instruction files…")
        self.with_store(self.store.path, take_in, self._take, "rules")
        self.set_interval(POLL_SECONDS, self.poll)

    def on_unmount(self) -> None:
        self.store.close()

    def poll(self) -> None:
        if self.is_active and (version := self.store.others_version()) != self._version and not self.is_busy("rules"):
            self._version = version
            self.with_store(self.store.path, self._read, self._take, "rules")

    def _read(self, store: Store) -> Listed:
        root = self.project.root
        rows = listing.rows(store, root)
        drafts = [Draft(tried, compiling.place_of(tried, root)) for tried in compiling.waiting(store)]
        # Why a rule holds nothing is told with that rule.
        return Listed(drafts, rows, list(listing.unchecked(root, rows)), list(listing.warnings(store, root, [])))

    def _take(self, listed: Listed) -> None:
        listed = listed._replace(drafts=[draft for draft in listed.drafts if draft.tried not in self._settled])
        before, self.listed = self.list.current, listed
        self.list.offer(partial(drawing.listing, listed), rewind=False)
        if isinstance(before, Row):
            ids = [spot.item.entry.id if isinstance(spot.item, Row) else "" for spot in self.list.spots]
            if before.entry.id in ids and ids.index(before.entry.id) != self.list.cursor:
                self.list.place(ids.index(before.entry.id))
        self.top.show(self.top.title, state=line((drawing.summary(listed), "muted")))

    def on_choices_moved(self) -> None:
        item = self.list.current
        self.page.entitle(drawing.title_of(item) if item else "Rule")
        self.page.show(lambda width: drawing.in_full(item, width) if item else [])
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        item = self.list.current
        state = item.state if isinstance(item, Row) else ""
        if action == "switch":
            starts = {"off": ("on", "strict"), "on": ("off", "resting"), "strict": ("on", "off", "resting")}
            return state in starts[str(parameters[0])]
        able = dict.fromkeys(("settle", "edit", "drop"), isinstance(item, Draft))
        able |= {"relax": state == "strict", "open": bool(state), "undo": not isinstance(item, Draft)}
        return able[action] if action in able else super().check_action(action, parameters)

    def action_back(self) -> None:
        if self.focused is self.page:
            self.list.focus()
        else:
            super().action_back()

    def action_group(self, direction: int) -> None:
        self.list.to_group(type, direction)

    def _change(self, change: Callable[[Store], str]) -> None:
        """`change` returns what to tell the person."""

        def done(message: str) -> None:
            self.tell(message)
            self.with_store(self.store.path, self._read, self._take, "rules")

        self.with_store(self.store.path, change, done)

    def action_switch(self, to: changing.Switch) -> None:
        if isinstance(row := self.list.current, Row):
            self._change(lambda store: f"{changing.switch(store, row.entry.id, to).id} {changing.MEANINGS[to]}.")

    def action_relax(self) -> None:
        self.action_switch("on")

    def action_undo(self) -> None:
        self._change(lambda store: editing.undo(store).message)

    def action_test(self) -> None:
        self.visit(lambda: CommandScreen(self.project, self.listed.rules))

    @on(Choices.Chosen)
    def action_open(self) -> None:
        if not isinstance(row := self.list.current, Row):
            return
        if row.held:
            self.post_message(ToReminders(self.source, row.entry.id))
        elif row.entry.session and not row.file:
            self.post_message(ToStep(self.source, row.entry.session, row.entry.number, row.entry.quote))
        else:
            self.tell(f"{row.entry.id} has held nothing so far.")

    def _settle(self, draft: Draft, rule: Exact | None, team: bool = False) -> None:
        def settle(store: Store) -> str:
            try:
                compiling.settle(store, self.project.root, draft.tried, rule, team)
            except TROUBLE:
                self._settled.remove(draft.tried)
                self._version = None
                raise
            if rule and team:
                listing.take_in_files(store, self.project.root, self.source.repairs.provider())
                return "Accepted into .coachtui/rules.toml, for you to commit."
            return "Accepted, for you alone." if rule else "Dropped."

        self._settled.append(draft.tried)
        self._take(self.listed)
        self._change(settle)

    def action_settle(self, team: bool) -> None:
        if isinstance(draft := self.list.current, Draft):
            self._settle(draft, draft.tried.rule, team)

    def action_edit(self) -> None:
        if isinstance(draft := self.list.current, Draft):
            self.visit(
                lambda: DraftEditor(self.project, draft), lambda rule: self._settle(draft, rule) if rule else None
            )

    def action_drop(self) -> None:
        if isinstance(draft := self.list.current, Draft):
            question = Confirm(
                "Drop this draft?", f"{draft.tried.rule.says}\n\nOnly `coachtui rules compile --again` brings it back."
            )
            self.app.push_screen(question, lambda yes: self._settle(draft, None) if yes else None)
