"""`coachtui report`."""

import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

import click

from coachtui.cli import json_keys
from coachtui.cli.here import store_here
from coachtui.cli.output import json_option, print_json, warn, yes_option
from coachtui.places import project_at
from coachtui.text import counted

if TYPE_CHECKING:
    from coachtui.manage.history import Progress
    from coachtui.manage.report.model import Report

_SECONDS = {"h": 3600, "d": 86_400, "w": 7 * 86_400}


def _moment(context: click.Context, option: click.Parameter, given: str | None) -> float:
    if given is None:
        return 0.0
    if span := re.fullmatch(r"([0-9]{1,5}) ?(h|hours?|d|days?|w|weeks?)(?: ago)?", given.strip().lower()):
        return max(time.time() - int(span[1]) * _SECONDS[span[2][0]], 1.0)
    try:
        return max(datetime.fromisoformat(given.strip()).timestamp(), 1.0)
    except (ValueError, OverflowError):
        raise click.BadParameter("give a date such as 2026-03-01, or a span such as 12h, 7d or 4w") from None


@click.command(epilog=json_keys.REPORT)
@click.argument("logs", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--since", metavar="WHEN", callback=_moment, help="A date (2026-03-01), or a span (12h, 7d, 4w).")
@click.option("--all", "everything", is_flag=True, help="Show every row, and not two screens.")
@click.option("--format", "form", type=click.Choice(["text", "markdown"]), default="text", show_default=True)
@click.option(
    "--model", metavar="NAME", help="Match what you said by meaning; `none` for words. [default: coach_model]"
)
@click.option("--apply", is_flag=True, help="Add the drafted lines to AGENTS.md, after asking.")
@click.option("--example", is_flag=True, help="Report on the bundled, scripted sessions.")
@yes_option
@json_option
def report_command(
    logs: tuple[str, ...],
    since: float,
    everything: bool,
    form: str,
    model: str | None,
    apply: bool,
    example: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Show broken rules, recurring mistakes and what holds led to.

    With no LOGS it takes this project's recorded sessions and its agents' own logs, so nothing need be attached.
    It stores nothing, and ends with lines for AGENTS.md, as a diff.

    \b
    Examples:
      coachtui report
      coachtui report --since 7d --format markdown > week.md
      coachtui report logs/ --apply
    """
    if as_json and form == "markdown":
        raise click.UsageError("--json and --format markdown exclude each other")
    if example and (logs or apply):
        raise click.UsageError("--example takes no LOGS and no --apply")
    if apply and not (yes or sys.stdin.isatty()):
        raise click.UsageError("--apply asks first, and there is no terminal to ask on; add --yes")
    report = _made(logs, since, model, example)
    for warning in report.warnings:
        warn(warning)
    _show(report, everything, form, as_json, since)
    if apply:
        _apply(report, yes)


def _made(logs: tuple[str, ...], since: float, model: str | None, example: bool) -> "Report":
    from coachtui.manage.report.building import build

    with _progress() as progress:
        if example:
            from coachtui.manage.report.example import of_example

            return of_example(progress)
        with store_here() as store:
            return build(store, project_at().root, names=logs, since=since, model=model, progress=progress)


@contextmanager
def _progress() -> Iterator["Progress"]:
    """A bar on standard error when that is a terminal. It is gone before the report comes."""
    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = label, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
    hidden = not sys.stderr.isatty()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, disable=hidden) as bar:
        task = bar.add_task("Looking for sessions", total=None)
        yield lambda label, done, total: bar.update(task, description=label, completed=done, total=total)


def _show(report: "Report", everything: bool, form: str, as_json: bool, since: float) -> None:
    from coachtui.cli import report_output
    from coachtui.manage.report.wording import as_data

    if as_json:
        print_json(as_data(report))
    elif not report.sessions and since:
        click.echo(f"No session since {datetime.fromtimestamp(since):%Y-%m-%d %H:%M}.")
    elif not report.sessions:
        click.echo("This project has no recorded session, and no agent's log was found for it.")
        click.echo("Name some with `coachtui report LOGS`, or see `coachtui report --example`.")
    elif form == "markdown":
        click.echo("\n".join(report_output.markdown(report, everything)))
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else report_output.WIDTH
        click.echo("\n".join(report_output.as_text(report, width, everything)))


def _apply(report: "Report", yes: bool) -> None:
    from coachtui.manage.report.applying import apply

    lines, file = counted(len(report.drafts), "line"), report.change.file
    if not report.drafts:
        click.echo(f"Nothing to add to {file}.", err=True)
        return
    if not yes:
        if not sys.stdout.isatty():
            click.echo(report.change.diff, err=True, nl=False)
        click.confirm(f"Add {lines} to {file}?", abort=True, err=True)
    apply(project_at().root, report.change)
    click.echo(f"Added {lines} to {file}.", err=True)
