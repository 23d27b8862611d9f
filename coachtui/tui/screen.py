"""What the full screens have in common."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ClassVar, Generic, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from coachtui.errors import CoachError
from coachtui.memory.store import Store
from coachtui.text import one_line

T = TypeVar("T")
Answer = TypeVar("Answer")

TROUBLE = (CoachError, OSError, sqlite3.Error)


class CoachScreen(Screen[Answer | None], Generic[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "Back", tooltip="Go back")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]  # noqa: RUF012
    ALLOW_IN_MAXIMIZED_VIEW = "TopBar, KeyBar, Scrubber"
    LEADING: ClassVar[tuple[str, ...]] = ()
    """The actions that come first in the footer, and so are the last to be left out."""
    SECTION: ClassVar[str] = ""
    """The app's action that opens this screen, and so is not offered on it."""
    LEGEND: ClassVar[tuple[tuple[str, str, str], ...]] = ()
    """For the help: a sign, its role, and what it means."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "back" or self is not self.app.screen_stack[1]

    def leading(self) -> tuple[str, ...]:
        return self.LEADING

    def action_back(self) -> None:
        self.dismiss()

    def visit(self, make: "Callable[[], CoachScreen[T]]", then: Callable[[T | None], None] | None = None) -> None:
        """Go to another screen, or say why it cannot be opened."""
        try:
            self.app.push_screen(make(), then)
        except TROUBLE as error:
            self.tell(str(error), trouble=True)

    def tell(self, text: str, trouble: bool = False) -> None:
        self.app.clear_notifications()
        self.notify(one_line(text, 400), severity="error" if trouble else "information", markup=False)

    def background(self, work: Callable[[], T], then: Callable[[T], object], only: str = "") -> None:
        """Do `work` in a thread and hand its answer to `then`. Of the jobs called `only`, the last one answers."""
        answer: Future[T] = Future()

        def run() -> None:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(work())
                except Exception as error:
                    answer.set_exception(error)

        async def wait() -> None:
            try:
                # Not the loop's executor, whose threads would make quitting wait for them.
                threading.Thread(target=run, daemon=True).start()
                then(await asyncio.wrap_future(answer))
            except TROUBLE as error:
                self.tell(str(error), trouble=True)

        self.run_worker(wait, group=only or "default", exclusive=bool(only))  # type: ignore[arg-type]

    def is_busy(self, only: str) -> bool:
        return any(worker.group == only and not worker.is_finished for worker in self.workers if worker.node is self)

    def with_store(self, path: str, work: Callable[[Store], T], then: Callable[[T], object], only: str = "") -> None:
        """The same with a connection of its own: a write may have to wait for another process."""

        def opened() -> T:
            with Store.open(path) as store:
                return work(store)

        self.background(opened, then, only)
