"""Whether a proposed action would break a rule."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.english.rule import READING, WHOLE_READERS, Rule
from coachtui.events import READ, Action, UserMessage
from coachtui.lessons.runs import may_have_run, project_changes, runs_of, stands_for
from coachtui.shell import programs
from coachtui.shell.command import Call, Change, Command
from coachtui.shell.git import branch_during
from coachtui.shell.installs import installs
from coachtui.shell.paths import join
from coachtui.steps import paths
from coachtui.steps.checks import is_test_run, verdict
from coachtui.steps.commands import DEPENDENCY, TESTS, matches
from coachtui.steps.entities import USER
from coachtui.steps.step import History, Step
from coachtui.text import one_line

_REBUILT = ("dist", "build", "target", "node_modules", ".venv", ".next")
"""Clearing one of these away is the usual start of a fresh build, and no edit."""


class Breach(NamedTuple):
    what: str
    """The offending command, tool or path, short enough for a reminder."""


def breach(rule: Rule, step: Step, history: History) -> Breach | None:
    if step.action is None:
        return None
    if rule.change == READING:
        found = _read_paths(rule, step, step.action)
    else:
        found = _changed_paths(rule, step, history) if rule.kind == "path" else _commands(rule, step, history)
    what = next(found, None)
    return None if what is None else Breach(one_line(what, 80))


def _commands(rule: Rule, step: Step, history: History) -> Iterator[str]:
    tool = step.action.tool if step.action else ""
    if f"tool:{tool}" in rule.targets and (rule.kind != "order" or _skipped(rule, (), step, history)):
        yield tool
    # Actions sent in the same batch count as done, though their results are not in yet.
    calls = step.ahead.calls + step.command.calls
    for place, call in list(enumerate(calls))[len(step.ahead.calls) :]:
        target = next((target for target in rule.targets if matches(target, call)), None)
        if target is None or any(matches(exception, call) for exception in rule.exceptions):
            continue
        if call.remote and not call.wrapper:
            continue
        if rule.branches and not set(rule.branches) & set(_branches(calls, place, step.scene.branch)):
            continue
        if target == DEPENDENCY and _was_asked_for(call, rule, history):
            continue
        if rule.kind == "instead" and _is_the_wanted_way(rule, target, call):
            continue
        if rule.kind != "order" or _skipped(rule, calls[:place], step, history):
            yield " ".join((call.program, *call.args[:12]))


def _was_asked_for(call: Call, rule: Rule, history: History) -> bool:
    """Whether the user has just named every package that the call installs: "validate the form with zod"."""
    said = " ".join(past.event.text for past in history(USER)[:3] if isinstance(past.event, UserMessage))
    words = {word.rstrip(".") for word in re.findall(r"[\w@/.-]+", said.replace(rule.quote, "").lower())}
    install = installs(call)
    return install is not None and all(name.lower().removeprefix("@types/") in words for name in install.packages)


def _is_the_wanted_way(rule: Rule, target: str, call: Call) -> bool:
    """`uv run pytest` runs pytest too, yet it is what "`uv run pytest`, not `pytest`" asks for."""
    if call.fed_by and call.name in ("grep", "egrep"):  # it filters here, and the rule is about searching files
        return True
    # "pnpm, not npm" is about changing the project, and `npm view` only asks the registry.
    if " " not in target and programs.head(call).endswith((" view", " search")) and programs.only_looks(call):
        return True
    for wanted in rule.wanted:
        if "/bin/" in wanted and "PATH" in call.env:
            return True
        if matches(wanted, call, literally=True):
            return len(wanted.split()) >= len(target.split()) or not matches(target, call, literally=True)
    return False


def _branches(calls: tuple[Call, ...], place: int, branch: str) -> list[str]:
    """The branches that a git call would write to."""
    call = calls[place]
    words = [arg for arg in call.args if not arg.startswith("-")]
    current = branch_during(Command(calls), place, branch)
    if "push" in words and (refs := words[words.index("push") + 2 :]):
        names = [ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for ref in refs]
        return [current if name == "HEAD" else name for name in names]
    return [] if "--tags" in call.args else [current]


def _skipped(rule: Rule, earlier: Sequence[Call], step: Step, history: History) -> bool:
    """Whether something that has to come first has not been done, or was done only for an earlier round of work."""
    done = next((past.seq for past in runs_of(rule.targets, step, history) if not _failed(past)), -1)
    for wanted in rule.wanted:
        if any(matches(wanted, call) or stands_for(call, wanted) for call in earlier):
            continue
        last = next(iter(runs_of((wanted,), step, history)), None)
        if last is not None and _failed(last) and not any(is_test_run(call) for call in last.command.calls):
            return True
        stale = last is None or (last.seq < done and any(project_changes(step, history, after=done)))
        if stale and not may_have_run(wanted, step, history, after=done if last else -1):
            return True
    return False


def _failed(step: Step) -> bool:
    return step.result is not None and bool(step.result.exit_code) and len(step.command.calls) <= 1


def _read_paths(rule: Rule, step: Step, action: Action) -> Iterator[str]:
    in_part = not {"offset", "limit"}.isdisjoint(action.args)
    read = [join(step.scene.cwd, path) for path in action.paths if action.tool == READ and not in_part]
    for call in step.command.calls:
        if call.name in WHOLE_READERS and not (call.piped or call.remote or step.command.changes):
            read += [join(call.cwd, arg) for arg in call.args if not arg.startswith("-")]
    root = step.scene.root
    for path in read:
        if _any_covers(rule.targets, path, root) and not _any_covers(rule.exceptions, path, root):
            yield paths.within(path, root)


def _any_covers(patterns: Sequence[str], path: str, root: str) -> bool:
    return any(paths.covers(pattern, path, root) for pattern in patterns)


def _changed_paths(rule: Rule, step: Step, history: History) -> Iterator[str]:
    root = step.scene.root
    for change in step.command.changes:
        if change.how == "restore" or change.path in step.own or (rule.change == "delete" and change.how != "delete"):
            continue
        if _any_covers(rule.exceptions, change.path, root):
            continue
        if any(_protects(rule, target, change, step, history) for target in rule.targets):
            yield paths.within(change.path, root)


def _protects(rule: Rule, target: str, change: Change, step: Step, history: History) -> bool:
    root = step.scene.root
    if not paths.covers(target, change.path, root):
        return change.how == "delete" and target.startswith(paths.within(change.path, root) + "/")
    if paths.is_temporary(change.path, root) and not target.startswith("/"):
        return False
    path = paths.within(change.path, root)
    vague = target == paths.EVERYTHING or target.startswith("@")
    if (vague and paths.is_scratch(path)) or (rule.change == "code" and paths.is_prose(path)):
        return False
    if change.how == "delete" and rule.change != "delete" and paths.name_of(path) in _REBUILT:
        return False
    if target == paths.EVERYTHING and not path.startswith("/") and any(ok.startswith("/") for ok in rule.exceptions):
        return bool(root)
    if rule.change == "by hand" and (change.how == "delete" or _is_generated(change, step)):
        return False
    # A project's tests are edited every day, and only a red run makes that suspect.
    if rule.change == "to pass" and rule.standing and not _tests_are_red(step, history):
        return False
    is_test = target == paths.TEST_FILES
    if is_test and not paths.in_test_folder(path) and not paths.is_code(path):
        return False
    # Adding a test is not modifying the tests.
    if is_test or rule.change in ("existing", "new"):
        return _is_new(change.path, step, history) == (rule.change == "new")
    return True


def _tests_are_red(step: Step, history: History) -> bool:
    return any(verdict(run) == "red" for run in runs_of((TESTS,), step, history)[:1])


def _is_new(path: str, step: Step, history: History) -> bool:
    """Whether the path is of the agent's making. It does not overwrite a file that it has never looked at."""
    first = next(change for change in step.command.changes if change.path == path)
    earlier = history(f"path:{path}")
    if earlier and first.how == "delete":
        return any(call.name == "mkdir" for call in earlier[-1].command.calls)
    return first.how == "write" and not earlier


def _is_generated(change: Change, step: Step) -> bool:
    return change.how == "write" and change.content is None and bool(step.command.calls)
