"""How commands print and ask: tables on a terminal, plain text in a pipe, JSON Lines on request."""

import errno
import json
import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import click

from coachtui import places
from coachtui.errors import CoachError
from coachtui.memory.troubles import ELSEWHERE, explained
from coachtui.text import inert, one_line

T = TypeVar("T")

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
output_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), default="-", help="Write to a new file."
)


def say(text: str) -> None:
    click.echo(inert(text))


def warn(text: str) -> None:
    click.echo(f"coachtui: {one_line(text, 1000)}", err=True)


def none_to_list(hint: str) -> None:
    """On standard error, so that a pipe gets no row."""
    click.echo(hint, err=True)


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


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    """The items, with a bar on standard error when that is a terminal."""
    with click.progressbar(items, label=label, file=sys.stderr, hidden=not sys.stderr.isatty(), show_pos=True) as bar:
        yield from bar
