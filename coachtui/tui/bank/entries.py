"""How an entry is shown, wherever it is."""

from collections.abc import Sequence

from rich.text import Text

from coachtui.lessons.kind import shared
from coachtui.memory.entry import Entry, Revision
from coachtui.memory.journal import Journal
from coachtui.text import one_line
from coachtui.tui.lines import BLANK, clip, field, heading, line, spread, wrap
from coachtui.tui.wording import date

CHANGE_ROLES = {"+": "good", "~": "name", "−": "bad"}
LATEST_REVISIONS = 30

_SOURCES = {"user": "a person's words", "observed": "observed", "inferred": "inferred"}


def text_of(entry: Entry) -> str:
    return f"{entry.kind}: {entry.text}" if entry.part == "status" else entry.text


def flags_of(entry: Entry) -> Text:
    flags = (
        (entry.open and not entry.retired, "open", "coach"),
        (entry.pinned, "pinned", "name"),
        (entry.muted, "muted", "muted"),
        (entry.votes < 0, "wrong", "bad"),
        (entry.retired, "retired", "muted"),
    )
    return line(*((f"{name} ", role) for holds, name, role in flags if holds))


def draw_entry(entry: Entry, width: int) -> Text:
    role = "muted" if entry.retired or entry.muted else ""
    left = line((f"{entry.id:<5} ", "name"), (f"{entry.kind[:11]:<12}", "muted"), (entry.text, role))
    return spread(left, flags_of(entry), width)


def evidence(entry: Entry, width: int) -> list[Text]:
    """An entry's text, and what it rests on."""
    bar = ("  │ ", "faint")
    page = [] if entry.text == entry.quote else wrap(entry.text, width)
    page += wrap(entry.quote, width, "italic", bar, bar) if entry.quote else []
    about = f"{_SOURCES[entry.source]} · {entry.support} for, {entry.against} against · lasts the {entry.scope}"
    return page + wrap(about, width, "muted", "  ")


def place_of(journal: Journal, entry: Entry, seen_from: str = "") -> str:
    """The step that last bore an entry out."""
    if not entry.session:
        return "added by a person"
    if entry.session == seen_from:
        return f"step {entry.number} of this session"
    session = journal.session(entry.session)
    name = f"“{one_line(session.info.title or session.info.id, 50)}”" if session else "a session that is no longer kept"
    return f"step {entry.number} of {name}"


def entry_in_full(entry: Entry, place: str, revisions: Sequence[Revision], width: int) -> list[Text]:
    page = [*evidence(entry, width), BLANK]
    fields = {
        "Retired": entry.retired,
        "Instead": shared(entry).instead,
        "From": place,
        "About": ", ".join(entry.entities),
        "Marks": f"{entry.votes:+}" if entry.votes else "",
    }
    page += [text for name, value in fields.items() if value for text in field(name, value, width)]
    page += [BLANK, heading("History", width, str(len(revisions)))]
    for _, operation, author, state in reversed(revisions[-LATEST_REVISIONS:]):
        start = line((f"{date(state.at)}  ", "muted"), f"{operation} by {author}  ", flags_of(state))
        page.append(clip(line(start, (state.text, "muted")), width))
    return page
