"""The project in the current folder, for the commands that read or change its store."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from coachtui.errors import CoachError
from coachtui.places import Project, project_at

if TYPE_CHECKING:
    from coachtui.coach.loading import Provider
    from coachtui.memory.store import Store

_DRAIN_SECONDS = 60


@contextmanager
def store_here(create: bool = False) -> Iterator["Store"]:
    """Where the project has no store, an empty one stands in, so that looking leaves nothing behind."""
    from coachtui.memory.store import Store

    path = project_at().store_path
    with Store.open(path) if create or os.path.exists(path) else Store.scratch() as store:
        yield store


def provider_here() -> "Provider":
    from coachtui import config
    from coachtui.coach.active import active_provider

    return active_provider(project_at(), config.load().provider)


def take_in_spool(store: "Store", project: Project) -> None:
    """Events that wait outside the store would escape an erasure."""
    from coachtui.hosts import spool

    if store.path:
        spool.drain(store, project, _DRAIN_SECONDS)


def completions(ask: Callable[["Store"], list[tuple[str, str]]], typed: str) -> list[tuple[str, str]]:
    """The (value, hint) rows that begin as typed. A completion has nowhere to complain, so it does not."""
    import sqlite3

    from coachtui.text import one_line

    try:
        with store_here() as store:
            rows = ask(store)
    except (CoachError, sqlite3.Error):
        return []
    return [(value, one_line(hint, 60)) for value, hint in rows if value.startswith(typed) and value.isprintable()]
