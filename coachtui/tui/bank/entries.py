"""How an entry is shown, wherever it is."""

from collections.abc import Sequence

from rich.text import Text

from coachtui.exact.plain import described
from coachtui.lessons.kind import shared
from coachtui.lessons.rule.entries import data_of, rules_of
from coachtui.manage.shelving import Folded, cure_of, is_cure_banned
from coachtui.memory.entry import Entry
from coachtui.memory.journal import Journal
from coachtui.memory.store import Store
from coachtui.text import counted, one_line
from coachtui.tui.lines import BLANK, clip, field, heading, line, spread, wrap
from coachtui.tui.names import KIND_WIDTH, entity_in_words, kind_in_words
from coachtui.tui.wording import date

CHANGE_ROLES = {"+": "good", "~": "name", "−": "bad"}
LATEST_REVISIONS = 30

_SOURCES = {"user": "a person's words", "observed": "observed", "inferred": "inferred"}
_OPERATIONS = {"save": "saved", "revise": "changed", "retire": "retired", "undo": "restored", "import": "imported"}
_AUTHORS = {"provider": "the coach", "coach": "the coach", "model": "a model", "person": "you"}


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


def file_of(entry: Entry) -> str:
    """With the line, if that is known. Empty for an entry that follows no file."""
    file, number = shared(entry).file, data_of(entry).line
    return f"{file}:{number}" if file and number else file


def draw_entry(shown: Folded, width: int) -> Text:
    entry, twins = shown
    role = "muted" if entry.retired or entry.muted or entry.owner else ""
    kind = f"{kind_in_words(entry.kind)[:KIND_WIDTH]:<{KIND_WIDTH}} "
    left = line((f"{entry.id:<5} ", "name"), (kind, "muted"), (entry.text, role))
    signs = line(("✓ " if cure_of(entry) else "", "good"), (f"+{len(twins)} " if twins else "", "muted"))
    return spread(left, line(signs, flags_of(entry)), width)


def evidence(store: Store, entry: Entry, seen_from: str, width: int) -> list[Text]:
    """An entry's text, its cure, and what it rests on."""
    bar = ("│ ", "faint")
    page = wrap(entry.text, width)
    page += wrap(entry.quote, width, "italic", bar, bar) if entry.quote not in entry.text else []
    if cure := cure_of(entry):
        page += field("Cure", cure, width, "good")
        if is_cure_banned(store, entry, seen_from):
            page += field("", "A rule forbids that, so agents are not told of it.", width, "bad")
    seen = [_SOURCES[entry.source], counted(entry.support, "time")]
    against = f", and {counted(entry.against, 'time')} it did not hold" if entry.against else ""
    page += field("Basis", f"{' '.join(seen) if entry.source != 'user' else seen[0]}{against}", width)
    page += field("Lasts", f"for the {entry.scope}", width)
    return page + field("From", file_of(entry) or place_of(store.journal, entry, seen_from), width, "name")


def place_of(journal: Journal, entry: Entry, seen_from: str = "") -> str:
    """The step that last bore an entry out."""
    if not entry.session:
        return "added by a person"
    if entry.session == seen_from:
        return f"step {entry.number} of this session"
    session = journal.session(entry.session)
    name = f"“{one_line(session.info.title or session.info.id, 50)}”" if session else "a session that is no longer kept"
    return f"step {entry.number} of {name}"


def entry_in_full(store: Store, entry: Entry, twins: Sequence[Entry], seen_from: str, width: int) -> list[Text]:
    page = evidence(store, entry, seen_from, width)
    fields = {
        "Retired": entry.retired,
        "Checks": " ".join(f"It {described(rule)}." for rule in rules_of(entry)),
        "About": "" if rules_of(entry) else ", ".join(dict.fromkeys(map(entity_in_words, entry.entities))),
        "Marked": f"{'useful' if entry.votes > 0 else 'wrong'} {counted(abs(entry.votes), 'time')}" * bool(entry.votes),
    }
    page += [text for name, value in fields.items() if value for text in field(name, value, width)]
    if twins:
        page += [BLANK, heading("Nearly the same", width, "v lists each")]
        page += [clip(line((f"{twin.id} ", "name"), (twin.text, "muted")), width) for twin in twins[:LATEST_REVISIONS]]
    revisions = store.bank.revisions(entry.id)
    page += [BLANK, heading("History", width, str(len(revisions)))]
    for _, operation, author, state in reversed(revisions[-LATEST_REVISIONS:]):
        did = f"{_OPERATIONS.get(operation, operation)} by {_AUTHORS.get(author, author)}  "
        earlier = state.text if state.text != entry.text else ""
        page.append(clip(line((f"{date(state.at)}  ", "muted"), did, flags_of(state), (earlier, "muted")), width))
    return page
