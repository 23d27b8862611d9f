"""Ways to get around: play, jump, search, and change session."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.timer import Timer

from coachtui.memory.journal import SessionRow
from coachtui.text import counted
from coachtui.tui.lines import line, spread
from coachtui.tui.session.search import find_text
from coachtui.tui.session.steps import StepsScreen
from coachtui.tui.session.timeline import Timeline, beyond, nearest
from coachtui.tui.widgets.dialogs import Ask, Pick

SPEEDS = (0.5, 1, 2, 4, 8, 16)
"""Steps a second."""


class NavigatingScreen(StepsScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play", tooltip="Play or pause"),
        Binding("r", "reminder(1)", "Reminder", tooltip="Next reminder"),
        Binding("R", "reminder(-1)", show=False, tooltip="Previous reminder"),
        Binding("f", "failure(1)", "Failure", tooltip="Next failure"),
        Binding("F", "failure(-1)", show=False, tooltip="Previous failure"),
        Binding("slash", "search", "Search", tooltip="Search, or go to a step as in #120"),
        Binding("n", "match(1)", show=False, tooltip="Next match"),
        Binding("N", "match(-1)", show=False, tooltip="Previous match"),
        Binding("s", "pick_session", "Sessions", tooltip="Choose a session"),
        Binding("right_square_bracket", "session(1)", show=False, tooltip="Next session"),
        Binding("left_square_bracket", "session(-1)", show=False, tooltip="Previous session"),
        Binding("less_than_sign", "speed(-1)", show=False, tooltip="Slower"),
        Binding("greater_than_sign", "speed(1)", show=False, tooltip="Faster"),
    ]
    NEED_A_SESSION: ClassVar[tuple[str, ...]] = (
        *StepsScreen.NEED_A_SESSION,
        *("play", "reminder", "failure", "search", "match", "pick_session", "session"),
    )

    speed: float = 2
    wanted = ""
    _player: Timer | None = None

    def state(self) -> Text:
        return line((f"▶ {self.speed:g}/s  " if self._player else "", "good"))

    def moved(self) -> None:
        self._stop()
        super().moved()

    def action_play(self) -> None:
        if self._player:
            self._stop()
        elif self._ahead() is None:
            self.tell("This is the last step. g goes to the first.")
        else:
            self.touched, self._player = True, self.set_interval(1 / self.speed, self._advance)
        self.show_title()

    def action_speed(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + by, len(SPEEDS) - 1))]
        if self._player:
            self._stop()
            self.action_play()
        else:
            self.tell(f"Speed: {self.speed:g} steps a second")

    def _stop(self) -> None:
        if self._player:
            self._player.stop()
        self._player = None

    def _ahead(self) -> tuple[str, int] | None:
        if self.rows.cursor + 1 < len(self.timeline.rows):
            return self.timeline.session, self.rows.cursor + 1
        return (session, 0) if (session := self._neighbour(1)) else None

    def _advance(self) -> None:
        if (ahead := self._ahead()) is None:
            self.moved()
        elif self.is_active:
            self.go(*ahead)
            self.show_title()

    def _neighbour(self, by: int) -> str:
        order = list(self.sessions)
        index = order.index(self.timeline.session) + by if order else -1
        return order[index] if 0 <= index < len(order) else ""

    def action_session(self, by: int) -> None:
        if session := self._neighbour(by):
            self.seek(session, 0)
        else:
            self.tell(f"This is the {'last' if by > 0 else 'first'} session.")

    def action_pick_session(self) -> None:
        def draw(session: SessionRow, width: int) -> Text:
            said = f"{counted(session.reminders, 'reminder')}  " if session.reminders else ""
            counts = line((said, "coach"), (f"{counted(session.steps, 'step') if session.steps else '…':>10}", "muted"))
            return spread(line(self.name_of(session)), counts, width)

        picker = Pick("Sessions", list(self.sessions.values()), draw, list(self.sessions).index(self.timeline.session))
        self.app.push_screen(picker, lambda session: self.seek(session.info.id, 0) if session else None)

    def action_reminder(self, direction: int) -> None:
        self.jump("reminder", direction, lambda steps: steps.reminded, lambda session: session.reminders > 0)

    def action_failure(self, direction: int) -> None:
        self.jump("failure", direction, lambda steps: steps.failed, lambda session: True)

    def jump(
        self, what: str, direction: int, places: Callable[[Timeline], set[int]], has_any: Callable[[SessionRow], bool]
    ) -> None:
        """Go to the next of some places, through the other sessions and round."""
        if (place := nearest(places(self.timeline), direction, self.rows.cursor)) is not None:
            self.seek(self.timeline.session, place)
            return
        for session in beyond(list(self.sessions), self.timeline.session, direction):
            if has_any(self.sessions[session]):
                steps = self.timeline_of(session)
                if (place := nearest(places(steps), direction)) is not None:
                    if steps is self.timeline and place == self.rows.cursor:
                        self.tell(f"This is the only {what}.")
                    self.seek(session, place)
                    return
        self.tell(f"No {what} so far.")

    def action_search(self) -> None:
        self.app.push_screen(Ask("Search", "text in any session, or #120 for a step", self.wanted, True), self._search)

    def _search(self, text: str | None) -> None:
        if text and text[0] == "#" and text[1:].isdecimal() and len(text) < 12:
            self.seek_step(self.timeline.session, int(text[1:]))
        elif text:
            self.wanted = text
            self.action_match(1)

    def action_match(self, direction: int) -> None:
        if not self.wanted or self.rows.current is None:
            self.tell("/ starts a search.")
            return
        text, sessions, here = self.wanted, list(self.sessions), (self.timeline.session, self.rows.current.number)

        def show(found: tuple[str, int] | None) -> None:
            if found is None:
                self.tell(f"No step has “{text}” so far.")
            else:
                self.seek_step(*found)
                self.detail.point_at(text)

        self.with_store(
            self.store.path, lambda store: find_text(store, text, sessions, here, direction), show, "search"
        )

    def seek_step(self, session: str, number: int) -> None:
        if session not in self.sessions:
            self.tell("That step's session is not among these.")
        elif (place := self.timeline_of(session).place_of(number)) is None:
            self.tell(f"There is no step {number}.")
        else:
            self.seek(session, place)
