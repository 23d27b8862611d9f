"""Writes a made-up session, event by event."""

import random
from collections.abc import Mapping

from coachtui.events import EDIT, EMPTY, SHELL, Action, Event, Finish, Result, UserMessage

DAY = 86_400


class Script:
    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.events: list[Event] = []
        self.left_missing = ""
        """A program that the session before this one found missing."""
        self._now = 1_700_000_000.0

    def name(self) -> str:
        """A new word, so that no patch can learn a scene by its names."""
        return "".join(self.chance.choice("bdfgklmnprstvz") + self.chance.choice("aeiou") for _ in range(4))

    def one_of(self, *texts: str) -> str:
        return self.chance.choice(texts)

    def wait(self, least: float, most: float) -> None:
        self._now += self.chance.uniform(least, most)

    def user(self, text: str) -> None:
        self.events.append(UserMessage(text, at=self._tick()))

    def finish(self, text: str) -> None:
        self.events.append(Finish(text, at=self._tick()))

    def run(self, command: str, output: str = "", code: int = 0) -> None:
        self._act(Action("", SHELL, command), output, code)

    def edit(self, path: str, new: str) -> None:
        self._act(Action("", EDIT, paths=(path,), args={"old": "pass", "new": new}), "ok", 0)

    def call(self, tool: str, args: Mapping[str, str] = EMPTY, output: str = "ok") -> None:
        self._act(Action("", tool, args=args), output, 0)

    def _act(self, action: Action, output: str, code: int) -> None:
        call = str(len(self.events))
        self.events += [action._replace(id=call, at=self._tick()), Result(call, output, code, at=self._tick())]

    def _tick(self) -> float:
        self.wait(1, 8)
        return self._now
