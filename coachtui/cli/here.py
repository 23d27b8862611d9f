"""The project in the current folder, for the commands that read or change its store."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from coachtui.errors import CoachError
from coachtui.places import Project, project_at

if TYPE_CHECKING:
    from coachtui.coach.loading import Provider
    from coachtui.memory.store import Store

_DRAIN_SECONDS = 60

yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), default="-", help="Write to a new file."
)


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


def confirm(question: str, lines: Iterable[str], yes: bool) -> None:
    if yes:
        return
    if not sys.stdin.isatty():
        raise click.UsageError("this cannot be undone, and there is no terminal to ask on; add --yes")
    for line in lines:
        click.echo(line, err=True)
    click.confirm(question, abort=True, err=True)


def write_out(lines: Iterable[str], output: str) -> None:
    """To standard output for `-`. A file is made for its owner alone, and never in the place of another."""
    content = "".join(f"{line}\n" for line in lines).encode(errors="replace")
    if output == "-":
        sys.stdout.buffer.write(content)
        sys.stdout.flush()
        return
    try:
        descriptor = os.open(output, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600)
    except FileExistsError:
        raise CoachError(f"{output} exists; choose another name, or redirect the output with > or >>") from None
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
    except OSError:
        os.remove(output)
        raise


def local_time(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(min(max(at, 0), 1e11)))


def completions(query: str, typed: str) -> list[tuple[str, str]]:
    """The (value, hint) rows of a query that begin as typed. A completion has nowhere to complain, so it does not."""
    import sqlite3

    from coachtui.text import one_line

    try:
        with store_here() as store:
            rows = store.db.execute(query).fetchall()
    except (CoachError, sqlite3.Error):
        return []
    return [(value, one_line(hint, 60)) for value, hint in rows if value.startswith(typed) and value.isprintable()]
