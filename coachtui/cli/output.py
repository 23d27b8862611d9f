"""How commands print: tables on a terminal, plain text in a pipe, JSON Lines on request."""

import errno
import json
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import click

from coachtui import places
from coachtui.memory.troubles import ELSEWHERE, explained
from coachtui.text import inert, one_line

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def say(text: str) -> None:
    click.echo(inert(text))


def warn(text: str) -> None:
    click.echo(f"coachtui: {one_line(text, 1000)}", err=True)


def complain(error: Exception) -> None:
    if isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        warn(f"{place}{error.strerror}{_way_forward(error)}")
    elif isinstance(error, sqlite3.Error):
        warn(str(explained(error, places.project_at().store_path)))
    else:
        warn(str(error))


def _way_forward(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "; make room and try again"
    if error.errno in (errno.EROFS, errno.EACCES) and str(error.filename).startswith(places.data_folder()):
        return f"; make it writable, {ELSEWHERE}"
    return ""


def print_json(record: Mapping[str, Any]) -> None:
    sys.stdout.write(json.dumps(record) + "\n")


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In a pipe: tab-separated rows with no heading."""
    cells = [[one_line(str(cell), 2000) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        for row in cells:
            click.echo("\t".join(row))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        table.add_column(column, overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console().print(table)


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    """The items, with a bar on standard error when that is a terminal."""
    with click.progressbar(items, label=label, file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True) as bar:
        yield from bar
