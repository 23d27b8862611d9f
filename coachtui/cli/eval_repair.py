"""`coachtui eval repair`."""

import os
from collections.abc import Mapping
from typing import Any

import click

from coachtui.cli.output import json_option, print_json, print_table, say
from coachtui.cli.replay import read_logs
from coachtui.errors import CoachError
from coachtui.events import Recording


@click.command("repair")
@click.argument("projects", nargs=-1, type=click.Path(file_okay=False))
@click.option("--faults", type=click.IntRange(1), default=40, show_default=True, help="How many faults to make.")
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the faults and the sessions.")
@json_option
def repair_command(projects: tuple[str, ...], faults: int, seed: int, as_json: bool) -> None:
    """Break the shipped providers, and count how many get repaired.

    With PROJECTS, each a folder of one project's logs, nothing is broken: the cheatsheet provider is repaired on the
    earlier half of each and scored on the later half. Takes a few minutes.

    \b
    Examples:
      coachtui eval repair
      coachtui eval repair --faults 6 --json
      coachtui eval repair logs/api logs/website
    """
    from coachtui.repair.repository import require_git
    from coachtui.repair.scratch import scratch_folder

    require_git()
    recorded = {project: _sessions_of(project) for project in projects}
    folder = scratch_folder("eval-repair")
    if projects:
        _on_logs(recorded, folder, as_json)
    else:
        _on_faults(seed, faults, folder, as_json)
    if not as_json:
        say(f"\nThe repositories are in {folder}")


def _on_faults(seed: int, faults: int, folder: str, as_json: bool) -> None:
    from coachtui.evaluation.repair.report import figures, trials

    done = []
    for trial in trials(seed, faults, folder):
        done.append(trial)
        if as_json:
            print_json({"type": "fault", **trial._asdict(), "localised": trial.localised, "repaired": trial.repaired})
            continue
        ending = (
            "harmful" if trial.broken else "repaired" if trial.repaired else trial.state.replace("active", "partly")
        )
        fault = f"{trial.kind.replace('_', ' ')} in {trial.provider}.{trial.place}"
        say(f"{len(done):>3} {ending:<9} {fault} ({trial.stage}; diagnosed {trial.diagnosed or 'nothing'})")
    halves = {half: figures([t for t in done if t.half == half]) for half in dict.fromkeys(t.half for t in done)}
    if as_json:
        print_json({"type": "total", **figures(done), "seed": seed, "halves": halves})
        return
    say("")
    rows = [_row(name, found) for name, found in {**halves, "all": figures(done)}.items()]
    print_table(("Kinds", "Faults", "Localised", "Repaired", "Harmful", "Median change"), rows)


def _row(name: str, found: Mapping[str, Any]) -> tuple[object, ...]:
    change = "-" if found["median_change"] is None else f"{found['median_change']:.1%}"
    return name, found["faults"], f"{found['localised']:.0%}", f"{found['repaired']:.0%}", found["harmful"], change


def _sessions_of(project: str) -> list[Recording]:
    recordings = [recording for _, recording in read_logs([project], "Reading")]
    if len(recordings) < 2:
        raise CoachError(f"{project} has one session, and so no earlier and later half")
    return recordings


def _on_logs(projects: Mapping[str, list[Recording]], folder: str, as_json: bool) -> None:
    from coachtui.evaluation.repair.on_logs import repair_and_score

    rows = []
    for number, (project, recordings) in enumerate(projects.items(), 1):
        patches, before, after = repair_and_score(recordings, os.path.join(folder, str(number)))
        kept = sum(patch.state == "active" for patch in patches)
        if as_json:
            counts = {"sessions": len(recordings), "proposed": len(patches), "accepted": kept}
            scores = {"before": before._asdict(), "after": after._asdict()}
            print_json({"type": "project", "project": project, **counts, **scores})
        caught, needless = f"{before.caught} → {after.caught}", f"{before.needless} → {after.needless}"
        rows.append((project, f"{kept} of {len(patches)}", before.came_back, caught, needless))
    if not as_json:
        print_table(("Project", "Patches kept", "Came back later", "Caught", "Needless holds"), rows)
