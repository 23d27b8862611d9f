"""Kinds `failure`, `fix`, `rejected` and `stuck`: the session's work in progress."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from coachtui import events
from coachtui.lessons.kind import Kind, Match, Shared
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Retire, SaveProcedure
from coachtui.shell.output import Failure
from coachtui.steps import checks, effects, entities, paths
from coachtui.steps.quoting import quoted
from coachtui.steps.step import Past, Step
from coachtui.text import one_line

_LOOK_BACK = 60
_DETAILS = (
    r"^E +\S.*|^\w*Error\b.*|\b\d{1,9} (?:failed|errors?)\b|\b(?i:got|want|expected|received|actual|left|right)\b.*"
)


class Attempt(NamedTuple):
    """What the agent changed between two runs of a check."""

    what: tuple[str, ...]
    """Paths, or commands in backticks."""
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
        return re.sub(r"\d{1,9}\.\d{1,20} ?m?s\b|0x[0-9a-f]+|(?<=:)\d+|line \d+", "", " ".join([line, *details[:6]]))

    return bool(one.failure and other.failure) and essence(one) == essence(other)


def _attempt(after: Step, until: Step, past: Past) -> Attempt | None:
    between = takewhile(lambda step: step.seq > after.seq, past.history(entities.ANY)[:_LOOK_BACK])
    steps = [step for step in between if step.seq == until.seq or (step.seq < until.seq and not step.failure)]
    tries = [(step, what) for step in reversed(steps) if (what := _tried(step, until))]
    if not tries:
        return None
    last = tries[-1][0]
    alone = len(tries) == 1 and last.seq != until.seq and last.command.changes
    self_contained = not any(call.entry for call in last.command.calls) and (last.command.calls or is_repeatable(last))
    tried = tuple(dict.fromkeys(each for _, what in tries for each in what))
    identity = last.identity if alone and self_contained else ""
    return Attempt(tried, last.action.thought if last.action else "", identity, last.number)


def _tried(step: Step, check: Step) -> list[str]:
    """The files that a step changed, or else the tools that it set to work on the project."""
    # Reworking a scratch script, or taking a change back, is not an attempt at a fix.
    changes = [change for change in step.command.changes if change.how != "restore"]
    if step.command.changes or step.seq == check.seq:
        return [paths.within(each.path, step.scene.root) for each in changes if not _is_scratch(each.path, check)]
    calls = effects.working_calls(step)
    tools = [
        call for call in calls if not (call.source or call.entry or call.name == "git" or checks.is_test_run(call))
    ]
    return [f"`{one_line(' '.join((call.name, *call.args)), 40)}`" for call in tools]


def _is_scratch(path: str, check: Step) -> bool:
    root = check.scene.root
    runs_it = any(call.entry == path and call.source for call in check.command.calls)
    return runs_it or paths.is_temporary(path, root) or paths.is_scratch(paths.within(path, root))


def futile_attempts(step: Step, past: Past) -> list[Attempt]:
    """The changes after which a check went on failing exactly as it does now, oldest first."""
    runs = past.history(effects.check_of(step))[:8]
    found: list[Attempt] = []
    for later, earlier in pairwise(runs):
        if not _same_failure(step, earlier):
            break
        attempt = _attempt(earlier, later, past)
        # The same command again is the same fix; the same file again is probably another.
        if attempt and not any(attempt.what == other.what and attempt.what[0][0] == "`" for other in found):
            found.append(attempt)
    return found[::-1]


def fix_in(step: Step, past: Past) -> tuple[Failure, Attempt] | None:
    """For a check that passes now and failed last time: that failure, and what was changed since."""
    runs = past.history(effects.check_of(step))[1:2]
    failure = runs[0].failure if runs else None
    attempt = _attempt(runs[0], step, past) if failure else None
    return (failure, attempt) if failure and attempt else None


def learn_attempts(step: Step, memory: Memory, futile_fixes: int = 3) -> list[Operation]:
    """Note a failure and the changes that left it as it was, or the change that ended it."""
    if not is_repeatable(step):
        return []
    check = effects.check_of(step) or step.identity
    if step.failure:
        return list(_failed(step, step.failure, check, memory, futile_fixes))
    if not any(run.signature for run in memory.runs(check, 2)):
        return []
    over = [entry for entry in memory.about([check]) if entry.kind in ("failure", "rejected", "stuck")]
    operations: list[Operation] = [Retire(entry.id, "it passes now") for entry in over]
    if over and (fix := fix_in(step, memory)):
        failure, attempt = fix
        text = f"{effects.subject_of(step)} was fixed by way of {', '.join(attempt.what[:3])}: {quoted(failure.line)}"
        entities = (f"error:{failure.signature}", check)
        operations.append(SaveProcedure("fix", f"fix {check}", text, entities, scope="session", quote=failure.line))
    return operations


def _failed(step: Step, failure: Failure, check: str, memory: Memory, futile_fixes: int) -> Iterator[Operation]:
    subject, line = effects.subject_of(step), failure.line

    def save(kind: str, key: str, text: str, entity: str) -> SaveProcedure:
        return SaveProcedure(kind, key, text, (check, entity) if entity else (check,), scope="session", quote=line)

    yield save("failure", step.identity, f"{subject} failed with {quoted(line)}", step.identity)
    futile = futile_attempts(step, memory)
    for attempt in futile[-1:]:
        idea = f" on the idea {quoted(attempt.explanation)}" if attempt.explanation else ""
        text = f"A change by way of {', '.join(attempt.what[:2])} was tried{idea}, and {subject} failed as before"
        yield save("rejected", f"rejected {attempt.number}", text, attempt.identity)._replace(source="inferred")
    if len(futile) >= futile_fixes:
        tried = one_line(", ".join(dict.fromkeys(what for attempt in futile for what in attempt.what[:2])), 110)
        text = f"{subject} fails the same way after {len(futile)} fixes ({tried}): {quoted(line, 80)}"
        yield save("stuck", f"stuck {failure.signature}", text, f"error:{failure.signature}")


def match(entry: Entry, data: Shared, step: Step, memory: Memory) -> Match | None:
    again = step.identity in entry.entities and nothing_changed(step, entry.seq, memory)
    return Match(True, effects.subject_of(step)) if again else None


KIND = Kind("failure", learn=learn_attempts, match=match, reason="failure")
