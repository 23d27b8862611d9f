"""What a person's message, or an agent's override, means for the coach's own standing, and the notice of it."""

from collections.abc import Sequence

from coachtui import lessons
from coachtui.coach.case import origin_of
from coachtui.lessons.rule.entries import data_of
from coachtui.memory.entry import Entry, Retire, Revise
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store
from coachtui.steps.step import Step
from coachtui.text import one_line

_LASTS = {"session": "this session", "project": "this project"}
_STEPS_BACK = 400


def heed(store: Store, step: Step, text: str, overridden: Sequence[str]) -> str:
    """Act on what a message says of the coach's last reminder, or of the rules that the agent overrode."""
    from coachtui.english.remarks import disputes_a_reminder, objects

    if disputes_a_reminder(text):
        return _withdraw(store, step)
    if overridden and objects(text):
        from coachtui.lessons.rule.standing import woken

        entries = [entry for entry in store.bank.get_all(overridden) if lessons.named(entry.kind).occasion]
        store.bank.apply(map(woken, entries), origin_of(step, "coach"))
    return ""


def _withdraw(store: Store, step: Step) -> str:
    records = store.journal.records(step.session, step.seq - _STEPS_BACK)
    spoken = [record for record in records if record.decision.reminder and not record.decision.shadow]
    if not spoken or (reminder := spoken[-1].decision.reminder) is None:
        return ""
    set_mark(store, spoken[-1].seq, "wrong")
    entries = store.bank.get_all(reminder.cites)
    retired = [Retire(entry.id, "the user said that its reminder was wrong") for entry in entries]
    store.bank.apply(retired, origin_of(step, "person"))
    return f"coachtui will not say that again: {_quoted(entries)}" if entries else ""


def remembered(store: Store, step: Step, changed: Sequence[Entry]) -> str:
    """The notice of the rules that a message has made."""
    made = [e for e in changed if e.seq == step.seq and not e.retired and e.scope in _LASTS and e.source == "user"]
    made = [entry for entry in made if lessons.named(entry.kind).occasion]
    if not made:
        return ""
    # Saying it again outweighs having once called it wrong.
    store.bank.apply([Revise(e.id, votes=-e.votes) for e in made if e.votes < 0], origin_of(step, "person"))
    by_scope = {lasts: [entry for entry in made if entry.scope == scope] for scope, lasts in _LASTS.items()}
    parts = (f"for {lasts}: {_quoted(entries)}" for lasts, entries in by_scope.items() if entries)
    return f"coachtui will remember {'; and '.join(parts)} (`coachtui rules off {made[0].id}` undoes that)"


def overrode(store: Store, step: Step, overrides: Sequence[str], counts: bool) -> str:
    """The notice of an agent's going ahead. It `counts` against the rule only where the agent saw the hold."""
    from coachtui.lessons.rule.standing import overridden

    entries = [entry for entry in store.bank.get_all(overrides) if lessons.named(entry.kind).occasion]
    entries = [entry for entry in entries if entry.scope in _LASTS]
    if not entries:
        return ""
    revisions = (overridden(entry, step.session) for entry in entries if counts)
    resting = [e.id for e in store.bank.apply(filter(None, revisions), origin_of(step, "coach")) if data_of(e).resting]
    rest = f"; that makes two sessions, so it rests until `coachtui rules on {resting[0]}`" if resting else ""
    return f"coachtui: the agent went ahead against {_quoted(entries)}{rest}"


def _quoted(entries: Sequence[Entry]) -> str:
    texts = list(dict.fromkeys(entry.text for entry in entries))
    more = f" and {len(texts) - 1} more" if texts[1:] else ""
    return f'"{one_line(texts[0], 100)}"{more}'
