"""Coaching for an agent that types into a terminal and sees only the screen."""

from coachtui.events import SHELL, Action, Event, Result
from coachtui.hosts.api import Session
from coachtui.logs import session as logged
from coachtui.logs.terminal import Terminal
from coachtui.logs.tools import to_action

NOT_TYPED = "The commands after that one were not typed either."


class _Events(logged.RecordingBuilder):
    """Collects what the log reader makes of each screen."""

    def __init__(self) -> None:
        super().__init__("terminus")
        self.fresh: list[Event] = []

    def add(self, event: Event) -> None:
        super().add(event)
        self.fresh.append(event)


class Screen:
    def __init__(self, coach: Session) -> None:
        self._coach = coach
        self._events = _Events()
        self._terminal = Terminal(self._events)
        self._typed: list[Action] = []
        self._unanswered: set[str] = set()
        self._count = 0

    def propose(self, batch: list[str], thought: str) -> tuple[int, list[str]]:
        """How many of a turn's keystrokes to type, and what to say in place of the rest."""
        self._coach._has_read = True
        for number, keystrokes in enumerate(batch):
            self._count += 1
            action = to_action(f"keys{self._count}", "bash_command", {"keystrokes": keystrokes})
            if action.tool == SHELL:
                if held := self._coach.before(action.command, call=action.id, thought="" if number else thought):
                    return number, [held, NOT_TYPED] if batch[number + 1 :] else [held]
                self._unanswered.add(action.id)
            self._typed.append(action)
        return len(batch), []

    def see(self, screen: str) -> list[str]:
        """Take in the screen after those keystrokes, and return what to say along with it."""
        self._terminal.type(self._typed, screen)
        self._typed, fresh, self._events.fresh = [], self._events.fresh, []
        notes = []
        for event in fresh:
            if not isinstance(event, Action | Result) or event.id not in self._unanswered:
                continue
            if isinstance(event, Action) and event.tool != SHELL:  # it went to a running program, not to the shell
                self._unanswered.remove(event.id)
                self._coach.after("", call=event.id, outcome="refused")
            elif isinstance(event, Result) and event.outcome != "running":
                self._unanswered.remove(event.id)
                notes.append(self._coach.after(event.output, call=event.id, cut=event.cut))
        return [note for note in notes if note]
