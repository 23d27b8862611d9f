"""When a review is due. This runs in every hook of a user who has a model, so it only counts."""

import re
from typing import NamedTuple

from coachtui.events import Compact, Event, Finish, Result, UserMessage
from coachtui.memory.store import Store
from coachtui.provider import Step
from coachtui.steps.effects import only_looked

START = "start"
REPEATED_FAILURE = "repeated failure"
COMPACTION = "compaction"
LONG_STRETCH = "long stretch"
TIMER = "timer"
FINISH = "finish"

_KEY = "review:schedule"
_FIRST_PAUSE = 10
"""Steps before a second review of failures. Each further one waits three times as long, up to a stretch."""
_STRETCH = 100
_FEWEST_WORDS = 4
"""A follow-up such as "yes, go on" can wait for the next review."""


class _Count(NamedTuple):
    steps: int = 0
    """Actions that ran since the last review."""
    pause: int = 0
    worked: bool = False
    """Something ran since the last finish."""
    compacted: bool = False


def due(store: Store, step: Step, every: int) -> str:
    """Count an event, and return why it calls for a review, if it does. `every` 0 is the schedule on need."""
    kept = store.journal.state(step.session, _KEY)
    count, event, why = _Count(*kept or ()), step.event, ""
    if isinstance(event, UserMessage):
        why = START if kept is None or len(event.text[:400].split()) >= _FEWEST_WORDS else ""
        count = count._replace(pause=0)
    elif isinstance(event, Compact) and not event.agent:
        count = count._replace(compacted=True)
    elif isinstance(event, Finish) and not event.agent:
        why = FINISH if count.worked else ""
        count = count._replace(worked=False)
    elif isinstance(event, Result) and step.action and event.outcome != "refused":
        count = count._replace(steps=count.steps + 1, worked=True)
        why = (TIMER if count.steps >= every else "") if every else _need(store, step, count)
        if why == REPEATED_FAILURE:
            count = count._replace(pause=min(count.pause * 3 or _FIRST_PAUSE, _STRETCH))
    else:
        return ""
    store.journal.keep(step.session, _KEY, count._replace(steps=0, compacted=False) if why else count)
    return why


def _need(store: Store, step: Step, count: _Count) -> str:
    if count.steps >= count.pause and _failed_again(store, step):
        return REPEATED_FAILURE
    if count.compacted:
        return COMPACTION
    return LONG_STRETCH if count.steps >= _STRETCH else ""


def _failed_again(store: Store, step: Step) -> bool:
    journal = store.journal
    if step.failure:
        traits = (f"error:{step.failure.signature}", step.identity)
        last_two = (journal.runs(trait, step.seq, 2, step.session) for trait in traits)
        return any(len(runs) == 2 and all(run.signature for run in runs) for runs in last_two)
    if not _reports_failure(step.event) or only_looked(step):
        return False
    earlier = (journal.record(run.seq) for run in journal.runs(step.identity, step.seq - 1, 1, step.session))
    return any(record and _reports_failure(record.event) for record in earlier)


def _reports_failure(event: Event) -> bool:
    """A home-made check may say so and still exit 0. Too weak a sign for a hold, but enough for a second look."""
    return isinstance(event, Result) and "FAIL" in event.output and bool(re.search(r"\bFAIL(?:ED)?\b", event.output))
