"""The bank at any step, fast enough for a held-down key.

`Bank.entries(at=...)` decodes every entry. A side pane needs counts and a few entries, so this keeps an index of the
revisions and leaves the decoding to whoever shows one.
"""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from coachtui.memory.store import Store

_REVISIONS = """
    SELECT r.n, r.entry, e.part, r.seq, json_extract(r.data, '$.retired') != ''
    FROM revisions r {join} entries e ON e.n = r.entry WHERE e.owner = ? AND r.n > ? ORDER BY r.n
"""


class Standing(NamedTuple):
    seq: int
    """Of its latest change."""
    id: str
    change: str
    """`+`, `~` or `−` if the step added, changed or retired it."""


@dataclass(slots=True)
class _History:
    part: str
    id: str
    seqs: list[int] = field(default_factory=list)
    retired: list[bool] = field(default_factory=list)


class BankHistory:
    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._owners: dict[str, dict[int, _History]] = {}
        self._read: dict[str, int] = {}

    def reset(self) -> None:
        """After something was erased."""
        self._owners.clear()
        self._read.clear()

    def _histories(self, owner: str) -> Collection[_History]:
        histories, read = self._owners.setdefault(owner, {}), self._read.get(owner, 0)
        latest = self._db.execute("SELECT coalesce(max(n), 0) FROM revisions").fetchone()[0]
        # CROSS makes SQLite start from the few new revisions, not from the owner's many entries.
        query = _REVISIONS.format(join="CROSS JOIN" if read else "JOIN")
        for revision, entry, part, seq, retired in self._db.execute(query, (owner, read)):
            history = histories.get(entry) or histories.setdefault(entry, _History(part, f"{part[0]}{entry}"))
            place = bisect_right(history.seqs, seq)
            history.seqs.insert(place, seq)
            history.retired.insert(place, retired)
            latest = max(latest, revision)
        self._read[owner] = latest
        return histories.values()

    def at(self, session: str, seqs: list[int]) -> dict[str, list[Standing]]:
        """Each part after a step with these events, the latest change first, with what the step has just retired."""
        parts: dict[str, list[Standing]] = {"knowledge": [], "procedural": [], "status": []}
        for history in (*self._histories(""), *self._histories(session)):
            place = bisect_right(history.seqs, seqs[-1]) - 1
            if place < 0:
                continue
            seq, retired, change = history.seqs[place], history.retired[place], ""
            if seq in seqs:
                change = "−" if retired else "+" if history.seqs[0] >= seqs[0] else "~"
            if change or not retired:
                parts[history.part].append(Standing(seq, history.id, change))
        return {part: sorted(standings, reverse=True) for part, standings in parts.items()}
