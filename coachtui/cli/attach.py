"""`coachtui attach` and `coachtui detach`."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from coachtui import hosts
from coachtui.cli import json_keys
from coachtui.cli.output import complain, json_option, print_json, say
from coachtui.errors import CoachError
from coachtui.places import Project, project_at
from coachtui.text import counted

if TYPE_CHECKING:
    from coachtui.manage.attaching import Change

_host = click.argument("host", type=click.Choice(hosts.HOOKED), required=False)
_user = click.option("--user", is_flag=True, help="Your own settings, for every project, in place of this project's.")
_dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")


@click.command("attach", epilog=json_keys.ATTACHED)
@_host
@_user
@click.option("--shadow", is_flag=True, help="Record what would have been said, and say nothing.")
@_dry_run
@json_option
def attach_command(host: str | None, user: bool, shadow: bool, dry_run: bool, as_json: bool) -> None:
    """Coach the agents that you already use, through their hooks.

    Without a host, it finds those that are installed. On a terminal it then asks first, and offers to learn from
    their logs and to compile your rules. The rest of their settings stay as they are. Safe to repeat.

    \b
    Examples:
      coachtui attach
      coachtui attach codex --user
      coachtui attach gemini --shadow      try it without a word to the agent
    """
    from coachtui.manage.attaching import attach, to_attach

    project = project_at()

    def attach_one(name: str, dry_run: bool = dry_run) -> "Change":
        return attach(name, project, user=user, shadow=shadow, dry_run=dry_run)

    def show(name: str, change: "Change") -> None:
        if as_json:
            print_json({"host": name, **change._asdict(), "dry_run": dry_run})
            return
        done = ("Would attach" if dry_run else "Attached") if change.changed else "Already attached"
        say(f"{done} to {name}{' in shadow mode' if shadow else ''}: {', '.join((change.path, *change.also))}")
        for note in (f"Each hook would run: {change.command}",) * dry_run + change.notes:
            say(f"  {note}")

    asks = not (host or dry_run or as_json) and sys.stdin.isatty() and sys.stdout.isatty()
    names, with_plugin = ([host], []) if host else to_attach(project)
    for name in [] if as_json else with_plugin:
        say(f"Already attached to {name}: it has the coachtui plugin.")
    if asks:
        _confirm(names, lambda name: attach_one(name, dry_run=True))
    failed = _each(names, attach_one, show)
    if not (dry_run or as_json) and failed < len(names) + len(with_plugin):
        if not host:
            _offer_a_start(project, asks)
        say("`coachtui watch` shows the coach at work, and `coachtui doctor` whether events arrive.")
    if failed:
        raise SystemExit(1)


def _each(names: list[str], act: Callable[[str], "Change"], show: Callable[[str, "Change"], None]) -> int:
    """One host's trouble does not stop the others. Returns how many had some."""
    failed = 0
    for name in names:
        try:
            change = act(name)
        except (CoachError, OSError) as error:
            complain(error)
            failed += 1
        else:
            show(name, change)
    return failed


def _confirm(names: list[str], try_out: Callable[[str], "Change"]) -> None:
    changes = []
    for name in names:
        try:
            change = try_out(name)
        except (CoachError, OSError):  # said when it is tried in earnest
            continue
        if change.changed:
            changes.append(f"  {hosts.named(name).title}: {', '.join((change.path, *change.also))}")
    if changes:
        say("\n".join(("The coach's hooks would go into:", *changes)))
        click.confirm("Attach?", default=True, abort=True)


def _offer_a_start(project: Project, asks: bool) -> None:
    from coachtui.cli.root import run
    from coachtui.hosts.discovery import find
    from coachtui.instructions import of_project

    if logs := [log.path for log in reversed(find(project.root))]:
        found = f"Your agents have logged {counted(len(logs), 'session')} here."
        if not asks:
            say(f"{found} `coachtui attach` on a terminal offers to learn from them.")
        elif click.confirm(f"{found} Learn from them? Nothing is run or sent.", default=True):
            run(["memory", "learn", *logs])
    if files := of_project(project.root):
        found = f"This project has {counted(len(files), 'instruction file')}."
        if not asks:
            say(f"{found} `coachtui rules compile` has a model turn them into exact rules.")
        elif click.confirm(f"{found} Have a model draft exact rules from them?", default=False):
            run(["rules", "compile"])


@click.command("detach")
@_host
@_user
@_dry_run
@json_option
def detach_command(host: str | None, user: bool, dry_run: bool, as_json: bool) -> None:
    """Take the coach's hooks out of one agent, or of all. Its memory stays.

    \b
    Examples:
      coachtui detach
      coachtui detach codex --user
    """
    from coachtui.manage.attaching import detach, to_detach

    project = project_at()

    def show(name: str, change: "Change") -> None:
        if as_json:
            told = {key: value for key, value in change._asdict().items() if key != "command"}
            print_json({"host": name, **told, "dry_run": dry_run})
            return
        done = ("Would detach from" if dry_run else "Detached from") if change.changed else "Not attached to"
        say(f"{done} {name}: {', '.join((change.path, *change.also))}")
        for note in change.notes:
            say(f"  {note}")

    names = [host] if host else to_detach(project)
    if not (names or as_json):
        say("No agent is attached.")
    if _each(names, lambda name: detach(name, project, user=user, dry_run=dry_run), show):
        raise SystemExit(1)
