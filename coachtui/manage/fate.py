"""What memory made of a step's result and, where a failure left no lasting lesson, why not."""

from typing import NamedTuple

from coachtui.coach.deadline import Overdue, within
from coachtui.coach.loading import Provider
from coachtui.coach.loop import PROVIDER_SECONDS
from coachtui.events import Result
from coachtui.lessons.view import Memory
from coachtui.memory.browsing import has_forgotten
from coachtui.memory.entry import Entry
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.steps.step import Step

_WAITS = "so it waits until commands like this keep failing so, or until a cure is seen"
# By what the provider's `diagnose` takes the failure for.
_READINGS = {
    "work": "it reads as a fault in the code or files under work, which will change, and not as a trap of this project",
    "passing": "it reads as trouble that passes, so the same command may well work a moment later",
    "network": f"the network may have had a bad moment, {_WAITS}",
    "unknown": f"the coach does not know this kind of error, {_WAITS}",
}
_BELIEVED = ("refused", "needs", "lacks")
_NO_HANDLE = "nothing in the command sets it apart from those that work, so the coach could not tell it coming"


class Fate(NamedTuple):
    changed: list[Entry]
    """As they were after the step. Never status."""
    why_not: str
    """A whole sentence. Empty if the step neither failed nor seemed to, or if it left a lasting lesson."""
    error: str = ""
    """The line that made it a failure."""


def fate_of(store: Store, record: Journalled, provider: Provider | None) -> Fate:
    """`provider` is the one that decided the step, if it can still be had."""
    revisions = store.bank.changes(record.seq, record.seq)
    by_id = {each.entry.id: each.entry for each in revisions if each.author != "person"}
    changed = [entry for entry in by_id.values() if entry.part != "status"]
    step = Memory(store, Step(record.seq, record.session, record.number, record.at, record.event)).step(record.seq)
    if step is None or not isinstance(record.event, Result):
        return Fate(changed, "")
    if step.failure is None:
        return Fate(changed, "" if changed else _no_failure(step, record.event))
    return Fate(changed, _why_not(store, record, step, changed, provider), step.failure.line)


def _why_not(store: Store, record: Journalled, step: Step, changed: list[Entry], provider: Provider | None) -> str:
    live = [entry for entry in changed if not entry.retired]
    if any(not entry.owner and (entry.seq == step.seq or _tells_of(entry, step)) for entry in live):
        return ""
    opening = "Kept for this session only" if any(entry.owner for entry in live) else "Not stored"
    return _stored_elsewhere(store, step) or f"{opening}: {_reason(store, record, step, provider)}."


def _no_failure(step: Step, result: Result) -> str:
    if result.outcome == "refused":
        return "Not stored: it did not run, and what a person or a hold stops is no failure."
    if step.action is None:
        return "Not stored: the record has no action for this result."
    if result.outcome == "ran" and result.exit_code:
        return (
            f"Not stored: the coach read exit {result.exit_code} here as an answer, such as “no match”, and no failure."
        )
    return ""


def _tells_of(entry: Entry, step: Step) -> bool:
    failure = step.failure
    return failure is not None and (entry.quote == failure.line or f"error:{failure.signature}" in entry.entities)


def _stored_elsewhere(store: Store, step: Step) -> str:
    for entry in store.bank.entries("", retired=True):
        if _tells_of(entry, step):
            then = store.bank.get(entry.id, step.seq)
            if then is None:
                return f"No lasting lesson yet. Later steps made one of this error: {entry.id}."
            if not then.retired:
                return f"No new lesson: {entry.id} tells of this error already."
    return ""


def _reason(store: Store, record: Journalled, step: Step, provider: Provider | None) -> str:
    if record.decision.fault:
        return "the provider broke down at this step"
    trouble = _diagnosis(step, provider)
    if trouble in _READINGS:
        return _READINGS[trouble]
    if trouble not in _BELIEVED:
        return f"the provider {record.decision.provider} made no lasting lesson of it, and gives no reason"
    return f"either you had it forgotten, or {_NO_HANDLE}" if has_forgotten(store) else _NO_HANDLE


def _diagnosis(step: Step, provider: Provider | None) -> str:
    """A user's provider may have a function of that name for something else."""
    diagnose = provider.diagnose if provider else None
    try:
        return str(within(PROVIDER_SECONDS, lambda: diagnose(step))) if diagnose else ""
    except (Exception, SystemExit, Overdue):
        return ""
