"""The session's work in the bank: kinds `failure`, `fix`, `rejected` and `stuck`."""

from collections.abc import Iterator

from coachtui.lessons import tries
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Operation, Retire, SaveProcedure
from coachtui.shell.output import Failure
from coachtui.steps import effects
from coachtui.steps.quoting import quoted
from coachtui.steps.step import Step
from coachtui.text import one_line


def learn_attempts(step: Step, memory: Memory, futile_fixes: int = 3) -> list[Operation]:
    """Note a failure and the changes that left it as it was, or the change that ended it."""
    if not tries.is_repeatable(step):
        return []
    check = effects.check_of(step) or step.identity
    if step.failure:
        return list(_failed(step, step.failure, check, memory, futile_fixes))
    if not any(run.signature for run in memory.runs(check, 2)):
        return []
    over = [entry for entry in memory.about([check]) if entry.kind in ("failure", "rejected", "stuck")]
    operations: list[Operation] = [Retire(entry.id, "it passes now") for entry in over]
    if over and (fix := tries.fix_in(step, memory)):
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
    futile = tries.futile_attempts(step, memory)
    for attempt in futile[-1:]:
        idea = f" on the idea {quoted(attempt.explanation)}" if attempt.explanation else ""
        text = f"Step {attempt.number} tried {', '.join(attempt.what[:2])}{idea}, and {subject} failed as before"
        yield save("rejected", f"rejected {attempt.number}", text, attempt.identity)._replace(source="inferred")
    if len(futile) >= futile_fixes:
        tried = one_line(", ".join(dict.fromkeys(what for attempt in futile for what in attempt.what[:2])), 110)
        text = f"{subject} fails the same way after {len(futile)} fixes ({tried}): {quoted(line, 80)}"
        yield save("stuck", f"stuck {failure.signature}", text, f"error:{failure.signature}")
