"""One turn of an agent: propose, hear any objection, act, see the result."""

import threading
import time
from typing import Protocol

from coachtui.agent.tools import Toolbox
from coachtui.events import Action, Compact, Event, Finish, Result


class Agent(Protocol):
    def hear(self, request: str) -> None:
        """Take a message from the user."""

    def propose(self) -> Action | Finish | Compact: ...

    def see(self, result: Result) -> None:
        """Take the result of the last proposal."""

    def remind(self, text: str, held: bool) -> None:
        """Take a note from outside. If `held`, it comes in place of the last proposal's result."""


class Overseer(Protocol):
    """Everything outside the agent: whoever watches it, paces it and allows its actions."""

    cancel: threading.Event

    def before_step(self) -> None:
        """Return when the agent may go on, or raise to end the turn."""

    def observe(self, event: Event) -> str | None:
        """Text for the agent, if there is any."""

    def allows(self, action: Action) -> bool: ...


def take_turn(agent: Agent, toolbox: Toolbox, overseer: Overseer) -> Finish:
    while True:
        overseer.before_step()
        move = agent.propose()._replace(at=time.time())
        if isinstance(move, Action):
            move = move._replace(cwd=toolbox.terminal.cwd)
        note = overseer.observe(move)
        if note is not None:
            agent.remind(note, held=not isinstance(move, Compact))
        elif isinstance(move, Finish):
            return move
        elif isinstance(move, Action):
            _act(agent, toolbox, overseer, move)


def _act(agent: Agent, toolbox: Toolbox, overseer: Overseer, action: Action) -> None:
    try:
        if overseer.allows(action):
            result = toolbox.perform(action, overseer.cancel)
        else:
            result = Result(action.id, "The user declined this, so nothing ran.", outcome="refused")
    except KeyboardInterrupt:
        overseer.observe(Result(action.id, "[Stopped by the user.]", outcome="refused", at=time.time()))
        raise
    note = overseer.observe(result._replace(at=time.time()))
    agent.see(result)
    if note is not None:
        agent.remind(note, held=False)
