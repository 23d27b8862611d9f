"""An event together with what the coach has worked out about it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from coachtui.events import EMPTY, Action, Event, Result
from coachtui.shell.command import Command


class Scene(NamedTuple):
    """Where a session stands before a step."""

    root: str = ""
    """The folder that the session started in; empty when unknown, and paths are then relative to it."""
    cwd: str = ""
    env: Mapping[str, str] = EMPTY
    machine: str = ""
    branch: str = ""
    """The git branch last seen; empty when unknown."""


class Failure(NamedTuple):
    line: str
    """The line of output that says best what went wrong."""
    signature: str
    """Equal for failures that differ only in names, numbers and paths."""


class Step(NamedTuple):
    seq: int
    """Its place in the project's journal."""
    session: str
    number: int
    """Its place in the session, as people see it. An action and its result share one."""
    at: float
    event: Event
    scene: Scene = Scene()
    action: Action | None = None
    """Set for an action and for its result."""
    result: Result | None = None
    command: Command = Command()
    """What the action does, the agent's own scripts followed. File tools have `changes` and no `calls`."""
    own: frozenset[str] = frozenset()
    """Those of the changed paths that the agent itself made earlier in this session."""
    entities: tuple[str, ...] = ()
    """`program:git`, `module:yaml`, `path:src/a.py`, `tool:cancel_order`, `id:W1`, `act:change`, `act:finish`."""
    diagnostics: str = ""
    """The part of a result that may be the command's own complaint, and not a file that it showed."""
    failure: Failure | None = None


History = Callable[[str], Sequence[Step]]
"""This session's finished actions that have an entity, newest first. File contents and stdin are left out."""
