"""Look-ups in what a session has done so far."""

import re
from collections.abc import Iterable, Iterator, Sequence

from coachtui.shell.command import Call, Change
from coachtui.shell.installs import installs
from coachtui.shell.programs import only_looks
from coachtui.steps import paths
from coachtui.steps.commands import (
    BUILD,
    FORMAT,
    LINT,
    TASK_RUNNERS,
    TESTS,
    TYPES,
    entities_of,
    is_of_kind,
    matches,
)
from coachtui.steps.step import History, Step

# History reaches back only so far. Beyond that, not finding a step does not show that there was none.
ALL_REMEMBERED = 200

_JUST_TESTS = frozenset(("test", "tests", "pytest", "jest", "vitest", "go", "cargo", "rspec", "q", "v"))


def steps_with(entities: Iterable[str], step: Step, history: History) -> list[Step]:
    """The actions that really ran and have one of the entities, newest first; the given step too, once it has run."""
    found: dict[int, Step] = {}
    for entity in entities:
        found.update((past.seq, past) for past in history(entity))
        if entity in step.entities:
            found[step.seq] = step
    ran = (past for past in found.values() if past.result is not None and past.result.outcome != "refused")
    return sorted(ran, key=lambda past: -past.seq)


def runs_of(patterns: Sequence[str], step: Step, history: History) -> list[Step]:
    """The steps that ran one of the commands or tools, newest first."""
    return [
        past
        for past in steps_with(entities_of(patterns), step, history)
        if (past.action is not None and f"tool:{past.action.tool}" in patterns)
        or any(matches(pattern, call) for pattern in patterns for call in past.command.calls)
    ]


def project_changes(step: Step, history: History, after: int = -1) -> Iterator[tuple[Step, Change]]:
    """Changes to files that are not scratch work, made later than the step whose `seq` is `after`; newest first."""
    for past in steps_with(("act:change",), step, history):
        if past.seq <= after:
            return
        for change in past.command.changes:
            if not paths.is_temporary(change.path, past.scene.root) and not paths.is_scratch(change.path):
                yield past, change


def may_have_run(target: str, step: Step, history: History, after: int = -1) -> bool:
    """Whether a check may have run under another name, or longer ago than history reaches."""
    steps = steps_with(("act:run",), step, history)
    if _is_cut_short(steps, after):
        # Each program has a history of its own, which reaches further back than that of all commands.
        own = entities_of((target,))
        if any(_is_cut_short(history(entity), after) for entity in own):
            return True
        steps += steps_with((*own, *entities_of(TASK_RUNNERS)), step, history)
    return any(stands_for(call, target) for past in steps if past.seq > after for call in past.command.calls)


def _is_cut_short(steps: Sequence[Step], after: int) -> bool:
    return len(steps) >= ALL_REMEMBERED and steps[-1].seq > after


def stands_for(call: Call, target: str) -> bool:
    """Whether the call may do the target's job: `make lint` or `./ci.sh` that of `ruff check`."""
    program = target.split()[0]
    words = _words(target) - {"run", "sh", "py", "m", "python", "python3", "uv", *TASK_RUNNERS}
    said = _words(" ".join((call.name, *call.args)))
    if only_looks(call) or installs(call) or call.name == "git":
        return False
    if words and words <= said and not target.startswith("@"):
        return True
    # Any run of the tests may stand for `npm test`, but not for `make e2e`.
    general = (LINT, TYPES, FORMAT, BUILD, *((TESTS,) if words <= _JUST_TESTS else ()))
    kinds = [kind for kind in general if kind == target or is_of_kind(target, kind)]
    indirect = call.name in TASK_RUNNERS or bool(call.entry)
    if kinds and indirect and said & {"ci", "all", "check", "checks", "verify", "validate"}:
        return True
    through_a_task = (indirect or program in TASK_RUNNERS) and call.name != program
    return through_a_task and any(matches(kind, call) for kind in kinds)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))
