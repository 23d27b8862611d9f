"""An event together with what the coach has worked out about it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from coachtui.events import EMPTY, Action, Event, Result
from coachtui.shell.command import Command
from coachtui.shell.output import Failure


class Scene(NamedTuple):
    """Where a session stands before a step."""

    root: str = ""
    """The folder that the session started in; empty when unknown, and paths are then relative to it."""
    cwd: str = ""
    env: Mapping[str, str] = EMPTY
    machine: str = ""
    branch: str = ""
    """The git branch last seen; empty when unknown."""
    host: str = ""
    """The agent's name, such as `codex`."""
    trees: tuple[tuple[str, bool], ...] = ()
    """The tops of the working trees that the step touches, deepest first, each with whether it is the project's."""


def top_of(scene: Scene) -> str:
    """Of the working tree in which the session began."""
    return next((top for top, _ in scene.trees if f"{scene.root}/".startswith(f"{top}/")), scene.root)


def in_project(path: str, scene: Scene) -> str | None:
    """A path counted from the top of the project, or of one of its worktrees; None if it lies in neither."""
    if not path.startswith("/"):
        return None if path.startswith(("~", "$", "../")) or path == ".." else path
    for top, ours in (*scene.trees, (scene.root, True)):
        if top and f"{path}/".startswith(f"{top.rstrip('/')}/"):
            return path[len(top) :].lstrip("/") if ours else None
    return None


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
    ahead: Command = Command()
    """What the actions sent just before this one do, where their results are not in yet."""
    own: frozenset[str] = frozenset()
    """Those of the changed paths that the agent itself made earlier in this session."""
    entities: tuple[str, ...] = ()
    """`program:git`, `module:yaml`, `path:src/a.py`, `tool:cancel_order`, `id:W1`, `act:change`, `act:finish`."""
    seeds: tuple[str, ...] = ()
    """The entities in plain view. The graph leads from a script's path to what the script uses."""
    diagnostics: str = ""
    """The part of a result that may be the command's own complaint, and not a file that it showed."""
    failure: Failure | None = None

    @property
    def identity(self) -> str:
        """The entity that only the very same action, in the very same place, has too."""
        return self.entities[0] if self.action else ""


ALL_REMEMBERED = 200
"""History reaches back only so far. Beyond that, not finding a step does not show that there was none."""
History = Callable[[str], Sequence[Step]]
"""This session's finished actions that have an entity, newest first. File contents and stdin are left out."""


class Counted(Protocol):
    @property
    def seq(self) -> int: ...
    @property
    def session(self) -> str: ...
    @property
    def signature(self) -> str: ...


class Past(Protocol):
    """What findings may ask about earlier steps. A provider's `memory` is one."""

    def history(self, entity: str) -> Sequence[Step]: ...
    def runs(self, entity: str, limit: int = ...) -> Sequence[Counted]: ...
    def step(self, seq: int) -> Step | None: ...
