"""The graph's edges in SQLite.

Nodes are entries (`entry:p3`), the episodes that they rest on (`step:41`) and entities (`program:git`). An edge knows
when it was made and ended, so the graph of any earlier step can be had.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from coachtui.memory.entry import Entry

if TYPE_CHECKING:
    import networkx

ENTRY = "entry:"
EPISODE = "step:"
NOW = 2**62
# A node's neighbours beyond these, the lightest and oldest, are not walked: it bounds a hook's time.
MAX_NEIGHBOURS = 200

_VISIBLE = "owner IN ('', :session) AND since <= :at AND (until IS NULL OR until > :at)"
_WALK = f"""
    SELECT target, weight, (
        SELECT count(*) FROM (SELECT 1 FROM edges WHERE source = near.target AND {_VISIBLE} LIMIT {MAX_NEIGHBOURS})
    ) FROM (
        SELECT target, weight, since FROM edges WHERE source = :node AND {_VISIBLE}
        ORDER BY weight DESC, since DESC, target LIMIT {MAX_NEIGHBOURS}
    ) AS near ORDER BY weight DESC, since DESC, target
"""


class Graph:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def link(self, node: str, others: Iterable[str], owner: str, seq: int, weight: float = 1.0) -> None:
        """Join a node to others that it is not joined to yet."""
        pairs = [pair for other in others if other != node for pair in ((node, other), (other, node))]
        self._db.executemany(
            "INSERT OR REPLACE INTO edges SELECT ?1, ?2, ?3, ?4, NULL, ?5 WHERE NOT EXISTS "
            "(SELECT 1 FROM edges WHERE source = ?1 AND owner = ?2 AND target = ?3 AND until IS NULL)",
            [(source, owner, target, seq, weight) for source, target in pairs],
        )

    def attach(self, entry: Entry, seq: int) -> None:
        node = ENTRY + entry.id
        self.link(node, entry.entities, entry.owner, seq, 2.0 if entry.source == "user" else 1.0)
        if entry.session:
            self.link(node, [f"{EPISODE}{entry.seq}"], entry.owner, seq, 0.5)

    def detach(self, entry_id: str, owner: str, seq: int) -> None:
        node = ENTRY + entry_id
        rows = self._db.execute(
            "SELECT target FROM edges WHERE source = ? AND owner = ? AND until IS NULL", (node, owner)
        ).fetchall()
        self._db.executemany(
            "UPDATE edges SET until = ? WHERE source = ? AND owner = ? AND target = ? AND until IS NULL",
            [(seq, source, owner, target) for (other,) in rows for source, target in ((node, other), (other, node))],
        )

    def seen_from(self, session: str, at: int | None = None) -> "StoredAdjacency":
        return StoredAdjacency(self._db, session, NOW if at is None else at)

    def to_networkx(self, session: str | None = None, at: int | None = None) -> "networkx.Graph[str]":
        """The graph that a session sees, or the whole project's for None."""
        import networkx

        graph: networkx.Graph[str] = networkx.Graph()
        where = _VISIBLE if session is not None else _VISIBLE.partition(" AND ")[2]
        values = {"session": session, "at": NOW if at is None else at}
        graph.add_weighted_edges_from(
            self._db.execute(f"SELECT source, target, weight FROM edges WHERE {where}", values)
        )
        return graph


class StoredAdjacency(Mapping[str, Mapping[str, Mapping[str, float]]]):
    """The edge table in the shape of a networkx graph's `adj`, read as it is walked."""

    def __init__(self, db: sqlite3.Connection, session: str, at: int) -> None:
        self._db = db
        self._values = {"session": session, "at": at}
        self._degrees: dict[str, int] = {}
        self._walked: dict[str, dict[str, dict[str, float]]] = {}

    def preload(self, nodes: Iterable[str]) -> None:
        """Count some nodes' edges in one query. Most seeds of most actions have none."""
        wanted = list(nodes)
        rows = self._db.execute(
            f"SELECT (SELECT count(*) FROM edges WHERE source = value AND {_VISIBLE}) FROM json_each(:nodes)",
            {**self._values, "nodes": json.dumps(wanted)},
        )
        self._degrees.update(zip(wanted, (degree for (degree,) in rows), strict=True))

    def edges_of(self, node: str) -> Mapping[str, Mapping[str, float]]:
        """Their far ends are counted along the way, since of most of those only the degree will be asked."""
        if node not in self._walked:
            rows = self._db.execute(_WALK, {**self._values, "node": node}).fetchall()
            self._walked[node] = {target: {"weight": weight} for target, weight, _ in rows}
            for target, _, degree in rows:
                self._degrees.setdefault(target, degree)
        return self._walked[node]

    def __getitem__(self, node: str) -> Mapping[str, Mapping[str, float]]:
        if node not in self._degrees:
            self.preload([node])
        if not self._degrees[node]:
            raise KeyError(node)
        return _Neighbours(self, node, self._degrees[node])

    def __iter__(self) -> Iterator[str]:
        return (row[0] for row in self._db.execute(f"SELECT DISTINCT source FROM edges WHERE {_VISIBLE}", self._values))

    def __len__(self) -> int:
        return sum(1 for _ in self)


class _Neighbours(Mapping[str, Mapping[str, float]]):
    """A seed's length is its whole degree, even where that is more than is walked."""

    def __init__(self, adjacency: StoredAdjacency, node: str, degree: int) -> None:
        self._adjacency = adjacency
        self._node = node
        self._degree = degree

    def __getitem__(self, node: str) -> Mapping[str, float]:
        return self._adjacency.edges_of(self._node)[node]

    def __iter__(self) -> Iterator[str]:
        return iter(self._adjacency.edges_of(self._node))

    def __len__(self) -> int:
        return self._degree
