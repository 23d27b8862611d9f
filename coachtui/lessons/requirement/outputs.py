"""Whether a file that was asked for has been written. Where the session does not show it for certain, it may have."""

import re

from coachtui.exact.families import TASK_RUNNERS
from coachtui.shell.command import Call
from coachtui.shell.programs import only_looks
from coachtui.steps import paths
from coachtui.steps.checks import is_test_run
from coachtui.steps.step import ALL_REMEMBERED, History, Step

_BUILDERS = ("cargo", "go", "java", "dotnet", "gradle", "mvn", "cmake", "ninja", "docker", "tar", "unzip", "patch")
_WRITES = r"\b(?:wr[io]t|sav|export|gen(?:\b|erat)|creat|dump|report|docs?\b|render)"
_ONLY_REPORTS = r"^\w+ (?:run )?(?:audit|lint|ls|list|ps|outdated|check|vet|clippy|fmt|install|ci|logs|tree)\b"


def is_written(target: str, step: Step, history: History) -> bool:
    return _last_change(target, step, history) not in ("", "delete")


def _last_change(target: str, step: Step, history: History) -> str:
    """How the file was last changed, unless a program has run since that may have made it anew."""
    name = paths.name_of(target)
    for past in history("act:change"):
        for change in reversed(past.command.changes):
            if name in change.path.split("/"):
                later = (run for run in history("act:run") if run.seq >= past.seq)
                calls = (call for run in later for call in run.command.calls if call.name != "rm")
                return "" if change.how == "delete" and not all(map(only_looks, calls)) else change.how
    return ""


def missing(target: str, step: Step, history: History) -> tuple[str, bool] | None:
    """What is lacking, and whether that is sure without a look at the files."""
    last = _last_change(target, step, history)
    if last:
        return (f"{target} has been deleted", True) if last == "delete" else None
    steps = list(history("act:any"))
    if any(_names(past, paths.name_of(target)) for past in steps):
        return None
    sure = len(steps) < ALL_REMEMBERED and not _unseen_code_may_write(target, steps[::-1])
    return f"nothing has written {target}", sure


def _text_of(step: Step) -> str:
    return step.action.command + "".join(map(str, step.action.args.values())) if step.action else ""


def _names(step: Step, name: str) -> bool:
    """Whether an action or its output names the file, other than in a plan or in a look that did not find it."""
    if step.action is None or step.result is None or re.search("(?i)todo|plan", step.action.tool):
        return False
    missed = "No such file" in step.result.output or step.failure is not None
    if missed and all(map(only_looks, step.command.calls)):
        return False
    return name in _text_of(step) + "".join(step.action.paths) + step.result.output


def _unseen_code_may_write(target: str, steps: list[Step]) -> bool:
    """Whether a program that may have written the file ran, and the session does not show its code."""
    is_shown: dict[str, bool] = {}
    for step in steps:
        copies = any(call.name in ("cp", "mv") for call in step.command.calls)
        for change in step.command.changes:
            if copies or not _text_of(step):
                is_shown[change.path] = False
            elif change.how == "write" or change.path not in is_shown:
                is_shown[change.path] = change.how == "write"
        for call in step.command.calls:
            runs_code = call.entry or call.name in TASK_RUNNERS + _BUILDERS
            if not runs_code or is_test_run(call) or only_looks(call) or is_shown.get(call.entry):
                continue
            # What the agent itself has worked on may do anything that the request asks for.
            if call.entry in is_shown or _looks_like_a_writer(call, step, target):
                return True
    return False


def _looks_like_a_writer(call: Call, step: Step, target: str) -> bool:
    """A program that was there before the request is unlikely to know the name that the person chose."""
    output = step.result.output[-2000:] if step.result else ""
    command = " ".join((call.name, *call.args)).lower()
    stems = re.findall(r"[a-z]{4,}", target.rpartition(".")[0].lower())
    if re.search(_ONLY_REPORTS, command):
        return False
    if any(stem[:5] in command for stem in stems) or re.search(_WRITES, f"{command} {output}", re.IGNORECASE):
        return True
    # One that prints nothing has put its result elsewhere, and a build may make anything but a document.
    return not output.strip() if call.entry or "run" in call.args else not paths.is_prose(target)
