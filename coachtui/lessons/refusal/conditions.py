"""Which part or shape of a command brings an error, worked out from counts of failures and successes.

A condition is one trait of a command, or several joined by AND. Its evidence is a string with a letter for each of the
latest runs that met it, oldest first: F where this error came, S where it did not.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from coachtui import events
from coachtui.lessons import cures
from coachtui.lessons.kind import Match
from coachtui.shell import programs
from coachtui.shell.command import Call
from coachtui.steps import effects, entities
from coachtui.steps.step import Past, Step

AND = " & "
WINDOW = 10
_MAX_CONDITIONS = 16
_SHAPE_WORDS = {
    "sequence": "`;`",
    "and": "`&&`",
    "or": "`||`",
    "pipe": "a pipe",
    "lines": "several statements on separate lines",
    "heredoc": "a here-document",
    "substitution": "`$(…)`",
    "redirect": "a redirection",
    "background": "`&`",
}

CauseOf = Callable[[Step], str]
"""A name for why a step failed, equal for failures that are one lesson. Empty for those that are none."""


class Refusal(NamedTuple):
    cause: str
    line: str
    signature: str
    evidence: Mapping[str, str]
    settings: tuple[str, ...] = ()
    """Every setting that it has been seen under. A call with any other may fare differently."""
    cure: str = ""
    cure_flags: tuple[str, ...] = ()

    @property
    def entities(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(condition.split(AND)[0] for condition in self.evidence))


def _about_shape(condition: str) -> bool:
    return "shape:" in condition


def _subject(step: Step, condition: str) -> Call | None:
    """The call of a step that a condition is about."""
    trait = condition.split(AND)[0]
    return next((call for call in step.command.calls if trait in _traits_of(call)), None)


def _traits_of(call: Call) -> list[str]:
    return [entities.exactly(call), *entities.uses(call), *entities.flags(call), *entities.objects(call)]


def _meets(step: Step, condition: str, refusal: Refusal) -> bool:
    """Whether a step is a fair trial of a condition: it has the traits, and tries nothing new against the error."""
    if not set(condition.split(AND)).issubset(step.entities):
        return False
    call = _subject(step, condition)
    if call is None or _about_shape(condition):
        return True
    if any(arg.partition("=")[0] in refusal.cure_flags for arg in call.args):
        return False
    new = cures.marks(step, call).difference(refusal.settings)
    if refusal.cure and not refusal.cure_flags:
        new = {mark for mark in new if not cures.is_idle(mark)}
    # An error that has come in several folders is not about the folder.
    anywhere = sum(mark.startswith("folder ") for mark in refusal.settings) > 1 or condition.startswith("install:")
    return not [mark for mark in new if not (anywhere and mark.startswith("folder "))]


def _is_instance(step: Step, refusal: Refusal, cause_of: CauseOf) -> bool:
    return step.failure is not None and refusal.cause in (step.failure.signature, cause_of(step))


def _letter(step: Step, condition: str, refusal: Refusal, cause_of: CauseOf) -> str:
    if step.result is None or not _meets(step, condition, refusal):
        return ""
    if _is_instance(step, refusal, cause_of):
        return "F"
    # A refused shape never starts, so any other end shows that it was accepted.
    return "S" if _about_shape(condition) or effects.got_going(step) else ""


def counted(refusal: Refusal, step: Step, cause_of: CauseOf) -> Refusal:
    """The refusal with one more result counted."""
    evidence = {
        condition: (letters + _letter(step, condition, refusal, cause_of))[-WINDOW:]
        for condition, letters in refusal.evidence.items()
    }
    return refusal._replace(evidence=evidence)


def explain(step: Step, old: Refusal, past: Past, cause_of: CauseOf, suspects: Sequence[str], count: bool) -> Refusal:
    """Take a failure into a refusal: count it, and add the conditions that it shares with earlier ones.

    Other than the `suspects`, a condition needs two failures that are not merely a retry.
    """
    blamed = effects.blamed_call(step)
    loaded: dict[int, Step | None] = {step.seq: step}

    def load(seq: int) -> Step | None:
        if seq not in loaded:
            loaded[seq] = past.step(seq)
        return loaded[seq]

    runs = past.runs(f"error:{step.failure.signature if step.failure else ''}", 6)
    earlier = [other for run in runs if run.seq < step.seq and (other := load(run.seq))]
    earlier = [other for other in earlier if cause_of(other) == old.cause]
    settings = set(old.settings)
    for failed in (step, *earlier):
        settings.update(cures.marks(failed, call) if (call := effects.blamed_call(failed)) else ())
    refusal = old._replace(settings=tuple(sorted(settings))[:60])
    refusal = counted(refusal, step, cause_of) if count else refusal

    def evidence_for(condition: str) -> str:
        if condition in refusal.evidence:
            return refusal.evidence[condition]
        traits = condition.split(AND)
        seqs = set.intersection(*({run.seq for run in past.runs(t, 60 * len(traits) - 45)} for t in traits))
        steps = (load(seq) for seq in sorted(seqs)[-WINDOW - 5 :])
        return "".join(_letter(other, condition, refusal, cause_of) for other in steps if other)[-WINDOW:]

    others = [other for other in earlier if other.session != step.session or _purpose(other) != _purpose(step)]
    found = {condition: evidence_for(condition) for condition in (*suspects, *_of_the_program(step, blamed, others))}
    explained = any("S" not in letters and letters.count("F") > len(others) for letters in found.values())
    if others and not explained and not suspects:
        found |= {condition: evidence_for(condition) for condition in _of_the_shape(step, others)}
    evidence = {**refusal.evidence, **{c: e for c, e in found.items() if e.endswith("F")}}
    best = sorted(evidence, key=lambda condition: -evidence[condition].count("F") + evidence[condition].count("S"))
    return refusal._replace(evidence={condition: evidence[condition] for condition in best[:_MAX_CONDITIONS]})


def _purpose(step: Step) -> str:
    """What a step is for, less the edits that come with it from one try to the next."""
    return effects.check_of(step) if effects.working_calls(step) else step.identity


def first_suspects(step: Step) -> list[str]:
    """The conditions to blame for a single failure that is believed at once."""
    call = effects.blamed_call(step)
    if call is None:
        return []
    found = [entities.exactly(call)]
    if not effects.about_an_operand(step):
        head = programs.head(call)
        # git's subcommands are several commands each, and `rebase --continue` says nothing of `rebase main`.
        modes = [flag for flag in entities.flags(call) if flag.startswith("flag:git --")][:1]
        found += [
            AND.join((f"run:{head}", *modes)),
            *(trait for trait in entities.uses(call) if trait.startswith("install:")),
        ]
        if call.entry and head == f"{call.program} {''.join(call.args[:1])}":
            found.append(f"program:{call.name}")  # to a project's script, a first word is as likely an operand
    return found


def named_suspects(step: Step) -> list[str]:
    """The subcommand or options of a call that its error names."""
    call = effects.blamed_call(step)
    if call is None or step.failure is None:
        return []
    head = programs.head(call)
    said = set(re.findall(r"[\w-]+", step.failure.line.replace(" -- ", " -").replace("-'", "-")))
    named = [flag + AND + f"run:{head}" for flag in entities.flags(call) if flag.rpartition(" ")[2] in said]
    return named or ([f"run:{head}"] if said.intersection(head.split()[1:]) else [])


def _of_the_program(step: Step, blamed: Call | None, others: list[Step]) -> list[str]:
    if step.action and step.action.tool != events.SHELL:
        tool = f"tool:{step.action.tool}"
        return [tool] if any(tool in other.entities for other in others) else []
    if blamed is None:
        return []
    culprits = [call for other in others if (call := effects.blamed_call(other))]
    shared = {trait for call in culprits for trait in _traits_of(call)}
    if all(programs.head(call) == programs.head(blamed) for call in culprits):
        shared.discard(f"program:{blamed.name}")  # its other subcommands are not suspect
    if all(entities.objects(call) == entities.objects(blamed) for call in culprits) and effects.about_an_operand(step):
        return [trait for trait in (entities.exactly(blamed), *entities.objects(blamed)) if trait in shared]
    shared -= {f"program:{name}" for name in blamed.wrappers if name != "sudo"}
    return [trait for trait in _traits_of(blamed) if trait in shared and not trait.startswith("path:")]


def _of_the_shape(step: Step, others: list[Step]) -> list[str]:
    """Shapes, alone or with a program. With few failures to go by, only all that they share together."""
    shapes = [f"shape:{shape}" for shape in sorted(step.command.shapes)]
    names = [f"program:{call.name}" for call in step.command.calls[:6] if call.name != "cd"]
    found = []
    for other in others:
        common = [shape for shape in shapes if shape in other.entities]
        if common:
            found += [AND.join(common), *(AND.join([name, *common]) for name in names if name in other.entities)]
    frequent = [trait for trait in (*names, *shapes) if sum(trait in other.entities for other in others) > 1]
    found += [trait for trait in frequent if _about_shape(trait)]
    found += [AND.join(pair) for pair in combinations(dict.fromkeys(frequent), 2) if _about_shape(pair[1])]
    # A program that every failure had, even where it was not the one blamed: `sudo`, or a forbidden `cd`.
    everywhere = {f"program:{call.name}" for call in step.command.calls}.intersection(*(o.entities for o in others))
    return list(dict.fromkeys(found + (sorted(everywhere) if len(others) > 1 else [])))[:24]


def matches(refusal: Refusal, step: Step, past: Past) -> list[Match]:
    """The conditions that a proposed action meets, the narrowest first, less those that a closer likeness overrules."""
    found = []
    for condition, evidence in refusal.evidence.items():
        if not _meets(step, condition, refusal):
            continue
        call = _subject(step, condition)
        exact = condition.startswith("call:")
        if _about_shape(condition):
            closer = past.runs(entities.form(step.command), 3)
            overruled = len(closer) == 3 and not any(run.signature for run in closer) and call is None
        else:
            closer = past.runs(entities.exactly(call), 1) if call and not exact else []
            last = past.step(closer[0].seq) if closer and not closer[0].signature else None
            overruled = last is not None and _meets(last, condition, refusal)
        if not overruled and not (call and (call.guarded or call.conditional)):
            found.append(Match(exact, _in_words(condition, call), evidence))
    return sorted(found, key=lambda match: (not match.exact, -match.evidence.count("F")))


def _in_words(condition: str, call: Call | None) -> str:
    traits = [trait.partition(":") for trait in condition.split(AND)]
    shapes = " and ".join(_SHAPE_WORDS.get(name, f"a {name}") for kind, _, name in traits if kind == "shape")
    kind, _, name = traits[0]
    if kind == "shape":
        return f"A command with {shapes}"
    subject = f"`{programs.head(call) if call and kind in ('call', 'install') else name}`"
    return f"Importing {subject}" if kind == "module" else f"{subject} with {shapes}" if shapes else subject


def is_telling(refusal: Refusal) -> bool:
    """Whether any condition has lately failed at least as often as not."""
    return any(
        2 * letters[-4:].count("F") >= len(letters[-4:]) or letters.endswith("F")
        for letters in refusal.evidence.values()
    )


def is_about_shape(refusal: Refusal) -> bool:
    return any(_about_shape(condition) for condition in refusal.evidence)
