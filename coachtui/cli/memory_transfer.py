"""`coachtui memory export`, `graph`, `import` and `learn`: memory on its way out or in."""

import os
import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from coachtui.cli import json_keys
from coachtui.cli.here import provider_here, store_here
from coachtui.cli.output import (
    json_option,
    output_option,
    print_json,
    print_table,
    say,
    warn,
    write_out,
)
from coachtui.cli.replay import read_logs
from coachtui.text import counted
from coachtui.tui.wording import date

if TYPE_CHECKING:
    from coachtui.memory.entry import Entry

_LESSONS_SHOWN = 20
_OUTCOMES = {
    "learnt": "learnt",
    "continued": "grown and learnt further",
    "known": "learnt before",
    "live": "seen live",
    "removed": "since pruned or deleted",
}


@click.command()
@click.option("--format", "form", type=click.Choice(["jsonl", "markdown"]), help="[default: jsonl, or by -o's ending]")
@click.option("--json", "as_json", is_flag=True, help="The same as --format jsonl.")
@output_option
def export(form: str | None, as_json: bool, output: str) -> None:
    """Write the memory out, for `import` or for an AGENTS.md.

    Markdown has the project's rules, requirements, notes and dead ends. It leaves out what is muted, marked wrong or
    taken from an instruction file.

    \b
    Examples:
      coachtui memory export -o memory.jsonl
      coachtui memory export --format markdown >> AGENTS.md
    """
    from coachtui.manage.views import markdown
    from coachtui.memory.exchange import export_lines

    if as_json and form == "markdown":
        raise click.UsageError("--json and --format markdown exclude each other")
    as_markdown = form == "markdown" or (not (form or as_json) and output.lower().endswith(".md"))
    with store_here() as store:
        write_out(markdown(store) if as_markdown else export_lines(store), output)


@click.command(epilog=json_keys.GRAPH)
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object for each edge instead.")
@output_option
def graph(as_json: bool, output: str) -> None:
    """Write the graph of entries, steps and entities as GraphML.

    \b
    Example:
      coachtui memory graph -o memory.graphml
    """
    import json

    from coachtui.manage.views import graphml

    with store_here() as store:
        if as_json:
            edges = store.graph.to_networkx().edges(data=True)
            write_out((json.dumps({"source": a, "target": b, **weight}) for a, b, weight in edges), output)
        else:
            write_out(graphml(store), output)


@click.command("import")
@click.argument("file", type=click.Path(allow_dash=True))
@json_option
def import_(file: str, as_json: bool) -> None:
    """Restore an export, all of it or nothing.

    Of an entry that both sides have, the one confirmed later stays. Rules in the file become rules here, so read a
    stranger's file first.

    What you forgot stays out, and an empty store keeps the file's ids. The file is redacted, and may be UTF-8 or
    UTF-16, indented or one JSON array, up to 64 MiB.

    \b
    Example:
      coachtui memory import memory.jsonl
    """
    from coachtui.manage.vetting import vet
    from coachtui.memory import exchange

    with click.open_file(file, "rb") as stream:
        found = exchange.read_export(stream.read(exchange.MAX_BYTES + 1), "standard input" if file == "-" else file)
    vet(found.entries, provider_here())
    with store_here(create=True) as store:
        counts = exchange.restore(store, found)
    if as_json:
        print_json(counts._asdict())
    else:
        left_out = f", {counts.forgotten} left out as forgotten" if counts.forgotten else ""
        say(f"Entries: {counts.added} added, {counts.updated} updated, {counts.kept} known already{left_out}.")


@click.command(epilog=json_keys.LEARNT)
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True))
@json_option
def learn(files: tuple[str, ...], as_json: bool) -> None:
    """Learn from logs, so that the coach is useful from the start.

    FILES are logs, folders of logs, or - for standard input. Nothing is run. A session that was learnt before or seen
    live adds nothing, and an old log never overrules newer evidence.

    \b
    Example:
      coachtui memory learn logs/
    """
    from itertools import chain

    from coachtui.manage.learn_logs import Learner

    provider, logs = provider_here(), read_logs(files, "Learning")
    first = next(logs)  # before a store is made: these may be no logs at all
    outcomes: Counter[str] = Counter()
    with store_here(create=True) as store:
        learner, began = Learner(store, provider), store.journal.last_seq()
        for name, recording in chain([first], logs):
            saved = min(os.path.getmtime(name), time.time()) if os.path.isfile(name) else time.time()
            learnt = learner.learn(recording, saved, _show_step if sys.stderr.isatty() else None)
            outcomes[learnt.outcome] += 1
            if as_json:
                print_json({"file": name, **learnt._asdict()})
        faults = sum(1 for _ in store.journal.spoken("fault", after=began))
        if faults:
            warn(f"the provider failed at {counted(faults, 'step')}; `coachtui replay --json` shows why")
        if as_json:
            return
        changed = {revision.entry.id for revision in store.bank.changes(began + 1, store.journal.last_seq())}
        entries = [entry for entry in store.bank.owned_by("") if entry.id in changed]
    counts = ", ".join(f"{outcomes[name]} {words}" for name, words in _OUTCOMES.items() if outcomes[name])
    say(f"Sessions: {counts}.")
    _print_learnt(entries)


def _print_learnt(entries: Sequence["Entry"]) -> None:
    from coachtui.lessons.briefing import FRESH_SECONDS
    from coachtui.manage.views import is_too_old
    from coachtui.memory.retention import DAY

    now = time.time()
    too_old = [entry for entry in entries if is_too_old(entry, now)]
    _print_lessons([entry for entry in entries if not is_too_old(entry, now)])
    if too_old:
        say(f"Too old to hold, as they were last seen over {FRESH_SECONDS // DAY:.0f} days ago:")
        _print_lessons(too_old)
        say("Each holds again once it is seen again, or after `coachtui memory pin ID`.")
    if not entries:
        say("Nothing new that lasts for the project.")


def _print_lessons(entries: Sequence["Entry"]) -> None:
    from coachtui.lessons.kind import shared

    rows = [
        (entry.id, entry.support, date(entry.at)[:10], entry.text, shared(entry).instead or "-")
        for entry in sorted(entries, key=lambda entry: (entry.source != "user", -entry.support))
    ]
    if rows:
        print_table(("Id", "Times", "Last seen", "Learnt", "What worked"), rows[:_LESSONS_SHOWN])
    if len(rows) > _LESSONS_SHOWN:
        say(f"And {len(rows) - _LESSONS_SHOWN} more, which `coachtui memory list` shows.")


def _show_step(done: int, total: int) -> None:
    """Beside the bar of files, which stands still during one long log. Short, or the line would wrap."""
    click.echo(f"\x1b7  log {done / total:.0%}\x1b[K\x1b8" if done < total else "\x1b[K", nl=False, err=True)


COMMANDS = [export, graph, import_, learn]
