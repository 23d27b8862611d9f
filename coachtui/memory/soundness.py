"""Checking a whole store. SQLite's own check sees the structure of its pages, and not the text within a row."""

import json
import sqlite3

from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.memory.troubles import DamagedStore, explained


def verify(store: Store) -> None:
    """Raises DamagedStore, or CoachError for one that cannot be checked. A full store takes some seconds."""
    try:
        verdict = store._db.execute("PRAGMA integrity_check(1)").fetchone()[0]
        if verdict == "ok":
            _read_every_row(store)
            return
    except sqlite3.Error as error:
        # A table that is not there has the general code, and text that is not UTF-8 has none.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) != sqlite3.SQLITE_ERROR:
            raise explained(error, store.path) from error
        verdict = str(error).partition(" with text ")[0]
    except (ValueError, TypeError, LookupError, AttributeError):
        verdict = "a row cannot be read"
    raise DamagedStore(f"{store.path} is damaged ({verdict}); `coachtui doctor --fix` sets it aside")


def _read_every_row(store: Store) -> None:
    for session in store.journal.sessions():
        store.journal.lines(session.info.id)
        for _ in store.journal.records(session.info.id):
            pass
    for (data,) in store._db.execute("SELECT data FROM entries UNION ALL SELECT data FROM revisions"):
        Entry.from_data(json.loads(data))
    for (data,) in store._db.execute("SELECT findings FROM steps UNION ALL SELECT value FROM state"):
        json.loads(data)
