"""What each agent has been told in its present context."""

import sqlite3
from collections.abc import Iterable


class Said:
    """A row is about an entry, by its id, or about a request that was held."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def by(self, session: str, agent: str) -> dict[str, int]:
        """Each with the step at which it was said."""
        return dict(self._db.execute("SELECT about, seq FROM said WHERE session = ? AND agent = ?", (session, agent)))

    def add(self, session: str, agent: str, about: Iterable[str], seq: int) -> None:
        rows = [(session, agent, each, seq) for each in about]
        self._db.executemany("INSERT OR REPLACE INTO said VALUES (?, ?, ?, ?)", rows)

    def take(self, session: str, agent: str, about: str) -> bool:
        """Remove a row. True if it was there."""
        query = "DELETE FROM said WHERE session = ? AND agent = ? AND about = ?"
        return self._db.execute(query, (session, agent, about)).rowcount > 0

    def clear(self, session: str, agent: str) -> None:
        self._db.execute("DELETE FROM said WHERE session = ? AND agent = ?", (session, agent))
