"""A model at work in the user's own folder, with the project's real memory."""

import os
import time
from collections import deque
from collections.abc import Sequence

from coachtui import places
from coachtui.agent.model_agent import ModelAgent
from coachtui.agent.sandbox import bubblewrap
from coachtui.agent.terminal import Terminal
from coachtui.agent.tools import Toolbox
from coachtui.errors import CoachError
from coachtui.events import Compact, Recording
from coachtui.memory.store import Store
from coachtui.runs.coaching import MakeCoach, Seat, rule_coach
from coachtui.runs.run import HOST, Driver, Outcome, Run, new_session
from coachtui.text import title_of

LAST = "last"
CARRY_ON = "Carry on where you left off."


class ModelRun(Run):
    takes_messages = True

    def __init__(
        self,
        request: str,
        driver: Driver,
        make_coach: MakeCoach = rule_coach,
        folder: str = ".",
        resume: str | None = None,
    ) -> None:
        """`resume` is the start of a session's id, or LAST. The request may then be empty."""
        self._folder = os.path.realpath(folder)
        self._project = places.project_at(folder)
        self.store_path = self._project.store_path
        with Store.open(self.store_path) as store:
            self._past = _recording(store, resume) if resume else None
        super().__init__(self._past.info.title if self._past else title_of(request), make_coach, driver)
        self.stay_open = False
        """Whether to wait for another message after each turn, until `stop`."""
        self.waiting = False
        self._inbox = deque([request or CARRY_ON])
        self._agent: ModelAgent

    def send(self, text: str) -> None:
        """A follow-up message. In the middle of a turn, the agent hears it before its next step."""
        if text.strip():
            with self._changed:
                self._inbox.append(text)
                self._changed.notify_all()

    def before_step(self) -> None:
        super().before_step()
        while self._inbox:
            self._tell(self._agent, self._inbox.popleft(), self._project.root, self._folder)

    def _work(self, store: Store) -> Outcome:
        driver = self._driver
        assert driver is not None
        wrapper = bubblewrap(self._folder, self.scratch) if driver.sandbox else []
        info = self._past.info._replace(cwd=self._folder) if self._past else new_session(self.title, self._folder)
        self._open_session(Seat(store, info, self._project.providers_folder, self.meter, self._project))
        with Terminal(self._folder, os.environ, wrapper) as terminal:
            toolbox = Toolbox(terminal)
            self._agent = self._model_agent(driver, toolbox)
            if self._past:
                self._agent.recall(self._past.events)
                # The rebuilt context has none of the earlier reminders, so the coach may say them again.
                if brief := self.observe(Compact(at=time.time())):
                    self._agent.remind(brief, held=False)
            while True:
                outcome = self._turn(self._agent, toolbox, driver.max_steps)
                if self.stay_open and outcome.detail:
                    self.on_notice(outcome.detail)
                if not self._await_message(may_go_on=self.stay_open or outcome.ended in ("finished", "stopped")):
                    return outcome

    def _await_message(self, may_go_on: bool) -> bool:
        with self._changed:
            self.waiting = True
            self._changed.wait_for(lambda: self._inbox or self.stopping or not self.stay_open)
            self.waiting = False
            if self.stopping or not self._inbox or not may_go_on:
                return False
            self.cancel.clear()
            return True


def _recording(store: Store, wanted: str) -> Recording:
    ours = sorted((s for s in store.journal.sessions() if s.info.host == HOST), key=lambda session: session.updated)
    ids: Sequence[str] = [session.info.id for session in ours]
    ids = ids[-1:] if wanted == LAST else [id for id in ids if id.startswith(wanted)]
    if len(ids) != 1:
        count = "more than one" if ids else "no"
        hint = "see `coachtui sessions list`"
        raise CoachError(f"--resume {wanted}: {count} such `coachtui run` session here; {hint}")
    recording = store.journal.recording(ids[0])
    assert recording is not None
    return recording
