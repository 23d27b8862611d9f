"""What is written down for the agent today: the instruction files, and the rules in force."""

import os
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from coachtui.coach import loading
from coachtui.english.reading import read_file
from coachtui.events import Instructions
from coachtui.exact import quotes
from coachtui.exact.rule import Exact
from coachtui.lessons.rule.entries import KINDS, Data, data_of, rules_of, saved
from coachtui.lessons.rule.following import EXACT_SUFFIX, folder_of
from coachtui.lessons.rule.standing import COMPILED, DRAFTS
from coachtui.manage.history import Past
from coachtui.manage.rules import listing
from coachtui.manage.rules.listing import Row
from coachtui.memory.entry import Origin
from coachtui.memory.marks import by_person
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store


class Written(NamedTuple):
    files: list[Instructions]
    rules: list[Row]


def read(store: Store, root: str, sessions: Sequence[Past]) -> Written:
    """In a folder with no instruction file of its own, the newest copies in the logs stand in."""
    files = listing.files_of(root)
    if all(os.path.isabs(file.path) for file in files):
        shown = {file.path: file for past in sessions if past.log for file in _loaded_by(past)}
        files += [file for file in shown.values() if not file.path.startswith(("/", "~"))]
    with Store.scratch() as scratch:  # the files may have changed since the store last followed them
        scratch.bank.forget_as(store.bank)
        for key in (COMPILED, DRAFTS):
            scratch.journal.keep("", key, store.journal.state("", key))
        for entry in store.bank.owned_by(""):
            if entry.kind in KINDS:
                scratch.bank.put(entry, None, by_person(scratch), "import")
        listing.take_in_files(scratch, root, loading.shipped(), files)
        rows = listing.rows(scratch, root)
    # One that rests is still written down, and agents' going against it is what put it to rest.
    in_force = [row for row in rows if row.state not in ("off", "lapsed")]
    return Written(files, [row for row in in_force if row.file or not row.entry.session])


def _loaded_by(past: Past) -> list[Instructions]:
    """With paths from the folder in which the session began."""
    files = (event for event in past.recording.events if isinstance(event, Instructions))
    renamed = (file._replace(path=file.path.removeprefix(f"{past.recording.info.cwd or '.'}/")) for file in files)
    return [file._replace(folder=file.folder or folder_of(file.path)) for file in renamed]


def put_into(scratch: Store, rules: Sequence[Row]) -> dict[str, Row]:
    """The rules by their new ids. They follow no file there, so they hold whatever a session had loaded."""
    origin = Origin("person", 0, time.time())
    return {
        entry.id: row
        for row in rules
        for rule in rules_of(row.entry)
        for entry in scratch.bank.apply([saved(rule._replace(source=""), _unbound(row))], origin)
    }


def _unbound(row: Row) -> Data:
    data = data_of(row.entry)
    return Data(row.file, row.line, origin="compiled", folder=data.folder, globs=data.globs)


def came_later(row: Row, past: Past) -> bool:
    """Whether a session shows that the rule's file did not have it yet, in any words. Most logs do not show files."""
    loaded = _loaded_by(past)
    if row.file.endswith(EXACT_SUFFIX) or all(file.path != row.file for file in loaded):
        return False
    texts = [redact(file.text) for file in loaded]
    if any(quotes.line_of(row.entry.text, text) for text in texts):
        return False
    return all(_subjects(row.rule).isdisjoint(_subjects_in(text)) for text in texts)


def _subjects(rule: Exact) -> set[str]:
    return {*rule.run, *rule.paths, *rule.read, *rule.tool, *rule.needs, *rule.needs_edit}


@lru_cache(maxsize=16)  # most sessions have the same file
def _subjects_in(text: str) -> set[str]:
    return {subject for rule, _ in read_file(text) for subject in _subjects(rule)}
