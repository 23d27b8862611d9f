"""Only a person may relax a strict rule. An agent can run our commands too, but it has no terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from coachtui.errors import CoachError

if TYPE_CHECKING:
    from coachtui.memory.entry import Entry
    from coachtui.memory.store import Store


@contextmanager
def guarded(store: "Store") -> Iterator[None]:
    """One transaction, which is rolled back if it relaxes a strict rule and no person is there."""
    with store.transaction():
        before = _strict(store.bank.entries())
        yield
        now = {entry.id for entry in _strict(store.bank.get_all([entry.id for entry in before]))}
        may_relax(entry for entry in before if entry.id not in now)


def may_relax(entries: Iterable["Entry"]) -> None:
    if (strict := _strict(entries)) and not sys.stdin.isatty():
        raise CoachError(f"{strict[0].id} is strict, so only you can change it: run this in a terminal")


def _strict(entries: Iterable["Entry"]) -> list["Entry"]:
    from coachtui.lessons.rule.entries import data_of

    return [entry for entry in entries if data_of(entry).strict and not (entry.retired or entry.muted)]
