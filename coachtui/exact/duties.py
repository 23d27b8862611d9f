"""The conditions about what the session has done: `changed`, `needs` and `needs_edit`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from coachtui.exact import commands, families, triggers
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.shell.command import Call, Change
from coachtui.steps import checks, entities, paths
from coachtui.steps.effects import only_looked
from coachtui.steps.quoting import quoted
from coachtui.steps.step import ALL_REMEMBERED, History, Step
from coachtui.text import one_line

_DELEGATING = ("tool:Task", "tool:Agent", "tool:task", "tool:spawn_agent", "tool:invoke_agent")


def is_due(rule: Exact, step: Step, earlier: Sequence[Call], history: History, ground: Ground) -> str | None:
    """None if these conditions keep the rule silent. Otherwise the file whose change made it due, if there is one.

    `earlier` are the calls of this very step that come first.
    """
    if not (rule.changed or rule.needs or rule.needs_edit):
        return ""
    if any(_meets(rule, call) for call in earlier):
        return None
    since, path = 0, ""
    if rule.changed:
        changes = _changes(rule.changed, rule, step, history, ground)
        if (latest := next((each for each in changes if not _only_tidies(rule, *each, history)), None)) is None:
            return None
        since, path = latest[0].seq, latest[1]
        # Hosts finish every turn, and a request that changed nothing owes nothing.
        if latest[0].number < ground.began:
            return None
    if rule.only == "while red" and rule.needs:
        last = next((tests for past in history(entities.TEST) if (tests := checks.verdict(past))), None)
        return path if last == "red" else None
    if rule.needs_edit and any(_changes(rule.needs_edit, rule._replace(except_=()), step, history, ground)):
        return None
    return None if rule.needs and _has_run(rule, since, history) else path


def is_met(rule: Exact, step: Step, history: History, ground: Ground) -> bool:
    """Whether its need has run since the last change that matters."""
    latest = next(_changes(rule.changed, rule, step, history, ground), None)
    return _has_run(rule, latest[0].seq if latest else 0, history)


def shortfall(rule: Exact, path: str, history: History) -> str:
    """In words, why a rule is due after a change to this file."""
    from coachtui.exact.plain import some_commands

    if not rule.needs:
        return f"{path} has changed" + "".join(f", and {other} has not" for other in rule.needs_edit[:1])
    runs = ((past, call) for past in history(entities.RUN) for call in past.command.calls if _meets(rule, call))
    past, call = next((run for run in runs if rule.only != "while red" or checks.verdict(run[0])), (None, None))
    if past and call and checks.has_failed(past, call):
        reason = checks.red_summary(past) or (past.failure.line if past.failure else "")
        return f"`{one_line(' '.join((call.program, *call.args)), 70)}` last failed" + (
            f": {quoted(reason)}" if reason else ""
        )
    need = some_commands(rule.needs[:1])
    return f"{need} {'have' if need.endswith('tests') else 'has'} not been run since {one_line(path, 80)} changed"


def _changes(
    patterns: Sequence[str], rule: Exact, step: Step, history: History, ground: Ground
) -> Iterator[tuple[Step, str]]:
    """The session's changes to such files, newest first, each with its step."""

    def among(past: Step, changes: Iterable[Change]) -> Iterator[tuple[Step, str]]:
        for change in changes:
            if change.how == "restore" or (rule.loose and paths.is_scratch(change.path)):
                continue
            named = ground.covers(patterns, change.path, past.scene)
            if named and not ground.covers(rule.except_, change.path, past.scene):
                yield past, ground.shown(change.path, past.scene)

    yield from among(step, step.ahead.changes + (step.command.changes if step.command.calls else ()))
    for past in history(entities.CHANGE):
        if past.command.calls or not past.failure:
            yield from among(past, past.command.changes)


def _only_tidies(rule: Exact, change: Step, path: str, history: History) -> bool:
    """Whoever asks for one run of the tests does not want another because a file was put right for the linter."""
    is_asked_once = rule.loose and rule.finish and rule.changed == ("*",)
    if not (is_asked_once and rule.needs and families.is_about_tests(rule.needs[0])):
        return False
    last = next((past for past in history(entities.RUN) if past.seq < change.seq and not only_looked(past)), None)
    if last is None or last.result is None or paths.name_of(path) not in last.result.output:
        return False
    return any(families.is_of("@lint", call) and checks.has_failed(last, call) for call in last.command.calls)


def _meets(rule: Exact, call: Call) -> bool:
    if commands.only_asks(call):
        return False
    if any(families.matches(pattern, call) for pattern in rule.needs):
        return True
    return rule.loose and any(families.stands_for(call, pattern) for pattern in rule.needs)


def _has_run(rule: Exact, since: int, history: History) -> bool:
    """Whether a need has run without failing, from step `since` on, or may have out of our sight."""
    for entity in [entities.RUN] if rule.loose else triggers.in_history(rule.needs):
        steps = history(entity)
        for past in takewhile(lambda past: past.seq >= since, steps):
            if any(_meets(rule, call) and not checks.has_failed(past, call) for call in past.command.calls):
                return True
        if len(steps) >= ALL_REMEMBERED and steps[-1].seq > since:
            return True
    tools = (f"tool:{pattern}" for pattern in rule.needs if rule.loose)
    if any(past.seq >= since and not past.failure for tool in tools for past in history(tool)[:1]):
        return True
    # A log may lack a sub-agent's own calls.
    delegated = [past for tool in _DELEGATING for past in history(tool)[:1] if past.seq > since]
    return bool(delegated) and not any(past.event.agent for past in history(entities.ANY)[:50])
