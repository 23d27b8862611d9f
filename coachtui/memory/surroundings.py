"""The part of the graph that one recall walks, read from SQLite a ring of nodes at a time."""

import json
import sqlite3
from collections.abc import Iterable
from itertools import islice
from typing import Any

# A node's neighbours beyond these are not walked: it bounds a hook's time.
MAX_NEIGHBOURS = 200

VISIBLE = "owner IN ('', :session) AND since <= :at AND (until IS NULL OR until > :at)"
_EDGES = f"""
    SELECT source, target, weight FROM json_each(:nodes) CROSS JOIN edges ON source = value WHERE {VISIBLE}
    ORDER BY weight DESC, since DESC, target
"""
_DEGREES = f"""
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

    def read(self, nodes: Iterable[str]) -> None:
        ring: dict[str, dict[str, float]] = {node: {} for node in nodes if node not in self.edges}
        for source, target, weight in self._ask(_EDGES, list(ring)):
            ring[source][target] = weight
        for node, edges in ring.items():
            self.degrees[node] = len(edges)
            self.edges[node] = edges if len(edges) <= MAX_NEIGHBOURS else _closest(edges, ring.values())

    def count_neighbours(self, nodes: Iterable[str]) -> None:
        """Find the degree of each neighbour of some nodes that have been read."""
        reached = {other: node for node in nodes for other in self.edges[node] if other not in self.degrees}
        for (other, node), (degree,) in zip(reached.items(), self._ask(_DEGREES, list(reached)), strict=True):
            self.degrees[other] = degree
            if degree == 1:  # half of all nodes: its one edge leads back, and need not be read
                self.edges[other] = {node: self.edges[node][other]}

    def _ask(self, query: str, nodes: list[str]) -> list[tuple[Any, ...]]:
        return self._db.execute(query, {**self._values, "nodes": json.dumps(nodes)}).fetchall() if nodes else []


def _closest(edges: dict[str, float], ring: Iterable[dict[str, float]]) -> dict[str, float]:
    """A hub's neighbours that other nodes of its ring have too, however old, and then the first of the rest."""
    shared: dict[str, float] = {}
    for others in ring:
        if others is not edges:
            for node in edges.keys() & others.keys():
                shared[node] = shared.get(node, 0.0) + 1 / len(others)
    first = sorted(filter(shared.__contains__, edges), key=shared.__getitem__, reverse=True)
    chosen = dict.fromkeys([*first[:MAX_NEIGHBOURS], *islice(edges, MAX_NEIGHBOURS)])
    return {node: edges[node] for node in islice(chosen, MAX_NEIGHBOURS)}
