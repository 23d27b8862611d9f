"""What the screens, the coached shell and completion ask of a store. The coach itself needs none of it."""

import json
import re
from typing import NamedTuple

from coachtui.memory.bank import row_of
from coachtui.memory.store import Store

_MATCH = r"""
    SELECT {pick}(number) FROM steps WHERE session = :session AND (number - :after) * :direction > 0 AND (
        json_extract(decision, '$.reminder[2]') LIKE :pattern ESCAPE '\' OR EXISTS (
            SELECT 1 FROM json_tree(event)
            WHERE type = 'text' AND fullkey NOT IN ('$.type', '$.id') AND atom LIKE :pattern ESCAPE '\'))
"""
_REVISIONS = """
    SELECT r.n, r.entry, e.part, r.seq, json_extract(r.data, '$.retired') != ''
    FROM revisions r {join} entries e ON e.n = r.entry WHERE e.owner = ? AND r.n > ? ORDER BY r.n
"""
# Each sighting raises an entry's support, so the first revision at each count is the one that a sighting made.
_SIGHTINGS = """
    SELECT session, number, at, (
        SELECT count(*) FROM sessions WHERE rowid <= (SELECT rowid FROM sessions WHERE id = steps.session)
    ) FROM steps WHERE seq IN (
        SELECT min(seq) FROM revisions WHERE entry = ?1 AND seq <= ?2 GROUP BY json_extract(data, '$.support')
        INTERSECT SELECT seq FROM revisions WHERE entry = ?1 AND author != 'person'
    ) GROUP BY session, number ORDER BY max(seq) DESC LIMIT ?3
"""


class Sighting(NamedTuple):
    """A step that made an entry or bore it out."""

    session: str
    number: int
    at: float
    nth: int
    """Its session's place among `Journal.sessions`, from 1."""


class Changed(NamedTuple):
    """A revision, without the decoding of its entry."""

    revision: int
    entry: int
    part: str
    seq: int
    retired: bool


def step_with_text(store: Store, text: str, session: str, after: int, direction: int) -> int | None:
    """The number of the nearest step, in that direction, that has the text. ASCII letters match in either case."""
    pattern = "%" + re.sub(r"([%_\\])", r"\\\1", text) + "%"
    values = {"session": session, "after": after, "direction": direction, "pattern": pattern}
    query = _MATCH.format(pick="min" if direction > 0 else "max")
    number: int | None = store._db.execute(query, values).fetchone()[0]
    return number


def changes_since(store: Store, owner: str, revision: int) -> tuple[list[Changed], int]:
    """The later revisions of an owner's entries, and the number of the latest revision of all."""
    latest = store._db.execute("SELECT coalesce(max(n), 0) FROM revisions").fetchone()[0]
    # CROSS makes SQLite start from the few new revisions, not from the owner's many entries.
    rows = store._db.execute(_REVISIONS.format(join="CROSS JOIN" if revision else "JOIN"), (owner, revision))
    changes = list(map(Changed._make, rows))
    return changes, max(latest, changes[-1].revision if changes else 0)


def sightings(store: Store, entry_id: str, until: int, limit: int) -> list[Sighting]:
    """Those up to step `until` that the journal still has, the latest first."""
    return list(map(Sighting._make, store._db.execute(_SIGHTINGS, (row_of(entry_id), until, limit))))


def has_forgotten(store: Store) -> bool:
    return bool(store._db.execute("SELECT 1 FROM forgotten LIMIT 1").fetchone())


def commands_of_host(store: Store, host: str, limit: int) -> list[str]:
    """Newest first."""
    rows = store._db.execute(
        "SELECT event FROM steps WHERE type = 'action' "
        "AND session IN (SELECT id FROM sessions WHERE json_extract(info, '$.host') = ?) ORDER BY seq DESC LIMIT ?",
        (host, limit),
    )
    return [json.loads(event).get("command", "") for (event,) in rows]


def entry_texts(store: Store) -> list[tuple[str, str]]:
    """The ids and texts of the newest live entries, the project's first. Never status."""
    return store._db.execute(
        "SELECT substr(part, 1, 1) || n, json_extract(data, '$.text') FROM entries WHERE live AND part != 'status' "
        "ORDER BY owner != '', n DESC LIMIT 2000"
    ).fetchall()


def session_titles(store: Store) -> list[tuple[str, str]]:
    """By id, the latest first."""
    return store._db.execute("SELECT id, json_extract(info, '$.title') FROM sessions ORDER BY updated DESC").fetchall()
