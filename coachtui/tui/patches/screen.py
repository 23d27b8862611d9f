"""The history of a provider's patches, and the person's say over them."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from coachtui import config
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.models.names import own_agent
from coachtui.repair.labels import labelled, steps_of
from coachtui.repair.patch import Patch, Shift
from coachtui.tui.lines import BLANK, diff, line, wrap
from coachtui.tui.links import Source, ToStep
from coachtui.tui.patches.drawing import draw_patch, hunks, patch_in_full, state_of, summary, under_way
from coachtui.tui.repairs import RELOAD_SECONDS, Known, Repairs
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.choices import Choices, Sheet
from coachtui.tui.widgets.dialogs import Confirm
from coachtui.tui.widgets.panes import Rows

if TYPE_CHECKING:
    from coachtui.repair.repairer import Repairer

_INTRODUCTION = (
    "When the coach misses a repeated failure or holds a call for nothing, it can look for a small change to its own "
    "policy that would have done better.\n\n"
    "Press p to look. It starts from the steps that you have marked in a session (m missed, x wrong), and finds others "
    "by itself. Nothing changes until you approve, and the change gains in other sessions too."
)


class PatchesScreen(CoachScreen[None]):
    AUTO_FOCUS = "#patch-detail"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "approve", "Approve", tooltip="Approve the patch: commit it and probe it"),
        Binding("enter", "step", "Open step", tooltip="Open the step under the cursor"),
        Binding("r", "revert", "Revert", tooltip="Take the patch back"),
        Binding("r", "discard", "Discard", tooltip="Turn the proposal down"),
        Binding("p", "propose", "Propose", tooltip="Look for a patch"),
        Binding("m", "ask", "Ask a model", tooltip="Have your own agent, or the configured model, look for a patch"),
        Binding("right_square_bracket", "turn(1)", "Older", tooltip="The patch before this one"),
        Binding("left_square_bracket", "turn(-1)", show=False, tooltip="The patch after this one"),
    ]

    def __init__(self, repairs: Repairs, steps: Source | None = None) -> None:
        """`steps` has the sessions, where the patches are a task's own."""
        super().__init__()
        self.repairs = repairs
        self._steps = steps if steps and repairs.known.watching else Source.of_project(repairs)
        self.top, self.page = TopBar(), Choices[Shift]("Patch", "patch-detail")
        self.rows = Rows(draw_patch, "History", "patches", "No patches yet.")
        self._seen: Known | None = None
        self._shown: Patch | None = None

    def compose(self) -> ComposeResult:
        yield self.top
        yield Container(self.rows, self.page, classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        self.repairs.load()
        self.set_interval(RELOAD_SECONDS, self.repairs.load)
        self.poll()
        self.set_interval(0.1, self.poll)

    def poll(self) -> None:
        known, seen = self.repairs.known, self._seen
        if known == seen:
            return
        self._seen, latest = known, known.latest
        patches = [*known.patches, *([latest] if latest and not latest.id and known.phase == "done" else [])][::-1]
        self.rows.fill(patches, next((n for n, patch in enumerate(patches) if latest and patch.id == latest.id), None))
        active = f"{sum(patch.state == 'active' for patch in patches)} active"
        self.top.show("Patches of this task" if known.watching else "Patches", state=line((active, "muted")))
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        known, patch = self.repairs.known, self.rows.current
        if known.phase != "done" and not (known.latest and known.latest.id):
            patch = None
        self._shown = patch
        self._show(known, patch, steps_of(patch) if patch else (), {})
        if patch and steps_of(patch) and os.path.exists(self._steps.store_path):
            self._look_up_steps(known, patch)

    def _look_up_steps(self, known: Known, patch: Patch) -> None:
        def read(store: Store) -> tuple[Sequence[Shift], dict[str, str]]:
            names = {session.info.id: self._steps.name_of(session) for session in store.journal.sessions()}
            return labelled(steps_of(patch), store.path), names

        def show(found: tuple[Sequence[Shift], dict[str, str]]) -> None:
            if self._shown is patch:
                self._show(known, patch, *found, rewind=False)

        self.with_store(self._steps.store_path, read, show, "steps")

    def _show(
        self, known: Known, patch: Patch | None, steps: Sequence[Shift], names: dict[str, str], rewind: bool = True
    ) -> None:
        def draw(width: int) -> Sheet[Shift]:
            status = under_way(known, width)
            if patch:
                return patch_in_full(patch, steps, names, width).below([*status, *[BLANK] * bool(status)])
            return Sheet(status or wrap("This task has made no patch." if known.watching else _INTRODUCTION, width))

        self.page.entitle(f"Patch #{patch.id} · {state_of(patch)}" if patch and patch.id else "Patch")
        self.page.offer(draw, rewind)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state, known = state_of(self.rows.current) if self.rows.current else "", self.repairs.known
        able = {"propose": True, "ask": True, "revert": state == "active", "discard": state == "proposed"}
        able["approve"] = state in ("proposed", "unconfirmed")
        if action in able:
            return able[action] and not known.watching and known.phase == "done"
        if action in ("step", "turn"):
            return self.page.current is not None if action == "step" else len(self.rows.items) > 1
        return super().check_action(action, parameters)

    @on(Choices.Moved)
    def _cursor_moved(self) -> None:
        self.refresh_bindings()

    def action_turn(self, by: int) -> None:
        self.rows.action_move(by)

    @on(Choices.Chosen)
    def action_step(self) -> None:
        if shift := self.page.current:
            self.post_message(ToStep(self._steps, shift.session, shift.number, log=shift.log))

    def action_propose(self) -> None:
        self.repairs.begin(lambda repairer: _propose(repairer, config.load().model_name("patch")))

    def action_ask(self) -> None:
        def choose() -> tuple[str, str]:
            settings = config.load()
            name = settings.model_name("patch") or own_agent() or ""
            return name, name and settings.destination(name)

        def confirm(chosen: tuple[str, str]) -> None:
            name, destination = chosen
            if not name:
                self.tell("No Claude Code, Codex or Gemini CLI is on PATH, and `patch_model` is not configured.")
                return
            text = f"The provider's code and redacted steps of this project's sessions are sent to {destination}."
            self.app.push_screen(
                Confirm("Ask a model for a patch?", f"{text} What it writes runs only once you approve it."),
                lambda yes: self.repairs.begin(lambda repairer: _propose(repairer, name)) if yes else None,
            )

        self.background(choose, confirm)

    def action_approve(self) -> None:
        text = "This code runs on your machine: first in the probe, and if that passes, in every session."
        self._confirm("Approve", text, lambda repairer, patch: repairer.apply(patch.id))

    def action_revert(self) -> None:
        text = "A commit undoes what is described below. Memory stays as it is."
        self._confirm("Revert", text, lambda repairer, patch: repairer.revert(patch.id))

    def action_discard(self) -> None:
        text = "It has not been applied, and will not be proposed again."
        self._confirm("Discard", text, lambda repairer, patch: repairer.revert(patch.id))

    def _confirm(self, verb: str, text: str, work: Callable[["Repairer", Patch], Patch]) -> None:
        if (patch := self.rows.current) is None:
            return

        def subject(width: int) -> list[Text]:
            return [*summary(patch, width), BLANK, *diff(hunks(patch), width)]

        self.app.push_screen(
            Confirm(f"{verb} patch #{patch.id}?", text, subject),
            lambda yes: self.repairs.begin(lambda repairer: work(repairer, patch)) if yes else None,
        )


def _propose(repairer: "Repairer", model: str | None) -> Patch:
    return repairer.propose(model=config.load().connect(model, redact) if model else None)
