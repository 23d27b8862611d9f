"""Forgetting an entry and deleting a session: afterwards the text is in no row, no free page and no WAL frame."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from coachtui.errors import CoachError
from coachtui.memory import removal
from coachtui.memory.bank import row_of
from coachtui.memory.copies import erase_copies
from coachtui.memory.entry import Entry
from coachtui.memory.graph import ENTRY, EPISODE
from coachtui.memory.marks import by_person
from coachtui.memory.store import Store


class NotWiped(CoachError):
    """The rows are gone, but old copies of them are still in the files."""


class Deleted(NamedTuple):
    sessions: tuple[str, ...]
    erased: tuple[str, ...]
    """The project's entries that these sessions had brought."""
    reverted: tuple[str, ...]
    """Older entries that they had reworded, and that are now as they were before."""


def forgotten_with(store: Store, entry: Entry) -> list[Entry]:
    """The entry, then those that are the same thing in another session, or rest on the very same words."""
    rows = store._db.execute(
        "SELECT data FROM entries WHERE n != ?1 AND (key = ?2 OR (?3 != '' AND json_extract(data, '$.quote') = ?3))",
        (row_of(entry.id), entry.key if _names_a_thing(entry) else None, entry.quote),
    )
    return [entry, *(Entry.from_data(json.loads(data)) for (data,) in rows)]


def forget(store: Store, entries: Sequence[Entry]) -> None:
    """Erase entries with every copy of their words, and keep them from being learnt again."""
    versions = [*entries, *(revision.entry for entry in entries for revision in store.bank.revisions(entry.id))]
    passages = {passage for version in versions for passage in (version.text, version.quote)}
    # An item of a list is quoted behind the list's heading, but is not next to it in the message.
    passages |= {v.quote.partition(": ")[2] for v in versions if v.source == "user" and v.session}
    with store.transaction():
        for entry in entries:
            removal.remove_entry(store, entry.id)
            if _names_a_thing(entry):
                removal.bar(store, entry.key)
        erase_copies(store, {entry.id: 0 for entry in entries}, passages)
    wipe(store)


def delete_sessions(store: Store, wanted: Iterable[str]) -> Deleted:
    """Erase sessions, those of their sub-agents, and what they put into the project's memory."""
    db, names = store._db, set(wanted)
    since: dict[str, int] = {}
    with store.transaction():
        sessions = [s for (s,) in db.execute("SELECT id FROM sessions") if {s, s.partition("/")[0]} & names]
        for session in sessions:
            steps = {seq for (seq,) in db.execute("SELECT seq FROM steps WHERE session = ?", (session,))}
            since = _take_back(store, steps) | since
            for seq in steps:
                removal.remove_edges(store, f"{EPISODE}{seq}")
            while not removal.remove_some_of(store, session, 10_000):
                pass
            db.execute("DELETE FROM traits WHERE session = ?", (session,))
            db.execute("DELETE FROM edges WHERE owner = ?", (session,))
        erase_copies(store, since, ())
        # The rules of AGENTS.md may have gone with the session that first read it, so it is read afresh.
        db.execute("DELETE FROM state WHERE key = 'instructions'")
        reverted = tuple(entry_id for entry_id in since if store.bank.get(entry_id))
    wipe(store)
    return Deleted(tuple(sessions), tuple(entry_id for entry_id in since if entry_id not in reverted), reverted)


def wipe(store: Store) -> None:
    """Clear the files of what deleted rows leave behind: search tokens, slack in pages, and the WAL."""
    if not store.path:
        return
    try:
        store._db.execute("INSERT INTO search (search) VALUES ('rebuild')")
        store._db.execute("VACUUM")
        busy = store._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        trouble = "another process is reading the store" if busy else ""
    except sqlite3.OperationalError as error:
        trouble = str(error)
    if trouble:
        raise NotWiped(
            f"removed from memory, but old copies are still in {store.path} ({trouble}); "
            "`coachtui sessions prune` wipes them"
        )


def _names_a_thing(entry: Entry) -> bool:
    """The key of a status line or a passing guess means something else in another session."""
    return not (entry.owner and entry.source == "inferred")


def _wording(entry: Entry) -> tuple[object, ...]:
    return entry.text, entry.quote, entry.entities, entry.data, entry.retired


def _take_back(store: Store, steps: set[int]) -> dict[str, int]:
    """Put the project's entries back to before these steps reworded them. Returns the step at which each was."""
    since = {}
    changes = store.bank.changes(min(steps), max(steps)) if steps else []
    for entry_id in dict.fromkeys(c.entry.id for c in changes if c.seq in steps and not c.entry.owner):
        history = store.bank.revisions(entry_id)
        for index, (seq, _, author, entry) in enumerate(history):
            before = history[index - 1].entry if index else None
            if seq in steps and author != "person" and (before is None or _wording(before) != _wording(entry)):
                since[entry_id] = seq
                _revert(store, history[-1].entry, before, index)
                break
    return since


def _revert(store: Store, entry: Entry, before: Entry | None, revisions_kept: int) -> None:
    if before is None:
        removal.remove_entry(store, entry.id)
        return
    store._db.execute(
        "DELETE FROM revisions WHERE n IN (SELECT n FROM revisions WHERE entry = ? ORDER BY n LIMIT -1 OFFSET ?)",
        (row_of(entry.id), revisions_kept),
    )
    removal.remove_edges(store, ENTRY + entry.id)
    restored = before._replace(pinned=entry.pinned, muted=entry.muted, votes=entry.votes)
    # Given an old text that differs, the bank indexes the entry afresh.
    store.bank.put(restored, entry._replace(text=""), by_person(store), "revert")
