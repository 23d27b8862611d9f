"""The private status: the goal, progress so far, and what is at risk."""

from coachtui.events import UserMessage
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Operation, UpdateStatus
from coachtui.steps import checks, effects
from coachtui.steps.step import Step
from coachtui.text import one_line


def track_status(step: Step, memory: Memory) -> list[Operation]:
    if isinstance(step.event, UserMessage):
        return [UpdateStatus("request" if memory.find("status:goal") else "goal", one_line(step.event.text, 200))]
    if step.result is None:
        return []
    operations: list[Operation] = []
    if tests := checks.verdict(step):
        operations.append(UpdateStatus("progress", f"Tests were {tests} at step {step.number}"))
    elif step.command.changes and not step.failure:
        changed = step.command.changes[-1].path.rpartition("/")[2]
        operations.append(UpdateStatus("progress", f"Changed {changed} at step {step.number}"))
    if step.failure:
        operations.append(UpdateStatus("risk", _risk(step)))
    elif (old := memory.find("status:risk")) and not old.retired and (tests == "green" or old.text == _risk(step)):
        operations.append(UpdateStatus("risk", ""))
    return operations


def _risk(step: Step) -> str:
    return f"{effects.subject_of(step)} is failing"
