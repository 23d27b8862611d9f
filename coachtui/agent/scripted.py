"""An agent that follows a script and has a short memory. It shows how reminders arrive, not how much they help."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from coachtui.agent.tools import action_for
from coachtui.events import EMPTY, Action, Finish, Result

FINISH = "finish"


class Move(NamedTuple):
    """One step of a script."""

    tool: str
    """A tool's name, or FINISH with the argument `text`."""
    arguments: Mapping[str, Any] = EMPTY
    thought: str = ""
    cues: tuple[str, ...] = ()
    instead: tuple["Move", ...] = ()
    """Takes this move's place while one reminder in the window has all the cues."""


class ScriptedAgent:
    def __init__(self, script: Sequence[Move], window: int) -> None:
        self._script = deque(script)
        # For each of the last steps, the reminder that came with it. Results never steer the script.
        self._window: deque[str] = deque(maxlen=window)

    def hear(self, request: str) -> None:
        self._window.append("")

    def propose(self) -> Action | Finish:
        while self._script and self._is_cued(self._script[0]):
            self._script.extendleft(reversed(self._script.popleft().instead))
        move = self._script[0] if self._script else Move(FINISH, {"text": "Done."})
        if move.tool == FINISH:
            return Finish(move.arguments["text"])
        return action_for(move.tool, move.arguments, move.thought)

    def see(self, result: Result) -> None:
        self._script.popleft()
        self._window.append("")

    def remind(self, text: str, held: bool) -> None:
        if held:
            self._window.append("")
        self._window[-1] += text.casefold()

    def _is_cued(self, move: Move) -> bool:
        return bool(move.cues) and any(all(cue.casefold() in text for cue in move.cues) for text in self._window)
