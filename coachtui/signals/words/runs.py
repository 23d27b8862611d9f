"""Look-ups in what a session has done so far."""

from collections.abc import Iterable, Iterator, Sequence

from coachtui.shell.command import Change
from coachtui.signals.step import History, Step
from coachtui.signals.words import paths
from coachtui.signals.words.commands import entities_of, matches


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
