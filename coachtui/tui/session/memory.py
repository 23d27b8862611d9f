"""The bank's three parts as they were at the selected step."""

from collections.abc import Collection, Iterator
from itertools import islice

from rich.text import Text

from coachtui.manage.shelving import gist_of
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.tui.bank.entries import CHANGE_ROLES, flags_of, text_of
from coachtui.tui.lines import BLANK, clip, heading, line, shortened, spread
from coachtui.tui.session.bank_history import BankHistory, Standing
from coachtui.tui.session.timeline import Row
from coachtui.tui.widgets.choices import Choices, Sheet

MOST_WHEN_ENLARGED = 200

_EMPTY = {"knowledge": "no rules or facts yet", "procedural": "no failures or fixes yet", "status": "nothing yet"}


def share(wanted: list[int], height: int) -> list[int]:
    """Divide lines evenly, passing on what a part does not need."""
    given = [1] * len(wanted)
    for done, index in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[index] = max(min(wanted[index], height // (len(wanted) - done)), 1)
        height -= given[index]
    return given


class MemoryPane(Choices[str]):
    """Its choices are entries' ids."""

    def __init__(self, store: Store) -> None:
        super().__init__("Memory", id="memory")
        self.bank_history = BankHistory(store)
        self._bank = store.bank

    def show_nothing(self) -> None:
        self.entitle("Memory")
        self.say("What is remembered at each step shows here. Press b for the bank as it is now.")

    def show_step(self, session: str, row: Row, cited: Collection[str], rewind: bool) -> None:
        self.entitle(f"Memory at step {row.number}")
        parts = self.bank_history.at(session, row.seqs)
        for standings in parts.values() if cited else ():
            standings.sort(key=lambda standing: standing.id not in cited)
        self.offer(lambda width: self._parts(parts, row.seqs[-1], cited, width), rewind)

    def _parts(self, parts: dict[str, list[Standing]], at: int, cited: Collection[str], width: int) -> Sheet[str]:
        """All three parts always fit. Entries take several lines where there is room."""
        height = 3 * MOST_WHEN_ENLARGED if self.is_maximized else self.size.height - len(parts)
        counts = share([len(standings) for standings in parts.values()], height)
        airy = height >= 2 * sum(counts) + 2
        depth = max((height - 2 * airy) // sum(counts), 1)
        sheet = Sheet[str]()
        for (part, standings), count in zip(parts.items(), counts, strict=True):
            live = sum(standing.change != "−" for standing in standings)
            note = f"{count} of {live}" if live > count else "" if part == "status" else str(live or "")
            sheet.add([BLANK] if airy and sheet.lines else [])
            sheet.add([heading(part.capitalize(), width, f"private {note}".strip() if part == "status" else note)])
            for entry, change in islice(self._unlike(standings, at), count):
                sheet.add(_entry(entry, change, entry.id in cited, width, 40 if self.is_maximized else depth), entry.id)
            if not standings:
                sheet.add([clip(line((f" {_EMPTY[part]}", "muted")), width)])
        return sheet

    def _unlike(self, standings: list[Standing], at: int) -> Iterator[tuple[Entry, str]]:
        """Each with its change. Only as many are read as are shown."""
        seen = set()
        for standing in standings:
            entry = self._bank.get(standing.id, at)
            if entry is None:  # forgotten meanwhile, perhaps by another process
                self.bank_history.reset()
            elif (gist := gist_of(entry)) not in seen:
                seen.add(gist)
                yield entry, standing.change


def _entry(entry: Entry, change: str, cited: bool, width: int, depth: int) -> list[Text]:
    changed = CHANGE_ROLES.get(change, "")
    lead = line((change or " ", changed), (f"{entry.id:<3} ", "coach.bold" if cited else "muted"))
    role = "coach" if cited else changed
    if depth == 1:
        return [spread(line(lead, (text_of(entry), role)), flags_of(entry), width)]
    return shortened(text_of(entry), width, depth, role, line(lead, flags_of(entry)), " " * lead.cell_len)
