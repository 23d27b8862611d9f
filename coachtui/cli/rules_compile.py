"""`coachtui rules compile` and `coachtui rules try`: drafts, their trial on history, and the owner's word on each."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from coachtui.cli.here import store_here
from coachtui.cli.output import json_option, print_json, say, warn
from coachtui.errors import CoachError
from coachtui.places import project_at
from coachtui.text import counted, inert, one_line

if TYPE_CHECKING:
    from coachtui.events import Instructions, Recording
    from coachtui.manage.rules.trial import Tried
    from coachtui.memory.store import Store

_logs = click.option(
    "--logs", "log_names", multiple=True, metavar="PATH", help="Try on these logs, not the project's own."
)


@click.command("compile")
@click.option("--model", metavar="NAME", help="By default the agent that you have: claude-code:, codex: or gemini:.")
@click.option("--yes", is_flag=True, help="Ask nothing. Drafts that would hold in most sessions are left out.")
@click.option("--team", is_flag=True, help="Write the accepted rules to .coachtui/rules.toml, to be committed.")
@click.option("--again", is_flag=True, help="Compile all of the text, and not only what is new.")
@click.option("--later", is_flag=True, help="Keep the drafts for review in the TUI, or by this command.")
@_logs
@json_option
def compile_command(
    model: str | None, yes: bool, team: bool, again: bool, later: bool, log_names: tuple[str, ...], as_json: bool
) -> None:
    """Have a model draft exact rules from the instruction files.

    Each draft is tried on this project's past sessions, and you accept, edit or drop it. It needs no API key.

    \b
    Examples:
      coachtui rules compile
      coachtui rules compile --model codex: --team
    """
    from coachtui.manage.rules import compiling

    if not (yes or later) and (as_json or not sys.stdin.isatty()):
        raise click.UsageError("there is no terminal on which to ask about each draft; add --yes or --later")
    project = project_at()
    tell = _aside if as_json else say
    with store_here(create=True) as store:
        work = compiling.to_compile(store, project.root, again)
        if work:
            _draft(store, work, model, log_names, asks=not (yes or later), tell=tell)
        waiting = compiling.waiting(store)
        if not waiting:
            tell("Nothing has changed since the last compile." if not work else "The model found no rules to write.")
        elif later:
            tell(f"{counted(len(waiting), 'draft')} to review: run `coachtui rules compile`, or open Rules in the TUI.")
        else:
            accepted = sum(_settle(store, draft, yes, team, as_json) for draft in waiting)
            where = (
                "in .coachtui/rules.toml, for you to commit" if team else "for you alone; `coachtui rules` lists them"
            )
            tell(f"Accepted {accepted} of {counted(len(waiting), 'draft')}, {where}.")


def _aside(text: str) -> None:
    click.echo(inert(text), err=True)


def _draft(
    store: "Store",
    work: Sequence[tuple["Instructions", list[int]]],
    name: str | None,
    log_names: Sequence[str],
    asks: bool,
    tell: Any,
) -> None:
    from coachtui import config
    from coachtui.manage.rules import compiling, drafting
    from coachtui.memory.redaction import redact
    from coachtui.models.names import FORMS, own_agent

    if not (name := name or own_agent()):
        raise CoachError(f"found no agent on PATH to ask; give one with --model ({FORMS})")
    settings = config.load()
    model = settings.connect(name, redact)
    tell(f"This will be sent, less any secrets, to {settings.destination(name)}:")
    for file, new in work:
        size = sum(map(len, drafting.excerpts(file, new)))
        tell(f"  {file.path}: {counted(len(new), 'line')}, {size:,} characters")
    tell("No session is sent: the drafts are tried on past sessions here, on this machine.")
    if asks:
        click.confirm("Send it?", default=True, abort=True)
    sessions = list(_sessions(store, log_names))
    for file, new in work:
        tell(f"Reading {file.path}…")
        for reason in compiling.draft(store, project_at(), model, file, new, sessions):
            warn(f"dropped {reason}")


def _sessions(store: "Store", log_names: Sequence[str]) -> Iterator["Recording"]:
    from coachtui.cli.replay import read_logs
    from coachtui.manage.rules import trial

    if log_names:
        yield from (recording for _, recording in read_logs(log_names, "Reading"))
    else:
        yield from trial.history(store, project_at().root, warn)


def _settle(store: "Store", tried: "Tried", yes: bool, team: bool, as_json: bool) -> bool:
    """Whether the draft was accepted."""
    from coachtui.manage.rules import compiling

    root = project_at().root
    if not as_json:
        _show(tried, compiling.place_of(tried, root))
    rule = None if tried.holds_in_most or tried.runaway else tried.rule
    if not yes:
        rule = _ask(tried)
    elif rule is None and not as_json:
        say(f"  Left out: {'its expression runs away' if tried.runaway else 'it would hold in most sessions'}.")
    compiling.settle(store, root, tried, rule, team)
    if as_json:
        print_json({**_as_data(tried), "accepted": rule is not None})
    return rule is not None


def _ask(tried: "Tried") -> Any:
    from coachtui.exact import files, plain
    from coachtui.manage.rules import compiling

    rule, default = tried.rule, "d" if tried.is_noisy or tried.runaway else "a"
    text = files.as_toml([rule])
    while (
        choice := click.prompt("  [a]ccept, [e]dit or [d]rop?", default, type=click.Choice("aed"), show_choices=False)
    ) == "e":
        text = click.edit(text, extension=".toml") or text
        try:
            rule, default = compiling.edited(text, project_at().root), "a"
            say(f"  It now {plain.described(rule)}.")
        except CoachError as error:
            warn(f"{error}; the draft is as it was, and `e` opens your text again")
    return rule if choice == "a" else None


def _show(tried: "Tried", place: str) -> None:
    from coachtui.exact.plain import described
    from coachtui.manage.rules.trial import in_words

    say("")
    say(f"{place}  {tried.rule.says}".strip())
    for line in (described(tried.rule), *in_words(tried)):
        say(f"  {one_line(line, 400)}")


def _as_data(tried: "Tried") -> dict[str, Any]:
    counts = {name: getattr(tried, name) for name in ("sessions", "of", "holds", "example", "recommended")}
    return {**tried.rule.as_data(), **counts, "noisy": tried.is_noisy}


@click.command("try")
@click.argument("file")
@_logs
@json_option
def try_command(file: str, log_names: tuple[str, ...], as_json: bool) -> None:
    """Show how often a file's exact rules would have held.

    The noisiest come first. Nothing is added.

    \b
    Example:
      coachtui rules try our-rules.toml
    """
    from coachtui.exact.files import read_file
    from coachtui.manage.rules.trial import on_history

    rules = read_file(file)
    with store_here() as store:
        tried = on_history(rules, _sessions(store, log_names))
    for each in sorted(tried, key=lambda each: -each.sessions):
        print_json(_as_data(each)) if as_json else _show(each, each.rule.source)
