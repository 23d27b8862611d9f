"""Telling the person what a model has made last. A session may be over by then, so any later one will do."""

from collections.abc import Iterable

from coachtui import lessons
from coachtui.coach.case import Case
from coachtui.lessons.rule.entries import rules_of
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.text import one_line

_UNTOLD = "review:untold"
_MOST = 20


def post(store: Store, changed: Iterable[Entry]) -> None:
    """Only ids wait, so nothing is left here of an entry that is forgotten."""
    if new := [entry.id for entry in changed if _is_worth_telling(entry)]:
        waiting = store.journal.state("", _UNTOLD) or []
        store.journal.keep("", _UNTOLD, list(dict.fromkeys([*waiting, *new]))[-_MOST:])


def _is_worth_telling(entry: Entry) -> bool:
    if entry.retired:
        return entry.source == "user" and entry.scope != "request"
    return entry.scope == "project" or (entry.scope == "session" and bool(rules_of(entry)))


def told(store: Store, case: Case) -> Case:
    """The case with the oldest notice that waits for it. One line has no room for two."""
    waiting = store.journal.state("", _UNTOLD)
    if not waiting or any(case.notices):
        return case
    entries = store.bank.get_all(waiting)
    entry = next((entry for entry in entries if entry.owner in ("", case.step.session)), None)
    store.journal.keep("", _UNTOLD, [other.id for other in entries if other is not entry])
    return case._replace(notices=(_worded(entry),)) if entry else case


def _worded(entry: Entry) -> str:
    from coachtui.exact.plain import described

    if entry.retired:
        return f'coachtui has ended {entry.id}, "{one_line(entry.text, 100)}": {entry.retired}'
    if rules := rules_of(entry):
        what = f'"{one_line(entry.text, 100)}" As a model reads it, that {one_line(described(rules[0]), 220)}'
        undoing = f"rules off {entry.id}"
    else:
        what, undoing = f'"{entry.text}"' if entry.source == "user" else lessons.line(entry), f"memory mute {entry.id}"
    return f"coachtui will remember for this {entry.scope}: {what} (`coachtui {undoing}` undoes that)"
