"""`coachtui attach` and `coachtui detach`."""

import click

from coachtui.cli.output import json_option, print_json, say
from coachtui.hosts import HOOKED
from coachtui.places import project_at

_host = click.argument("host", type=click.Choice(HOOKED))
_user = click.option("--user", is_flag=True, help="Your own settings, for every project, in place of this project's.")
_dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")


@click.command("attach")
@_host
@_user
@click.option("--shadow", is_flag=True, help="Record what would have been said, and say nothing.")
@_dry_run
@json_option
def attach_command(host: str, user: bool, shadow: bool, dry_run: bool, as_json: bool) -> None:
    """Coach an agent that you already use, through its hooks.

    The rest of its settings stay as they are. Safe to repeat.

    \b
    Examples:
      coachtui attach claude-code
      coachtui attach codex --user
      coachtui attach gemini --shadow      try it without a word to the agent
    """
    from coachtui.manage.attaching import attach

    change = attach(host, project_at(), user=user, shadow=shadow, dry_run=dry_run)
    if as_json:
        print_json({"host": host, **change._asdict(), "dry_run": dry_run})
        return
    done = ("Would attach" if dry_run else "Attached") if change.changed else "Already attached"
    say(f"{done} to {host}{' in shadow mode' if shadow else ''}: {change.path}")
    if dry_run:
        say(f"Each hook would run: {change.command}")
    for note in change.notes:
        say(note)
    if not dry_run:
        say("`coachtui watch` shows the coach at work, and `coachtui doctor` whether events arrive.")


@click.command("detach")
@_host
@_user
@_dry_run
@json_option
def detach_command(host: str, user: bool, dry_run: bool, as_json: bool) -> None:
    """Take the coach's hooks out of an agent's settings. Its memory stays.

    \b
    Examples:
      coachtui detach claude-code
      coachtui detach codex --user
    """
    from coachtui.manage.attaching import detach

    change = detach(host, project_at(), user=user, dry_run=dry_run)
    if as_json:
        print_json(
            {"host": host, "path": change.path, "changed": change.changed, "notes": change.notes, "dry_run": dry_run}
        )
        return
    done = ("Would detach from" if dry_run else "Detached from") if change.changed else "Not attached to"
    say(f"{done} {host}: {change.path}")
    for note in change.notes:
        say(note)
