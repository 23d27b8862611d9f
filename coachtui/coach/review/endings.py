"""What a model may end: its own entries, and lessons learnt from tool output. Never a rule that it did not make."""

from coachtui.coach.review.evidence import Quote
from coachtui.coach.review.window import Window
from coachtui.lessons.kind import shared
from coachtui.lessons.rule import standing
from coachtui.lessons.rule.entries import data_of, rules_of
from coachtui.lessons.view import REQUEST_BEGAN
from coachtui.memory.bank import Refused
from coachtui.memory.entry import Entry, Retire, Revise
from coachtui.memory.store import Store
from coachtui.provider import Memory
from coachtui.text import one_line

_SUBJECTS = ("program", "run", "module", "tool", "install", "error")


def retirement(store: Store, window: Window, entry_id: str, quote: Quote) -> Retire:
    entry = _live(store, window, entry_id)
    if entry.source == "user":
        _refuse_unless_lifted(window, entry, quote)
        return Retire(entry.id, f'the user lifted it: "{one_line(quote.text, 100)}"')
    is_a_note = bool(entry.owner) and shared(entry).by == "model"
    if entry.owner and not is_a_note:
        raise Refused(f"{entry.id} is the coach's own record of this session")
    is_earlier = quote.turn.number <= entry.number if is_a_note else quote.turn.seq < entry.seq
    if entry.session == window.step.session and is_earlier:
        raise Refused("only a later step can disprove an entry")
    if not (is_a_note or quote.turn.by_person or (quote.witnessed and _bears_on(store, window, entry, quote))):
        raise Refused(f"step {quote.turn.number} ran nothing that {entry.id} is about")
    return Retire(entry.id, f'a model found it disproved: "{one_line(quote.text, 100)}"')


def leave(store: Store, window: Window, entry_id: str, quote: Quote) -> Revise:
    entry, session = _live(store, window, entry_id), window.step.session
    _refuse_unless_lifted(window, entry, quote)
    began = store.journal.state(session, REQUEST_BEGAN) or 0
    if not rules_of(entry) or quote.turn.number < began:
        raise Refused(f"{entry.id} holds nothing in that request")
    return standing.excused(entry, session, began)


def _live(store: Store, window: Window, entry_id: str) -> Entry:
    entry = store.bank.get(entry_id)
    if entry is None or entry.retired or entry.part == "status" or entry.owner not in ("", window.step.session):
        raise Refused(f"there is no entry {one_line(entry_id, 20)}")
    if entry.pinned or entry.muted or data_of(entry).strict or shared(entry).worded:
        raise Refused(f"the user has made {entry.id} their own")
    return entry


def _refuse_unless_lifted(window: Window, entry: Entry, quote: Quote) -> None:
    if shared(entry).by != "model" or entry.source != "user":
        raise Refused(f"{entry.id} is not a rule of yours")
    is_new = quote.turn.seq == window.step.seq and quote.text != entry.quote
    if not (quote.turn.by_person and is_new):
        raise Refused("only the user's new message can lift a rule")


def _bears_on(store: Store, window: Window, entry: Entry, quote: Quote) -> bool:
    """Reading that a lesson is stale does not show it. Running its program may."""
    step = Memory(store, window.step).step(quote.turn.seq)
    named = {*entry.entities, *(f"program:{name}" for name in shared(entry).names)}
    subjects = {entity for entity in named if entity.partition(":")[0] in _SUBJECTS}
    return step is not None and not subjects.isdisjoint(step.entities)
