"""`coachtui memory`: looking at the bank and editing it."""

import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem

from coachtui.cli import json_keys, memory_transfer, strict_rules
from coachtui.cli.here import completions, provider_here, store_here, take_in_spool
from coachtui.cli.output import (
    confirm,
    json_option,
    none_to_list,
    print_json,
    print_table,
    say,
    warn,
    yes_option,
)
from coachtui.places import project_at
from coachtui.text import one_line
from coachtui.tui.wording import date

if TYPE_CHECKING:
    from coachtui.manage.editing import Edit
    from coachtui.memory.entry import Entry


def entry_ids(typed: str) -> list[tuple[str, str]]:
    from coachtui.memory.browsing import entry_texts

    return completions(entry_texts, typed)


def _complete_id(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    return [CompletionItem(entry_id, help=text) for entry_id, text in entry_ids(typed)]


_id_argument = click.argument("entry_id", metavar="ID", shell_complete=_complete_id)
_off_option = click.option("--off", is_flag=True, help="Do the opposite.")
_about_option = click.option(
    "--about", multiple=True, metavar="COMMAND|FILE", help="Make it a note, said when this comes up. May be repeated."
)


@click.group(commands=memory_transfer.COMMANDS)
def memory_command() -> None:
    """See and change what the coach remembers in this project.

    \b
    Examples:
      coachtui memory list
      coachtui memory add 'Use pnpm, not npm.'
      coachtui memory mute k3
      coachtui memory learn logs/
    """


@memory_command.command("list", epilog=json_keys.ENTRY)
@click.option("--sessions", "of_sessions", is_flag=True, help="Add what single sessions of the last day left.")
@click.option("--all", "everything", is_flag=True, help="Add retired entries and those of every session.")
@json_option
def list_entries(of_sessions: bool, everything: bool, as_json: bool) -> None:
    """List the rules, then the lessons that last.

    --json always has the entries of the last day's sessions too, in the order of their ids.

    \b
    Example:
      coachtui memory list --sessions
    """
    from coachtui.manage.shelving import shelf_of, shelved
    from coachtui.manage.views import in_force

    with store_here() as store:
        entries = store.bank.entries(retired=True) if everything else in_force(store, time.time())
    shown = entries = [entry for entry in entries if entry.part != "status"]
    if not as_json:
        shown = [entry for entry in shelved(entries) if of_sessions or everything or shelf_of(entry) != "session"]
    hint = "Nothing is remembered here yet. `coachtui memory add`, `memory learn` and `attach` are ways to begin."
    _print_entries(shown, as_json, "No rule or lasting lesson yet." if entries else hint)
    if len(shown) < len(entries):
        none_to_list(f"{len(entries) - len(shown):,} more from single sessions; --sessions shows them.")


@memory_command.command()
@click.argument("words", nargs=-1, required=True)
@json_option
def search(words: tuple[str, ...], as_json: bool) -> None:
    """Find live entries by their words, the best 50 first.

    \b
    Example:
      coachtui memory search pnpm install
    """
    with store_here() as store:
        found = store.bank.search(" ".join(words), limit=50)
    _print_entries([entry for entry, _ in found], as_json, "No live entry has any of these words.")


@memory_command.command(epilog=json_keys.ENTRY)
@_id_argument
@json_option
def show(entry_id: str, as_json: bool) -> None:
    """Show an entry with its evidence and its history.

    \b
    Example:
      coachtui memory show k1
    """
    from coachtui.lessons.kind import shared
    from coachtui.manage.editing import entry_named
    from coachtui.memory.exchange import described

    with store_here() as store:
        entry = entry_named(store, entry_id)
        revisions = store.bank.revisions(entry.id)
    if as_json:
        history = [{"operation": r.operation, "author": r.author, "text": r.entry.text} for r in revisions]
        print_json({**described(entry), "history": history})
        return
    where = f", session {entry.session} step {entry.number}" if entry.session else ""
    facts = {
        "Kind": f"{entry.kind} ({entry.part}, {entry.source})",
        "Holds": f"no longer: {entry.retired}" if entry.retired else _standing(entry),
        "About": ", ".join(entry.entities),
        "Evidence": f"{entry.support} for, {entry.against} against",
        "Last seen": date(entry.at) + where,
        "Quote": entry.quote if entry.quote != entry.text else "",
        "Instead": shared(entry).instead,
        "History": ", ".join(f"{revision.operation} by {revision.author}" for revision in revisions[-8:]),
    }
    say(f"{entry.id}  {entry.text}")
    for name, value in facts.items():
        if value:
            say(f"  {name:<10} {one_line(value, 2000)}")


@memory_command.command()
@click.argument("text", nargs=-1, required=True)
@_about_option
@json_option
def add(text: tuple[str, ...], about: tuple[str, ...], as_json: bool) -> None:
    """Add a rule, a requirement or a note for this project.

    What reads as a rule or a requirement is held to. Anything else is a note, said once a session when a command or
    file in its `backticks` comes up.

    Give a file from the project's root; a folder does not stand for the files in it. --about also takes an entity, such
    as module:yaml or tool:cancel_order.

    \b
    Examples:
      coachtui memory add 'Never run `terraform apply`.'
      coachtui memory add 'Always run `make lint` before you finish.'
      coachtui memory add --about kubectl 'The cluster is shared with QA.'
    """
    from coachtui.manage import editing

    with store_here(create=True) as store:
        _report(editing.add(store, " ".join(text), about, provider_here(), project_at().root), as_json)


@memory_command.command()
@_id_argument
@click.argument("text", nargs=-1)
@_about_option
@json_option
def edit(entry_id: str, text: tuple[str, ...], about: tuple[str, ...], as_json: bool) -> None:
    """Give an entry a new text. Without TEXT, your editor opens.

    A rule that now means something else is retired, and a new entry takes its place. For what the coach observed, your
    words become the whole reminder.

    \b
    Example:
      coachtui memory edit k1 'Never run `terraform destroy`.'
    """
    from coachtui.manage import editing

    with store_here() as store:
        old = editing.entry_named(store, entry_id)
        if not (text or about or sys.stdin.isatty()):
            raise click.UsageError("there is no terminal for an editor; give the new TEXT")
        strict_rules.may_relax([old])
        new = " ".join(text) if text else old.text if about else click.edit(old.text)
        if new is None:
            raise click.Abort
        _report(editing.edit(store, old.id, new, about, provider_here(), project_at().root), as_json)


def _add_switch(name: str, summary: str) -> None:
    @memory_command.command(name, help=f"{summary}\n\n\b\nExample:\n  coachtui memory {name} k1")
    @_id_argument
    @_off_option
    @json_option
    def switch(entry_id: str, off: bool, as_json: bool) -> None:
        from coachtui.manage import editing

        with store_here() as store, strict_rules.guarded(store):
            done = getattr(editing, name)(store, entry_id, not off)
        _report(done, as_json)


_add_switch("mute", "Keep an entry, but never say it.")
_add_switch("pin", "Keep an entry from ageing or being retired by the coach.")
_add_switch("retire", "Mark an entry as no longer true. It may be learnt again.")


@memory_command.command()
@json_option
def undo(as_json: bool) -> None:
    """Take back your latest add, edit, mute, pin or retire.

    It goes back up to 50 edits. Erasing anything empties that list.

    \b
    Example:
      coachtui memory undo
    """
    from coachtui.manage import editing

    with store_here() as store, strict_rules.guarded(store):
        undone = editing.undo(store)
    _report(undone, as_json)


@memory_command.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, shell_complete=_complete_id)
@yes_option
@json_option
def forget(ids: tuple[str, ...], yes: bool, as_json: bool) -> None:
    """Erase entries and every quote of them, for good.

    They are not learnt again. Entries that rest on the same words go with them.

    \b
    Example:
      coachtui memory forget k1
    """
    from coachtui.manage import editing
    from coachtui.manage.unerased import in_patches

    with store_here() as store:
        take_in_spool(store, project_at())
        doomed = editing.to_forget(store, *ids)
        strict_rules.may_relax(doomed)
        confirm("Erase for good?", (f"{entry.id}  {one_line(entry.text, 200)}" for entry in doomed), yes)
        forgotten, unerased = editing.forget(store, *ids), in_patches(store)
    if as_json:
        print_json({"forgotten": [entry.id for entry in forgotten.entries]})
        if unerased:
            warn(unerased)
    else:
        say(forgotten.message)


def _standing(entry: "Entry") -> str:
    from coachtui.manage.views import is_too_old

    states = {"pinned": entry.pinned, "muted": entry.muted, "marked wrong": entry.votes < 0, "open": entry.open}
    states["too old"] = is_too_old(entry, time.time())
    return ", ".join(["retired" if entry.retired else entry.scope, *(name for name, on in states.items() if on)])


def _print_entries(entries: Sequence["Entry"], as_json: bool, if_none: str) -> None:
    from coachtui.manage.views import with_cure
    from coachtui.memory.exchange import described

    if as_json:
        for entry in entries:
            print_json(described(entry))
    elif entries:
        rows = [(entry.id, entry.kind, _standing(entry), entry.support, with_cure(entry)) for entry in entries]
        print_table(("Id", "Kind", "Holds", "Seen", "Text"), rows)
    else:
        none_to_list(if_none)


def _report(edit: "Edit", as_json: bool) -> None:
    if as_json:
        _print_entries(edit.entries, as_json, "")
    else:
        say(edit.message)
