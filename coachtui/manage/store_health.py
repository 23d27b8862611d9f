"""Examining a store that may be damaged, and moving such a one out of the way."""

import os
import sqlite3
import time

from coachtui.errors import CoachError
from coachtui.memory import schema
from coachtui.memory.soundness import verify
from coachtui.memory.store import Store
from coachtui.memory.troubles import explained

_WAIT_SECONDS = 2.0


def examine(path: str) -> str:
    """A line on a sound store. Raises DamagedStore, or CoachError for one that cannot be examined."""
    if not os.path.lexists(path):
        return "none yet"
    with Store.open(path, _WAIT_SECONDS) as store:
        verify(store)
        try:
            sessions, entries = store.counts()
            with store.transaction():
                pass
        except sqlite3.Error as error:
            raise explained(error, path) from error
    size = os.path.getsize(path) / 1e6
    return f"integrity ok, format {schema.VERSION}, {size:.1f} MB; sessions: {sessions}, entries: {entries}"


def set_aside(path: str) -> str:
    """Rename a store and its side files, which stay a set that SQLite's recovery tools can read."""
    stem = kept = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
    number = 1
    while os.path.lexists(kept):
        number += 1
        kept = f"{stem}-{number}"
    # The log goes first: left behind, it would be played into the new store.
    for suffix in ("-wal", "-shm", "-journal", ""):
        if os.path.lexists(path + suffix):
            os.rename(path + suffix, kept + suffix)
    return kept


def provider_faults(path: str, limit: int) -> list[tuple[float, str]]:
    """The latest steps at which the coach could not tell, with their times. None from a store that does not open."""
    if not os.path.exists(path):
        return []
    try:
        with Store.open(path, _WAIT_SECONDS) as store:
            return [(step.at, step.decision.fault) for step in store.journal.spoken("fault", limit=limit)]
    except (CoachError, sqlite3.Error, ValueError, LookupError, TypeError):
        return []
