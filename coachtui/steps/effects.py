"""Whether a step did anything, and which of its calls did."""

import re
from itertools import takewhile

from coachtui import events
from coachtui.shell import needs, programs
from coachtui.shell.command import Call
from coachtui.shell.installs import installs
from coachtui.shell.output import hides_exit_codes
from coachtui.steps import checks, entities
from coachtui.steps.step import History, Step
from coachtui.text import one_line

FILE_HANDLING = frozenset({"rm", "rmdir", "mkdir", "cp", "mv", "touch", "chmod", "ln", "tee", "sed", "tar", "unzip"})
_BUILD_FILE = r"(?i)(?:file|\.(?:mk|sh|toml|cfg|ini|json|ya?ml|gradle|cmake))$"
_LOOKING_TOOL = (
    r"(?i)(?:^|_)(?:get|list|find|search|read|view|show|look_?up|fetch|query|check|describe|calculate|think|todo"
    r"|glob|grep|ls|update_plan)"
)
_OF_A_SERVER = r"publickey|^remote: |^ssh: |resolve host|unable to access|Authentication failed"
_DOUBTFUL = (
    r"(?i)(?<!\b0 )(?<!\bno )\b(?:not|cannot|can't|couldn't|unable|unknown|invalid|denied|failed|errors?|usage)\b"
    r"|^(?:zsh|\(eval\)):"
)


def working_calls(step: Step) -> list[Call]:
    """The calls that do the command's work, not those that look, wrap, or tidy up around it."""
    return [call for call in step.command.calls if not programs.only_looks(call)]


def is_an_edit(step: Step) -> bool:
    """By a file tool, so that no program ran."""
    return bool(step.command.changes) and not step.command.calls


def only_looked(step: Step) -> bool:
    """Whether things are surely as they were before the step. Waiting is not looking: time changes things."""
    if step.action is None:
        return True
    if step.action.tool == events.SHELL:
        waits = any(call.name in ("sleep", "wait", "kill") for call in step.command.calls)
        return not (waits or step.command.changes or working_calls(step))
    return step.failure is not None or bool(re.search(_LOOKING_TOOL, step.action.tool))


def got_going(step: Step) -> bool:
    """Whether the command did its job. Tests that ran and failed did."""
    return (
        step.result is not None and step.result.outcome == "ran" and (not step.failure or checks.verdict(step) == "red")
    )


def worked(step: Step, call: Call) -> bool:
    """Whether one call surely did its job. Where the exit code may be another's, the words must not complain."""
    if step.result is None or not got_going(step) or call.conditional:
        return False
    if checks.verdict(step) or (step.result.exit_code == 0 and not hides_exit_codes(step.command)):
        return True
    lines = step.diagnostics.split("\n")
    ends = "\n".join([*lines[:3], *lines[-2:], step.result.output[:12]])
    return not call.silenced and not re.search(_DOUBTFUL, ends[:2000], re.MULTILINE)


def is_cleared(step: Step, call: Call) -> bool:
    """Whether the exit code shows that a call succeeded, so that an error in the output is not its own."""
    return not (call.conditional or call.guarded) and checks.own_code(step, call) == 0


def changes_the_build(step: Step) -> bool:
    return any(re.search(_BUILD_FILE, change.path) for change in step.command.changes)


def changed_since(path: str, seq: int, history: History) -> bool:
    later = takewhile(lambda past: past.seq > seq, history(f"path:{path}"))
    return any(change.path == path for past in later for change in past.command.changes)


def operands(call: Call) -> set[str]:
    return {arg for arg in call.args if not arg.startswith("-")} - set(programs.head(call).split())


def about_an_operand(step: Step) -> bool:
    """Whether a failure is about what the program was given, and so says little about the program."""
    call = blamed_call(step)
    if call is None or step.failure is None:
        return False
    line = step.failure.line
    given = operands(call)
    last = line.rpartition(" ")[2].strip("'\"`.")  # such as a table that a query names
    words = given | {last} if any(last in operand.replace(";", " ").split() for operand in given) else given
    return any(len(word) > 2 and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", line) for word in words)


def is_brief(step: Step) -> bool:
    """Whether a result is a message, and not a report or a file."""
    return len(step.diagnostics) <= 1500 and step.diagnostics.count("\n") < 16


def runs_own_code(step: Step) -> bool:
    """Whether a failure came out of code that the agent itself wrote, inline or as a script."""
    call = blamed_call(step)
    line = step.failure.line if step.failure else ""
    # A harness that will not start such a command says so in its own words, with no traceback.
    crashed = "Traceback" in step.diagnostics or bool(re.search(r"\w(?:Error|Exception)\b|\.\w{1,4}:\d", line))
    return call is not None and bool(call.source) and (crashed or bool(step.result and step.result.exit_code == 1))


def subject_of(step: Step) -> str:
    """What a step ran, short and in backticks."""
    call = blamed_call(step)
    words = (call.program, *call.args) if call else (step.action.tool, *step.action.paths) if step.action else ()
    return f"`{one_line(' '.join(words), 60)}`"


def blamed_call(step: Step) -> Call | None:
    """The call that a failure most likely came from."""
    calls = [call for call in step.command.calls if not programs.is_builtin(call.tool)]
    line = step.failure.line if step.failure else ""
    speaking = [call for call in calls if line.startswith(f"{call.name}:")]
    if not speaking and re.search(_OF_A_SERVER, line):
        speaking = [call for call in calls if needs.network(call)]
    working = [call for call in calls if not programs.only_looks(call)]
    # Whatever the agent wrote around it, the last program that is more than file handling is the point of a command.
    main = [call for call in working if call.tool not in FILE_HANDLING]
    return next(iter(speaking[:1] or main[-1:] or working[-1:] or calls[:1]), None)


def check_of(step: Step) -> str:
    """The entity under which every run of a step's main call is found; empty if it has none."""
    call = blamed_call(step)
    return entities.exactly(call) if call else ""


def installs_something(step: Step) -> bool:
    return any(installs(call) for call in step.command.calls)
