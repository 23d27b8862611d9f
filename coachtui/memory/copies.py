"""Every place in the store to which an entry's words may have been copied."""

import json
from collections.abc import Iterable, Mapping

from coachtui.memory import removal
from coachtui.memory.scrub import CUT, FORGOTTEN, Scrubber
from coachtui.memory.store import Store
from coachtui.own_holds import BRIEF_ITEM


def erase_copies(store: Store, since: Mapping[str, int], passages: Iterable[str]) -> None:
    """Scrub out some passages, and all that was said of some entries from a step on."""
    passages = [*passages, *_unsay(store, since), *_unbrief(store, since)]
    if passages:
        signatures = _scrub_steps(store, Scrubber(passages))
        # A signature that other failures have too says nothing of this one.
        signatures -= {signature for (signature,) in store._db.execute("SELECT DISTINCT signature FROM traits")}
        for signature in signatures:
            removal.remove_edges(store, f"error:{signature}")
        _scrub_the_rest(store, Scrubber([*passages, *signatures]))
    # These may hold a copy of anything, and the coach can do without them.
    store._db.execute("DELETE FROM state WHERE key = 'review:outbox'")
    store._db.execute("DELETE FROM state WHERE session = '' AND key IN (?, ?)", (removal.UNDO, removal.SWEEP))


def _unsay(store: Store, since: Mapping[str, int]) -> set[str]:
    """Take entries out of the decisions that weighed them. Returns the reminders, which hosts may have echoed."""
    said = set()
    rows = store._db.execute("SELECT seq, decision FROM steps WHERE instr(decision, '\"weighed\"')") if since else ()
    for seq, text in list(rows):
        decision = json.loads(text)
        gone = {weighed[0] for weighed in decision["weighed"] if seq >= since.get(weighed[0], seq + 1)}
        if not gone:
            continue
        decision["weighed"] = [weighed for weighed in decision["weighed"] if weighed[0] not in gone]
        decision.pop("lookups", None)
        decision.pop("notice", None)
        if "reminder" in decision and gone.intersection(decision["reminder"][3]):
            said.add(decision["reminder"][2])
            decision["reminder"][2] = FORGOTTEN
        elif "silence" in decision:
            decision["silence"] = FORGOTTEN
        store._db.execute("UPDATE steps SET decision = ? WHERE seq = ?", (json.dumps(decision), seq))
    return said


def _unbrief(store: Store, since: Mapping[str, int]) -> set[str]:
    """Take entries' lines out of briefs. Returns those of entries that are gone, since hosts may have echoed them."""
    said = set()
    rows = store._db.execute("SELECT seq, decision FROM steps WHERE instr(decision, '\"brief\"')") if since else ()
    for seq, text in list(rows):
        decision = json.loads(text)
        brief, cites = decision.get("brief") or ("", ())
        gone = {entry_id for entry_id in cites if seq >= since.get(entry_id, seq + 1)}
        if not gone:
            continue
        heading, *lines = brief.split(BRIEF_ITEM)
        if len(lines) != len(cites):  # An earlier scrub ran over two lines.
            lines = [FORGOTTEN] * len(cites)
        items = list(zip(cites, lines, strict=True))
        said |= {line for entry_id, line in items if entry_id in gone and store.bank.get(entry_id) is None}
        decision["brief"][0] = BRIEF_ITEM.join([heading, *(FORGOTTEN if id in gone else line for id, line in items)])
        store._db.execute("UPDATE steps SET decision = ? WHERE seq = ?", (json.dumps(decision), seq))
    return said - {FORGOTTEN}


def _scrub_json(scrubber: Scrubber, text: str | None) -> str | None:
    return text and json.dumps(scrubber.data(json.loads(text)))


def _scrub_steps(store: Store, scrubber: Scrubber) -> set[str]:
    """Returns the signatures of the failures whose line was scrubbed out."""
    db, signatures, failures = store._db, set(), []
    suspects = db.execute(
        "WITH words AS MATERIALIZED (SELECT value FROM json_each(?)) SELECT seq FROM steps "
        "WHERE EXISTS (SELECT 1 FROM words WHERE instr(event, value) OR instr(decision, value))",
        (json.dumps([json.dumps(word)[1:-1] for word in scrubber.words]),),
    )
    for (seq,) in suspects.fetchall():
        label, *old = db.execute("SELECT label, event, decision, findings FROM steps WHERE seq = ?", (seq,)).fetchone()
        new, found = [_scrub_json(scrubber, text) for text in old], json.loads(old[-1])
        line, signature = found.get("failure") or ("", "")
        if scrubber.text(line) != line:
            signatures.add(signature)
            new = [_scrub_json(Scrubber([signature]), text) for text in new]
            db.execute("DELETE FROM traits WHERE trait = ? AND seq = ?", (f"error:{signature}", seq))
            failures.append(seq)
        if new != old:
            db.execute(
                "UPDATE steps SET label = ?, event = ?, decision = ?, findings = ? WHERE seq = ?",
                (scrubber.text(label), *new, seq),
            )
    db.execute(
        "UPDATE traits SET signature = ? WHERE seq IN (SELECT value FROM json_each(?))",
        (FORGOTTEN, json.dumps(failures)),
    )
    return signatures


def _scrub_the_rest(store: Store, scrubber: Scrubber) -> None:
    db = store._db
    for table, column in (("entries", "data"), ("revisions", "data"), ("state", "value")):
        rows = db.execute(f"SELECT rowid, {column} FROM {table}")
        changed = [(new, row) for row, old in rows if (new := _scrub_json(scrubber, old)) != old]
        db.executemany(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", changed)
    rows = db.execute("SELECT rowid, text FROM search")
    changed = [(new, row) for row, old in rows if (new := scrubber.text(old)) != old]
    db.executemany("UPDATE search SET text = ? WHERE rowid = ?", changed)
    for session in store.journal.sessions():
        # A title is the start of a message, cut without a mark.
        title = scrubber.text(session.info.title + CUT).removesuffix(CUT)
        if title != session.info.title:
            store.journal.begin(session.info._replace(title=title), session.updated)
