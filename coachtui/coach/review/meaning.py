"""Entities that mean the same: matched to the bank's for the gate, and joined by edges that any later hook walks."""

from collections.abc import Iterable
from typing import Protocol

from coachtui.coach.case import Case
from coachtui.memory.store import Store
from coachtui.provider import Memory

MATCH = 0.55
SYNONYM = 0.83
"""MemoProAgent's two thresholds, as cosines."""

_NAMED = ("program", "module", "tool", "path")
_MAX_ENTITIES = 300
_RECENT_STEPS = 200


class Embedder(Protocol):
    def cosines(self, left: list[str], right: list[str]) -> list[list[float]]: ...


def _named(entities: Iterable[str]) -> list[str]:
    return [entity for entity in dict.fromkeys(entities) if entity.partition(":")[0] in _NAMED][:_MAX_ENTITIES]


def label(entity: str) -> str:
    """A name as words. Folders and endings are left out: two files are not alike for sharing them."""
    kind, _, name = entity.partition(":")
    if kind == "path":
        name = name.rpartition("/")[2]
        name = name.rpartition(".")[0] or name
    return " ".join("".join(c if c.isalnum() else " " for c in name).split())


class Meaning:
    def __init__(self, embedder: Embedder | None = None) -> None:
        if embedder is None:
            from coachtui.coach.review.minilm import MiniLM

            embedder = MiniLM()
        self._embedder = embedder

    def widen(self, store: Store, case: Case, link: bool) -> Case:
        """Add the entries whose entities are close to the step's. With `link`, also join the session's synonyms."""
        step = case.step
        entries = reversed(store.bank.entries(step.session))
        known = _named(entity for entry in entries for entity in entry.entities)
        if link:
            self._link(store, case, known)
        close = {other: seed for seed, other, _ in self._pairs(_named(step.seeds), known, MATCH)}
        recalled = {hit.entry.id for hit in case.recalled.hits}
        more = tuple(
            hit._replace(route="hop", via=(close[hit.via[0]], hit.via[0]))
            for hit in Memory(store, step).recall(close, hop=False, ranked=0).hits
            if hit.entry.id not in recalled
        )
        return case._replace(recalled=case.recalled._replace(hits=case.recalled.hits + more))

    def _link(self, store: Store, case: Case, known: list[str]) -> None:
        step = case.step
        lines = [line for line in store.journal.lines(step.session) if line.type == "result"][-_RECENT_STEPS:]
        seen = _named(e for line in reversed(lines) for e in store.journal.findings(line.seq).get("entities", ()))
        synonyms = self._pairs(list(dict.fromkeys(seen + known)), known, SYNONYM)
        with store.transaction():
            if store.journal.record(step.seq):
                for entity, other, cosine in synonyms:
                    # The session owns them, so they go when it does.
                    store.graph.link(entity, [other], step.session, store.journal.last_seq(), cosine)

    def _pairs(self, entities: list[str], known: list[str], least: float) -> list[tuple[str, str, float]]:
        if not entities or not known:
            return []
        rows = self._embedder.cosines([label(entity) for entity in entities], [label(entity) for entity in known])
        return [
            (entity, other, round(cosine, 3))
            for entity, row in zip(entities, rows, strict=True)
            for other, cosine in zip(known, row, strict=True)
            if cosine >= least and entity != other
        ]
