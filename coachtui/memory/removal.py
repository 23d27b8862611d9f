"""Taking rows out of the store, for erasure and retention. Callers hold the transaction."""

from coachtui.memory.bank import row_of
from coachtui.memory.graph import ENTRY
from coachtui.memory.store import Store
from coachtui.text import digest

# Keys of the project's own working state, which belongs to no session.
UNDO = "undo"
SWEEP = "sweep"


def remove_edges(store: Store, node: str) -> None:
    """All of a node's edges, ended ones too."""
    ends = store._db.execute("SELECT DISTINCT target, owner FROM edges WHERE source = ?", (node,)).fetchall()
    store._db.executemany(
        "DELETE FROM edges WHERE source = ? AND owner = ? AND target = ?", [(*end, node) for end in ends]
    )
    store._db.execute("DELETE FROM edges WHERE source = ?", (node,))


def remove_entry(store: Store, entry_id: str) -> None:
    row = (row_of(entry_id),)
    store._db.execute("DELETE FROM entries WHERE n = ?", row)
    store._db.execute("DELETE FROM revisions WHERE entry = ?", row)
    store._db.execute("DELETE FROM search WHERE rowid = ?", row)
    remove_edges(store, ENTRY + entry_id)


def remove_some_of(store: Store, session: str, limit: int) -> bool:
    """Remove up to `limit` of a session's steps or own entries, or else the session. True once it is gone.

    Its traits and edges are left to the caller, since no index leads from a session to them.
    """
    db = store._db
    steps = db.execute("SELECT seq FROM steps WHERE session = ? LIMIT ?", (session, limit)).fetchall()
    db.executemany("DELETE FROM steps WHERE seq = ?", steps)
    db.executemany("DELETE FROM marks WHERE seq = ?", steps)
    if len(steps) == limit:
        return False
    own = db.execute("SELECT substr(part, 1, 1) || n FROM entries WHERE owner = ? LIMIT ?", (session, limit)).fetchall()
    for (entry_id,) in own:
        remove_entry(store, entry_id)
    if len(own) == limit:
        return False
    db.execute("DELETE FROM state WHERE session = ?", (session,))
    db.execute("DELETE FROM said WHERE session = ?", (session,))
    db.execute("DELETE FROM sessions WHERE id = ?", (session,))
    bar(store, f"session {session}")
    return True


def bar(store: Store, key: str) -> None:
    """Keep something from being learnt again. Only a digest of its key stays."""
    store._db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (digest(key),))


def was_removed(store: Store, session: str) -> bool:
    return store.bank.is_forgotten(f"session {session}")
