"""The words of the steps that a patch changes. They are looked up when shown, and so are forgotten with the session."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

from coachtui.errors import CoachError
from coachtui.memory.store import Store
from coachtui.repair.patch import Patch, Shift


def steps_of(patch: Patch) -> tuple[Shift, ...]:
    """Those that it changes; or if it has not run yet, those that it is meant for."""
    cited = patch.diagnosis.steps if patch.diagnosis else ()
    return patch.shifts or tuple(Shift(*step[:2], "unknown", speaks=False, about=step.trouble) for step in cited)


def labelled(shifts: Sequence[Shift], store_path: str) -> tuple[Shift, ...]:
    """Each with its command and error, where the store still has them."""
    sessions = {shift.session for shift in shifts if not (shift.label or shift.log)}
    if not (sessions and os.path.exists(store_path)):
        return tuple(shifts)
    words: dict[tuple[str, int], list[str]] = {}
    # A patch must be readable where its store is not.
    with suppress(CoachError, sqlite3.Error), Store.open(store_path) as store:
        for session in sessions:
            for line in store.journal.lines(session):
                words.setdefault((session, line.number), []).extend(filter(None, [line.label]))
    return tuple(shift._replace(label=shift.label or " → ".join(words.get(shift[:2], ()))) for shift in shifts)


def place_of(shift: Shift) -> str:
    """Short enough for a list, and accepted by `sessions show` unless it names a log."""
    return f"{os.path.basename(shift.log) or shift.session[:8]} step {shift.number}"
