"""A session built step by step from shell commands, for testing findings without a journal."""

from coachtui.events import EDIT, SHELL, Action, Finish, Result
from coachtui.shell.command import Change, Command
from coachtui.shell.output import diagnostics_of, failure_of
from coachtui.shell.parse import parse
from coachtui.steps import entities
from coachtui.steps.step import Scene, Step


class Scenario:
    """`edit PATH` stands for a file tool, `tool NAME` for any other tool, and the rest is shell."""

    def __init__(self, root="", branch=""):
        self.scene = Scene(root, root, branch=branch)
        self.steps = []
        self.scripts = {}

    def history(self, entity):
        return [step for step in reversed(self.steps) if entity in step.entities]

    def propose(self, text):
        verb, _, operand = text.partition(" ")
        if verb == "edit":
            action, command = Action("a", EDIT, paths=(operand,)), Command(changes=(Change(operand, "edit"),))
        elif verb == "tool":
            action, command = Action("a", operand), Command()
        else:
            action, command = Action("a", SHELL, text), parse(text, self.scene.cwd, read_script=self.scripts.get)
        named = (*entities.in_view(action, command, self.scene), "act:any")
        own = frozenset(change.path for change in command.changes if change.path in self.scripts)
        return self._step(action)._replace(action=action, command=command, own=own, entities=named)

    def run(self, text, output="", code=0):
        step, result = self.propose(text), Result("a", output, code)
        failure = failure_of(step.command, result, diagnostics_of(step.command, result))
        for change in step.command.changes:
            if change.how == "write" and not self.history(f"path:{change.path}"):
                self.scripts[change.path] = change.content
        self.steps.append(step._replace(event=result, result=result, failure=failure))
        return self.steps[-1]

    def finish(self):
        return self._step(Finish())

    def _step(self, event):
        number = len(self.steps) + 1
        return Step(number, "session", number, 0.0, event, self.scene)
