"""What every run offers to whoever drives it. `run` blocks; everything else may be called from any thread."""

import os
import shutil
import tempfile
import threading
import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, Self

from coachtui import places
from coachtui.agent.loop import Agent, take_turn
from coachtui.agent.model_agent import ModelAgent
from coachtui.agent.tools import Toolbox
from coachtui.events import READ, Action, Compact, Event, Finish, Reminder, SessionInfo, UserMessage
from coachtui.instructions import instruction_files
from coachtui.memory.journal import Journal
from coachtui.memory.store import Store
from coachtui.models.errors import Cancelled, ModelError, OverBudget
from coachtui.models.meter import Meter, Usage
from coachtui.models.model import Model
from coachtui.repair.patch import Listener
from coachtui.runs.coaching import MakeCoach, Observer, Seat
from coachtui.runs.control import Control, Ending, Halt

HOST = "coachtui"
MAX_STEPS = 100


class Driver(NamedTuple):
    """The model that drives the agent, and its bounds. Its meter holds the token budget."""

    model: Model
    asks: bool = True
    """Whether each action but a read waits for `approve`."""
    sandbox: bool = False
    max_steps: int = MAX_STEPS
    """For each request."""
    context_tokens: int = 100_000


class Outcome(NamedTuple):
    ended: Ending
    detail: str = ""
    """Which limit or error ended it."""
    passed: bool | None = None
    """None when no verifier ran."""
    verifier_output: str = ""
    steps: int = 0
    """Actions and finishes proposed, held ones included."""
    reminders: tuple[Reminder, ...] = ()
    usage: Usage = Usage()

    @property
    def ok(self) -> bool:
        return self.ended == "finished" if self.passed is None else self.passed


class Run(Control, ABC):
    takes_messages = False
    store_path: str
    """Exists as soon as the run does. Watchers read the journal through a connection of their own."""

    def __init__(self, title: str, make_coach: MakeCoach, driver: Driver | None, meter: Meter | None = None) -> None:
        super().__init__()
        self.title = title
        self.sessions: list[str] = []
        self.outcome: Outcome | None = None
        self.asks = driver is not None and driver.asks
        self.meter = driver.model.meter if driver else meter or Meter()
        self.scratch = os.path.realpath(tempfile.mkdtemp(prefix="coachtui-"))

        # All of these are called on the thread that runs.
        self.on_event: Callable[[Event, Reminder | None], None] = lambda event, reminder: None
        self.on_text: Callable[[str], None] = lambda piece: None
        self.on_notice: Callable[[str], None] = lambda text: None
        self.on_patch: Listener = lambda progress: None
        self.approve: Callable[[Action], bool] = lambda action: False

        self._make_coach = make_coach
        self._driver = driver
        self._coach: Observer
        self._journal: Journal
        self._instructions: dict[str, str] = {}
        self._reminders: list[Reminder] = []
        self._steps = 0
        self._step_limit = 0
        self._running = threading.RLock()

    def run(self) -> Outcome:
        with self._running:
            outcome = Outcome("stopped")
            try:
                if not self.stopping:
                    with Store.open(self.store_path) as store:
                        outcome = self._work(store)
            except Exception as error:
                outcome = Outcome("error", str(error))
                raise
            finally:
                reminders = tuple(self._reminders)
                self.outcome = outcome._replace(steps=self._steps, reminders=reminders, usage=self.meter.usage)
            return self.outcome

    def close(self) -> None:
        """Stop, wait until no child process is left, and delete the scratch folder."""
        self.stop()
        with self._running:
            _remove(self.scratch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @abstractmethod
    def _work(self, store: Store) -> Outcome: ...

    # The agent's loop calls the next three.

    def before_step(self) -> None:
        self._await_step()
        if self._steps >= self._step_limit:
            raise Halt("limit", "the agent reached its step limit")

    def observe(self, event: Event) -> str | None:
        reminder = self._coach.observe(event)
        self._steps += isinstance(event, Action | Finish)
        if reminder is not None:
            self._reminders.append(reminder)
            self._hold_read()
        self.on_event(event, reminder)
        # A script reads nothing but its cues.
        if reminder is None and self._driver and isinstance(event, UserMessage | Compact):
            brief = self._coach.brief()
            return brief.text if brief else None
        return reminder.text if reminder else None

    def allows(self, action: Action) -> bool:
        return (not self.asks or action.tool == READ or self.approve(action)) and not self.cancel.is_set()

    def _open_session(self, seat: Seat) -> None:
        self._coach = self._make_coach(seat._replace(cancel=self.cancel))
        self.sessions.append(seat.info.id)
        self._journal = seat.store.journal

    def _hold_read(self) -> None:
        """Our agent sends one call at a time, so its next one is an answer to the hold."""
        self._journal.end_batch(self.sessions[-1], "")

    def _model_agent(self, driver: Driver, toolbox: Toolbox) -> ModelAgent:
        def on_text(piece: str) -> None:  # looked up at each call, since a listener may be set later
            self.on_text(piece)

        return ModelAgent(driver.model, toolbox, self._instructions, driver.context_tokens, on_text, self.cancel)

    def _tell(self, agent: Agent, request: str, root: str, folder: str) -> None:
        """Pass on a request, along with the present text of any AGENTS.md."""
        self._instructions.clear()
        self._instructions.update(instruction_files(root, folder, ["AGENTS.md"]))
        note = self.observe(UserMessage(request, at=time.time()))
        agent.hear(request)
        if note is not None:
            agent.remind(note, held=False)

    def _turn(self, agent: Agent, toolbox: Toolbox, max_steps: int) -> Outcome:
        self._step_limit = self._steps + max_steps
        try:
            take_turn(agent, toolbox, self)
        except Halt as halt:
            return Outcome(halt.ending, str(halt))
        except Cancelled:
            return Outcome("stopped")
        except ModelError as error:
            return Outcome("limit" if isinstance(error, OverBudget) else "error", str(error))
        return Outcome("finished")


def new_session(title: str, folder: str) -> SessionInfo:
    branch = places.project_at(folder).branch
    return SessionInfo(uuid.uuid4().hex[:12], HOST, title, folder, os.uname().nodename, branch, started=time.time())


def _remove(folder: str) -> None:
    # A task may have left read-only folders.
    for parent, children, _ in os.walk(folder):
        for path in (os.path.join(parent, child) for child in children):
            if not os.path.islink(path):
                os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
