"""The project's own sessions, which hooks and other processes may be writing at this moment."""

import time

from rich.text import Text

from coachtui.coach.switch import why_off
from coachtui.hosts import HOOKED
from coachtui.memory.journal import SessionRow
from coachtui.tui.lines import line
from coachtui.tui.repairs import Repairs
from coachtui.tui.session.screen import SessionScreen

QUIET_SECONDS = 30
"""Two agents at work at once must not pull the screen back and forth."""


class ProjectScreen(SessionScreen):
    EMPTY = (
        "Waiting for a session in this project.\n\n"
        "Attach the coach to your agent, then start the agent in another terminal:\n\n"
        + "".join(f"  coachtui attach {name}\n" for name in HOOKED)
        + "\nOr be the agent yourself:\n\n  coachtui shell"
    )

    def __init__(self, repairs: Repairs, session: str = "", number: int = 1) -> None:
        """Opens at a step of a session, or without one follows whichever session is at work."""
        super().__init__(repairs.project.store_path, repairs)
        self.following = not session
        self._opening = (session, number) if session else None

    def name_of(self, session: SessionRow) -> str:
        return f"{session.info.host} · {super().name_of(session)}"

    def _latest(self) -> SessionRow:
        return max(reversed(self.sessions.values()), key=lambda session: session.updated)

    def arrived(self, new: list[str]) -> None:
        if not self.sessions:
            return
        latest, shown = self._latest(), self.sessions.get(self.timeline.session)
        if shown is None:
            self.go(latest.info.id)
        elif self.following and new:
            self.go(new[-1])
        elif self.following and latest.updated - shown.updated > QUIET_SECONDS:
            self.go(latest.info.id)
        elif new:
            self.tell("A new session has started; s lists it.")
        if opening := self._opening:
            self._opening = None
            self.seek_step(*opening)

    def moved(self) -> None:
        shown = self.sessions.get(self.timeline.session)
        at_work = shown is not None and self._latest().updated - shown.updated <= QUIET_SECONDS
        self.following = shown is None or (at_work and self.rows.cursor >= len(self.timeline.rows) - 1)
        super().moved()

    def action_play(self) -> None:
        if self.following:
            self.following = False
        elif self._ahead() is None:
            self.following = True
        else:
            super().action_play()

    def state(self) -> Text:
        off = ("coach off  " if why_off(self.repairs.project) else "", "bad")
        if self.following:
            return line(off, super().state(), ("● following", "good"))
        shown = self.sessions.get(self.timeline.session)
        live = shown is not None and time.time() - shown.updated < QUIET_SECONDS
        return line(off, super().state(), ("live · G follows" if live else "", "muted"))
