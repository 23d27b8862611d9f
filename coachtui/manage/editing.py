"""A person's edits to the bank. Each is one transaction, and all but `forget` can be undone."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from coachtui import lessons
from coachtui.coach import loading
from coachtui.coach.loading import Provider
from coachtui.coach.speaker import MAX_REMINDER
from coachtui.errors import CoachError
from coachtui.lessons.kind import shared
from coachtui.lessons.note import KIND as NOTE
from coachtui.manage import adding
from coachtui.memory import erasure
from coachtui.memory.bank import MAX_TEXT
from coachtui.memory.entry import Entry, Operation, Origin, Retire, Revise, SaveKnowledge
from coachtui.memory.marks import by_person
from coachtui.memory.redaction import redact
from coachtui.memory.removal import UNDO
from coachtui.memory.store import Store
from coachtui.own_holds import HELD, PREFIX
from coachtui.text import digest, inert

MAX_UNDO = 50
MAX_WORDING = MAX_REMINDER - len(PREFIX) - len(HELD)


class Edit(NamedTuple):
    entries: tuple[Entry, ...]
    """As they are now; for `forget`, as they were."""
    message: str
    """What happened, for the person."""


def entry_named(store: Store, entry_id: str) -> Entry:
    entry = store.bank.get(entry_id.strip().lower())
    if entry is None:
        raise CoachError(f"there is no entry {entry_id}; `coachtui memory list` shows the ids")
    return entry


def add(store: Store, text: str, about: Sequence[str] = (), provider: Provider | None = None, root: str = "") -> Edit:
    """Remember a text for the project. `about` names commands or files; `root` is the project's folder."""
    text = _checked(text)
    with store.transaction():
        origin = by_person(store)
        saves = adding.enforceable(store, text, origin, provider or loading.shipped(), standing=True)
        if about or not saves:
            saves.append(_note(store, text, adding.subjects("" if saves else text, about, root)))
        entries = apply(store, saves, origin)
    return Edit(entries, _became(entries))


def edit(
    store: Store, entry_id: str, text: str, about: Sequence[str] = (), provider: Provider | None = None, root: str = ""
) -> Edit:
    """Give an entry a new text. A rule that now means something else is retired, and a new entry takes its place."""
    text = _checked(text)
    with store.transaction():
        old, origin = entry_named(store, entry_id), by_person(store)
        if file := shared(old).file:
            raise CoachError(f"{old.id} follows {file}: edit that file, or mute the entry")
        kind = lessons.named(old.kind)
        if not (kind.occasion or kind is NOTE):
            return _reword(store, old, text, origin)
        if old.owner:
            origin = origin._replace(session=old.session, number=old.number)
        saves = adding.enforceable(store, text, origin, provider or loading.shipped(), standing=not old.owner)
        if about or not saves:
            subjects = adding.subjects("" if saves else text, about, root)
            if kind is NOTE and not about:  # it stays about what it was said to be about
                subjects += tuple(e for e in old.entities if e not in adding.subjects(old.text, (), root))
            note = _note(store, text, subjects)
            saves.append(note._replace(key=old.key) if kind is NOTE else note)
        replaced = all(save.key != old.key for save in saves)
        entries = apply(store, [*saves, *[Retire(old.id, "a person rewrote it")] * replaced], origin)
    now = tuple(entry for entry in entries if not entry.retired)
    return Edit(now, _became(now) + f" {old.id} is retired." * replaced)


def _reword(store: Store, old: Entry, text: str, origin: Origin) -> Edit:
    is_said = lessons.named(old.kind).reason == "failure"
    if is_said and len(text) > MAX_WORDING:
        raise CoachError(f"the text has {len(text):,} characters, and a reminder has room for {MAX_WORDING}")
    entries = apply(store, [Revise(old.id, text, {"worded": text} if is_said else None)], origin) or (old,)
    return Edit(entries, f"Reworded {old.id}. When it is said still depends on what was observed.")


def pin(store: Store, entry_id: str, on: bool = True) -> Edit:
    said = "is pinned: it does not age, and only you can retire it" if on else "is no longer pinned"
    return _revise(store, Revise(entry_id, pinned=on), said)


def mute(store: Store, entry_id: str, on: bool = True) -> Edit:
    return _revise(store, Revise(entry_id, muted=on), "is muted: it is kept, and never said" if on else "is unmuted")


def retire(store: Store, entry_id: str, on: bool = True) -> Edit:
    said = "is retired; it comes back if it is seen or said again" if on else "holds again"
    return _revise(store, Revise(entry_id, retired="a person retired it" * on), said)


def undo(store: Store, entry_id: str | None = None) -> Edit:
    """Take back a person's latest edit, or their latest to one entry. What the coach has learnt since stays."""
    with store.transaction():
        edits = store.journal.state("", UNDO) or []
        wanted = entry_id and entry_named(store, entry_id).id
        index = next((i for i in reversed(range(len(edits))) if not wanted or wanted in edits[i]), None)
        if index is None:
            raise CoachError(f"there is no edit{f' of {wanted}' if wanted else ''} to undo")
        entries = tuple(
            store.bank.put(Entry.from_data(now.as_data() | fields), now, by_person(store), "undo")
            for changed, fields in edits.pop(index).items()
            if (now := store.bank.get(changed))
        )
        store.journal.keep("", UNDO, edits)
    return Edit(entries, f"Undid the edit of {_ids(entries) or 'an entry that is gone'}.")


def to_forget(store: Store, *entry_ids: str) -> tuple[Entry, ...]:
    """These entries, and those that cannot stay without them."""
    found = (e for entry_id in entry_ids for e in erasure.forgotten_with(store, entry_named(store, entry_id)))
    return tuple({entry.id: entry for entry in found}.values())


def forget(store: Store, *entry_ids: str) -> Edit:
    """Erase for good all that `to_forget` names. Call it outside any transaction."""
    from coachtui.manage.unerased import in_patches

    entries = to_forget(store, *entry_ids)
    erasure.forget(store, entries)
    said = f"Forgot {_ids(entries)}: erased from memory with every quote, and never learnt again."
    return Edit(entries, f"{said} {in_patches(store)}".strip())


def _checked(text: str) -> str:
    text = inert(text).strip()
    if not text:
        raise CoachError("the text is empty")
    if len(text) > MAX_TEXT:
        raise CoachError(f"the text has {len(text):,} characters, and an entry holds {MAX_TEXT:,}")
    return redact(text)


def _note(store: Store, text: str, entities: tuple[str, ...]) -> SaveKnowledge:
    key = f"note {digest(text)}"
    while (taken := store.bank.find(key)) and taken.text != text:  # a note keeps its key when it is edited
        key += "+"
    return SaveKnowledge(NOTE.name, key, text, entities, source="user", quote=text)


def _revise(store: Store, revise: Revise, said: str) -> Edit:
    with store.transaction():
        old = entry_named(store, revise.id)
        entries = apply(store, [revise._replace(id=old.id)], by_person(store))
    return Edit(entries or (old,), f"{old.id} {said}.")


def apply(store: Store, operations: Sequence[Operation], origin: Origin) -> tuple[Entry, ...]:
    """Carry out operations, and note for `undo` the earlier value of each field that they changed."""
    entries = tuple({entry.id: entry for entry in store.bank.apply(operations, origin)}.values())
    if entries:
        edits = [*(store.journal.state("", UNDO) or []), {entry.id: _earlier(store, entry) for entry in entries}]
        store.journal.keep("", UNDO, edits[-MAX_UNDO:])
    return entries


def _earlier(store: Store, entry: Entry) -> dict[str, Any]:
    history = store.bank.revisions(entry.id)
    if len(history) < 2:
        return {"retired": "a person took it back"}
    now = history[-1].entry.as_data()
    return {name: value for name, value in history[-2].entry.as_data().items() if value != now[name]}


def _became(entries: Sequence[Entry]) -> str:
    return " ".join(
        f"{entry.id} is a {entry.kind}: {'it is muted' if entry.muted else adding.when_said(entry)}."
        for entry in entries
    )


def _ids(entries: Sequence[Entry]) -> str:
    return ", ".join(entry.id for entry in entries)
