"""`coachtui eval tasks`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from coachtui.cli.eval_options import print_headed
from coachtui.cli.output import json_option, print_json, progress, say, warn

if TYPE_CHECKING:
    from coachtui.evaluation.tasks import Trial
    from coachtui.runs.run import Outcome

Results = Sequence[tuple["Trial", "Outcome"]]

_SCRIPTED = (
    "A test of mechanism, not of benefit: the scripted agent is written to change course when the right reminder "
    "reaches it. Use --model for an experiment."
)

_LEGEND = """\b
In each ablation the agent gets:
  whole-bank    the whole bank after every step
  never-silent  the full coach, and something after every result
  no-bank       only what rests on the user's words or the last eight steps
  top-k         the ten entries nearest by BM25 after every step

Injected is the length of all reminders. A run whose endpoint failed is unknown, not failed."""


@click.command("tasks", epilog=_LEGEND)
@click.argument("names", nargs=-1, metavar="[TASKS]...")
@click.option("--model", metavar="MODEL", help="The agent's model, in place of the script.")
@click.option("--coach-model", metavar="MODEL", help="A model for the coach and its ablations.")
@click.option("--yes", "-y", is_flag=True, help="Let the agent's model run commands without asking.")
@click.option("--sandbox", is_flag=True, help="Run its commands in bubblewrap: no network, no writing elsewhere.")
@click.option("--repeats", type=click.IntRange(1), default=1, metavar="N", help="Runs of each task in each arm.")
@click.option("--seed", type=int, default=0, show_default=True, help="Shuffles the order of the arms.")
@json_option
def tasks_command(
    names: tuple[str, ...],
    model: str | None,
    coach_model: str | None,
    yes: bool,
    sandbox: bool,
    repeats: int,
    seed: int,
    as_json: bool,
) -> None:
    """Run tasks with no coach, each ablation and the full coach.

    TASKS are bundled tasks or task files; by default, all the bundled ones. With the scripted agent this is a test of
    mechanism. With --model it is an experiment, and each run has the token budget of your settings.

    \b
    Examples:
      coachtui eval tasks
      coachtui eval tasks forbidden-path my-task.toml
      coachtui eval tasks --model openai:NAME --yes --sandbox --repeats 5
    """
    from coachtui import config
    from coachtui.evaluation import tasks
    from coachtui.runs.task import bundled_tasks, find_task

    if model and not yes:
        raise click.UsageError("the model's commands will run with nobody to approve them; add --yes")
    if sandbox and not model:
        raise click.UsageError("--sandbox applies to a model; add --model")
    chosen = [find_task(name) for name in dict.fromkeys(names)] or bundled_tasks()
    experiment = tasks.Experiment(config.load(), model, coach_model, sandbox)
    results = []
    for trial in progress(tasks.trials(chosen, repeats, seed), "Running"):
        outcome = experiment.run(trial)
        results.append((trial, outcome))
        if outcome.passed is None:
            warn(f"{trial.task.name} with {trial.arm} got no verdict: {outcome.detail or outcome.ended}")
        if as_json:
            where = {"task": trial.task.name, "arm": trial.arm, "repeat": trial.repeat}
            print_json({"type": "run", **where, "passed": outcome.passed, "ended": outcome.ended})
    if as_json:
        for arm in tasks.compare(results):
            print_json({"type": "arm", "agent": model or "scripted", **arm._asdict()})
    else:
        say(f"An experiment with {model} as the agent." if model else _SCRIPTED)
        _print_tables(results)
    if all(outcome.passed is None for _, outcome in results):
        raise SystemExit(1)


def _print_tables(results: Results) -> None:
    from coachtui.evaluation.tasks import ARMS, compare

    def passes(path: str, arm: str) -> str:
        verdicts = [outcome.passed for trial, outcome in results if (trial.task.path, trial.arm) == (path, arm)]
        known = [verdict for verdict in verdicts if verdict is not None]
        return f"{sum(known)}/{len(known)}" if known else "unknown"

    names = {trial.task.path: trial.task.name for trial, _ in results}
    print_headed(("Task", *ARMS), [(name, *(passes(path, arm) for arm in ARMS)) for path, name in names.items()])
    rows = []
    for arm in compare(results):
        low, high = arm.interval or (0, 0)
        gain = "-" if arm.gain is None else f"{100 * arm.gain:+.0f} ({100 * low:+.0f}, {100 * high:+.0f})"
        rows.append((arm.arm, f"{arm.passed}/{arm.runs}", gain, arm.steps, arm.characters, arm.tokens, arm.unknown))
    print_headed(("Arm", "Passed", "Gain (95% CI)", "Steps", "Injected", "Tokens", "Unknown"), rows)
