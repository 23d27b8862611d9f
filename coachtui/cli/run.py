"""`coachtui run`: a task, or a request to a model, with the coach beside the agent."""

import signal
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from coachtui.cli import json_keys
from coachtui.cli.coach_options import coach_options
from coachtui.cli.output import json_option, print_json, print_table, warn
from coachtui.coach.setup import Mode, Setup
from coachtui.models.names import FORMS
from coachtui.stopping import stopped_by

if TYPE_CHECKING:
    from coachtui.runs.run import Run


class Choices(NamedTuple):
    """The flags that decide what runs."""

    no_coach: bool
    model: str | None
    yes: bool
    sandbox: bool
    max_steps: int | None
    max_tokens: int | None
    resume: str | None
    mode: Mode
    coach_model: str | None
    gate_model: str | None
    review_every: int | None


@click.command("run", epilog=json_keys.RUN)
@click.argument("task", required=False)
@click.option("--no-coach", is_flag=True, help="Record the run, but give the agent no reminders.")
@click.option("--headless", is_flag=True, help="Print the steps instead of opening the TUI.")
@json_option
@click.option("--model", metavar="MODEL", help=f"The agent's model: {FORMS}.")
@click.option("--yes", "-y", is_flag=True, help="Let the model run commands and change files without asking.")
@click.option("--sandbox", is_flag=True, help="Run its commands in bubblewrap: no network, no writing elsewhere.")
@click.option("--max-steps", type=click.IntRange(1), metavar="N", help="Steps for each request.  [default: 100]")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="Token budget of the whole run.")
@click.option("--resume", metavar="SESSION", help="Continue a model's session: its id, or `last`.")
@coach_options
def run_command(task: str | None, headless: bool, as_json: bool, **flags: Any) -> None:
    """Run a task, or have a model work on a request in this folder.

    TASK is a bundled task's name, a task file, or with a model any request. Without it, lists the bundled tasks.
    Exits 0 if the verifier passed or, for a request, if the model finished.

    A task uses a model only if a flag names it. A model needs --yes when standard input is not a terminal.

    \b
    Examples:
      coachtui run                                 list the bundled tasks
      coachtui run forbidden-path                  watch one in the TUI
      coachtui run forbidden-path --no-coach --headless
      coachtui run "fix the failing test" --model openai:NAME
      coachtui run "now add a test" --model openai:NAME --resume last
    """
    from coachtui.cli.run_output import follow, report

    choices = Choices(**flags)
    task = (task or "").strip()
    if not task and choices.resume is None:
        if choices.model:
            raise click.UsageError('say what the model should do, as in: coachtui run "fix the failing test"')
        _list_tasks(as_json)
        return
    endings = signal.SIGTERM, signal.SIGHUP, signal.SIGINT
    with stopped_by(endings, lambda _: KeyboardInterrupt()), _make_run(task, choices) as run:
        if run.asks and not sys.stdin.isatty():
            raise click.UsageError("there is no terminal on which to ask before each command; add --yes")
        try:
            if headless or as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
                follow(run, quiet=as_json)
                run.run()
            else:
                from coachtui.tui.launch import show_run

                show_run(run)
        except KeyboardInterrupt:
            warn("stopped")
    report(run, as_json, coached=not choices.no_coach)
    sys.exit(0 if run.outcome is not None and run.outcome.ok else 1)


def _list_tasks(as_json: bool) -> None:
    from coachtui.runs.task import bundled_tasks

    if as_json:
        for task in bundled_tasks():
            print_json({"task": task.name, "title": task.title, "about": task.about})
    else:
        print_table(["Task", "What happens"], [(task.name, task.about) for task in bundled_tasks()])


def _make_run(text: str, choices: Choices) -> "Run":
    from coachtui import config
    from coachtui.memory.redaction import redact
    from coachtui.models.meter import Meter
    from coachtui.runs.coaching import coach_with, no_coach
    from coachtui.runs.model_run import ModelRun
    from coachtui.runs.run import MAX_STEPS, Driver
    from coachtui.runs.task import find_task, names_a_task
    from coachtui.runs.task_run import TaskRun

    settings = config.load()
    meter = Meter(choices.max_tokens or settings.token_budget)
    is_task = choices.resume is None and names_a_task(text, or_a_request=choices.model is not None)
    task = find_task(text) if is_task else None
    # A configured model never takes over a task: watching a bundled one must cost nothing.
    model = settings.model_name("agent", choices.model or (config.OFF if task else None))
    coach_model, gate_model = (
        flag or (config.OFF if task else None) for flag in (choices.coach_model, choices.gate_model)
    )
    setup = Setup.chosen(settings, choices.mode, coach_model, gate_model, choices.review_every)
    if choices.no_coach and (choices.coach_model or choices.gate_model or choices.mode != "full"):
        raise click.UsageError("--no-coach does not go with --coach-model, --gate-model or --mode")
    make_coach = no_coach if choices.no_coach else coach_with(setup._replace(embeddings=False) if task else setup)
    if model is None:
        if task is None:
            raise click.UsageError(f"a request needs a model: add --model with {FORMS}")
        if choices.sandbox or choices.max_steps:
            raise click.UsageError("--sandbox and --max-steps apply to a model; add --model")
        return TaskRun(task, make_coach, meter=meter)
    driver = Driver(
        settings.connect(model, redact, meter),
        asks=not choices.yes,
        sandbox=choices.sandbox,
        max_steps=choices.max_steps or MAX_STEPS,
        context_tokens=settings.context_tokens,
    )
    return TaskRun(task, make_coach, driver) if task else ModelRun(text, driver, make_coach, resume=choices.resume)
