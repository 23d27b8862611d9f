"""The append-only record of sessions, from which every view is drawn."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from coachtui import events
from coachtui.events import Action, Brief, Event, Recording, Result, SessionInfo
from coachtui.memory.decision import Decision
from coachtui.text import one_line


class SessionRow(NamedTuple):
    info: SessionInfo
    started: float
    updated: float
    steps: int
    reminders: int


class Line(NamedTuple):
    """As much of an event as a list needs; ten thousand are read in a blink."""

    seq: int
    number: int
    type: str
    label: str
    failed: bool
    spoke: str
    """`before`, `after`, `shadow`, `fault`, or empty."""
    remark: str
    """`overrides`, `notice` or `brief`: the first of these that its decision has, if any."""


class Journalled(NamedTuple):
    seq: int
    session: str
    number: int
    """An action and its result share one."""
    at: float
    event: Event
    decision: Decision


class Stored(NamedTuple):
    """A step with its parts still in JSON."""

    seq: int
    session: str
    number: int
    at: float
    event: str
    findings: str
    action: str | None
    """The event that a result answers."""


class Run(NamedTuple):
    """A finished action that had some trait."""

    seq: int
    session: str
    signature: str
    """Of its failure; empty if it worked."""


_RECORD = "SELECT seq, session, number, at, event, decision FROM steps"
_STORED = """
    SELECT seq, session, number, at, event, findings, (
        SELECT event FROM steps WHERE own.type = 'result' AND session = own.session AND call = own.call
        AND type = 'action' AND seq < own.seq ORDER BY seq DESC LIMIT 1
    ) FROM steps own WHERE seq = ?
"""
_REMARK = " ".join(f"""WHEN instr(decision, '"{name}": ') THEN '{name}'""" for name in ("overrides", "notice", "brief"))
_LINE = f"SELECT seq, number, type, label, failed, spoke, CASE {_REMARK} ELSE '' END FROM steps"
_SESSION = "SELECT info, started, updated, steps, reminders FROM sessions"


def label_of(event: Event) -> str:
    if isinstance(event, Action):
        subject = " ".join(event.paths) or (json.dumps(dict(event.args), ensure_ascii=False) if event.args else "")
        return one_line(event.command if event.tool == events.SHELL else f"{event.tool} {subject}", 160)
    return one_line(getattr(event, "path", "") or getattr(event, "text", ""), 160)


def _record(row: tuple[Any, ...]) -> Journalled:
    seq, session, number, at, event, decision = row
    return Journalled(
        seq, session, number, at, events.decode(json.loads(event)), Decision.from_data(json.loads(decision or "{}"))
    )


def _session(row: tuple[Any, ...]) -> SessionRow:
    return SessionRow(_info(row[0]), *row[1:])


@lru_cache(maxsize=8)  # every event asks for its session's
def _info(data: str) -> SessionInfo:
    return SessionInfo(**json.loads(data))


class Journal:
    """Writers hand in redacted events, inside a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def begin(self, info: SessionInfo, at: float) -> None:
        self._db.execute(
            "INSERT INTO sessions (id, info, started, updated) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET info = excluded.info",
            (info.id, json.dumps(info._asdict()), info.started or at, at),
        )

    def append(
        self, session: str, number: int, event: Event, at: float, findings: Mapping[str, Any], error: str
    ) -> int:
        """Add an event and return its `seq`. `error` is the line that says why a result is a failure."""
        self._db.execute(
            "UPDATE sessions SET updated = max(updated, ?), steps = max(steps, ?) WHERE id = ?", (at, number, session)
        )
        cursor = self._db.execute(
            "INSERT INTO steps (session, number, type, call, at, label, failed, findings, event) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                session,
                number,
                events.type_of(event),
                event.id if isinstance(event, Action | Result) else "",
                at,
                one_line(error, 160) or label_of(event),
                bool(error),
                json.dumps(findings),
                json.dumps(events.encode(event)),
            ),
        )
        return cursor.lastrowid or 0

    def decide(self, session: str, seq: int, decision: Decision) -> None:
        spoke = "fault" if decision.fault else ""
        if decision.reminder:
            spoke = "shadow" if decision.shadow else decision.reminder.when
            self._db.execute("UPDATE sessions SET reminders = reminders + 1 WHERE id = ?", (session,))
        self._db.execute(
            "UPDATE steps SET spoke = ?, decision = ? WHERE seq = ?", (spoke, json.dumps(decision.as_data()), seq)
        )

    def add_brief(self, session: str, brief: Brief) -> None:
        """To the session's latest step."""
        if record := self.record(self.last_seq_of(session)):
            decision = json.dumps(record.decision._replace(brief=brief).as_data())
            self._db.execute("UPDATE steps SET decision = ? WHERE seq = ?", (decision, record.seq))

    def last_seq(self) -> int:
        row = self._db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'steps'").fetchone()
        return int(row[0]) if row else 0

    def session(self, session: str) -> SessionRow | None:
        row = self._db.execute(f"{_SESSION} WHERE id = ?", (session,)).fetchone()
        return _session(row) if row else None

    def sessions(self) -> list[SessionRow]:
        """In the order in which they were first seen."""
        return [_session(row) for row in self._db.execute(f"{_SESSION} ORDER BY rowid")]

    def lines(self, session: str, after: int = 0) -> list[Line]:
        rows = self._db.execute(f"{_LINE} WHERE session = ? AND seq > ? ORDER BY seq", (session, after))
        return list(map(Line._make, rows))

    def record(self, seq: int) -> Journalled | None:
        row = self._db.execute(f"{_RECORD} WHERE seq = ?", (seq,)).fetchone()
        return _record(row) if row else None

    def stored(self, seq: int) -> Stored | None:
        row = self._db.execute(_STORED, (seq,)).fetchone()
        return Stored(*row) if row else None

    def records(self, session: str, after: int = 0) -> Iterator[Journalled]:
        return map(_record, self._db.execute(f"{_RECORD} WHERE session = ? AND seq > ? ORDER BY seq", (session, after)))

    def recording(self, session: str) -> Recording | None:
        """A stored session in the form in which logs are read, so that it can be replayed."""
        found = self.session(session)
        return found and Recording(found.info, tuple(r.event._replace(at=r.at) for r in self.records(session)))

    def call(self, session: str, call: str, event_type: str = "action", before: int = 2**62) -> Journalled | None:
        """The latest action, or result, with this id."""
        row = self._db.execute(
            f"{_RECORD} WHERE session = ? AND call = ? AND type = ? AND seq < ? ORDER BY seq DESC LIMIT 1",
            (session, call, event_type, before),
        ).fetchone()
        return _record(row) if row else None

    def proposal(self, session: str, call: str) -> tuple[int, Event, dict[str, Any]] | None:
        """Of the latest action with this id: its number, itself and its findings."""
        row = self._db.execute(
            "SELECT number, event, findings FROM steps WHERE session = ? AND call = ? AND type = 'action' "
            "ORDER BY seq DESC LIMIT 1",
            (session, call),
        ).fetchone()
        return (row[0], events.decode(json.loads(row[1])), json.loads(row[2])) if row else None

    def unanswered(self, session: str, limit: int) -> list[Journalled]:
        """The unbroken row of actions at a session's end, less those that were held, oldest first."""
        rows = self._db.execute(
            "SELECT seq, type, spoke FROM steps WHERE session = ? ORDER BY seq DESC LIMIT ?", (session, limit)
        )
        seqs = [seq for seq, _, spoke in takewhile(lambda row: row[1] == "action", rows) if spoke != "before"]
        rows.close()
        return [record for seq in reversed(seqs) if (record := self.record(seq))]

    def spoken(self, how: str, after: int = 0, limit: int = -1) -> Iterator[Journalled]:
        """The steps of every session whose `Line.spoke` is this, newest first."""
        query = f"{_RECORD} WHERE spoke = ? AND seq > ? ORDER BY seq DESC LIMIT ?"
        return map(_record, self._db.execute(query, (how, after, limit)))

    def overriding(self) -> Iterator[Journalled]:
        """The steps at which a live agent went ahead against a hold."""
        return map(_record, self._db.execute(f"{_RECORD} WHERE type != 'result' AND instr(decision, '\"overrides\"')"))

    def has(self, session: str, event: Event) -> bool:
        """Whether the session has an event of this type and time."""
        query = "SELECT 1 FROM steps WHERE session = ? AND type = ? AND at = ?"
        return bool(self._db.execute(query, (session, events.type_of(event), event.at)).fetchone())

    def latest(self, session: str, event_type: str, before: int) -> int:
        """The `seq` of a session's latest earlier event of a type; 0 if there is none."""
        query = "SELECT seq FROM steps WHERE session = ? AND +type = ? AND seq < ? ORDER BY seq DESC LIMIT 1"
        return int((self._db.execute(query, (session, event_type, before)).fetchone() or (0,))[0])

    def last_seq_of(self, session: str) -> int:
        return int(self._db.execute("SELECT max(seq) FROM steps WHERE session = ?", (session,)).fetchone()[0] or 0)

    def findings(self, seq: int) -> dict[str, Any]:
        row = self._db.execute("SELECT findings FROM steps WHERE seq = ?", (seq,)).fetchone()
        return dict(json.loads(row[0])) if row else {}

    def count(self, traits: Iterable[str], run: Run) -> None:
        self._db.executemany("INSERT OR IGNORE INTO traits VALUES (?, ?, ?, ?)", [(trait, *run) for trait in traits])

    def runs(self, trait: str, before: int, limit: int, session: str | None = None) -> list[Run]:
        """The latest finished actions with a trait up to step `before`: in one session, or in any. Newest first."""
        rows = self._db.execute(
            "SELECT seq, session, signature FROM traits WHERE trait = ?1 AND seq <= ?2 "
            "AND (?3 IS NULL OR session = ?3) "
            "AND seq >= coalesce((SELECT min(seq) FROM steps WHERE session = ?3), 0) ORDER BY seq DESC LIMIT ?4",
            (trait, before, session, limit),
        )
        return list(map(Run._make, rows))

    def latest_elsewhere(self, trait: str, session: str) -> tuple[Run, float] | None:
        """The latest action with a trait in any other session, going by its time, and that time."""
        row = self._db.execute(
            "SELECT seq, traits.session, signature, at FROM traits JOIN steps USING (seq) "
            "WHERE trait = ? AND traits.session != ? ORDER BY at DESC, seq DESC LIMIT 1",
            (trait, session),
        ).fetchone()
        return (Run(*row[:3]), row[3]) if row else None

    def end_batch(self, session: str, agent: str) -> None:
        """The calls that were sent together are over, so the agent reads their holds before its next one."""
        self.keep(session, f"read:{agent}", self.last_seq())

    def batch_end(self, session: str, agent: str) -> int | None:
        """The last step of the agent's latest batch; None if its host has never told of one."""
        end: int | None = self.state(session, f"read:{agent}")
        return end

    def state(self, session: str, key: str) -> Any:
        """A piece of a session's working state, or None."""
        row = self._db.execute("SELECT value FROM state WHERE session = ? AND key = ?", (session, key)).fetchone()
        return json.loads(row[0]) if row else None

    def keep(self, session: str, key: str, value: object) -> None:
        self._db.execute("INSERT OR REPLACE INTO state VALUES (?, ?, ?)", (session, key, json.dumps(value)))

    def drop(self, session: str, key: str) -> None:
        self._db.execute("DELETE FROM state WHERE session = ? AND key = ?", (session, key))

    def states(self, key: str) -> dict[str, Any]:
        """One piece of state, for each session that has it."""
        rows = self._db.execute("SELECT session, value FROM state WHERE key = ?", (key,))
        return {session: json.loads(value) for session, value in rows}
