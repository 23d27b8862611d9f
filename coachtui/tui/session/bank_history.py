"""The bank at any step, fast enough for a held-down key.

`Bank.entries(at=...)` decodes every entry. A side pane needs counts and a few entries, so this keeps an index of the
revisions and leaves the decoding to whoever shows one.
"""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from coachtui.memory.browsing import changes_since
from coachtui.memory.store import Store


class Standing(NamedTuple):
    seq: int
    """Of its latest change."""
    lasts: bool
    """For the project. Of two that one step changed, it is listed first."""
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
        self._store = store
        self._owners: dict[str, dict[int, _History]] = {}
        self._read: dict[str, int] = {}

    def reset(self) -> None:
        """After something was erased."""
        self._owners.clear()
        self._read.clear()

    def _histories(self, owner: str) -> Collection[_History]:
        histories, read = self._owners.setdefault(owner, {}), self._read.get(owner, 0)
        changes, self._read[owner] = changes_since(self._store, owner, read)
        for _, entry, part, seq, retired in changes:
            history = histories.get(entry) or histories.setdefault(entry, _History(part, f"{part[0]}{entry}"))
            place = bisect_right(history.seqs, seq)
            history.seqs.insert(place, seq)
            history.retired.insert(place, retired)
        return histories.values()

    def at(self, session: str, seqs: list[int]) -> dict[str, list[Standing]]:
        """Each part after a step with these events, the latest change first, with what the step has just retired."""
        parts: dict[str, list[Standing]] = {"knowledge": [], "procedural": [], "status": []}
        for owner, history in ((name, each) for name in ("", session) for each in self._histories(name)):
            place = bisect_right(history.seqs, seqs[-1]) - 1
            if place < 0:
                continue
            seq, retired, change = history.seqs[place], history.retired[place], ""
            if seq in seqs:
                change = "−" if retired else "+" if history.seqs[0] >= seqs[0] else "~"
            if change or not retired:
                parts[history.part].append(Standing(seq, not owner, history.id, change))
        return {part: sorted(standings, reverse=True) for part, standings in parts.items()}
