"""Writes made-up sessions, event by event, with what the coach should say."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from coachtui.events import (
    EDIT,
    EMPTY,
    READ,
    SHELL,
    Action,
    Compact,
    Event,
    Finish,
    Instructions,
    Reason,
    Recording,
    Result,
    SessionInfo,
    UserMessage,
)
from coachtui.memory.entry import Operation

DAY = 86_400


class Due(NamedTuple):
    reason: Reason
    words: str
    """What the reminder must mention."""


class Scene(NamedTuple):
    title: str
    """What a good provider does here, in words that follow "it"."""
    recordings: tuple[Recording, ...]
    due: Mapping[int, Due]
    """By the event's place in the scene, from 1. Every other event calls for silence."""
    briefed: str = ""
    """What the brief must mention after the last event."""
    known: tuple[Operation, ...] = ()
    """What a person or a model had added to memory before."""


class Script:
    def __init__(self, name: str = "scene") -> None:
        self._name = name
        self._sessions: list[list[Event]] = [[]]
        self._due: dict[int, Due] = {}
        self._now = 1_700_000_000.0
        self.briefed = ""
        self.known: list[Operation] = []

    def scene(self, title: str) -> Scene:
        return Scene(title, tuple(self.recordings()), self._due, self.briefed, tuple(self.known))

    def recordings(self) -> Iterator[Recording]:
        for number, events in enumerate(filter(None, self._sessions), 1):
            yield Recording(SessionInfo(f"{self._name}-{number}", cwd="/project"), tuple(events))

    def wait(self, seconds: float) -> None:
        self._now += seconds

    def next_session(self, days: float = 1) -> None:
        self.wait(days * DAY)
        self._sessions.append([])

    def user(self, text: str) -> None:
        self._add(UserMessage(text))

    def file(self, path: str, text: str) -> None:
        self._add(Instructions(path, text))

    def finish(self, text: str, agent: str = "") -> None:
        self._add(Finish(text, agent))

    def run(self, command: str, output: str = "", code: int = 0) -> None:
        self._act(Action("", SHELL, command), Result("", output, code))

    def fail(self, command: str, error: str) -> None:
        self.run(command, error, 1)

    def hang(self, command: str, output: str = "") -> None:
        self._act(Action("", SHELL, command), Result("", output, outcome="timeout"))

    def edit(self, path: str, new: str = "x = 1") -> None:
        self._act(editing(path, new), Result("", "ok", 0))

    def call(self, action: Action, output: str = "ok", code: int = 0) -> None:
        self._act(action, Result("", output, code))

    def look_around(self, steps: int = 5) -> None:
        """Enough for the agent to be no longer dealing with its last failure."""
        for number in range(steps):
            self.call(reading(f"docs/page{number}.md"), "Some text.")

    def lets_pass(self, *actions: Action | str) -> None:
        """Each is only proposed, so that it teaches nothing."""
        for action in actions:
            self._act(Action("", SHELL, action) if isinstance(action, str) else action, Result("", outcome="refused"))

    def holds(self, action: Action | str, words: str, reason: Reason = "failure") -> None:
        """The context is then cleared, so that a later silence is not just the coach's not saying a thing twice."""
        self.lets_pass(action)
        self.expect(reason, words, back=1)
        self._add(Compact())

    def expect(self, reason: Reason, words: str, back: int = 0) -> None:
        """A reminder at the latest event, or at one further back."""
        self._due[self._count() - back] = Due(reason, words)

    def _act(self, action: Action, result: Result) -> None:
        call = str(self._count())
        self._add(action._replace(id=call))
        self._add(result._replace(id=call))

    def _add(self, event: Event) -> None:
        self.wait(4)
        self._sessions[-1].append(event._replace(at=self._now))

    def _count(self) -> int:
        return sum(map(len, self._sessions))


def editing(path: str, new: str = "x = 1") -> Action:
    return Action("", EDIT, paths=(path,), args={"old_string": "pass", "new_string": new})


def reading(path: str, args: Mapping[str, object] = EMPTY) -> Action:
    return Action("", READ, paths=(path,), args=args)


def tool(name: str, /, **args: object) -> Action:
    return Action("", name, args=args)


def scene(title: str, *variants: tuple[str, ...] | str) -> Callable[[Callable[..., None]], list[Scene]]:
    """Turns a function that writes a script into scenes: one, or one for each variant of its further arguments."""

    def written(write: Callable[..., None]) -> list[Scene]:
        scenes = []
        for variant in variants or [()]:
            write(script := Script(), *((variant,) if isinstance(variant, str) else variant))
            scenes.append(script.scene(title))
        return scenes

    return written
