"""Whether a requirement is still unmet. Where the session does not show it for certain, there is no gap."""

import re
from typing import NamedTuple

from coachtui.english.requirement import Requirement
from coachtui.lessons.runs import ALL_REMEMBERED, may_have_run, project_changes, runs_of, steps_with
from coachtui.shell.command import Call
from coachtui.shell.programs import only_looks
from coachtui.steps import paths
from coachtui.steps.checks import is_test_run, verdict
from coachtui.steps.commands import BUILD, FORMAT, LINT, TASK_RUNNERS, TESTS, TYPES, matches
from coachtui.steps.step import History, Step
from coachtui.text import one_line

_FAMILIES = {
    TESTS: "the tests",
    LINT: "the linter",
    TYPES: "the type checker",
    FORMAT: "the formatter",
    BUILD: "the build",
}
_BUILDERS = ("cargo", "go", "java", "dotnet", "gradle", "mvn", "cmake", "ninja", "docker", "tar", "unzip", "patch")
_WRITES = r"\b(?:wr[io]t|sav|export|gen(?:\b|erat)|creat|dump|report|docs?\b|render)"
_ONLY_REPORTS = r"^\w+ (?:run )?(?:audit|lint|ls|list|ps|outdated|check|vet|clippy|fmt|install|ci|logs|tree)\b"


class Gap(NamedTuple):
    detail: str
    path: str = ""
    """The file that should be there, when the gap is about one."""
    sure: bool = True
    """False when a program ran that may have written the file, so that only a look can tell."""


def gap(requirement: Requirement, step: Step, history: History) -> Gap | None:
    if requirement.kind == "file":
        return _missing_file(requirement.target, step, history)
    changed = any(paths.is_code(change.path) for _, change in project_changes(step, history))
    if requirement.standing and not changed:
        return None
    target = requirement.target
    name = _FAMILIES.get(target, f"`{target}`")
    runs = runs_of((target,), step, history)
    if not runs:
        if (target in _FAMILIES and not changed) or may_have_run(target, step, history):
            return None
        return Gap(f"{name} {'have' if target == TESTS else 'has'} not been run")
    if requirement.must_pass and (failure := _last_failure(target, runs)):
        return failure
    later = [past for past, change in project_changes(step, history, runs[0].seq) if _outdates(past, change.path)]
    if requirement.kind == "check" and later and not may_have_run(target, step, history, runs[0].seq):
        return Gap(f"{name} last ran at step {runs[0].number}, and code changed at step {later[0].number}")
    return None


def is_met(requirement: Requirement, step: Step, history: History) -> bool:
    """Whether the session shows it to be met as things stand. A later step can undo that."""
    if requirement.kind != "file":
        runs = runs_of((requirement.target,), step, history)
        return bool(runs) and _passed(runs[0]) and gap(requirement, step, history) is None
    return _last_change(requirement.target, step, history) not in ("", "delete")


def _last_change(target: str, step: Step, history: History) -> str:
    """How the file was last changed, unless a program has run since that may have made it anew."""
    name = paths.name_of(target)
    for past in steps_with(("act:change",), step, history):
        for change in reversed(past.command.changes):
            if name in change.path.split("/"):
                later = (run for run in steps_with(("act:run",), step, history) if run.seq >= past.seq)
                calls = (call for run in later for call in run.command.calls if call.name != "rm")
                return "" if change.how == "delete" and not all(map(only_looks, calls)) else change.how
    return ""


def _passed(step: Step) -> bool:
    if any(is_test_run(call) for call in step.command.calls):
        return verdict(step) == "green"
    return step.result is not None and step.result.exit_code == 0 and step.failure is None


def _last_failure(target: str, runs: list[Step]) -> Gap | None:
    last = runs[0]
    call = next(call for call in reversed(last.command.calls) if matches(target, call))
    if is_test_run(call):
        failed = verdict(last) == "red"
    else:
        failed = call is last.command.calls[-1] and last.result is not None and bool(last.result.exit_code)
    if not failed:
        return None
    command = one_line(" ".join((call.program, *call.args)), 70)
    reason = f": {one_line(last.failure.line, 100)}" if last.failure else ""
    return Gap(f"`{command}` last failed at step {last.number}{reason}")


def _outdates(step: Step, path: str) -> bool:
    return paths.is_code(path) and not (path in step.own and any(c.how == "delete" for c in step.command.changes))


def _missing_file(target: str, step: Step, history: History) -> Gap | None:
    last = _last_change(target, step, history)
    if last:
        return Gap(f"{target} has been deleted", target) if last == "delete" else None
    steps = steps_with(("act:any",), step, history)
    if any(_names(past, paths.name_of(target)) for past in steps):
        return None
    sure = len(steps) < ALL_REMEMBERED and not _unseen_code_may_write(target, steps[::-1])
    return Gap(f"nothing has written {target}", target, sure)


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
