"""Every reminder of every session, the newest first."""

from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Input

from coachtui.events import Finish, Result
from coachtui.manage.report.model import OUTCOMES, Hold
from coachtui.manage.report.outcomes import holds_in
from coachtui.memory.journal import Journalled, label_of
from coachtui.memory.marks import Mark, marks, set_mark
from coachtui.memory.store import Store
from coachtui.own_holds import PREFIX
from coachtui.text import counted
from coachtui.tui.filtering import FilteredScreen
from coachtui.tui.lines import field, line, shortened, spread
from coachtui.tui.links import Source, ToStep
from coachtui.tui.report.chart import ROLES
from coachtui.tui.session.detail import verdict
from coachtui.tui.session.timeline import LEGEND, TAGS
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.panes import Page, Rows
from coachtui.tui.wording import date, day

POLL_SECONDS = 1
_OUTCOMES = {
    "changed": "changed course",
    "failed": "overrode ✗",
    "right": "overrode ✓",
    "overrode": "overrode",
    "unknown": "",
}
_EMPTY = (
    "The coach has said nothing so far. `coachtui attach` lets it follow your agent, and opening a log on the home "
    "screen shows what it would have said."
)


class Said(NamedTuple):
    record: Journalled
    how: str
    """`before`, `after` or `shadow`."""
    action: str
    session: str
    """Its name."""
    mark: Mark | None
    hold: Hold | None
    """What came of it, if a live agent got it."""

    @property
    def words(self) -> str:
        """All that a filter may ask for."""
        _, reason, text, cites = self.record.decision.reminder or ("", "", "", ())
        tags = (self.mark or "", line(TAGS[self.how]).plain, OUTCOMES[self.hold.outcome] if self.hold else "")
        return " ".join((self.action, self.session, reason, text, *cites, *tags))


class _Reader:
    """Judging holds means reading their whole session, so that is done again only for one that has grown."""

    def __init__(self, source: Source, entry: str) -> None:
        self._source, self._entry = source, entry
        self._holds: dict[tuple[str, int], list[Hold]] = {}

    def __call__(self, store: Store) -> list[Said]:
        sessions = store.journal.sessions()
        names, marked = {session.info.id: self._source.name_of(session) for session in sessions}, marks(store)
        # In a replay no agent saw a hold, so nothing came of it.
        heard = [session.info.id for session in sessions if session.reminders and not self._source.logs]
        holds = {hold.place[:2]: hold for session in heard for hold in self._holds_in(store, session)}
        found = [
            Said(
                record,
                how,
                _action_of(store, record),
                names.get(record.session, ""),
                marked.get(record.seq),
                holds.get((record.session, record.number)) if how == "before" else None,
            )
            for how in ("before", "after", "shadow")
            for record in store.journal.spoken(how)
            if record.decision.reminder and (not self._entry or self._entry in record.decision.reminder.cites)
        ]
        return sorted(found, key=lambda said: (said.record.at, said.record.seq), reverse=True)

    def _holds_in(self, store: Store, session: str) -> list[Hold]:
        if (key := (session, store.journal.last_seq_of(session))) not in self._holds:
            self._holds[key] = holds_in(store, [session], 0)
        return self._holds[key]


def _action_of(store: Store, record: Journalled) -> str:
    if isinstance(record.event, Result):
        record = store.journal.call(record.session, record.event.id, before=record.seq) or record
    return "finish " * isinstance(record.event, Finish) + label_of(record.event)


def _draw(said: Said, width: int) -> Text:
    text = said.record.decision.reminder.text if said.record.decision.reminder else ""
    left = line((f"{day(said.record.at):>6} ", "muted"), TAGS[said.how], " ", text.removeprefix(PREFIX))
    mark = (f"{said.mark} " if said.mark else "", "good" if said.mark == "useful" else "bad")
    outcome = (_OUTCOMES[said.hold.outcome], ROLES[said.hold.outcome]) if said.hold else ""
    return spread(left, line(mark, outcome), width)


def _in_full(said: Said, width: int) -> list[Text]:
    page = shortened(said.action, width, 2, "bold") + verdict(said.record.decision, width)
    if hold := said.hold:
        page += field("Outcome", f"{OUTCOMES[hold.outcome]}: {hold.then}", width, ROLES[hold.outcome])
    page += shortened(said.session, width, 1, "", (f"{'Session':<10}", "muted"))
    return page + field("When", f"step {said.record.number}, {date(said.record.at)}", width)


class RemindersScreen(FilteredScreen):
    AUTO_FOCUS = "#reminders"
    SECTION = "reminders"
    LEGEND = (
        *LEGEND[:3],
        ("✗ ✓", ROLES["failed"], "The agent overrode it, and failed or was right"),
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Step", tooltip="Go to the step"),
        Binding("slash", "filter", "Filter", tooltip="Filter by command, text, reason or session"),
        Binding("u", "mark('useful')", "Useful", tooltip="Mark this reminder useful"),
        Binding("x", "mark('wrong')", "Wrong", tooltip="Mark this reminder wrong"),
    ]

    def __init__(self, source: Source, entry: str = "") -> None:
        """With an `entry`, only those that cite it."""
        self.rows = Rows(_draw, "Reminders", "reminders", "Reading…")
        super().__init__(self.rows)
        self.source, self.store, self._entry = source, Store.open(source.store_path), entry
        self._read = _Reader(source, entry)
        self._said: list[Said] = []
        self._version: object = None
        self.top, self.page = TopBar(), Page("Reminder", "reminder")

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.box
        yield Container(self.rows, self.page, classes="split")
        yield KeyBar()

    def on_mount(self) -> None:
        title = f"Reminders that cite {self._entry}" if self._entry else "Reminders of all sessions"
        self.top.show(title, state=line(("scratch memory" if self.source.not_kept else "", "coach")))
        self.poll()
        self.set_interval(POLL_SECONDS, self.poll)

    def on_unmount(self) -> None:
        self.store.close()

    def poll(self) -> None:
        if (version := self.store.others_version()) != self._version and not self.is_busy("said"):
            self._version = version
            self.with_store(self.store.path, self._read, self._take, "said")

    def _take(self, said: list[Said]) -> None:
        self._said = said
        self._list()

    @on(Input.Changed)
    def _list(self) -> None:
        shown = [said for said in self._said if self.passes(said.words)]
        chosen = self.rows.current and self.rows.current.record.seq
        place = next((place for place, said in enumerate(shown) if said.record.seq == chosen), 0)
        self.rows.empty = "No reminder matches. esc clears the filter." if self._said else _EMPTY
        self.rows.fill(shown, None if place == self.rows.cursor else place)
        sessions = len({said.record.session for said in shown})
        counts = f"{counted(len(shown), 'reminder')} in {counted(sessions, 'session')}"
        self.rows.entitle("Reminders", note=counts * bool(shown))
        self._show(rewind=False)

    def on_rows_moved(self) -> None:
        self._show(rewind=True)

    def _show(self, rewind: bool) -> None:
        said = self.rows.current
        self.page.display = said is not None
        self.page.show(lambda width: _in_full(said, width) if said else [], rewind)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.rows.current is not None if action in ("open", "mark") else super().check_action(action, parameters)

    @on(Rows.Chosen)
    def action_open(self) -> None:
        if said := self.rows.current:
            self.post_message(ToStep(self.source, said.record.session, said.record.number))

    def action_mark(self, mark: Mark) -> None:
        def done(_: None) -> None:
            self.tell(f"Marked {mark}. {self.source.not_kept}" if new else "Mark removed.")
            self.poll()

        if said := self.rows.current:
            new = None if said.mark == mark else mark
            self.with_store(self.store.path, lambda store: set_mark(store, said.record.seq, new), done)
