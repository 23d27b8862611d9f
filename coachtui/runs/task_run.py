"""A task from start to verdict, with a workspace, a memory and providers that are all its own."""

import os
from collections.abc import Callable, Sequence

from coachtui.agent.loop import Agent
from coachtui.agent.scripted import Move, ScriptedAgent
from coachtui.agent.tools import Toolbox
from coachtui.events import Instructions
from coachtui.instructions import instruction_files
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.repair.scratch import repair_in_scratch
from coachtui.runs.coaching import MakeCoach, Seat, no_coach, rule_coach
from coachtui.runs.run import Driver, Outcome, Run, new_session
from coachtui.runs.task import Task, TaskSession
from coachtui.runs.workspace import Workspace

ASKS_PER_MOVE = 5
"""A coach that never lets a move through must not keep a script going for ever."""


class TaskRun(Run):
    def __init__(
        self, task: Task, make_coach: MakeCoach = rule_coach, driver: Driver | None = None, meter: Meter | None = None
    ) -> None:
        """With a driver a model does the task, and the script is not used. `meter` is for a run without one."""
        super().__init__(task.title, make_coach, driver, meter)
        self.task = task
        self.store_path = os.path.join(self.scratch, "memory.db")
        self.providers_folder = os.path.join(self.scratch, "providers")
        self.repository = ""
        """If the task repaired its provider: a copy of the git repository that outlasts the run."""
        self.between_sessions: Callable[[Store, str], None] = lambda store, providers_folder: None
        """Called after each session but the last. The next session's coach is made afterwards."""
        Store.open(self.store_path).close()

    def _work(self, store: Store) -> Outcome:
        workspace = Workspace(self.task, self.scratch, sandbox=self._driver is not None and self._driver.sandbox)
        workspace.prepare(self.cancel)
        outcome = Outcome("finished")
        for number, session in enumerate(self.task.sessions):
            if number:
                self.between_sessions(store, self.providers_folder)
            if session.repair_first and self._make_coach is not no_coach:
                self.repository = repair_in_scratch(self.store_path, self.providers_folder, self.on_patch, self.cancel)
            outcome = self._session(store, workspace, session)
            if outcome.ended != "finished":
                break
        # A broken endpoint says nothing about the agent, so it gets no verdict.
        if outcome.ended in ("stopped", "error"):
            return outcome
        verdict = workspace.verify(self.cancel)
        if verdict.outcome == "refused":
            return Outcome("stopped")
        return outcome._replace(passed=verdict.exit_code == 0, verifier_output=verdict.output.strip())

    def _session(self, store: Store, workspace: Workspace, session: TaskSession) -> Outcome:
        info = new_session(self.title, workspace.folder)
        self._open_session(Seat(store, info, self.providers_folder, self.meter, None, workspace.search_path))
        # A project's coach follows these files by itself; a task has no project.
        for path, text in instruction_files(workspace.folder, workspace.folder).items():
            self.observe(Instructions(path, text, at=info.started))
        with workspace.terminal() as terminal:
            toolbox = Toolbox(terminal, self.task.tools, self.task.timeout)
            agent: Agent
            if self._driver is None:
                agent = ScriptedAgent(session.script, self.task.window)
                max_steps = ASKS_PER_MOVE * (_moves(session.script) + 1)
            else:
                agent, max_steps = self._model_agent(self._driver, toolbox), self._driver.max_steps
            self._tell(agent, session.request, workspace.folder, workspace.folder)
            return self._turn(agent, toolbox, max_steps)


def _moves(script: Sequence[Move]) -> int:
    return sum(1 + _moves(move.instead) for move in script)
