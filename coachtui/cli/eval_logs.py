"""`coachtui eval logs`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from coachtui.cli.coach_options import provider_option
from coachtui.cli.eval_options import coaches, gate_option, print_headed, share
from coachtui.cli.output import json_option, print_json, progress, warn
from coachtui.cli.replay import read_logs

if TYPE_CHECKING:
    from coachtui.coach.hindsight import Judged, Tally


@click.command("logs")
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True))
@provider_option
@gate_option
@click.option("--misses", is_flag=True, help="List the failures that came back unheld, and the needless holds.")
@json_option
def logs_command(files: tuple[str, ...], provider: str, gate_model: str | None, misses: bool, as_json: bool) -> None:
    """Judge the coach on recorded sessions by hindsight, with no labels.

    FILES are logs or folders of logs, taken in order as sessions of one project. Counts the failures that came back,
    how many of them the coach would have held, its needless holds, and the characters that it would have injected.

    A failure came back if the latest earlier action with the same program, module, flag or arguments had failed with
    the same line. It counts once in each context. Red tests, a program's own error after an edit, and failures that
    passed by waiting do not count. A hold is needless if the action then worked, or failed in a new way.

    \b
    Examples:
      coachtui eval logs logs/
      coachtui eval logs --misses monday.jsonl tuesday.jsonl
      coachtui eval logs --gate-model openai:NAME logs/
    """
    from coachtui.coach.hindsight import judge, tally
    from coachtui.coach.replay import replay
    from coachtui.memory.store import Store

    systems = coaches(provider, gate_model)
    recordings = list(read_logs(files, "Reading"))
    tallies, wrong = {}, []
    for system in systems:
        with Store.scratch() as store:
            file_of = {}
            for name, recording in progress(recordings, f"Replaying ({system.name})"):
                for record in replay(store, recording, system.provider, adviser=system.adviser):
                    file_of[record.session] = name
            judged = judge(store)
        tallies[system.name] = tally(judged)
        wrong = [_miss(step, file_of) for step in judged if misses and step.verdict in ("missed", "needless")]
        if faults := [step.record.decision.fault for step in judged if step.record.decision.fault]:
            warn(f"{system.name} could not tell at {len(faults)} steps; first: {faults[0]}")
    if not as_json:
        _print_tables(tallies, len(recordings), wrong)
        return
    for name, counts in tallies.items():
        print_json({"type": "system", "name": name, "sessions": len(recordings), **counts._asdict()})
    for miss in wrong:
        print_json({"type": "miss", **miss})


def _miss(step: "Judged", file_of: Mapping[str, str]) -> dict[str, Any]:
    from coachtui.memory.journal import label_of

    record = step.record
    return {
        "file": file_of[record.session],
        "step": record.number,
        "outcome": step.verdict,
        "action": label_of(record.event),
        "error": step.sequel.error if step.sequel else "",
    }


def _print_tables(tallies: Mapping[str, "Tally"], sessions: int, wrong: list[dict[str, Any]]) -> None:
    columns = [
        {
            "Sessions": sessions,
            "Actions": t.actions,
            "Failures that came back": t.came_back,
            "Held of those": f"{t.caught} ({share(t.caught, t.came_back)})",
            "Holds that a result bears on": t.holds,
            "Needless of those": f"{t.needless} ({share(t.needless, t.holds)})",
            "Reminders of every kind": t.reminders,
            "Characters injected": t.characters,
            "Steps where it could not tell": t.faults,
        }
        for t in tallies.values()
    ]
    print_headed(("By hindsight", *tallies), [(label, *(column[label] for column in columns)) for label in columns[0]])
    if wrong:
        print_headed(("File", "Step", "Outcome", "Action", "Error"), [[v or "-" for v in w.values()] for w in wrong])
