"""A run of our own agent. The run's thread only leaves things here; the screen picks them up when it polls."""

import queue
import threading
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from coachtui.events import Action, Event, Reminder
from coachtui.memory.journal import SessionRow
from coachtui.runs.model_run import ModelRun
from coachtui.runs.run import Outcome, Run
from coachtui.tui.lines import Piece, line, wrap
from coachtui.tui.repairs import Repairs
from coachtui.tui.session.question import Question
from coachtui.tui.session.screen import SessionScreen
from coachtui.tui.widgets.panes import Page

STREAM_TAIL = 4000
_ENDINGS = {"finished": "finished", "stopped": "stopped", "limit": "stopped at a limit", "error": "error"}


class RunScreen(SessionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "pause", "Pause", tooltip="Pause the run"),
        Binding("space", "resume", "Resume", tooltip="Resume the run"),
        Binding("space", "play", "Play", tooltip="Play the run back, or pause that"),
        Binding("full_stop", "one_step", "Step", tooltip="Let the agent take one step, and pause"),
        Binding("i", "write", "Message", tooltip="Write to the agent"),
        Binding("ctrl+c", "interrupt", "Interrupt", tooltip="Interrupt the agent's turn", priority=True),
    ]
    LEADING = ("answer", "interrupt", "write", "pause", "resume", "one_step", *SessionScreen.LEADING)
    EMPTY = "Starting…"

    def __init__(self, run: Run, repairs: Repairs, owned: bool = False) -> None:
        """An `owned` run is closed with the screen."""
        super().__init__(run.store_path, repairs)
        self.following, self.the_run, self._owned = True, run, owned
        self.stream, self.question = Page(id="stream"), Question()
        self.box = Input(placeholder="Write to the agent; enter sends", id="message")
        self.box.border_title = "Message (i)"
        self._streamed = self._shown = ""
        self._notices: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._stage = (False, False)
        self.meter = run.meter
        self._thread = threading.Thread(target=self._work, daemon=True)
        run.on_event, run.on_text, run.on_notice = self._on_event, self._on_text, self._notices.put
        run.approve = self._approve
        if isinstance(run, ModelRun):
            run.stay_open = True
        else:
            self.repairs = Repairs(repairs.project, watching=True)
            self.NOT_KEPT = "A task's memory ends with it."
            run.on_patch, run.pace = self.repairs.hear, 0 if run.asks else 1 / self.speed

    def extra_panes(self) -> list[Widget]:
        return [self.stream, self.question, *[self.box] * self.the_run.takes_messages]

    def on_mount(self) -> None:
        self._thread.start()

    def on_unmount(self) -> None:
        self.the_run.stop()
        if self._owned:
            threading.Thread(target=self.the_run.close).start()

    def _work(self) -> None:
        with suppress(Exception):  # the run's outcome has the error
            self.the_run.run()

    def _on_event(self, event: Event, reminder: Reminder | None) -> None:
        self._streamed = ""

    def _on_text(self, piece: str) -> None:
        self._streamed = (self._streamed + piece)[-STREAM_TAIL:]

    def _approve(self, action: Action) -> bool:
        return self.question.ask(action, self.the_run.cancel)

    @property
    def waiting(self) -> bool:
        return isinstance(self.the_run, ModelRun) and self.the_run.waiting

    def listed(self) -> list[SessionRow]:
        return [session for wanted in list(self.the_run.sessions) if (session := self.store.journal.session(wanted))]

    def moved(self) -> None:
        self.following = self._ahead() is None
        super().moved()

    def poll(self) -> None:
        outcome, waiting = self.the_run.outcome, self.waiting
        streamed = "" if outcome or waiting else self._streamed
        if streamed != self._shown:
            self._shown, self.stream.display = streamed, bool(streamed)
            self.stream.entitle("The agent is writing")
            self.stream.show(lambda width: wrap(streamed, width)[-max(self.size.height // 3 - 2, 1) :])
        if self.question.catch_up() and self.focused is not self.box:
            self.set_focus(self.question if self.question.display else self.rows)
        if not self._notices.empty():
            self._announce(("The turn ended early", "bad"), self._notices.get())
        super().poll()
        if (outcome is not None, waiting) != self._stage:
            self._stage = (outcome is not None, waiting)
            self.refresh_bindings()
            if outcome:
                self._conclude(outcome)
            elif waiting and self.following:
                self.action_write()

    def _conclude(self, outcome: Outcome) -> None:
        self.box.display, self.rows.empty = False, outcome.detail or "Nothing ran."
        self.rows.refresh()
        verifier = f"Verifier: {outcome.verifier_output or 'no output'}" * (outcome.passed is not None)
        said = f"{outcome.detail}\n{verifier}"
        if outcome.detail or outcome.passed is not None:
            self._announce(_verdict(outcome), said)
        # A task's reminder is what a person came to see, and it went by in half a second.
        if outcome.passed is not None and self.following and not self.touched and self.timeline.reminded:
            self.seek(self.timeline.session, max(self.timeline.reminded))

    def _announce(self, title: Piece, text: str) -> None:
        """It stays until the agent writes again."""
        self.stream.display, self._shown = True, ""
        self.stream.entitle(title)
        self.stream.show(lambda width: wrap(text, width))

    def state(self) -> Text:
        run = self.the_run
        doing: Piece = ("● running", "good") if self.following else ("● running · G follows", "good")
        if run.outcome:
            doing = _verdict(run.outcome)
        elif self.question.display or self.waiting:
            doing = ("● your turn", "coach")
        elif run.paused:
            doing = ("‖ paused", "coach")
        return line(super().state(), doing)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        going, talks = self.the_run.outcome is None, self.the_run.takes_messages
        able = {"one_step": going, "write": going and talks, "interrupt": going and talks and not self.waiting}
        able |= {"pause": going and not self.the_run.paused, "resume": going and self.the_run.paused, "play": not going}
        if action == "back" and self.focused is self.box:
            return True
        return able[action] if action in able else super().check_action(action, parameters)

    def action_back(self) -> None:
        if self.focused is self.box:
            self.set_focus(self.question if self.question.display else self.rows)
        else:
            super().action_back()

    def action_pause(self) -> None:
        self.the_run.pause()
        self.refresh_bindings()

    def action_resume(self) -> None:
        self.the_run.resume()
        self.refresh_bindings()

    def action_speed(self, by: int) -> None:
        super().action_speed(by)
        self.the_run.pace = 1 / self.speed

    def action_one_step(self) -> None:
        self.the_run.step()
        self.refresh_bindings()

    def action_interrupt(self) -> None:
        self.the_run.interrupt()
        self.tell("Interrupted.")

    def action_write(self) -> None:
        self.set_focus(self.box)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        if submitted.value.strip() and isinstance(self.the_run, ModelRun):
            if not self.waiting:
                self.tell("The agent gets this before its next step.")
            self.the_run.send(submitted.value)
            self.box.clear()
            self.stream.display = bool(self._shown)
            self.action_back()
            self.seek(self.the_run.sessions[-1], len(self.timeline.rows))


def _verdict(outcome: Outcome) -> Piece:
    word = _ENDINGS[outcome.ended] if outcome.passed is None else "passed" if outcome.passed else "failed"
    return f"{'✓' if outcome.ok else '✗'} {word}", "good" if outcome.ok else "bad"
