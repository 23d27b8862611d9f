"""The graph's edges in SQLite.

Nodes are entries (`entry:p3`), the episodes that they rest on (`step:41`) and entities (`program:git`). An edge knows
when it was made and ended, so the graph of any earlier step can be had.
"""

import sqlite3
from collections.abc import Iterable
from typing import TYPE_CHECKING

from coachtui.memory.entry import Entry
from coachtui.memory.surroundings import VISIBLE, Surroundings

if TYPE_CHECKING:
    import networkx

ENTRY = "entry:"
EPISODE = "step:"
NOW = 2**62


class Graph:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def link(self, node: str, others: Iterable[str], owner: str, seq: int, weight: float = 1.0) -> None:
        """Join a node to others that it is not joined to yet."""
        self._db.executemany(
            "INSERT OR REPLACE INTO edges SELECT ?1, ?2, ?3, ?4, NULL, ?5 WHERE NOT EXISTS "
            "(SELECT 1 FROM edges WHERE source = ?1 AND owner = ?2 AND target = ?3 AND until IS NULL)",
            [(source, owner, target, seq, weight) for source, target in _both_ways(node, others)],
        )

    def place(self, entry: Entry, seq: int) -> None:
        """Join an entry to what it names now. Edges that still hold are kept, so that revisions do not pile them up."""
        node, owner = ENTRY + entry.id, entry.owner
        wanted: dict[str, float] = {}
        if not entry.retired:
            wanted = dict.fromkeys(entry.entities, 2.0 if entry.source == "user" else 1.0)
            wanted |= {f"{EPISODE}{entry.seq}": 0.5} if entry.session else {}
        held = self._db.execute(
            "SELECT target, weight FROM edges WHERE source = ? AND owner = ? AND until IS NULL", (node, owner)
        ).fetchall()
        if ended := [other for other, weight in held if wanted.get(other) != weight]:
            self._db.executemany(
                "UPDATE edges SET until = ? WHERE source = ? AND owner = ? AND target = ? AND until IS NULL",
                [(seq, source, owner, target) for source, target in _both_ways(node, ended)],
            )
        for weight in set(wanted.values()):
            self.link(node, [other for other in wanted if wanted[other] == weight], owner, seq, weight)

    def clear(self) -> None:
        self._db.execute("DELETE FROM edges")

    def seen_from(self, session: str, at: int | None = None) -> Surroundings:
        return Surroundings(self._db, session, NOW if at is None else at)

    def to_networkx(self, session: str | None = None, at: int | None = None) -> "networkx.Graph[str]":
        """The graph that a session sees, or the whole project's for None."""
        import networkx

        graph: networkx.Graph[str] = networkx.Graph()
        where = VISIBLE if session is not None else VISIBLE.partition(" AND ")[2]
        values = {"session": session, "at": NOW if at is None else at}
        graph.add_weighted_edges_from(
            self._db.execute(f"SELECT source, target, weight FROM edges WHERE {where}", values)
        )
        return graph


def _both_ways(node: str, others: Iterable[str]) -> list[tuple[str, str]]:
    return [pair for other in others if other != node for pair in ((node, other), (other, node))]
