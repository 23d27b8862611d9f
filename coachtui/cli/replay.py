"""`coachtui replay`."""

import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from coachtui.cli.output import json_option, print_json, progress, say, warn
from coachtui.errors import CoachError
from coachtui.events import Recording

if TYPE_CHECKING:
    from coachtui.coach.loading import Provider


def read_logs(names: Sequence[str], label: str) -> Iterator[tuple[str, Recording]]:
    """The sessions in some files and folders, each with its file's name. Warnings go to standard error."""
    from coachtui import logs

    found = False
    for name in progress(logs.expand(names), label):
        try:
            recordings = logs.read(name)
        except logs.NotALog as error:
            if not isinstance(name, logs.InFolder):
                raise
            warn(f"skipped {error}")
            continue
        for recording in recordings:
            found = True
            for warning in recording.warnings:
                warn(warning if name in warning else f"{name}: {warning}")
            yield name, recording
    if not found:
        raise CoachError(f"no agent log in {', '.join(names)}")


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--summary", is_flag=True, help="Print what the agent keeps walking into, and what worked instead.")
@click.option("--provider", default="default", metavar="NAME|FILE", help="A shipped provider, or a file of your own.")
@json_option
def replay_command(files: tuple[str, ...], summary: bool, provider: str, as_json: bool) -> None:
    """Show what the coach would have said in recorded sessions.

    FILES are logs, folders of logs, or - for standard input. They are taken in order as sessions of one project,
    with a memory that starts empty. Nothing is run and nothing is stored.

    \b
    Examples:
      coachtui replay session.jsonl
      coachtui replay --summary logs/
      coachtui replay --json first.traj.json second.traj.json
    """
    from coachtui.coach import loading

    chosen = loading.from_file(provider) if provider.endswith(".py") else loading.shipped(provider)
    if summary:
        _print_summary(files, chosen, as_json)
    elif as_json or not sys.stdout.isatty():
        _print_steps(files, chosen, as_json)
    else:
        from coachtui.tui.launch import show_replay

        show_replay(list(read_logs(files, "Reading")), chosen)


def _print_steps(files: Sequence[str], provider: "Provider", as_json: bool) -> None:
    from coachtui.coach.replay import replay
    from coachtui.coach.transcript import as_text, transcript
    from coachtui.memory.store import Store

    with Store.scratch() as store:
        for name, recording in read_logs(files, "Replaying"):
            lines = transcript(replay(store, recording, provider))
            if faults := [line["fault"] for line in lines if "fault" in line]:
                warn(f"{name}: the coach could not tell at {len(faults)} steps; first: {faults[0]}")
            if not as_json:
                say(f"== {name}")
            for line in lines:
                if as_json:
                    print_json({"file": name, **line})
                else:
                    say(as_text(line))


def _print_summary(files: Sequence[str], provider: "Provider", as_json: bool) -> None:
    from coachtui.cli.output import print_table
    from coachtui.coach.lessons import lessons
    from coachtui.coach.replay import replay
    from coachtui.memory.store import Store

    with Store.scratch() as store:
        for _, recording in read_logs(files, "Replaying"):
            for _ in replay(store, recording, provider):
                pass
        found, sessions = lessons(store), len(store.journal.sessions())
    if as_json:
        for lesson in found:
            print_json(lesson._asdict())
    elif found:
        rows = [
            (f.times, f"{f.sessions} of {sessions}", f.held, f.text, f.instead or "-", f.over or "-") for f in found
        ]
        print_table(("Times", "Sessions", "Held", "Dead end", "What worked", "Over since"), rows)
    else:
        say(f"No dead end in {sessions} session{'s' * (sessions != 1)}.")
