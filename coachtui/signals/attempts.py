"""Work in progress: reruns with nothing changed, and changes that left a failure as it was."""

import re
from itertools import pairwise
from typing import NamedTuple

from coachtui import events
from coachtui.shell.output import Failure
from coachtui.signals import effects, entities
from coachtui.signals.step import Past, Step

_LOOK_BACK = 60
_DETAILS = (
    r"^E +\S.*|^\w*Error\b.*|\b\d{1,9} (?:failed|errors?)\b|\b(?i:got|want|expected|received|actual|left|right)\b.*"
)


class Attempt(NamedTuple):
    """What the agent changed between two runs of a check."""

    paths: tuple[str, ...]
    explanation: str
    """The agent's own words as it made the change."""
    identity: str
    """The entity by which the same change would be known again; empty if it could not be."""
    number: int


def nothing_changed(step: Step, since: int, past: Past) -> bool:
    """Whether all that happened in the session after step `since` was looking."""
    if any(said.seq > since for said in past.history(entities.USER)[:1]):
        return False
    if step.ahead.calls or step.ahead.changes or past.history("shape:background"):  # something may be at work unseen
        return False
    for earlier in past.history(entities.ANY)[:_LOOK_BACK]:
        if earlier.seq <= since:
            # Hosts refuse to edit a file that has not been read, and then looking is the cure.
            return not (earlier.command.changes and re.search(r"(?i)\bread\b", earlier.diagnostics))
        if not effects.only_looked(earlier):
            return False
    return False


def is_repeatable(step: Step) -> bool:
    """Whether an action says enough of itself for a second one to be known as the same."""
    if step.action is None or step.action.tool == events.POLL:
        return False
    if step.action.tool == events.SHELL:
        return bool(effects.working_calls(step)) and not any(call.name == "sleep" for call in step.command.calls)
    return bool(step.action.args)


def _same_failure(one: Step, other: Step) -> bool:
    def essence(step: Step) -> str:
        line = step.failure.line if step.failure else ""
        details = re.findall(_DETAILS, step.diagnostics, re.MULTILINE)
        return re.sub(r"\d+\.\d+ ?m?s\b|0x[0-9a-f]+|(?<=:)\d+|line \d+", "", " ".join([line, *details[:6]]))

    return bool(one.failure and other.failure) and essence(one) == essence(other)


def _attempt(after: Step, until: Step, past: Past) -> Attempt | None:
    changing = []
    for earlier in past.history(entities.CHANGE)[:_LOOK_BACK]:
        if earlier.seq <= after.seq:
            break
        if earlier.seq <= until.seq and (not earlier.failure or earlier.seq == until.seq):
            changing.append(earlier)
    # Reworking a scratch script, or taking a change back, is not an attempt at a fix.
    made = [(s, c) for s in changing for c in s.command.changes if c.how != "restore" and not _is_scratch(s, c.path)]
    if not made:
        return None
    last = made[0][0]
    alone = len({s.seq for s, _ in made}) == 1 and last.seq != until.seq and last.action is not None
    self_contained = not any(call.entry for call in last.command.calls) and (last.command.calls or is_repeatable(last))
    paths = tuple(dict.fromkeys(change.path.removeprefix(f"{last.scene.root}/") for _, change in reversed(made)))
    identity = last.identity if alone and self_contained else ""
    return Attempt(paths, last.action.thought if last.action else "", identity, last.number)


def _is_scratch(step: Step, path: str) -> bool:
    outside = path.startswith("/tmp/") and not (step.scene.root and path.startswith(step.scene.root))
    return (
        outside
        or path in step.own
        or any(c.path == path and c.how == "write" for c in step.command.changes if step.command.calls)
    )


def futile_attempts(step: Step, past: Past) -> list[Attempt]:
    """The changes after which a check went on failing exactly as it does now, oldest first."""
    runs = past.history(effects.check_of(step))[:8]
    found = []
    for later, earlier in pairwise(runs):
        if not _same_failure(step, earlier):
            break
        if attempt := _attempt(earlier, later, past):
            found.append(attempt)
    return found[::-1]


def fix_in(step: Step, past: Past) -> tuple[Failure, Attempt] | None:
    """For a check that passes now and failed last time: that failure, and what was changed since."""
    runs = past.history(effects.check_of(step))[1:2]
    failure = runs[0].failure if runs else None
    attempt = _attempt(runs[0], step, past) if failure else None
    return (failure, attempt) if failure and attempt else None
