"""The memory as JSON Lines, out and in again. docs/cli.md describes the format."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, get_args

from coachtui.errors import CoachError
from coachtui.memory.bank import MAX_ENTITIES, MAX_TEXT, row_of
from coachtui.memory.entry import Entry, Scope, Source
from coachtui.memory.graph import EPISODE
from coachtui.memory.marks import by_person
from coachtui.memory.redaction import redact, redact_data
from coachtui.memory.removal import remove_edges
from coachtui.memory.store import Store
from coachtui.text import decoded, inert, undecodable

FORMAT = "coachtui-memory"
VERSION = 1
MAX_BYTES = 64 * 2**20
MAX_DATA = 200_000

_OUR_NAME = {"about": "entities", "step": "number"}
_FIELDS: dict[str, type] = {
    **dict.fromkeys(("id", "part", "kind", "text", "scope", "source"), str),
    "about": list,
    **dict.fromkeys(("quote", "session"), str),
    "step": int,
    "at": float,
    **dict.fromkeys(("support", "against", "votes"), int),
    **dict.fromkeys(("open", "pinned", "muted"), bool),
    "retired": str,
    "key": str,
    "data": dict,
}
_CHOICES = {"part": ("knowledge", "procedural"), "scope": get_args(Scope), "source": get_args(Source)}
_KINDS = {str: "text", list: "a list", int: "a whole number", float: "a time", bool: "true or false", dict: "an object"}
_LARGEST = 10**11


class Export(NamedTuple):
    entries: list[tuple[str, Entry]]
    """Each with its place in the file."""
    forgotten: list[str]


class Imported(NamedTuple):
    added: int
    updated: int
    kept: int
    """Known here, and no older."""
    forgotten: int


def described(entry: Entry) -> dict[str, Any]:
    """An entry as every command prints it: without the key and the data, which are its provider's affair."""
    return {name: getattr(entry, _OUR_NAME.get(name, name)) for name in _FIELDS if name not in ("key", "data")}


def export_lines(store: Store) -> Iterator[str]:
    """Every entry but the private status, retired ones too, and the digests of what was forgotten."""
    yield json.dumps({"format": FORMAT, "version": VERSION})
    for entry in store.bank.entries(retired=True):
        if entry.part != "status":
            yield json.dumps({"type": "entry", **described(entry), "key": entry.key, "data": dict(entry.data)})
    for (digest,) in store._db.execute("SELECT digest FROM forgotten"):
        yield json.dumps({"type": "forgotten", "digest": digest})


def read_export(content: bytes, name: str) -> Export:
    """Check all of a file, and redact it. Unlike a log, it is taken whole or not at all."""
    if len(content) > MAX_BYTES:
        raise CoachError(f"{name}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    export, begun = Export([], []), False
    for place, record in _records(content, name):
        if record.get("format") == FORMAT:
            begun = True
            if _complaint("version", int, version := record.get("version", 0)) or version < 1:
                raise CoachError(f"{place}: `version` must be a whole number from 1")
            if version > VERSION:
                raise CoachError(f"{place}: version {version}, and this coachtui reads up to {VERSION}; upgrade it")
        elif not begun:
            raise CoachError(f"{place}: not made by `coachtui memory export`; for an agent's log, use `memory learn`")
        elif record.get("type") == "entry":
            export.entries.append((place, _entry(record, place)))
        elif record.get("type") != "forgotten":
            raise CoachError(f"{place}: `type` must be entry or forgotten, not {str(record.get('type'))[:40]!r}")
        elif re.fullmatch(r"[0-9a-f]{16}", str(record.get("digest"))):
            export.forgotten.append(str(record["digest"]))
        else:
            raise CoachError(f"{place}: `digest` must be 16 hexadecimal digits")
    if not begun:
        raise CoachError(f"{name}: the file is empty")
    return export


def restore(store: Store, export: Export) -> Imported:
    """Of an entry that both sides have, the one confirmed later stays."""
    added = updated = kept = forgotten = 0
    with store.transaction():
        for place, entry in export.entries:
            old = store.bank.find(entry.key, entry.owner)
            if old and old.part != entry.part:
                raise CoachError(f"{place}: its key belongs to {old.id}, in another part of the bank")
            if old and old.at >= entry.at:
                kept += 1
            elif old:
                mine = entry._replace(id=old.id, pinned=old.pinned or entry.pinned, muted=old.muted or entry.muted)
                store.bank.put(mine, old, by_person(store), "import")
                updated += 1
            elif store.bank.is_forgotten(entry.key):
                forgotten += 1
            else:
                _offer_id(store, entry)
                store.bank.put(entry, None, by_person(store), "import")
                added += 1
        store._db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?)", [(d,) for d in export.forgotten])
        remove_edges(store, f"{EPISODE}0")  # their steps are in another journal
    return Imported(added, updated, kept, forgotten)


def _offer_id(store: Store, entry: Entry) -> None:
    """Let the next entry keep its number, if no entry here has ever had one as high."""
    store._db.execute(
        "INSERT INTO sqlite_sequence SELECT 'entries', 0 WHERE 'entries' NOT IN (SELECT name FROM sqlite_sequence)"
    )
    store._db.execute(
        "UPDATE sqlite_sequence SET seq = ?1 WHERE name = 'entries' AND ?1 BETWEEN seq AND 1e9", (row_of(entry.id) - 1,)
    )


def _records(content: bytes, name: str) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """The objects in a file, however an editor or `jq` has laid them out."""
    try:
        text = decoded(content)
    except UnicodeDecodeError as error:
        raise CoachError(f"{name}, {undecodable(error)}") from None
    gap, decode = re.compile(r"[\s\ufeff\x1a\x1e]*"), json.JSONDecoder().raw_decode
    line, counted, end = 1, 0, 0
    while (skipped := gap.match(text, end)) and (start := skipped.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decode(text, start)
        except (ValueError, RecursionError) as error:
            raise CoachError(f"{name}, line {line}: not JSON ({getattr(error, 'msg', 'too long or deep')})") from None
        items: Sequence[Any] = value if isinstance(value, list) else [value]
        for number, item in enumerate(items, 1):
            place = f"{name}, item {number}" if items is value else f"{name}, line {line}"
            if not isinstance(item, dict):
                raise CoachError(f"{place}: not a JSON object")
            yield place, item


def _entry(record: Mapping[str, Any], place: str) -> Entry:
    fields: dict[str, Any] = {"seq": 0}
    for name, kind in _FIELDS.items():
        ours = _OUR_NAME.get(name, name)
        value = record.get(name, Entry._field_defaults.get(ours))
        if complaint := "is missing" if value is None else _complaint(name, kind, value):
            raise CoachError(f"{place}: `{name}` {complaint}")
        fields[ours] = redact(inert(value)) if kind is str else int(value) if kind is int else value
    if fields["scope"] != "project" and not fields["session"]:
        raise CoachError(f"{place}: an entry that lasts for a {fields['scope']} needs its `session`")
    entities = tuple(redact(inert(entity)) for entity in fields["entities"])
    return Entry(**{**fields, "entities": entities, "data": redact_data(fields["data"])})


def _complaint(name: str, kind: type, value: Any) -> str:
    if kind in (int, float):
        fits = type(value) in (int, float) and abs(value) < _LARGEST and (kind is float or value == math.floor(value))
        return "" if fits else f"must be {_KINDS[kind]}"
    return _out_of_bounds(name, value) if isinstance(value, kind) else f"must be {_KINDS[kind]}"


def _out_of_bounds(name: str, value: Any) -> str:
    if name in _CHOICES and value not in _CHOICES[name]:
        return f"must be one of {', '.join(_CHOICES[name])}"
    if name in ("kind", "key", "text") and not value.strip():
        return "is empty"
    if name == "about" and not (len(value) <= MAX_ENTITIES and all(type(e) is str and ":" in e for e in value)):
        return f"must hold at most {MAX_ENTITIES} names such as `program:git`"
    size, limit = (len(value), MAX_TEXT) if isinstance(value, str) else (len(json.dumps(value)), MAX_DATA)
    return f"is longer than {limit:,} characters" if size > limit else ""
