"""The read-only view of memory that a provider gets."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, overload

from coachtui.events import Action, Result, decode
from coachtui.memory import retrieval
from coachtui.memory.entry import Entry
from coachtui.memory.graph import ENTRY
from coachtui.memory.journal import Run, Stored
from coachtui.memory.retrieval import Hit, Recall
from coachtui.memory.store import Store
from coachtui.steps.step import ALL_REMEMBERED, Step
from coachtui.steps.stored import with_findings

JUST_NOW = 4
_LOOK_BACK = 20
"""The most steps for which any of our kinds follows an entry."""
LOADED = "loaded"
"""The key, in a session's state, of the files that its agent has loaded, each with its working tree."""
REQUEST_BEGAN = "request began"
"""The key, in a session's state, of the step at which its present request began."""
REQUEST_OVER = "its request is over"
"""Why an entry of that scope is retired."""


def just_now(entry: Entry, step: Step, steps: int = JUST_NOW) -> bool:
    """True if the entry was confirmed in this session's last `steps` steps."""
    return entry.session == step.session and step.number - entry.number <= steps


class Memory:
    """What a provider may read at a step. The private status shows in the write stage alone.

    It keeps some of its answers, so a new one is needed once the bank has changed.
    """

    def __init__(self, store: Store, step: Step, status: bool = False) -> None:
        self._store = store
        self._step = step
        self._status = status
        self._runaways: list[str] = []
        """The rules whose expressions did not end in time, for the coach to report."""
        self._earlier: dict[int, Step | None] = {}
        self._histories: dict[str, list[Run]] = {}
        self._of_kind: dict[str, list[Entry]] = {}
        self._kinds_near: dict[tuple[str, ...], set[str]] = {}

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
        if kind not in self._of_kind:
            self._of_kind[kind] = self._store.bank.of_kind(kind, self._step.session)
        return list(filter(self._shows, self._of_kind[kind]))

    def at_hand(self, kind: str, entities: Sequence[str], steps: int = JUST_NOW) -> list[Entry]:
        """Those of `entries(kind)` that name one of the entities, or that the last few steps bore out."""
        step = self._step
        if steps <= _LOOK_BACK and kind not in self._kinds_at_hand(tuple(entities)):
            return []
        found = self._store.bank.at_hand(kind, step.session, entities, _events_in(steps))
        named = set(entities)
        return [e for e in found if self._shows(e) and (just_now(e, step, steps) or not named.isdisjoint(e.entities))]

    def find(self, key: str) -> Entry | None:
        """The entry with this key, live or retired: this session's, or else the project's."""
        entry = self._store.bank.find(key, self._step.session) or self._store.bank.find(key)
        return entry if entry and self._shows(entry) else None

    def history(self, entity: str) -> Sequence[Step]:
        """This session's latest finished actions that have an entity, newest first, this step's included."""
        step = self._step
        if entity not in self._histories:
            self._histories[entity] = self._store.journal.runs(entity, step.seq, ALL_REMEMBERED, step.session)
        return _Steps(self, self._histories[entity])

    def runs(self, entity: str, limit: int = 40) -> list[Run]:
        """How the latest actions with an entity went, in any session, newest first."""
        return self._store.journal.runs(entity, self._step.seq, limit)

    def step(self, seq: int) -> Step | None:
        """An earlier step, without file contents."""
        if seq not in self._earlier:
            stored = self._store.journal.stored(seq) if seq <= self._step.seq else None
            self._earlier[seq] = stored and _step_of(stored)
        return self._earlier[seq]

    # These are for the package's own kinds, and no part of the provider interface.

    def _filed_under(self, entity: str) -> list[Entry]:
        """As `about`, however many there are."""
        nodes = self._store.graph.seen_from(self._step.session).all_neighbours([entity])
        return self._store.bank.get_all([node.removeprefix(ENTRY) for node in nodes if node.startswith(ENTRY)])

    def _own(self, kind: str) -> list[Entry]:
        """Those of `entries(kind)` that end with this session."""
        return self._store.bank.of_kind(kind, self._step.session, shared=False)

    def _loaded(self) -> dict[str, str] | None:
        loaded: dict[str, str] | None = self._store.journal.state(self._step.session, LOADED)
        return loaded

    def _kept(self, key: str) -> Any:
        return self._store.journal.state("", key)

    def _request_began(self) -> int:
        return int(self._store.journal.state(self._step.session, REQUEST_BEGAN) or 0)

    def _other_sessions_with(self, key: str) -> int:
        return len(set(self._store.bank.owners_of(key)) - {"", self._step.session})

    def _before(self, step: Step, event_type: str) -> Step | None:
        """The latest earlier step of a type in the same session."""
        return self.step(self._store.journal.latest(step.session, event_type, step.seq))

    def _kinds_at_hand(self, entities: tuple[str, ...]) -> set[str]:
        """Each kind asks about the same entities, and most have nothing there."""
        if entities not in self._kinds_near:
            kinds = self._store.bank.kinds_at_hand(self._step.session, entities, _events_in(_LOOK_BACK))
            self._kinds_near[entities] = kinds
        return self._kinds_near[entities]

    def _shows(self, entry: Entry) -> bool:
        return self._status or entry.part != "status"


def _events_in(steps: int) -> int:
    return 2 * (steps + 1)  # actions and results


@lru_cache(maxsize=64)  # by all that is stored, since a trial that is taken back leaves its `seq` to another step
def _step_of(stored: Stored) -> Step:
    event = decode(json.loads(stored.event))
    step = Step(stored.seq, stored.session, stored.number, stored.at, event)
    if stored.action and isinstance(event, Result) and isinstance(action := decode(json.loads(stored.action)), Action):
        step = step._replace(action=action, result=event)
    return with_findings(step, json.loads(stored.findings))


class _Steps(Sequence[Step]):
    """Read when looked at: most questions need only the first."""

    def __init__(self, memory: Memory, runs: list[Run]) -> None:
        self._memory = memory
        self._runs = runs

    def __len__(self) -> int:
        return len(self._runs)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        if isinstance(index, slice):
            return _Steps(self._memory, self._runs[index])
        step = self._memory.step(self._runs[index].seq)
        if step is None:
            raise IndexError(index)
        return step
