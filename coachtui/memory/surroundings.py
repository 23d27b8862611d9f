"""The part of the graph that one recall walks, read from SQLite a ring of nodes at a time."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import combinations, islice
from typing import Any

# A node with more neighbours than this is crowded, and only so many are walked: it bounds a hook's time.
MAX_NEIGHBOURS = 100
_MOST_COMPARED = 8

VISIBLE = "owner IN ('', :session) AND since <= :at AND (until IS NULL OR until > :at)"
_OF_NODES = f"FROM json_each(:nodes) CROSS JOIN edges ON source = value WHERE {VISIBLE}"
_EDGES = f"SELECT source, target, weight {_OF_NODES} ORDER BY weight DESC, since DESC, target"
_FIRST_EDGES = f"{_EDGES} LIMIT {MAX_NEIGHBOURS}"
_SHARED_EDGES = f"""
    SELECT target, weight FROM edges WHERE source = :other AND {VISIBLE} AND target IN (SELECT target {_OF_NODES})
    ORDER BY target LIMIT {MAX_NEIGHBOURS}
"""
_KNOWN = f"SELECT key FROM json_each(:nodes) WHERE EXISTS (SELECT 1 FROM edges WHERE source = value AND {VISIBLE})"
_DEGREES = f"SELECT (SELECT count(*) FROM edges WHERE source = value AND {VISIBLE}) FROM json_each(:nodes)"
_CAPPED_DEGREES = f"""
    SELECT (SELECT count(*) FROM (SELECT 1 FROM edges WHERE source = value AND {VISIBLE} LIMIT {MAX_NEIGHBOURS}))
    FROM json_each(:nodes)
"""


class Surroundings:
    def __init__(self, db: sqlite3.Connection, session: str, at: int) -> None:
        self._db = db
        self._values = {"session": session, "at": at}
        self.edges: dict[str, dict[str, float]] = {}
        """For each node that has been read, the neighbours to walk with their weights: heaviest and newest first."""
        self.degrees: dict[str, int] = {}
        """Whole for a node that has been read; for one that was only counted, at most `MAX_NEIGHBOURS`."""

    def known(self, nodes: list[str]) -> list[str]:
        """Those of some nodes that have any edge. At most steps there is none."""
        return [nodes[place] for (place,) in self._ask(_KNOWN, nodes)]

    def read(self, nodes: Iterable[str]) -> None:
        ring = [node for node in dict.fromkeys(nodes) if node not in self.edges]
        self._count(_DEGREES, [node for node in ring if self.degrees.get(node, MAX_NEIGHBOURS) >= MAX_NEIGHBOURS])
        self.edges.update((node, {}) for node in ring)
        for source, target, weight in self._ask(_EDGES, [n for n in ring if 0 < self.degrees[n] <= MAX_NEIGHBOURS]):
            self.edges[source][target] = weight
        if crowded := [node for node in ring if self.degrees[node] > MAX_NEIGHBOURS]:
            self._read_crowded(sorted(crowded, key=self.degrees.__getitem__))

    def all_neighbours(self, nodes: list[str]) -> dict[str, str]:
        """However many there are, each with a node that leads to it."""
        return {target: source for source, target, _ in self._ask(_EDGES, nodes)}

    def count_neighbours(self, nodes: Iterable[str]) -> None:
        """Find the degree of each neighbour of some nodes that have been read."""
        reached = {other: node for node in nodes for other in self.edges[node] if other not in self.degrees}
        self._count(_CAPPED_DEGREES, list(reached))
        for other, node in reached.items():
            if self.degrees[other] == 1:  # half of all nodes: its one edge leads back, and need not be read
                self.edges[other] = {node: self.edges[node][other]}

    def _read_crowded(self, nodes: Sequence[str]) -> None:
        """Half of the places go first to neighbours that two of the nodes share, however old they are."""
        shared: dict[str, dict[str, float]] = {node: {} for node in nodes}
        for smaller, larger in combinations(nodes[:_MOST_COMPARED], 2):
            both = dict(self._ask(_SHARED_EDGES, [smaller], other=larger))
            shared[smaller] |= both
            shared[larger] |= both
        for node in nodes:
            first = {target: weight for _, target, weight in self._ask(_FIRST_EDGES, [node])}
            chosen = dict(islice(shared[node].items(), MAX_NEIGHBOURS // 2)) | first
            self.edges[node] = dict(islice(chosen.items(), MAX_NEIGHBOURS))

    def _count(self, query: str, nodes: list[str]) -> None:
        self.degrees.update(zip(nodes, (degree for (degree,) in self._ask(query, nodes)), strict=True))

    def _ask(self, query: str, nodes: list[str], **values: str) -> list[tuple[Any, ...]]:
        if not nodes:
            return []
        return self._db.execute(query, {**self._values, **values, "nodes": json.dumps(nodes)}).fetchall()
