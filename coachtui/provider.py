"""The public interface for memory providers. `docs/providers.md` is its manual.

A provider is one file with `PROVIDER_ID`, `SCHEMA_VERSION` and three functions. They do no I/O and keep nothing
between calls:

    write(step: Step, memory: Memory) -> list[Operation]
    recall(step: Step, memory: Memory) -> Recall
    use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from coachtui.events import Action, Compact, Finish, Instructions, Result, UserMessage
from coachtui.lessons import learn, match
from coachtui.lessons.kind import Match
from coachtui.lessons.verdicts import Drop, Lookup, Speak, Trouble, Verdict
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Operation, Retire, Revise, SaveKnowledge, SaveProcedure, UpdateStatus
from coachtui.memory.retrieval import Hit, Recall
from coachtui.steps.checks import verdict as tests_verdict
from coachtui.steps.effects import is_brief, runs_own_code
from coachtui.steps.quoting import quoted
from coachtui.steps.step import Step
from coachtui.text import one_line

if TYPE_CHECKING:
    from coachtui.lessons.attempts import learn_attempts, nothing_changed
    from coachtui.lessons.missing import absences_in, learn_absences, missing_for, tries_another_way
    from coachtui.lessons.record import contradiction, learn_record
    from coachtui.lessons.refusal import learn_refusals, likenesses
    from coachtui.lessons.requirement import admitted, close_loops, unmet
    from coachtui.lessons.rule import breach
    from coachtui.lessons.status import track_status
    from coachtui.lessons.words import learn_words

# Loaded when first used: each hook is a new process, and most steps need few of them.
_LATER = {
    "attempts": ("learn_attempts", "nothing_changed"),
    "missing": ("absences_in", "learn_absences", "missing_for", "tries_another_way"),
    "record": ("contradiction", "learn_record"),
    "refusal": ("learn_refusals", "likenesses"),
    "requirement": ("admitted", "close_loops", "unmet"),
    "rule": ("breach",),
    "status": ("track_status",),
    "words": ("learn_words",),
}

__all__ = [
    "Action",
    "Compact",
    "Drop",
    "Entry",
    "Finish",
    "Hit",
    "Instructions",
    "Lookup",
    "Match",
    "Memory",
    "Operation",
    "Recall",
    "Result",
    "Retire",
    "Revise",
    "SaveKnowledge",
    "SaveProcedure",
    "Speak",
    "Step",
    "Trouble",
    "UpdateStatus",
    "UserMessage",
    "Verdict",
    "absences_in",
    "admitted",
    "breach",
    "close_loops",
    "contradiction",
    "is_brief",
    "learn",
    "learn_absences",
    "learn_attempts",
    "learn_record",
    "learn_refusals",
    "learn_words",
    "likenesses",
    "match",
    "missing_for",
    "nothing_changed",
    "one_line",
    "quoted",
    "runs_own_code",
    "tests_verdict",
    "track_status",
    "tries_another_way",
    "unmet",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LATER.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"coachtui.lessons.{module}"), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
