"""`coachtui rules`: the rules in force, and a person's say over them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from coachtui.cli import json_keys, strict_rules
from coachtui.cli.here import provider_here, store_here
from coachtui.cli.output import json_option, print_json, say, warn
from coachtui.cli.rules_compile import compile_command, try_command
from coachtui.exact.rule import KEYS, Exact
from coachtui.places import project_at
from coachtui.text import counted, one_line

if TYPE_CHECKING:
    from coachtui.manage.rules.changing import Switch
    from coachtui.manage.rules.listing import Row
    from coachtui.memory.store import Store

_UNCHECKED_SHOWN = 10
_ids = click.argument("entry_ids", metavar="ID...", nargs=-1, required=True)


@contextmanager
def _rules_here() -> Iterator[tuple["Store", list["Row"]]]:
    """The store is made if need be: the ids that are shown must still be good for the next command."""
    from coachtui.manage.rules import listing

    root = project_at().root
    with store_here(create=True) as store:
        listing.take_in_files(store, root, provider_here())
        yield store, listing.rows(store, root)


@click.group("rules", invoke_without_command=True)
@json_option
@click.pass_context
def rules_command(ctx: click.Context, as_json: bool) -> None:
    """See, add and switch the rules that the coach checks.

    \b
    Examples:
      coachtui rules                       what is checked here, and what is not
      coachtui rules compile               have your agent turn CLAUDE.md into exact rules
      coachtui rules test 'git push -f'    what would hold this?
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_command, as_json=as_json)


@rules_command.command("list", epilog=json_keys.RULES)
@click.option("--all", "everything", is_flag=True, help="Every unchecked line; with --json, rules not in force too.")
@json_option
def list_command(everything: bool, as_json: bool) -> None:
    """List the rules, and the orders that are not checked.

    \b
    Example:
      coachtui rules list --json
    """
    from coachtui.manage.rules import listing

    root = project_at().root
    with _rules_here() as (store, rows):
        warnings = list(listing.warnings(store, root, rows))
    if as_json:
        for row in rows:
            if everything or row.state in ("on", "strict"):
                print_json(row.as_data())
    else:
        for row in rows:
            _show(row)
        say(f"{counted(sum(row.state in ('on', 'strict') for row in rows), 'rule')} in force.")
        _show_unchecked(
            [f"{line.file}:{line.line}  {one_line(line.text, 100)}" for line in listing.unchecked(root, rows)],
            everything,
        )
    for warning in warnings:
        warn(warning)


def _show(row: "Row", note: str = "") -> None:
    from coachtui.exact.plain import described

    state = "" if row.state == "on" else f"  [{row.state}]"
    say(f"{row.entry.id:<5} {row.place}{state}  {one_line(row.entry.text, 200)}")
    say(f"      {described(row.rule)}{note}")
    if row.held:
        say(f"      {row.counts}")


def _show_unchecked(lines: list[str], everything: bool) -> None:
    if not lines:
        return
    say("")
    say(f"Not checked, though {'it reads like an order' if len(lines) == 1 else 'they read like orders'}:")
    for line in lines if everything else lines[:_UNCHECKED_SHOWN]:
        say(f"  {line}")
    if not everything and lines[_UNCHECKED_SHOWN:]:
        say(f"  and {len(lines) - _UNCHECKED_SHOWN} more, which `coachtui rules list --all` shows")
    say("`coachtui rules compile` has a model write rules for those that a tool call can break.")


def _key_options(command: Any) -> Any:
    """A flag for each key of the format."""
    for key in reversed(KEYS):
        default = Exact._field_defaults.get("except_" if key == "except" else key, "")
        kind = {"is_flag": True} if default is False else {"multiple": isinstance(default, tuple), "metavar": "TEXT"}
        command = click.option(f"--{key.replace('_', '-')}", f"key_{key}", help=f"The rule's `{key}`.", **kind)(command)
    return command


@rules_command.command("add")
@click.argument("file", required=False)
@_key_options
@click.option("--team", is_flag=True, help="Write to .coachtui/rules.toml, for everyone who clones the project.")
@click.option("--user", is_flag=True, help="Write to your own file, for all your projects.")
@json_option
def add_command(file: str | None, team: bool, user: bool, as_json: bool, **flags: Any) -> None:
    """Add the exact rules of a TOML file, or one rule given by flags.

    A flag that takes a pattern may be repeated. docs/rules.md explains each key.

    \b
    Examples:
      coachtui rules add our-rules.toml
      coachtui rules add --says "Never force-push." --run "git push --force" --run "git push -f"
    """
    from coachtui.coach.rule_files import user_file
    from coachtui.exact import files, plain
    from coachtui.manage.rules import changing

    given = {name.removeprefix("key_"): list(v) if isinstance(v, tuple) else v for name, v in flags.items() if v}
    if bool(file) == bool(given) or (team and user):
        raise click.UsageError(
            "give either a FILE, or --says with a trigger such as --run; and one of --team and --user"
        )
    rules = files.read_file(file) if file else [files.checked(given, "the rule")]
    if team or user:
        path = changing.team_file(project_at().root) if team else user_file()
        added = changing.add_to_file(path, rules)
        print_json({"path": path, "added": added}) if as_json else say(f"Added {counted(added, 'rule')} to {path}.")
        return
    with store_here(create=True) as store:
        ids = {entry.id for entry in changing.add(store, rules)}
        from coachtui.manage.rules import listing

        rows = [row for row in listing.rows(store, project_at().root) if row.entry.id in ids]
    for row in rows:
        if row.why:
            warn(f"{row.entry.id} holds nothing: {row.why}")
        if as_json:
            print_json(row.as_data())
    if not as_json:
        say(
            f"{rows[0].entry.id} {plain.described(rows[0].rule)}."
            if len(rows) == 1
            else f"Added {counted(len(rows), 'rule')}."
        )


@rules_command.command("test")
@click.argument("command", required=False)
@click.option("--edit", metavar="PATH", help="Try an edit of this file in place of a command.")
@click.option("--text", default="", help="What that edit adds.")
@json_option
def test_command(command: str | None, edit: str | None, text: str, as_json: bool) -> None:
    """Say which rules would hold a command. Nothing is run.

    \b
    Examples:
      coachtui rules test 'npm install left-pad'
      coachtui rules test --edit src/cart.ts --text 'let total: any'
    """
    from coachtui.events import EDIT, SHELL, Action
    from coachtui.manage.rules.listing import holding

    if bool(command) == bool(edit):
        raise click.UsageError("give either a COMMAND or --edit PATH")
    action = (
        Action("test", EDIT, paths=(edit,), args={"new_string": text}) if edit else Action("test", SHELL, command or "")
    )
    with _rules_here() as (_, rows):
        found = holding(project_at(), rows, action)
    for row in found:
        print_json(row.as_data()) if as_json else _show(row)
    if not found and not as_json:
        say("No rule would hold it.")


def _switch(entry_ids: tuple[str, ...], to: "Switch | None", as_json: bool) -> None:
    from coachtui.manage.rules import changing

    said = changing.MEANINGS[to] if to else "is removed"
    with _rules_here() as (store, _):
        entries = [changing.rule_named(store, entry_id) for entry_id in entry_ids]
        with strict_rules.guarded(store):
            for entry in entries:
                changing.switch(store, entry.id, to) if to else changing.remove(store, entry.id)
    for entry in entries:
        print_json({"id": entry.id, "state": to or "removed"}) if as_json else say(f"{entry.id} {said}.")


def _switching(name: str, to: "Switch | None", summary: str) -> None:
    @rules_command.command(name, help=f"{summary}\n\n\b\nExample:\n  coachtui rules {name} k3")
    @_ids
    @json_option
    def command(entry_ids: tuple[str, ...], as_json: bool) -> None:
        _switch(entry_ids, to, as_json)


_switching("off", "off", "Switch a rule off. It stays in the list.")
_switching("on", "on", "Switch a rule on, wake it, or relax a strict one.")
_switching("strict", "strict", "Make a rule strict, so that asking again does not pass it.")
_switching("remove", None, "Remove a rule that was added, compiled or said.")
rules_command.add_command(compile_command)
rules_command.add_command(try_command)
