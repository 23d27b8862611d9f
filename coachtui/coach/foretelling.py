"""Whether an action's own text gave its failure away, going by what the project had shown before.

It knows no program's error messages, so that it can judge a provider that does. A *tell* is something in the action,
such as a flag, whose latest run had failed in the same way.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.shell.command import Call
from coachtui.shell.output import hides_exit_codes
from coachtui.steps import checks
from coachtui.steps.effects import is_an_edit, is_brief, runs_own_code
from coachtui.steps.step import Step
from coachtui.text import one_line

# By the kind of entity, narrowest first, each with words for the actions that it gives away.
TELLS = {
    "named": "calls with an argument that an earlier error named",
    "pitfall": "commands with a word that the shell misread before",
    "module": "calls that need a module which failed before",
    "same": "repeats of a failed call",
    "call": "repeats of a failed call",
    "read": "reads of a file that could not be read before",
    "flag": "calls with an option that failed before",
    "run": "repeats of a failed command",
    "program": "repeats of a failed command",
    "tool": "calls of a tool that failed before",
    "form": "commands of a form that was refused before",
}
_EXACT = ("same", "call")
_RUNS = 10
_OPENING_LINES = 3
_SHELL_SPEAKS = r"(?:\S{0,20}/)?(?:(?:ba|z|da|k|fi)?sh|\(eval\)):(?:\d+:)? "
_FAULTS_THE_CODE = r'\.\w{1,4}(?:", line |[:(])\d|\b\d+ (?:errors?|warnings?|problems?|files?|fail\w*)\b'
_RELAYS_A_STATUS = r"(?i)\bexit(?:ed)?(?: with)? (?:code|status)|ELIFECYCLE|\*\*\* \["
_QUOTED = r"""(?<!\w)(?:'([^']{1,80})'|"([^"]{1,80})"|`([^`]{1,80})`|‘([^’]{1,80})’)"""


class Foretold(NamedTuple):
    taught: int
    """The `seq` of the earlier result."""
    tell: str
    """`KIND:WHAT`, with a kind from TELLS."""
    sureness: float
    """From 0 to 1: how well the tell's record would have predicted this failure."""


class _Run(NamedTuple):
    seq: int
    arguments: tuple[str, ...]
    error: str


class _Tell(NamedTuple):
    entity: str
    """The actions that have it make up the tell's record."""
    word: str = ""
    """An argument that they must have too."""
    whole: bool = True
    """Otherwise the word is part of an argument."""

    def __str__(self) -> str:
        return f"named:{_name(self.entity)} {self.word}" if self.word else self.entity

    def is_in(self, arguments: tuple[str, ...]) -> bool:
        if not self.word or self.word in arguments:
            return True
        return not self.whole and any(self.word in argument for argument in arguments)

    def explains_both(self, earlier: str, error: str) -> bool:
        if _kind(self.entity) == "pitfall":
            return _is_from_the_shell(earlier)
        return _has(earlier, self.word) if self.word else kind_of(earlier) == kind_of(error)


def kind_of(line: str) -> str:
    """An error line without its numbers and paths. Names stay: two missing modules are two failures."""
    return re.sub(r"\b\d+\b", "0", " ".join("_" if "/" in word else word for word in line.split()))


class Record:
    """How the actions with each entity have gone."""

    def __init__(self) -> None:
        self._runs: dict[str, list[_Run]] = defaultdict(list)
        self.kinds: set[str] = set()
        """Of every error so far."""

    def error_of(self, step: Step) -> str:
        """Also where the exit code is a later command's: the shell complains, or a known error comes first."""
        if step.failure or not (step.result and hides_exit_codes(step.command)):
            return step.failure.line if step.failure else ""
        opening = (one_line(line, 300) for line in step.result.output[:1000].split("\n")[:_OPENING_LINES])
        return next((line for line in opening if re.match(_SHELL_SPEAKS, line) or kind_of(line) in self.kinds), "")

    def add(self, step: Step, error: str) -> None:
        run = _Run(step.seq, _arguments(step), error)
        for entity in step.entities:
            if _kind(entity) in TELLS:
                self._runs[entity].append(run)
        self.kinds.update([kind_of(error)] if error else [])

    def foretold(self, step: Step, error: str, proposed: int) -> Foretold | None:
        """By the results that were in before the action was `proposed`. The surest tell wins."""
        found = filter(None, (self._by(tell, error, proposed) for tell in _tells(step, error)))
        return max(found, key=lambda foretold: foretold.sureness, default=None)

    def _by(self, tell: _Tell, error: str, proposed: int) -> Foretold | None:
        runs = [run for run in self._runs[tell.entity] if run.seq < proposed and tell.is_in(run.arguments)]
        # A run that failed in some other way neither bears the tell out nor speaks against it.
        runs = [run for run in runs if not run.error or tell.explains_both(run.error, error)][-_RUNS:]
        if not (runs and runs[-1].error):
            return None
        failures = sum(bool(run.error) for run in runs)
        if 2 * failures < len(runs) and not (tell.word or _kind(tell.entity) in _EXACT):
            return None
        return Foretold(runs[-1].seq, str(tell), (failures + bool(tell.word) / 2) / (len(runs) + 1))


def _tells(step: Step, error: str) -> list[_Tell]:
    """What could have given an error away."""

    def having(*kinds: str) -> list[_Tell]:
        return [_Tell(entity) for kind in kinds for entity in step.entities if _kind(entity) == kind]

    if _is_from_the_shell(error) and (pitfalls := having("pitfall")):
        return pitfalls
    if is_an_edit(step) or " " not in error or re.search(_RELAYS_A_STATUS, error):
        return []  # these say that something failed, and not why
    if modules := [tell for tell in having("module") if _has(error, _name(tell.entity))]:
        return modules
    if re.search(_FAULTS_THE_CODE, f"{error}\n{step.diagnostics}") or _ran_tests(step) or runs_own_code(step):
        return []
    if step.result and step.result.outcome == "timeout":
        return having(*_EXACT)
    # An error that names a part says little of the rest, and a long output is a report.
    return list(_named_parts(step, error)) or (having(*TELLS) if is_brief(step) else [])


def _named_parts(step: Step, error: str) -> Iterator[_Tell]:
    """The arguments that an error quotes, and the flags and paths that it spells out."""
    quoted = ["".join(groups) for groups in re.findall(_QUOTED, error)]
    spelled = [word for part in error.split() if len(word := part.strip(".,:;()")) > 1 and not word.isalnum()]
    programs = {name for call in step.command.calls for name in (call.name, call.program)}
    owners = [(f"program:{call.name}", _of_call(call)) for call in step.command.calls]
    owners = owners or [(entity, _arguments(step)) for entity in step.entities if _kind(entity) == "tool"]
    for owner, arguments in owners:
        yield from (_Tell(owner, word) for word in (*quoted, *spelled) if word in arguments and word not in programs)
        for word in (word for word in quoted if word not in arguments and word not in programs):
            if any(word in argument for argument in arguments):
                yield _Tell(owner, word, whole=False)


def _arguments(step: Step) -> tuple[str, ...]:
    if step.command.calls or step.action is None:
        return tuple(argument for call in step.command.calls for argument in _of_call(call))
    return (*step.action.paths, *step.action.args, *(str(value)[:400] for value in step.action.args.values()))


def _of_call(call: Call) -> tuple[str, ...]:
    return (*call.args, *(arg.partition("=")[0] for arg in call.args if "=" in arg))


def _ran_tests(step: Step) -> bool:
    """A runner that fails with a short message and no summary has not started them."""
    return bool(checks.red_summary(step) or (checks.verdict(step) and not is_brief(step)))


def _is_from_the_shell(error: str) -> bool:
    return bool(re.match(_SHELL_SPEAKS, error))


def _kind(entity: str) -> str:
    return entity.partition(":")[0]


def _name(entity: str) -> str:
    return entity.partition(":")[2]


def _has(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))
