"""Asks the person whether an action may run. It is a pane and no dialog, so that it never takes a key by surprise."""

import queue
import threading
from contextlib import suppress
from typing import ClassVar

from textual.binding import Binding, BindingType

from coachtui.events import Action
from coachtui.tui.session.detail import proposal
from coachtui.tui.widgets.panes import Page
from coachtui.tui.wording import spelled_out


class Question(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer(True)", "Allow", tooltip="Allow the action"),
        Binding("n", "answer(False)", "Decline", tooltip="Decline the action"),
    ]

    def __init__(self) -> None:
        super().__init__(id="question")
        self._asked: tuple[Action, queue.SimpleQueue[bool]] | None = None
        self._shown: tuple[Action, queue.SimpleQueue[bool]] | None = None

    def ask(self, action: Action, cancel: threading.Event) -> bool:
        """Blocks the run's thread until the person answers, or the turn is cancelled."""
        answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._asked = (action, answers)
        try:
            while not cancel.is_set():
                with suppress(queue.Empty):
                    return answers.get(timeout=0.1)
            return False
        finally:
            self._asked = None

    def catch_up(self) -> bool:
        """Whether a question has come or gone."""
        asked, shown = self._asked, self._shown
        if asked is not shown:
            self._shown, self.display = asked, asked is not None
            if asked:
                action = asked[0]._replace(
                    command=spelled_out(asked[0].command),
                    paths=tuple(map(spelled_out, asked[0].paths)),
                    args={name: spelled_out(v) if isinstance(v, str) else v for name, v in asked[0].args.items()},
                )
                self.show(lambda width: proposal(action, width))
        if asked:
            hidden = len(self.lines) - self.size.height - self.scroll_offset.y
            more = f" · ↓ {hidden} more lines" if hidden > 0 and self.size.height else ""
            self.entitle(
                "Allow this?", (more, "bad"), note="y allow · n decline" if self.has_focus else "tab to answer"
            )
        return asked is not shown

    def action_answer(self, allowed: bool) -> None:
        if self._shown and self.lines:
            self._shown[1].put(allowed)
