"""Kind `refusal`: commands that the machine turns down, and their cures."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from coachtui.lessons import cures, offers, traps
from coachtui.lessons.cures import Cure
from coachtui.lessons.kind import Kind, Match, decode, encode
from coachtui.lessons.refusal import conditions
from coachtui.lessons.refusal.conditions import Refusal
from coachtui.lessons.verdicts import Trouble
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Revise, SaveProcedure
from coachtui.shell import programs
from coachtui.shell.interpreters import through_python
from coachtui.shell.output import complains
from coachtui.steps import checks, effects
from coachtui.steps.entities import CHANGE, particular
from coachtui.steps.quoting import quoted
from coachtui.steps.step import Step

Diagnose = Callable[[Step], Trouble]

_FOLLOWED = 20  # steps after a refusal in which the agent may be dealing with it


class Data(NamedTuple):
    refusal: Refusal
    names: tuple[str, ...]
    doubted: bool
    """Something may have removed the cause, so it is not said until it is seen again."""
    instead: str


def _refusal(entry: Entry) -> Refusal:
    return decode(Data, entry.data).refusal


class _Learner:
    def __init__(self, memory: Memory, diagnose: Diagnose) -> None:
        self._memory = memory
        self._diagnose = diagnose

    def cause_of(self, step: Step) -> str:
        if step.failure is None:
            return ""
        trouble, call = self._diagnose(step), effects.blamed_call(step)
        if trouble in ("refused", "network") and call:
            return f"{trouble} {through_python(call).name.rstrip('0123456789.')}"
        if trouble in ("needs", "lacks"):  # a signature blanks out the very name that is missing
            return f"{trouble} {step.failure.line[-80:]}"
        # Several lines with no complaint among them are an answer, as from `npm outdated`.
        is_an_answer = "\n" in step.diagnostics and not any(map(complains, step.diagnostics.split("\n")[:16]))
        return "" if trouble in ("work", "passing") or is_an_answer else step.failure.signature

    def cause_cured(self, cure: Cure, step: Step) -> str:
        failure = cure.failed.failure
        if failure is None or failure == step.failure or self._diagnose(cure.failed) == "passing":
            return ""
        if traps.is_taken(cure.failed, self._memory, "refusal"):
            return ""
        by_setting_alone = cure.exact and not (any(cure.flags) or cure.call.source or step.failure)
        return self.cause_of(cure.failed) or (failure.signature if by_setting_alone else "")

    def save(self, failed: Step, cause: str, cure: Cure | None = None) -> Iterator[Operation]:
        if failed.failure is None:
            return
        line, signature = failed.failure
        old = self._memory.find(f"refusal {cause}")
        refusal = _refusal(old) if old else Refusal(cause, line, signature, {})
        if signature != refusal.signature:  # one cause, but another symptom: the old cure may not be for this one
            refusal = refusal._replace(cure="")
        refusal = refusal._replace(line=line, signature=signature)
        if cure:
            refusal = refusal._replace(cure=cure.text, cure_flags=cure.flags)
        known = old is not None and old.seq >= failed.seq
        suspects = self._suspects(failed, cure)
        if suspects or not known:
            refusal = conditions.explain(failed, refusal, self._memory, self.cause_of, suspects, count=not known)
        call = effects.blamed_call(failed)
        data = encode(Data(refusal, (call.name,) if call else (), doubted=False, instead=refusal.cure))
        text = f"{effects.subject_of(failed)} failed with {quoted(line)}"
        if old and known:
            yield Revise(old.id, text, data, refusal.entities)
        elif (old and not old.retired) or conditions.is_telling(refusal):
            yield SaveProcedure("refusal", f"refusal {cause}", text, refusal.entities, data, quote=line)

    def _suspects(self, failed: Step, cure: Cure | None) -> list[str]:
        trouble = self._diagnose(failed)
        if trouble == "lacks":
            return conditions.named_suspects(failed)
        if cure and cure.exact:
            suspects = [*conditions.first_suspects(failed), *cure.suspects]
            # A flag that cures one subcommand may mean nothing to another.
            is_narrow = any(cure.flags) and trouble != "refused"
            return [trait for trait in suspects if not (is_narrow and trait.startswith("install:"))]
        return conditions.first_suspects(failed) if trouble in ("refused", "needs") else []

    def count(self, entry: Entry, step: Step) -> Revise | None:
        before = _refusal(entry)
        after = conditions.counted(before, step, self.cause_of)
        if after == before:
            return None
        if step.failure and step.failure.signature == before.signature:
            return Revise(entry.id, data={"refusal": after._asdict(), "doubted": False}, support=1)
        over = None if conditions.is_telling(after) else "it works now"
        return Revise(entry.id, data={"refusal": after._asdict()}, against=1, retired=over)

    def follow_up(self, entry: Entry, step: Step, repairs: str) -> Iterator[Operation]:
        """What the agent did next: it may have found another way, or removed the cause."""
        refusal, failed = _refusal(entry), self._memory.step(entry.seq)
        wanted = effects.blamed_call(failed) if failed else None
        if failed is None or wanted is None or conditions.is_about_shape(refusal):
            return
        if instead := cures.substitute(step, failed, wanted):
            if not refusal.cure:
                cure = f"as `{instead}`"
                yield Revise(entry.id, data={"refusal": refusal._replace(cure=cure)._asdict(), "instead": cure})
            return
        heads = [programs.head(call) for call in effects.working_calls(step)]
        repaired = any(re.search(repairs, head) for head in heads) and just_now(entry, step, 8)
        installed = refusal.cause.startswith(("needs", "lacks")) and effects.installs_something(step)
        supplied = installed or (refusal.cause.startswith("needs") and effects.changes_the_build(step))
        # Too little is known yet of an unknown error to say that other work has no bearing on it.
        young = refusal.cause == refusal.signature and not refusal.cure and entry.support < 2
        if repaired or supplied or (young and all(call.name != wanted.name for call in step.command.calls)):
            yield Revise(entry.id, data={"doubted": True})


def learn_refusals(step: Step, memory: Memory, diagnose: Diagnose, repairs: str) -> list[Operation]:
    """Count a result for or against each refusal, and note new ones and their cures.

    A program or subcommand that matches the pattern `repairs`, soon after a refusal, puts it in doubt until it
    is seen again.
    """
    learner = _Learner(memory, diagnose)
    operations: list[Operation] = []
    if cause := learner.cause_of(step):
        operations += learner.save(step, cause)
    cure = cures.cure_in(step, memory) if not step.failure or checks.verdict(step) == "red" else None
    cured = learner.cause_cured(cure, step) if cure else ""
    if cure and cured not in ("", cause):
        operations += learner.save(cure.failed, cured, cure)
    acted = not step.failure and not effects.only_looked(step)
    for entry in memory.at_hand("refusal", particular(step.entities), _FOLLOWED):
        data = decode(Data, entry.data)
        if data.refusal.cause in (cause, cured):
            continue
        if not set(entry.entities).isdisjoint(step.entities) and (counted := learner.count(entry, step)):
            operations.append(counted)
        elif acted and just_now(entry, step, _FOLLOWED) and not data.doubted:
            operations += learner.follow_up(entry, step, repairs)
    return operations


def likenesses(entry: Entry, step: Step, memory: Memory) -> list[Match]:
    """The ways in which an action resembles those that a `refusal` entry saw fail, the closest first."""
    data = decode(Data, entry.data)
    refusal, call = data.refusal, effects.blamed_call(step)
    rewritten = call and call.entry and (call.source or effects.changed_since(call.entry, entry.seq, memory.history))
    # A project can give a program new subcommands and options.
    worked_on = entry.session == step.session and any(run.seq > entry.seq for run in memory.runs(CHANGE, 1))
    if data.doubted or (worked_on and refusal.cause.startswith("lacks")):
        return []
    if (rewritten or _is_reworked(entry, data, step, memory)) and not conditions.is_about_shape(refusal):
        return []
    if call and call.stdin and refusal.cause == refusal.signature and not conditions.is_about_shape(refusal):
        return []  # what it works on is in its input, which is new
    found = conditions.matches(refusal, step, memory)
    cure = offers.cure_of(entry, step, memory) if found else ""
    return [like._replace(cure=cure) for like in found]


def _is_reworked(entry: Entry, data: Data, step: Step, memory: Memory) -> bool:
    """For an error known only by its cure: a file that the call names has been edited since, perhaps to that end."""
    named = (name.removeprefix("path:") for name in step.entities if name.startswith("path:"))
    is_only_cured = bool(data.instead) and data.refusal.cause == data.refusal.signature
    return is_only_cured and any(effects.changed_since(path, entry.seq, memory.history) for path in named)


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    return next(iter(likenesses(entry, step, memory)), None)


KIND = Kind("refusal", Data, learn_refusals, match, reason="failure")
