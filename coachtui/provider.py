"""The public interface for memory providers. `docs/providers.md` is its manual.

A provider is one file with `PROVIDER_ID`, `SCHEMA_VERSION` and three functions. They do no I/O and keep nothing
between calls:

    write(step: Step, memory: Memory) -> list[Operation]
    recall(step: Step, memory: Memory) -> Recall
    use(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, overload

from coachtui.events import Action, Compact, Finish, Instructions, Reason, Result, UserMessage
from coachtui.memory import retrieval
from coachtui.memory.entry import Entry, Operation, Retire, Revise, SaveKnowledge, SaveProcedure, UpdateStatus
from coachtui.memory.journal import Run
from coachtui.memory.retrieval import Hit, Recall
from coachtui.memory.store import Store
from coachtui.signals.absences import (
    Absence,
    absences_in,
    call_that_needs,
    installs_something,
    may_supply,
    never_worked,
    shows_present,
)
from coachtui.signals.attempts import fix_in, futile_attempts, is_repeatable, nothing_changed
from coachtui.signals.checks import verdict as tests_verdict
from coachtui.signals.cures import cure_in, substitute
from coachtui.signals.effects import blamed_call, check_of, names_an_operand, only_looked
from coachtui.signals.quoting import quoted
from coachtui.signals.records import Record, conflict, record_in
from coachtui.signals.refusals import Refusal, counted, explain, failure_rate, matches
from coachtui.signals.step import Step
from coachtui.signals.stored import with_findings
from coachtui.signals.words.breach import breach
from coachtui.signals.words.gaps import admits, gap, is_met
from coachtui.signals.words.lifting import drops, lifts, says_fixed
from coachtui.signals.words.reading import read_words
from coachtui.signals.words.requirement import Requirement
from coachtui.signals.words.rule import Rule
from coachtui.text import one_line

__all__ = [
    "Absence",
    "Action",
    "Compact",
    "Drop",
    "Entry",
    "Finish",
    "Hit",
    "Instructions",
    "Lookup",
    "Memory",
    "Operation",
    "Recall",
    "Record",
    "Refusal",
    "Requirement",
    "Result",
    "Retire",
    "Revise",
    "Rule",
    "SaveKnowledge",
    "SaveProcedure",
    "Speak",
    "Step",
    "UpdateStatus",
    "UserMessage",
    "Verdict",
    "absences_in",
    "admits",
    "blamed_call",
    "breach",
    "call_that_needs",
    "check_of",
    "conflict",
    "counted",
    "cure_in",
    "drops",
    "explain",
    "failure_rate",
    "fix_in",
    "futile_attempts",
    "gap",
    "installs_something",
    "is_met",
    "is_repeatable",
    "lifts",
    "matches",
    "may_supply",
    "names_an_operand",
    "never_worked",
    "nothing_changed",
    "one_line",
    "only_looked",
    "quoted",
    "read_words",
    "record_in",
    "says_fixed",
    "shows_present",
    "substitute",
    "tests_verdict",
]


class Lookup(NamedTuple):
    """Something that a live coach can look for without running anything."""

    kind: str
    """`program`, `module` or `file`."""
    name: str
    interpreter: str = ""


class Speak(NamedTuple):
    """A reminder that the provider offers. The coach says the first one that it has not said yet."""

    cites: tuple[str, ...]
    reason: Reason
    text: str
    unless: Lookup | None = None
    """If a live coach finds this, it stays silent and retires what is cited."""


class Drop(NamedTuple):
    """Why a recalled entry is not worth saying now."""

    id: str
    why: str


Verdict = Speak | Drop


class Memory:
    """What a provider may read at a step. The private status shows in the write stage alone."""

    def __init__(self, store: Store, step: Step, status: bool = False) -> None:
        self._store = store
        self._step = step
        self._status = status

    def recall(self, entities: Iterable[str], hop: bool = True, ranked: int = 5) -> Recall:
        """Entries by entity match, then one hop, then up to `ranked` more by Personalized PageRank."""
        return retrieval.recall(self._store.bank, self._store.graph, entities, self._step.session, None, hop, ranked)

    def about(self, entities: Iterable[str]) -> list[Entry]:
        """The live entries that name any of these entities."""
        return [hit.entry for hit in self.recall(entities, hop=False, ranked=0).hits]

    def search(self, text: str, limit: int = 5) -> Recall:
        """Entries by shared words (BM25)."""
        found = self._store.bank.search(text, self._step.session, limit)
        return Recall(hits=tuple(Hit(entry, "search", score) for entry, score in found))

    def entries(self, kind: str) -> list[Entry]:
        """The newest 200 live entries of a kind, oldest first."""
        return [entry for entry in self._store.bank.of_kind(kind, self._step.session) if self._shows(entry)]

    def find(self, key: str) -> Entry | None:
        """The entry with this key, live or retired: this session's, or else the project's."""
        entry = self._store.bank.find(key, self._step.session) or self._store.bank.find(key)
        return entry if entry and self._shows(entry) else None

    def history(self, entity: str) -> Sequence[Step]:
        """This session's latest finished actions that have an entity, newest first, this step's included."""
        return _Steps(self._store, self._store.journal.runs(entity, self._step.seq, 200, self._step.session))

    def runs(self, entity: str, limit: int = 40) -> list[Run]:
        """How the latest actions with an entity went, in any session, newest first."""
        return self._store.journal.runs(entity, self._step.seq, limit)

    def step(self, seq: int) -> Step | None:
        """An earlier step, without file contents."""
        return _stored_step(self._store, seq) if seq <= self._step.seq else None

    def _shows(self, entry: Entry) -> bool:
        return self._status or entry.part != "status"


def _stored_step(store: Store, seq: int) -> Step | None:
    record = store.journal.record(seq)
    if record is None:
        return None
    step = Step(seq, record.session, record.number, record.at, record.event)
    if isinstance(record.event, Result):
        proposed = store.journal.call(record.session, record.event.id, before=seq)
        if proposed and isinstance(proposed.event, Action):
            step = step._replace(action=proposed.event, result=record.event)
    return with_findings(step, store.journal.findings(seq))


class _Steps(Sequence[Step]):
    """Read when looked at: most questions need only the first."""

    def __init__(self, store: Store, runs: list[Run]) -> None:
        self._store = store
        self._runs = runs

    def __len__(self) -> int:
        return len(self._runs)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        if isinstance(index, slice):
            return _Steps(self._store, self._runs[index])
        step = _stored_step(self._store, self._runs[index].seq)
        if step is None:
            raise IndexError(index)
        return step
