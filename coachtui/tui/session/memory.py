"""The bank's three parts as they were at the selected step."""

from collections.abc import Collection

from rich.text import Text

from coachtui.memory.store import Store
from coachtui.tui.bank.entries import CHANGE_ROLES, flags_of, text_of
from coachtui.tui.lines import BLANK, clip, heading, line, spread, wrap
from coachtui.tui.session.bank_history import BankHistory, Standing
from coachtui.tui.session.timeline import Row
from coachtui.tui.widgets.panes import Page

MOST_WHEN_ENLARGED = 200

_EMPTY = {"knowledge": "no rules or facts yet", "procedural": "no failures or fixes yet", "status": "nothing yet"}


def share(wanted: list[int], height: int) -> list[int]:
    """Divide lines evenly, passing on what a part does not need."""
    given = [1] * len(wanted)
    for done, index in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        given[index] = max(min(wanted[index], height // (len(wanted) - done)), 1)
        height -= given[index]
    return given


class MemoryPane(Page):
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
        self.show(lambda width: self._parts(parts, row.seqs[-1], cited, width), rewind)

    def _parts(self, parts: dict[str, list[Standing]], at: int, cited: Collection[str], width: int) -> list[Text]:
        """All three parts always fit. Entries take several lines where there is room."""
        height = 3 * MOST_WHEN_ENLARGED if self.is_maximized else self.size.height - len(parts)
        counts = share([len(standings) for standings in parts.values()], height)
        airy = height >= 2 * sum(counts) + 2
        depth = max((height - 2 * airy) // sum(counts), 1)
        page: list[Text] = []
        for (part, standings), count in zip(parts.items(), counts, strict=True):
            live = sum(standing.change != "−" for standing in standings)
            note = f"{count} of {live}" if live > count else "" if part == "status" else str(live or "")
            page += [BLANK] if airy and page else []
            page.append(heading(part.capitalize(), width, f"private {note}".strip() if part == "status" else note))
            for standing in standings[:count]:
                page += self._entry(standing, at, standing.id in cited, width, 40 if self.is_maximized else depth)
            if not standings:
                page.append(clip(line((f" {_EMPTY[part]}", "muted")), width))
        return page

    def _entry(self, standing: Standing, at: int, cited: bool, width: int, depth: int) -> list[Text]:
        entry = self._bank.get(standing.id, at)
        if entry is None:  # forgotten meanwhile, perhaps by another process
            self.bank_history.reset()
            return []
        changed = CHANGE_ROLES.get(standing.change, "")
        lead = line((standing.change or " ", changed), (f"{entry.id:<3} ", "coach.bold" if cited else "muted"))
        role = "coach" if cited else changed
        if depth == 1:
            return [spread(line(lead, (text_of(entry), role)), flags_of(entry), width)]
        lines = wrap(
            text_of(entry)[: width * (depth + 1)], width, role, line(lead, flags_of(entry)), " " * lead.cell_len
        )
        if len(lines) > depth:
            lines[depth - 1 :] = [clip(line(lines[depth - 1], ("…", role)), width)]
        return lines
