"""The bank: its present entries, and every earlier state of each."""

import json
import marshal
import re
import sqlite3
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from coachtui.errors import CoachError
from coachtui.memory.entry import (
    Author,
    Entry,
    Operation,
    Origin,
    Part,
    Retire,
    Revise,
    Revision,
    Save,
    SaveKnowledge,
    SaveProcedure,
    UpdateStatus,
)
from coachtui.memory.graph import ENTRY, Graph
from coachtui.memory.redaction import redact, redact_data
from coachtui.text import digest

MAX_TEXT = 4_000
MAX_ENTITIES = 32
_OF_KIND = "SELECT n, data FROM entries WHERE owner = ?1 AND kind = ?2 AND live = 1 ORDER BY n DESC LIMIT ?3"
_OF_KIND_AND_SHARED = f"""SELECT * FROM ({_OF_KIND}) UNION ALL SELECT * FROM ({_OF_KIND.replace("?1", "''")})"""
_NEAR = f"""
    SELECT entry FROM revisions WHERE seq >= (
        SELECT min(seq) FROM (SELECT seq FROM steps WHERE session = :session ORDER BY seq DESC LIMIT :events)
    )
    UNION ALL
    SELECT substr(target, {len(ENTRY) + 2}) + 0 FROM json_each(:entities) CROSS JOIN edges ON source = value
    WHERE owner IN ('', :session) AND until IS NULL AND target GLOB '{ENTRY}*'
"""
_AT_HAND = f"""
    SELECT data FROM entries NOT INDEXED WHERE kind = :kind AND live AND owner IN ('', :session) AND n IN ({_NEAR})
    ORDER BY n DESC LIMIT :limit
"""
_KINDS_AT_HAND = f"SELECT kind FROM ({_NEAR}) CROSS JOIN entries ON n = entry WHERE live"


class Refused(CoachError):
    """An operation that the bank does not allow."""


def row_of(entry_id: str) -> int:
    """The row number in an entry's id; 0, which no row has, for anything else."""
    digits = entry_id[1:]
    return int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 18 else 0


def _load(data: str) -> Entry:
    return Entry._make(marshal.loads(_packed(data)))


@lru_cache(maxsize=512)
def _packed(data: str) -> bytes:
    """Step after step reads the same entries. This is quicker to read than JSON, and each reader still gets a copy."""
    fields: list[Any] = list(Entry.from_data(json.loads(data)))
    return marshal.dumps(fields)


class Bank:
    def __init__(self, db: sqlite3.Connection, graph: Graph) -> None:
        self._db = db
        self._graph = graph

    def get(self, entry_id: str, at: int | None = None) -> Entry | None:
        """An entry, live or retired: now, or as it was after step `at`."""
        if at is None:
            row = self._db.execute("SELECT data FROM entries WHERE n = ?", (row_of(entry_id),)).fetchone()
        else:
            row = self._db.execute(
                "SELECT data FROM revisions WHERE entry = ? AND seq <= ? ORDER BY seq DESC, n DESC LIMIT 1",
                (row_of(entry_id), at),
            ).fetchone()
        entry = _load(row[0]) if row else None
        return entry if entry and entry.id == entry_id else None

    def get_all(self, entry_ids: Sequence[str], at: int | None = None) -> list[Entry]:
        """Those of some entries that exist, in the order given."""
        if at is not None:
            return [entry for entry_id in entry_ids if (entry := self.get(entry_id, at))]
        rows = self._db.execute(
            "SELECT data FROM json_each(?) CROSS JOIN entries ON n = value", (json.dumps(list(map(row_of, entry_ids))),)
        )
        wanted = set(entry_ids)
        return [entry for (data,) in rows if (entry := _load(data)).id in wanted]

    def find(self, key: str, owner: str = "") -> Entry | None:
        row = self._db.execute("SELECT data FROM entries WHERE owner = ? AND key = ?", (owner, key)).fetchone()
        return _load(row[0]) if row else None

    def owners_of(self, key: str, limit: int = 10) -> list[str]:
        """Some of the sessions that have, or had, an entry of their own with this key."""
        query = "SELECT owner FROM entries CROSS JOIN sessions ON owner = id WHERE key = ? LIMIT ?"
        return [owner for (owner,) in self._db.execute(query, (key, limit))]

    def of_kind(self, kind: str, session: str, limit: int = 200, shared: bool = True) -> list[Entry]:
        """The newest live entries of a kind that a session owns, and the project's `shared` ones, oldest first."""
        rows = self._db.execute(_OF_KIND_AND_SHARED if shared and session else _OF_KIND, (session, kind, limit))
        return [_load(data) for _, data in sorted(rows)]

    def at_hand(self, kind: str, session: str, entities: Sequence[str], events: int, limit: int = 200) -> list[Entry]:
        """Those of `of_kind` that name one of the entities, or changed during the session's last `events`."""
        values = {"kind": kind, "session": session, "entities": json.dumps(entities), "events": events, "limit": limit}
        return [_load(data) for (data,) in reversed(self._db.execute(_AT_HAND, values).fetchall())]

    def kinds_at_hand(self, session: str, entities: Sequence[str], events: int) -> set[str]:
        """For any other kind, `at_hand` finds nothing."""
        values = {"session": session, "entities": json.dumps(entities), "events": events}
        return {kind for (kind,) in self._db.execute(_KINDS_AT_HAND, values)}

    def owned_by(self, owner: str) -> list[Entry]:
        rows = self._db.execute("SELECT data FROM entries WHERE owner = ? AND live ORDER BY n", (owner,))
        return [_load(data) for (data,) in rows]

    def entries(self, session: str | None = None, at: int | None = None, retired: bool = False) -> list[Entry]:
        """What a session can see (every session's, for None): now, or as it was after step `at`."""
        data = (
            "data"
            if at is None
            else "(SELECT data FROM revisions r WHERE entry = e.n AND seq <= :at ORDER BY seq DESC, r.n DESC LIMIT 1)"
        )
        where = "" if session is None else "WHERE owner IN ('', :session)"
        rows = self._db.execute(f"SELECT {data} FROM entries e {where} ORDER BY n", {"at": at, "session": session})
        found = (_load(data) for (data,) in rows if data)
        return [entry for entry in found if retired or not entry.retired]

    def revisions(self, entry_id: str) -> list[Revision]:
        return self._revisions("entry = ?", (row_of(entry_id),))

    def last_change(self, entry_id: str) -> tuple[Author, str, float]:
        """Who changed an entry last, with that step's session and time if the journal still has it."""
        author, session, at = self._db.execute(
            "SELECT author, session, at FROM revisions LEFT JOIN steps USING (seq) "
            "WHERE entry = ? ORDER BY seq DESC, n DESC LIMIT 1",
            (row_of(entry_id),),
        ).fetchone()
        return author, session or "", at or 0

    def changes(self, first: int, last: int) -> list[Revision]:
        """What the steps from `first` to `last` did to the bank."""
        return self._revisions("seq BETWEEN ? AND ?", (first, last))

    def _revisions(self, where: str, values: tuple[int, ...]) -> list[Revision]:
        rows = self._db.execute(f"SELECT seq, operation, author, data FROM revisions WHERE {where} ORDER BY n", values)
        return [Revision(seq, operation, author, _load(data)) for seq, operation, author, data in rows]

    def search(self, text: str, session: str | None = None, limit: int = 10) -> list[tuple[Entry, float]]:
        """Live entries that share words with the text, with their BM25 score, best first. Never status."""
        words = list(dict.fromkeys(re.findall(r"[^\W_]{2,40}", text[:2000].lower())))[:32]
        if not words:
            return []
        rows = self._db.execute(
            "SELECT data, -rank FROM search JOIN entries ON n = search.rowid "
            "WHERE search MATCH ?1 AND (?2 IS NULL OR owner IN ('', ?2)) ORDER BY rank LIMIT ?3",
            (" OR ".join(f'"{word}"' for word in words), session, limit),
        )
        return [(_load(data), score) for data, score in rows]

    def apply(self, operations: Iterable[Operation], origin: Origin) -> list[Entry]:
        """Carry out operations inside the caller's transaction, and return the entries that they changed."""
        changed = (self._apply(operation, origin) for operation in operations)
        return [entry for entry in changed if entry]

    def _apply(self, operation: Operation, origin: Origin) -> Entry | None:
        match operation:
            case SaveKnowledge():
                return self._save("knowledge", operation, origin)
            case SaveProcedure():
                return self._save("procedural", operation, origin)
            case UpdateStatus(key, text):
                return self._update_status(key, text, origin)
            case Retire(entry_id, why):
                return self._revise(Revise(entry_id, retired=why or "retired"), origin, "retire")
            case Revise():
                return self._revise(operation, origin, "revise")
        raise Refused(f"{type(operation).__name__} is not a bank operation")

    def _save(self, part: Part, save: Save, origin: Origin) -> Entry | None:
        if save.source == "user" and not (origin.spoken_by_person or origin.author == "person"):
            raise Refused("only a person's words can be saved as the user's")
        if save.scope not in ("request", "session", "project") or not (save.kind and save.key and save.text):
            raise Refused("an entry needs a kind, a key, a text and a known scope")
        key = redact(save.key[:MAX_TEXT])
        if origin.author != "person" and self.is_forgotten(key):
            return None
        entry = Entry(
            "",
            part,
            save.kind,
            key,
            redact(save.text)[:MAX_TEXT],
            _clean(save.entities),
            redact_data(dict(save.data)),
            save.scope,
            save.source,
            redact(save.quote)[:MAX_TEXT],
            origin.session,
            origin.number,
            origin.seq,
            origin.at,
            open=save.open,
        )
        if old := self.find(key, entry.owner):
            if old.part != part:
                raise Refused(f"the key of {old.id} belongs to the {old.part} part")
            entry = entry._replace(
                id=old.id,
                support=old.support + 1,
                against=old.against,
                pinned=old.pinned,
                muted=old.muted,
                votes=old.votes,
            )
        return self.put(_keeping_words(entry, old, origin), old, origin, "save")

    def _update_status(self, key: str, text: str, origin: Origin) -> Entry | None:
        old = self.find(f"status:{key}", origin.session)
        if not text:
            return self._apply(Retire(old.id, "cleared"), origin) if old and not old.retired else None
        if old and not old.retired and old.text == text:
            return None
        return self._save("status", Save(key, f"status:{key}", text, scope="session", source="inferred"), origin)

    def _revise(self, revise: Revise, origin: Origin, name: str) -> Entry | None:
        old = self.get(revise.id)
        if old is None:
            raise Refused(f"there is no entry {revise.id}")
        if origin.author != "person":
            if revise.pinned is not None or revise.muted is not None or revise.votes:
                raise Refused("only a person pins, mutes or marks an entry")
            if old.pinned and (revise.retired or revise.text):
                return None
        entry = old._replace(
            text=redact(revise.text)[:MAX_TEXT] if revise.text else old.text,
            data={**old.data, **redact_data(dict(revise.data or {}))},
            entities=old.entities if revise.entities is None else _clean(revise.entities),
            support=old.support + revise.support,
            against=old.against + revise.against,
            at=max(old.at, origin.at) if revise.support > 0 else old.at,
            open=old.open if revise.open is None else revise.open,
            retired=old.retired if revise.retired is None else redact(revise.retired),
            pinned=old.pinned if revise.pinned is None else revise.pinned,
            muted=old.muted if revise.muted is None else revise.muted,
            votes=old.votes + revise.votes,
        )
        entry = _keeping_words(entry, old, origin)
        return None if entry == old else self.put(entry, old, origin, name)

    def put(self, entry: Entry, old: Entry | None, origin: Origin, operation: str) -> Entry:
        """Write a whole entry, already redacted, in the place of `old`. For the operations, undo and import."""
        if old is None:
            cursor = self._db.execute(
                "INSERT INTO entries VALUES (NULL, ?, ?, ?, '', 1, '')", (entry.owner, entry.key, entry.part)
            )
            entry = entry._replace(id=f"{entry.part[0]}{cursor.lastrowid}")
        row, data = row_of(entry.id), json.dumps(entry.as_data())
        self._db.execute(
            "UPDATE entries SET kind = ?, live = ?, data = ? WHERE n = ?", (entry.kind, not entry.retired, data, row)
        )
        self._db.execute(
            "INSERT INTO revisions VALUES (NULL, ?, ?, ?, ?, ?)", (row, origin.seq, operation, origin.author, data)
        )
        # Status is in neither index, so no way of recall can reach it.
        if entry.part != "status" and (old is None or _indexed(old) != _indexed(entry)):
            self._db.execute("DELETE FROM search WHERE rowid = ?", (row,))
            if not entry.retired:
                self._db.execute("INSERT INTO search (rowid, text) VALUES (?, ?)", (row, entry.text))
            self._graph.place(entry, origin.seq)
        return entry

    def forget_as(self, other: "Bank") -> None:
        """Keep from being learnt here all that another bank has forgotten."""
        self._db.executemany("INSERT INTO forgotten VALUES (?)", other._db.execute("SELECT digest FROM forgotten"))

    def is_forgotten(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM forgotten WHERE digest = ?", (digest(key),)).fetchone())


def _keeping_words(entry: Entry, old: Entry | None, origin: Origin) -> Entry:
    """Seeing a failure again does not undo a person's wording of it."""
    worded = old.data.get("worded") if old and origin.author != "person" else None
    return entry._replace(text=worded, data={**entry.data, "worded": worded}) if worded else entry


def _clean(entities: Iterable[str]) -> tuple[str, ...]:
    if isinstance(entities, str) or not all(":" in entity for entity in entities):
        raise Refused("entities are names such as `program:git`")
    return tuple(dict.fromkeys(redact(entity)[:300] for entity in entities))[:MAX_ENTITIES]


def _indexed(entry: Entry) -> tuple[object, ...]:
    return entry.text, entry.entities, bool(entry.retired)
