"""When a review is due. This runs in every hook of a user who has a model, so it only counts."""

from typing import NamedTuple

from coachtui.events import Compact, Finish, Result, UserMessage
from coachtui.memory.store import Store
from coachtui.provider import Step

START = "start"
REPEATED_FAILURE = "repeated failure"
COMPACTION = "compaction"
LONG_STRETCH = "long stretch"
TIMER = "timer"
FINISH = "finish"

_KEY = "review:schedule"
_FIRST_PAUSE = 4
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
    if step.failure and count.steps >= count.pause:
        same_error, same_action = f"error:{step.failure.signature}", step.entities[0]
        for trait in (same_error, same_action):
            if sum(bool(run.signature) for run in store.journal.runs(trait, step.seq, 2, step.session)) == 2:
                return REPEATED_FAILURE
    if count.compacted:
        return COMPACTION
    return LONG_STRETCH if count.steps >= _STRETCH else ""
