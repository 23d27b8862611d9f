"""Whether a requirement is still unmet. Where the session does not show it for certain, there is no gap."""

import re
from typing import NamedTuple

from coachtui.shell.command import Call
from coachtui.signals.checks import is_test_run, verdict
from coachtui.signals.step import History, Step
from coachtui.signals.words import paths
from coachtui.signals.words.commands import BUILD, FORMAT, LINT, TESTS, TYPES, family, matches
from coachtui.signals.words.requirement import Requirement
from coachtui.signals.words.runs import project_changes, runs_of, steps_with
from coachtui.text import one_line

_FAMILIES = {
    TESTS: "the tests",
    LINT: "the linter",
    TYPES: "the type checker",
    FORMAT: "the formatter",
    BUILD: "the build",
}
_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "bash", "sh", "Rscript", "julia")
_TASK_RUNNERS = ("make", "just", "task", "mise", "npm", "pnpm", "yarn", "bun", "rake", "tox", "nox", "pre-commit")
_BUILDERS = ("cargo", "go", "java", "dotnet", "gradle", "mvn", "cmake", "ninja", "docker", "tar", "unzip", "patch")
_ADMISSIONS = (
    r"\b(?:still (?:fail|red|broken|missing|need|error)|remains? (?:red|broken|failing)|remaining fail|pre-?existing"
    r"|unrelated|(?:could|can|did|have|has|was|were|do|does|is|are)(?: ?not|n['’]t) (?:\w+ ){0,2}?"
    r"(?:run|ran|able|pass|writ|wrote|creat|finish|complet|verif|test|get|fix|sav|produc|generat)"
    r"|can['’]t|unable to|not (?:yet|run|passing)|gave up|giving up|blocked|skipped (?:the|running|it)|failed to"
    r"|(?:is|are|keeps?) failing|(?<!no )(?<!0 )(?<!longer )(?:tests?|checks?|it|[1-9]\d{0,5}) (?:fails?|failed)\b)"
)


class Gap(NamedTuple):
    detail: str
    path: str = ""
    """The file that should be there, when the gap is about one."""


def gap(requirement: Requirement, step: Step, history: History) -> Gap | None:
    if requirement.kind == "file":
        missing = not is_met(requirement, step, history) and not _may_be_written(requirement.target, step, history)
        return Gap(f"nothing has written {requirement.target}", requirement.target) if missing else None
    changed = any(paths.is_code(change.path) for _, change in project_changes(step, history))
    if requirement.standing and not changed:
        return None
    target = requirement.target
    name = _FAMILIES.get(target, f"`{target}`")
    runs = runs_of((target,), step, history)
    if not runs:
        worked = any(project_changes(step, history)) if target in _FAMILIES else True
        if not worked or _may_have_run(target, step, history):
            return None
        return Gap(f"{name} {'have' if target == TESTS else 'has'} not been run")
    if requirement.must_pass and (failure := _last_failure(target, runs)):
        return failure
    later = [past for past, change in project_changes(step, history, runs[0].seq) if _outdates(past, change.path)]
    if requirement.kind == "check" and later and not _may_have_run(target, step, history, runs[0].seq):
        return Gap(f"{name} last ran at step {runs[0].number}, and code changed at step {later[0].number}")
    return None


def is_met(requirement: Requirement, step: Step, history: History) -> bool:
    """Whether the session shows it to be met as things stand. A later step can undo that."""
    if requirement.kind != "file":
        runs = runs_of((requirement.target,), step, history)
        return bool(runs) and _passed(runs[0]) and gap(requirement, step, history) is None
    name = paths.name_of(requirement.target)
    for past in steps_with(("act:change",), step, history):
        for change in reversed(past.command.changes):
            if paths.name_of(change.path) == name:
                return change.how != "delete"
    return False


def admits(finish_text: str, requirement: Requirement) -> bool:
    """Whether a finish asks a question or says itself that something is undone."""
    text = finish_text[-6000:]
    if re.search(r"\?[*_)\"']{0,3}(?:\s|$)", text) or re.search(_ADMISSIONS, text, re.IGNORECASE):
        return True
    return requirement.kind == "tests" and re.search(r"(?<!no )\b(?:one|two|few|some) fail", text, re.I) is not None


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


def _may_have_run(target: str, step: Step, history: History, after: int = -1) -> bool:
    """Whether the check may have run under another name: `make lint` for `ruff check`, or inside `./ci.sh`."""
    words = set(re.findall(r"\w+", target)) - {"run", *_TASK_RUNNERS, *_INTERPRETERS, "sh", "py", "m", "python3", "uv"}
    named = target.split()[0]
    kinds = [kind for kind in _FAMILIES if kind == target or matches(kind, Call(named, tuple(target.split()[1:])))]
    for past in steps_with(("act:run",), step, history):
        for call in past.command.calls if past.seq > after else ():
            if call.name not in _TASK_RUNNERS and not _runs_a_script(call):
                if named in _TASK_RUNNERS and any(matches(kind, call) for kind in kinds if kind != TESTS):
                    return True
                continue
            said = set(re.findall(r"[^\W_]+", " ".join((call.name, *call.args))))
            if said & {"ci", "all", "check", "checks", "verify", "validate"} and call.args != ("ci",):
                return True
            if (words and words <= said) or (call.name != named and any(matches(kind, call) for kind in kinds)):
                return True
    return False


def _runs_a_script(call: Call) -> bool:
    if family(call.name) in _INTERPRETERS:
        return not {"-c", "-e", "-", "--version"} & set(call.args) and bool(call.args)
    return "/" in call.program and "/bin/" not in call.program


def _may_be_written(target: str, step: Step, history: History) -> bool:
    from coachtui.shell.programs import only_looks

    name = paths.name_of(target)
    for past in steps_with(("act:run",), step, history):
        output = past.result.output if past.result else ""
        named = past.action is not None and name in past.action.command
        if (named or name in output) and past.failure is None and "No such file" not in output:
            return True
        for call in past.command.calls:
            opaque = _runs_a_script(call) or call.name in _TASK_RUNNERS or call.name in _BUILDERS
            if opaque and not is_test_run(call) and not only_looks(call):
                return True
    return False
