"""`coachtui sessions`."""

import json
import sys
import time
from collections import Counter
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from coachtui.cli import json_keys
from coachtui.cli.here import completions, store_here, take_in_spool
from coachtui.cli.output import (
    confirm,
    json_option,
    none_to_list,
    output_option,
    print_json,
    print_table,
    say,
    warn,
    write_out,
    yes_option,
)
from coachtui.errors import CoachError
from coachtui.events import Recording
from coachtui.places import project_at
from coachtui.text import counted, one_line
from coachtui.tui.wording import date

if TYPE_CHECKING:
    from coachtui.memory.journal import SessionRow
    from coachtui.memory.store import Store

LATEST = "last"
_SHORT_ID = 8


def _complete_id(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    from coachtui.memory.browsing import session_titles

    return [CompletionItem(session, help=title) for session, title in completions(session_titles, typed)]


_id_argument = click.argument("name", metavar="ID", shell_complete=_complete_id)


@click.group()
def sessions_command() -> None:
    """See, export and erase this project's recorded sessions.

    ID is a session's id, the start of one, or `last`.

    \b
    Examples:
      coachtui sessions list
      coachtui sessions show last
      coachtui sessions export last -o trajectory.json
    """


@sessions_command.command("list", epilog=json_keys.SESSIONS)
@json_option
def list_sessions(as_json: bool) -> None:
    """List the sessions, the latest last.

    \b
    Example:
      coachtui sessions list --json
    """
    with store_here() as store:
        sessions = sorted(store.journal.sessions(), key=lambda session: session.updated)
    if as_json:
        for session in sessions:
            print_json(_described(session))
    elif sessions:
        short = _short_ids([session.info.id for session in sessions])
        rows = [
            (short[s.info.id], s.info.host, date(s.updated), s.steps, s.reminders, s.info.title or "-")
            for s in sessions
        ]
        print_table(("Id", "Host", "Last step", "Steps", "Said", "Title"), rows)
    else:
        none_to_list("No session is recorded here yet. `coachtui attach` and `coachtui shell` record some.")


@sessions_command.command(epilog=json_keys.STEPS)
@_id_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """Print a session's steps, with what the coach said.

    \b
    Example:
      coachtui sessions show last
    """
    from coachtui.coach.transcript import as_text, transcript

    with store_here() as store:
        records = list(store.journal.records(named(store, name).info.id))
    unsaid = {record.number for record in records if record.decision.reminder and record.decision.shadow}
    for line in transcript(records):
        shadow = line["step"] in unsaid
        if as_json:
            print_json({**line, "shadow": shadow})
        else:
            say(as_text(line) + "\n      (shadow: recorded, and not delivered)" * shadow)


@sessions_command.command()
@_id_argument
@click.option("--format", "form", type=click.Choice(["atif", "jsonl"]), help="[default: atif, or by -o's ending]")
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
@output_option
def export(name: str, form: str | None, as_json: bool, output: str) -> None:
    """Write a session as ATIF, or as coachtui's own recording.

    `coachtui replay` and `coachtui memory learn` read both.

    \b
    Examples:
      coachtui sessions export last -o trajectory.json
      coachtui sessions export last --format jsonl
    """
    from coachtui.logs.export import to_atif, to_native

    if as_json and form == "atif":
        raise click.UsageError("--json and --format atif exclude each other")
    with store_here() as store:
        info = named(store, name).info
        records = list(store.journal.records(info.id))
    recording = Recording(info, tuple(record.event._replace(at=record.at) for record in records))
    said = {n: r.decision.reminder for n, r in enumerate(records) if r.decision.reminder and not r.decision.shadow}
    if form == "jsonl" or as_json or (not form and output.lower().endswith(".jsonl")):
        write_out(to_native(recording, said), output)
    else:
        write_out([json.dumps(to_atif(recording, said), indent=1)], output)


@sessions_command.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True, shell_complete=_complete_id)
@yes_option
@json_option
def delete(names: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Erase sessions, and what the coach learnt from them, for good.

    \b
    Example:
      coachtui sessions delete last
    """
    from coachtui.manage.unerased import in_patches
    from coachtui.memory.erasure import delete_sessions

    with store_here() as store:
        take_in_spool(store, project_at())
        doomed = [named(store, name) for name in names]
        lines = (one_line(f"{s.info.id}  {date(s.updated)}  {s.info.title}", 200) for s in doomed)
        confirm("Erase for good, with the entries first learnt there?", lines, yes)
        deleted = delete_sessions(store, [session.info.id for session in doomed])
        unerased = in_patches(store)
    if as_json:
        print_json(deleted._asdict())
        if unerased:
            warn(unerased)
        return
    say(f"Erased {', '.join(deleted.sessions)}.")
    if deleted.erased:
        say(f"Entries that went too: {', '.join(deleted.erased)}.")
    if deleted.reverted:
        say(f"Entries put back as they were before: {', '.join(deleted.reverted)}.")
    if unerased:
        say(unerased)


@sessions_command.command()
@click.option("--days", type=click.IntRange(1, 36_500), help="Keep this many days. [default: retention_days, 90]")
@click.option("--dry-run", is_flag=True, help="Only say which sessions would go.")
@json_option
def prune(days: int | None, dry_run: bool, as_json: bool) -> None:
    """Drop old sessions now, and shrink the store. What they taught stays.

    \b
    Example:
      coachtui sessions prune --days 30 --dry-run
    """
    from coachtui import config
    from coachtui.memory import erasure, retention

    days, now = days or config.load().retention_days, time.time()
    with store_here() as store:
        old = retention.expired(store, days, now) if days else []
        if not dry_run:
            if days:
                retention.prune_all(store, days, now)
            erasure.wipe(store)
    if as_json:
        print_json({"sessions": old, "dry_run": dry_run})
    else:
        listed = f": {', '.join(old)}" if dry_run and old else "."
        say(f"{'Would drop' if dry_run else 'Dropped'} {counted(len(old), 'session')}{listed}")


def named(store: "Store", name: str) -> "SessionRow":
    if session := store.journal.session(name):
        return session
    sessions = sorted(store.journal.sessions(), key=lambda session: (len(session.info.id), session.updated))
    if name == LATEST and sessions:
        return max(sessions, key=lambda session: session.updated)
    found = [session for session in sessions if name and session.info.id.startswith(name)]
    if not found:
        raise CoachError(f"there is no session {name}; `coachtui sessions list` shows the ids")
    # The start of a session's id is also the start of its sub-agents'.
    if others := [s.info.id for s in found[1:] if not s.info.id.startswith(f"{found[0].info.id}/")]:
        raise CoachError(f"{name} is the start of several ids, such as {found[0].info.id} and {others[0]}")
    return found[0]


def _short_ids(ids: list[str]) -> dict[str, str]:
    """For a terminal, the start of each long id where that names it alone."""
    starts = Counter(session[:_SHORT_ID] for session in ids)
    shorten = sys.stdout.isatty()
    return {s: s[:_SHORT_ID] if shorten and len(s) > 15 and starts[s[:_SHORT_ID]] == 1 else s for s in ids}


def _described(session: "SessionRow") -> dict[str, Any]:
    about = {name: getattr(session.info, name) for name in ("id", "host", "title", "cwd")}
    return about | {name: getattr(session, name) for name in ("started", "updated", "steps", "reminders")}
