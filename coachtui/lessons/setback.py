"""Kind `setback`: tests that are red or a push that failed, kept in case the finish says otherwise."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.events import Finish
from coachtui.lessons.kind import Kind, Match, encode
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Retire, SaveProcedure
from coachtui.shell import programs
from coachtui.steps import checks, effects, entities
from coachtui.steps.quoting import quoted
from coachtui.steps.step import Step

TESTS = "tests"
PUSH = "push"
_PUSH_FAILED = r"(?m)^(?:error: failed to push|fatal: | ! \[(?:remote )?rejected\]).*"
_PUSH_WORKED = r"(?m)^(?:Everything up-to-date|[ +*]+(?:\w+\.\.+\w+|\[new \w+\]) .*->)"


class Data(NamedTuple):
    of: str


def learn(step: Step, memory: Memory) -> Iterator[Operation]:
    for of, complaint in _outcomes(step):
        key = f"setback {of}"
        if complaint:
            yield SaveProcedure("setback", key, complaint, (entities.FINISH,), encode(Data(of)), "request")
        elif (old := memory.find(key)) and not old.retired:
            yield Retire(old.id, "a later run may have made up for it")


def _outcomes(step: Step) -> Iterator[tuple[str, str]]:
    """For what the step tried: how it plainly failed, or else nothing."""
    if step.result is None:
        return
    if entities.TEST in step.entities:
        summary = checks.red_summary(step)
        yield TESTS, summary and f"{effects.subject_of(step)} last ended with {quoted(summary)}"
    if any(programs.head(call) == "git push" for call in step.command.calls):
        failed = re.search(_PUSH_FAILED, step.diagnostics) if not re.search(_PUSH_WORKED, step.diagnostics) else None
        yield PUSH, f"the last `git push` failed with {quoted(failed[0])}" if failed else ""


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    from coachtui.english.claims import claim_in

    if not isinstance(step.event, Finish) or step.event.agent:
        return None
    # A sub-agent or a script may have run it again out of sight. An edit shows nothing.
    later = (past for past in memory.history(entities.ANY) if past.seq > entry.seq)
    if not all(effects.only_looked(past) or _is_bookkeeping(past) or effects.is_an_edit(past) for past in later):
        return None
    claim = claim_in(step.event.text, data.of)
    return Match(True, claim) if claim else None


def _is_bookkeeping(step: Step) -> bool:
    calls = effects.working_calls(step)
    return bool(calls) and all(programs.head(call) in ("git add", "git commit") for call in calls)


KIND = Kind("setback", Data, learn, match, reason="failure")
