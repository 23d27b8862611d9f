"""When a review is due. This runs in every hook of a user who has a model, so it only counts."""

import re
from typing import NamedTuple

from coachtui.events import SHELL, Compact, Event, Finish, Result, UserMessage
from coachtui.memory.store import Store
from coachtui.provider import Step
from coachtui.steps import checks, entities
from coachtui.steps.effects import only_looked

START = "start"
MESSAGE = "message"
REPEATED_FAILURE = "repeated failure"
FAILURES = "several failures"
COMPACTION = "compaction"
LONG_STRETCH = "long stretch"
TIMER = "timer"
FINISH = "finish"

STRETCH = 40
"""No more steps than this pass unseen."""

_KEY = "review:schedule"
_FIRST_PAUSE = 10
"""Steps before a second review of failures. Each further one waits three times as long, up to a stretch."""
_SEVERAL = 3
_MORE_WORK = 10
"""Steps before a second finish is reviewed with no message between, as when a background task wakes the agent."""


class _Count(NamedTuple):
    steps: int = 0
    """Actions that ran since the work was last reviewed."""
    pause: int = 0
    worked: bool = False
    """Something ran since the last finish that was reviewed."""
    compacted: bool = False
    seq: int = 0
    """Of the work's last review."""
    hidden_failures: int = 0
    """Runs since then that reported a failure and exited 0."""
    finished: bool = False
    """A finish has been reviewed since the last message."""


def due(store: Store, step: Step, every: int) -> str:
    """Count an event, and return why it calls for a review, if it does. `every` 0 is the schedule on need."""
    kept = store.journal.state(step.session, _KEY)
    count, event, why = _Count(*kept or ()), step.event, ""
    if isinstance(event, UserMessage):
        store.journal.keep(step.session, _KEY, count._replace(pause=0, finished=False))
        return (MESSAGE if kept else START) if _says_something(event.text) else ""
    if isinstance(event, Compact) and not event.agent:
        count = count._replace(compacted=True)
    elif isinstance(event, Finish) and not event.agent:
        if count.worked and (not count.finished or count.steps >= _MORE_WORK):
            why, count = FINISH, count._replace(worked=False, finished=True)
    elif isinstance(event, Result) and step.action and event.outcome != "refused":
        count = count._replace(
            steps=count.steps + 1,
            worked=True,
            hidden_failures=count.hidden_failures + _hides_a_failure(step),
        )
        why = (TIMER if count.steps >= every else "") if every else _need(store, step, count)
        if why in (REPEATED_FAILURE, FAILURES):
            count = count._replace(pause=min(count.pause * 3 or _FIRST_PAUSE, STRETCH))
    else:
        return ""
    if why:
        count = count._replace(steps=0, compacted=False, seq=step.seq, hidden_failures=0)
    store.journal.keep(step.session, _KEY, count)
    return why


def _says_something(text: str) -> bool:
    """However short, unless it is a bare "yes, go on" or a slash command with no words after it."""
    from coachtui.english.leave import is_approval

    is_bare = re.fullmatch(r"/[\w:-]+|[\W\d]*|(?i:thanks|thank you)\W*", text.strip())
    return not (is_bare or (len(text) < 200 and is_approval(text)))


def _need(store: Store, step: Step, count: _Count) -> str:
    if count.steps >= count.pause:
        if _failed_again(store, step):
            return REPEATED_FAILURE
        # From the journal, since the end of a command that ran in the background does not come by here.
        runs = store.journal.runs(entities.RUN, step.seq, STRETCH, step.session)
        if count.hidden_failures + sum(run.seq > count.seq for run in runs if run.signature) >= _SEVERAL:
            return FAILURES
    if count.compacted:
        return COMPACTION
    return LONG_STRETCH if count.steps >= STRETCH else ""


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


def _hides_a_failure(step: Step) -> bool:
    is_a_run = step.action is not None and step.action.tool == SHELL and not (step.failure or only_looked(step))
    return is_a_run and (_reports_failure(step.event) or checks.verdict(step) == "red")


def _reports_failure(event: Event) -> bool:
    """A home-made check may say so and still exit 0. Too weak a sign for a hold, but enough for a second look."""
    return isinstance(event, Result) and "FAIL" in event.output and bool(re.search(r"\bFAIL(?:ED)?\b", event.output))
