"""A session's steps, one row each, read from the journal as it grows."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rich.text import Text

from coachtui.coach.cleaning import clean
from coachtui.events import Action, Event, Result, type_of
from coachtui.memory.journal import Journal, label_of
from coachtui.memory.marks import Mark
from coachtui.tui.lines import Piece, line, spread

LEGEND = (
    ("HELD", "coach.tag", "Reminded before it ran, in place of a result"),
    ("SAID", "coach.tag", "Reminded along with its result"),
    ("shadow", "coach", "A reminder recorded, and not delivered"),
    ("overrode", "bad", "The agent went ahead against a hold"),
    ("notice", "person", "The coach had a line for you"),
    ("brief", "coach", "The agent was told the project's traps"),
    ("patch #1", "name", "That patch decides this step otherwise"),
    ("fault", "bad", "The coach could not tell"),
    ("✗", "bad", "The step failed"),
    ("≠", "person", "The other provider decides otherwise"),
    ("+ ~ −", "good", "Entry added, changed, retired at this step"),
    ("◆ ● ○ ■", "name", "Recall: a cue, chosen, dropped, its step"),
)

TAGS: dict[str, Piece] = {
    "before": (" HELD ", "coach.tag"),
    "after": (" SAID ", "coach.tag"),
    "shadow": ("shadow", "coach"),
    "fault": ("fault", "bad"),
}
_REMARKS: dict[str, Piece] = {
    "overrides": ("overrode", "bad"),
    "notice": ("notice", "person"),
    "brief": ("brief", "coach"),
}
_KINDS: dict[str, Piece] = {
    "user": ("user ", "person"),
    "instructions": ("rules ", "person"),
    "finish": ("finish ", "key"),
    "compact": ("── context compacted ──", "muted"),
    "result": ("a result without its action ", "muted"),
}


@dataclass(slots=True)
class Row:
    """An action together with its result, or any other event."""

    number: int
    type: str
    label: str
    seqs: list[int]
    error: str = ""
    spoke: str = ""
    remark: str = ""
    ahead: tuple[Event, ...] = ()
    """The log's own events, not yet redacted, while a replay has not come this far."""

    @property
    def reminded(self) -> bool:
        return self.spoke not in ("", "fault")


class Timeline:
    def __init__(self, journal: Journal, session: str, expected: Iterable[Event] = ()) -> None:
        """`expected` events get their rows at once, so that a long replay can be read before the coach is through."""
        self.session = session
        self.rows: list[Row] = []
        self.last_seq = 0
        self.reminded: set[int] = set()
        self.failed: set[int] = set()
        """Both hold places in `rows`."""
        self._journal = journal
        self._places: dict[int, int] = {}
        self._expect(expected)
        self.catch_up()

    def _expect(self, events: Iterable[Event]) -> None:
        calls: dict[str, Row] = {}
        for event in events:
            if isinstance(event, Result) and event.id in calls:
                calls[event.id].ahead += (event,)
                continue
            self._places[len(self.rows) + 1] = len(self.rows)
            self.rows.append(Row(len(self.rows) + 1, type_of(event), "", [], ahead=(event,)))
            if isinstance(event, Action):
                calls[event.id] = self.rows[-1]

    def catch_up(self) -> None:
        # The last event again: with a model, its decision is written some time after it.
        for seq, number, kind, label, failed, spoke, remark in self._journal.lines(self.session, self.last_seq - 1):
            place = self._places.setdefault(number, len(self.rows))
            if place == len(self.rows):
                self.rows.append(Row(number, kind, "", []))
            row = self.rows[place]
            if not row.seqs:
                row.type, row.label, row.ahead = kind, label, ()
            if seq > self.last_seq:
                row.seqs.append(seq)
                self.last_seq = seq
            if failed:
                row.error = label
                self.failed.add(place)
            row.remark = row.remark or remark
            if spoke and not row.reminded:
                row.spoke = spoke
                if row.reminded:
                    self.reminded.add(place)

    def place_of(self, number: int) -> int | None:
        return self._places.get(number)


def beyond(sessions: list[str], here: str, direction: int) -> Iterator[str]:
    """The other sessions in the order in which a search meets them, going round, and then this one again."""
    start = sessions.index(here)
    return (sessions[(start + direction * step) % len(sessions)] for step in range(1, len(sessions) + 1))


def nearest(places: set[int], direction: int, start: int | None = None) -> int | None:
    """The first of some places after `start` in a direction, or from that end."""
    ahead = (place for place in places if start is None or (place - start) * direction > 0)
    pick: Callable[..., int | None] = min if direction > 0 else max
    return pick(ahead, default=None)


def draw_row(row: Row, width: int, digits: int, folder: str, mark: Mark | None, differs: bool, patch: str = "") -> Text:
    """Paths under the session's `folder` are shortened."""
    role = "coach.bold" if row.reminded else "bold" if row.type == "user" else ""
    if row.ahead:
        row.label, role = row.label or label_of(clean(row.ahead[0])), "muted"
    left = line(
        (f"{row.number:>{digits}} ", "muted"),
        ("✗ " if row.error else "  ", "bad"),
        _KINDS.get(row.type, ""),
        (row.label.replace(f" {folder}/", " ") if folder else row.label, role),
    )
    right = line(
        ("≠ " if differs else "", "person"),
        (f"patch #{patch} " if patch else "", "name"),
        (f"{mark} " if mark else "", "good" if mark == "useful" else "bad"),
        _REMARKS.get(row.remark, ""),
        " " if row.remark and row.spoke else "",
        TAGS.get(row.spoke, ""),
    )
    return spread(left, right, width)
