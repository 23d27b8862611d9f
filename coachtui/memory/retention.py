"""Dropping what has grown old, in batches small enough for a hook. docs/privacy.md says what is kept how long."""

import time
from typing import Any, NamedTuple

from coachtui.memory.removal import SWEEP, remove_entry, remove_some_of
from coachtui.memory.store import Store

DAY = 86_400
MAX_STEPS = 50_000
UNCONFIRMED_DAYS = 365
HOOK_SECONDS = 0.02
_STEPS_A_BATCH = 100


class Sweep(NamedTuple):
    """A walk through a table in the order of its key, for the rows that no index leads to."""

    table: str
    key: tuple[str, ...]
    rows_a_batch: int
    outlived: str
    """`:horizon` is the oldest step that is kept."""


_SWEEPS = (
    # An entry of a session that is not here came by import.
    Sweep(
        "entries",
        ("n",),
        100,
        "CASE WHEN owner != '' THEN owner NOT IN (SELECT id FROM sessions) AND json_extract(data, '$.at') < :cutoff "
        "ELSE NOT json_extract(data, '$.pinned') AND NOT json_extract(data, '$.muted') AND CASE WHEN live "
        "THEN json_extract(data, '$.source') != 'user' AND json_extract(data, '$.at') < :unconfirmed "
        "ELSE json_extract(data, '$.at') < :cutoff END "
        "AND (SELECT max(seq) FROM revisions WHERE entry = entries.n) < :horizon END",
    ),
    Sweep("traits", ("trait", "seq"), 2000, "session NOT IN (SELECT id FROM sessions)"),
    Sweep(
        "edges",
        ("source", "owner", "target", "since"),
        2000,
        "until < :horizon OR (owner != '' AND owner NOT IN (SELECT id FROM sessions))",
    ),
    # The last revision before the horizon stays: it is the entry as the oldest kept step saw it.
    Sweep(
        "revisions",
        ("n",),
        500,
        "seq < :horizon AND EXISTS (SELECT 1 FROM revisions later WHERE later.entry = revisions.entry "
        "AND later.seq >= revisions.seq AND later.seq < :horizon AND later.n > revisions.n)",
    ),
)


class Pruned(NamedTuple):
    sessions: int
    done: bool
    """False when time ran out. The next call goes on from there."""


def prune(store: Store, days: int, seconds: float = HOOK_SECONDS, now: float | None = None) -> Pruned:
    """Do up to `seconds` of the day's pruning, and one batch at least. When it is done, a call costs one look-up."""
    now = time.time() if now is None else now
    finished = (store.journal.state("", SWEEP) or {}).get("finished")
    if not days or (finished and 0 <= now - finished < DAY):
        return Pruned(0, True)
    return _prune(store, days, now, time.monotonic() + seconds)


def prune_all(store: Store, days: int, now: float | None = None) -> int:
    """Prune to the end, whether or not it is due, and return the number of sessions dropped."""
    store.journal.keep("", SWEEP, {})
    return _prune(store, days, time.time() if now is None else now, float("inf")).sessions


def expired(store: Store, days: int, now: float) -> list[str]:
    """The sessions idle for too long, or beyond the newest MAX_STEPS steps and idle for a day. Oldest first."""
    rows = store._db.execute(
        "SELECT id FROM (SELECT id, updated, sum(steps) OVER (ORDER BY updated DESC) - steps AS newer FROM sessions) "
        "WHERE updated < ? OR (newer >= ? AND updated < ?) ORDER BY updated",
        (now - days * DAY, MAX_STEPS, now - DAY),
    )
    return [session for (session,) in rows]


def _prune(store: Store, days: int, now: float, deadline: float) -> Pruned:
    dropped = 0
    for session in expired(store, days, now):
        gone = False
        while not gone:
            with store.transaction():
                gone = remove_some_of(store, session, _STEPS_A_BATCH)
            dropped += gone
            if time.monotonic() >= deadline:
                return Pruned(dropped, False)
    while True:
        with store.transaction():
            place = _sweep_on(store, store.journal.state("", SWEEP) or {}, days, now)
            store.journal.keep("", SWEEP, place)
        if "finished" in place or time.monotonic() >= deadline:
            return Pruned(dropped, "finished" in place)


def _sweep_on(store: Store, place: dict[str, Any], days: int, now: float) -> dict[str, Any]:
    """Sweep one batch, and return where the next begins."""
    number, after = place.get("sweep", 0), place.get("after")
    sweep = _SWEEPS[number]
    key = ", ".join(sweep.key)
    values: dict[str, Any] = {
        "horizon": store._db.execute("SELECT min(seq) FROM steps").fetchone()[0] or store.journal.last_seq() + 1,
        "cutoff": now - days * DAY,
        "unconfirmed": now - max(days, UNCONFIRMED_DAYS) * DAY,
    }

    def bound(name: str, relation: str, row: Any) -> str:
        values.update({f"{name}{i}": value for i, value in enumerate(row or ())})
        return f"({key}) {relation} ({', '.join(f':{name}{i}' for i in range(len(row)))})" if row else "1"

    start = bound("after", ">", after)
    last = store._db.execute(
        f"SELECT {key} FROM {sweep.table} WHERE {start} ORDER BY {key} LIMIT 1 OFFSET {sweep.rows_a_batch - 1}", values
    ).fetchone()
    rows = f"FROM {sweep.table} WHERE {start} AND {bound('last', '<=', last)} AND ({sweep.outlived})"
    if sweep.table == "entries":
        for (entry_id,) in store._db.execute(f"SELECT substr(part, 1, 1) || n {rows}", values).fetchall():
            remove_entry(store, entry_id)
    else:
        store._db.execute(f"DELETE {rows}", values)
    if last:
        return {"sweep": number, "after": last}
    return {"sweep": number + 1} if number + 1 < len(_SWEEPS) else {"finished": now}
