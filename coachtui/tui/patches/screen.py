"""The history of a provider's patches, and the person's say over them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from coachtui import config
from coachtui.memory.redaction import redact
from coachtui.repair.patch import Patch
from coachtui.tui.lines import BLANK, diff, line, wrap
from coachtui.tui.patches.drawing import draw_patch, hunks, patch_in_full, under_way
from coachtui.tui.patches.repairs import RELOAD_SECONDS, Known, Repairs
from coachtui.tui.screen import CoachScreen
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.dialogs import Confirm
from coachtui.tui.widgets.panes import Page, Rows

if TYPE_CHECKING:
    from coachtui.repair.repairer import Repairer

_INTRODUCTION = (
    "When the coach misses a repeated failure or holds for nothing, the patch agent can look for a small edit to "
    "the provider that would have done better.\n\n"
    "Mark such steps in a session (m missed, x wrong), then press p here. Nothing changes until you approve it "
    "and it passes a probe on other sessions."
)


def _propose(repairer: "Repairer") -> Patch:
    settings = config.load()
    model = settings.model_name("patch")
    return repairer.propose(model=settings.connect(model, redact) if model else None)


class PatchesScreen(CoachScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "propose", "Propose", tooltip="Have the patch agent look for an edit"),
        Binding("a", "approve", "Approve", tooltip="Approve the patch: commit it and probe it"),
        Binding("r", "revert", "Revert", tooltip="Revert the patch, or discard a proposed one"),
    ]

    def __init__(self, repairs: Repairs) -> None:
        super().__init__()
        self.repairs = repairs
        self.top, self.page = TopBar(), Page("Patch", "patch-detail")
        self.rows = Rows(draw_patch, "History", "patches", "No patches yet.")
        self._seen: Known | None = None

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
        self.rows.fill(patches, patches.index(latest) if latest in patches else None)
        active = f"{sum(patch.state == 'active' for patch in patches)} active"
        self.top.show("Patches of this task" if known.watching else "Patches", state=line((active, "muted")))
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        known, patch = self.repairs.known, self.rows.current
        if known.phase != "done" and not (known.latest and known.latest.id):
            patch = known.latest if known.latest and known.latest.diagnosis else None

        def draw(width: int) -> list[Text]:
            status = under_way(known, width)
            if patch:
                return [*status, *[BLANK] * bool(status), *patch_in_full(patch, width)]
            return status or wrap("This task has made no patch." if known.watching else _INTRODUCTION, width, "muted")

        self.page.entitle(f"Patch #{patch.id} · {patch.state}" if patch and patch.id else "Patch")
        self.page.show(draw)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        state = self.rows.current.state if self.rows.current else ""
        able = {"propose": True, "approve": state == "proposed", "revert": state in ("proposed", "active")}
        if action in able:
            return able[action] and not self.repairs.known.watching and self.repairs.known.phase == "done"
        return super().check_action(action, parameters)

    def action_propose(self) -> None:
        self.repairs.begin(_propose)

    def action_approve(self) -> None:
        text = "This code runs on your machine: first in the probe, and if that passes, in every session."
        self._confirm("Approve", text, lambda repairer, patch: repairer.apply(patch.id))

    def action_revert(self) -> None:
        proposed = self.rows.current is not None and self.rows.current.state == "proposed"
        text = "It has not been applied." if proposed else "A commit takes this change back. Memory stays as it is."
        self._confirm("Discard" if proposed else "Revert", text, lambda repairer, patch: repairer.revert(patch.id))

    def _confirm(self, verb: str, text: str, work: Callable[["Repairer", Patch], Patch]) -> None:
        if patch := self.rows.current:
            self.app.push_screen(
                Confirm(f"{verb} patch #{patch.id}?", text, lambda width: diff(hunks(patch), width)),
                lambda yes: self.repairs.begin(lambda repairer: work(repairer, patch)) if yes else None,
            )
