"""`coachtui replay`."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import click

from coachtui.cli import json_keys
from coachtui.cli.coach_options import coach_options, provider_option
from coachtui.cli.output import json_option, print_json, progress, say, warn
from coachtui.errors import CoachError, NotALog
from coachtui.events import Instructions, Recording
from coachtui.text import counted

if TYPE_CHECKING:
    from coachtui.memory.journal import Journalled
    from coachtui.memory.store import Store

Play = Callable[["Store", Recording], Iterator["Journalled"]]


def read_logs(names: Sequence[str], label: str) -> Iterator[tuple[str, Recording]]:
    """The sessions in some files and folders, each with its file's name. Warnings go to standard error."""
    from coachtui import logs

    found = False
    for name in progress(logs.expand(names), label):
        try:
            recordings = logs.read(name)
        except NotALog as error:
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


@click.command(epilog=json_keys.REPLAY)
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--summary", is_flag=True, help="Print what the agent keeps walking into, and what worked instead.")
@click.option("--rules", metavar="FILE", help="Start the memory with these exact rules.")
@provider_option
@coach_options
@json_option
def replay_command(
    files: tuple[str, ...], summary: bool, rules: str | None, provider: str, as_json: bool, **coach: Any
) -> None:
    """Show what the coach would have said in recorded sessions.

    FILES are logs, folders of logs, or - for standard input. They are taken in order as sessions of one project,
    with a memory that starts empty. Nothing is run and nothing is stored.

    \b
    Examples:
      coachtui replay session.jsonl
      coachtui replay --summary logs/
      coachtui replay --coach-model openai:NAME session.jsonl
      coachtui replay --json first.traj.json second.traj.json
    """
    from coachtui import config
    from coachtui.coach import loading
    from coachtui.coach.advisers import replaying_adviser
    from coachtui.coach.replay import replay
    from coachtui.coach.setup import Setup
    from coachtui.models.meter import Meter

    chosen = loading.from_file(provider) if provider.endswith(".py") else loading.shipped(provider)
    settings = config.load()
    setup, meter = Setup.chosen(settings, **coach), Meter(settings.token_budget)
    adviser = replaying_adviser(setup, settings, meter)
    loading_rules = _loading(rules)

    def play(store: "Store", recording: Recording) -> Iterator["Journalled"]:
        return replay(store, loading_rules(recording), chosen, setup.mode, adviser, briefs=settings.brief, at_once=True)

    if summary:
        _print_summary(files, play, as_json)
    elif as_json or not sys.stdout.isatty():
        _print_steps(files, play, as_json)
    else:
        from coachtui.tui.launch import show_replay

        named = [(name, loading_rules(recording)) for name, recording in read_logs(files, "Reading")]
        show_replay(named, chosen, setup.mode, adviser, meter if adviser else None)
    if setup.coach_model or setup.gate_model:
        spent = meter.usage
        warn(f"model calls: {spent.calls}; prompt characters: {spent.prompt_characters:,}; tokens: {spent.tokens:,}")


def _loading(rules: str | None) -> Callable[[Recording], Recording]:
    """Makes a session begin by loading a file of exact rules, as a live one loads the team's."""
    if rules is None:
        return lambda recording: recording
    from coachtui.exact.files import as_toml, read_file

    file = Instructions(os.path.basename(rules).removesuffix(".toml") + ".toml", as_toml(read_file(rules)))
    return lambda recording: recording._replace(events=(file, *recording.events))


def _print_steps(files: Sequence[str], play: Play, as_json: bool) -> None:
    from coachtui.coach.transcript import as_text, transcript
    from coachtui.memory.store import Store

    with Store.scratch() as store:
        for name, recording in read_logs(files, "Replaying"):
            lines = transcript(play(store, recording))
            if faults := [line["fault"] for line in lines if "fault" in line]:
                warn(f"{name}: the coach could not tell at {len(faults)} steps; first: {faults[0]}")
            if not as_json:
                say(f"== {name}")
            for line in lines:
                if as_json:
                    print_json({"file": name, **line})
                else:
                    say(as_text(line))


def _print_summary(files: Sequence[str], play: Play, as_json: bool) -> None:
    from coachtui.manage.recurring import lessons
    from coachtui.memory.store import Store

    with Store.scratch() as store:
        for _, recording in read_logs(files, "Replaying"):
            for _ in play(store, recording):
                pass
        found, sessions = lessons(store), len(store.journal.sessions())
    if as_json:
        for lesson in found:
            print_json(lesson._asdict())
        return
    repeated = [lesson for lesson in found if lesson.times > 1 or lesson.instead]
    say(f"{counted(len(repeated), 'dead end')} in {counted(sessions, 'session')}.")
    for lesson in repeated:
        say(f"\n{lesson.text}")
        say(f"  {counted(lesson.times, 'time')} in {counted(lesson.sessions, 'session')}; {lesson.held} would be held")
        if lesson.instead:
            say(f"  what worked: {lesson.instead}")
        if lesson.over:
            say(f"  no longer holds: {lesson.over}")
    if once := len(found) - len(repeated):
        say(f"\n{once} more came once, with no cure in sight; --json lists them too.")
    say("\n`coachtui report` keeps to those that came back, and adds broken rules and what you had to repeat.")
