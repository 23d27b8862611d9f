"""`coachtui train`."""

import importlib.util
import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from coachtui.cli.output import json_option, print_json, print_table, progress, say, warn
from coachtui.errors import CoachError

if TYPE_CHECKING:
    from coachtui.training.harvest import Harvest

F = TypeVar("F", bound=Callable[..., Any])

_EXTRA = ("torch", "transformers", "trl", "peft", "datasets")

_data_argument = click.argument("data", type=click.Path(file_okay=False))
_seed_option = click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)

_SCORES = """\b
Columns:
  Due                     examples that call for a reminder
  Right, Wrong id         of those: a right entry was kept; another was
  Silences                examples that call for silence
  Silent, False triggers  of those: the answer was `none`; an entry was kept
  Malformed               replies that the coach could not use
  Reward                  the mean of +1 and -1, which --silences shifts"""


def _output_option(what: str) -> Callable[[F], F]:
    return click.option("-o", "--output", required=True, metavar="FOLDER", help=f"A new folder for the {what}.")


def _steps_option(default: int, each: str) -> Callable[[F], F]:
    return click.option("--steps", type=click.IntRange(1), default=default, show_default=True, help=f"Each has {each}.")


def _rate_option(default: float) -> Callable[[F], F]:
    return click.option(
        "--learning-rate", type=click.FloatRange(0, 1, min_open=True), default=default, show_default=True
    )


@click.group()
def train_command() -> None:
    """Train a small model to be the coach's gate.

    Whatever loads a model needs the `train` extra, and uses a GPU where there is one.

    Each -o folder must be new. It appears only when the command succeeds, and only you can read it.

    \b
    Examples:
      coachtui train data --synthetic 8 -o examples
      coachtui train sft examples HuggingFaceTB/SmolLM2-135M-Instruct -o gate-sft
      coachtui train grpo examples gate-sft -o gate
      coachtui train score examples gate-sft gate
    """


@train_command.command("data")
@click.argument("logs", nargs=-1, type=click.Path(allow_dash=True))
@_output_option("examples")
@click.option("--synthetic", type=click.IntRange(0), default=0, metavar="N", help="Add N generated histories.")
@click.option(
    "--hold-back",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.25,
    show_default=True,
    metavar="SHARE",
    help="Of the projects, or of the sessions if there is one project. The last ones are taken.",
)
@json_option
def make_data(logs: tuple[str, ...], output: str, synthetic: int, hold_back: float, as_json: bool) -> None:
    """Turn recorded sessions into speak-or-silent examples.

    Without LOGS they are this project's sessions, with your marks. Each folder in LOGS is one project, and all
    the files in LOGS are one more.

    Examples never hold the coach's private status or an entry that you forgot. Real and generated ones are split and
    counted apart.

    \b
    Examples:
      coachtui train data -o examples
      coachtui train data logs/shop logs/blog --synthetic 8 -o examples
    """
    from coachtui.training import examples
    from coachtui.training.folders import new_folder
    from coachtui.training.split import split

    with new_folder(output) as folder:
        harvests = list(_harvests(logs, synthetic))
        found = [example for harvest in harvests for example in harvest.examples]
        if not found:
            raise CoachError("no recorded step makes an example; give some logs, or add --synthetic 8")
        parts = split(found, hold_back)
        examples.write(folder, examples.TRAINING, parts.training)
        examples.write(folder, examples.HELD_BACK, parts.held_back)
    rows = [
        {
            "part": name,
            "source": source,
            "projects": len({example.project for example in own}),
            "sessions": len({(example.project, example.session) for example in own}),
            "due": sum(bool(example.right) for example in own),
            "silences": sum(not example.right for example in own),
            "marked": sum(example.basis == "mark" for example in own),
        }
        for name, part in (("training", parts.training), ("held back", parts.held_back))
        for source in examples.SOURCES
        if (own := [example for example in part if example.source == source])
    ]
    _print_rows(rows, as_json)
    left_out = {
        "questions whose answer nothing tells": sum(harvest.undecided for harvest in harvests),
        "copies of held-back questions": parts.copies,
        "marks that answer no question of the gate's": sum(harvest.unused_marks for harvest in harvests),
    }
    if any(left_out.values()):
        warn("left out: " + "; ".join(f"{what}: {count}" for what, count in left_out.items() if count))


def _harvests(logs: Sequence[str], synthetic: int) -> Iterator["Harvest"]:
    from coachtui.cli.here import provider_here, store_here
    from coachtui.cli.replay import read_logs
    from coachtui.places import project_at
    from coachtui.training import harvest

    provider = provider_here()
    if not logs:
        # A copy, since an agent may be at work in the project.
        with store_here() as store, store.copy_to("") as kept:
            yield harvest.from_store(os.path.basename(project_at().root), kept, provider)
    projects: dict[str, list[str]] = {}
    for name in logs:
        projects.setdefault(os.path.normpath(name) if os.path.isdir(name) else "files", []).append(name)
    for project, names in projects.items():
        yield harvest.from_logs(project, (recording for _, recording in read_logs(names, project)), provider)
    for number in progress(range(synthetic), "Generating") if synthetic else ():
        yield harvest.from_generator(number, provider)


@train_command.command()
@_data_argument
@click.argument("model")
@_output_option("merged model")
@_steps_option(100, "3 examples")
@_rate_option(5e-4)
@_seed_option
@json_option
def sft(**options: Any) -> None:
    """Teach a model the right answers, with LoRA.

    DATA is a folder that `train data` wrote. MODEL is a chat model: a folder, or its name on huggingface.co.

    \b
    Example:
      coachtui train sft examples HuggingFaceTB/SmolLM2-135M-Instruct -o gate-sft
    """
    _train("sft", **options)


@train_command.command()
@_data_argument
@click.argument("model")
@_output_option("merged model")
@_steps_option(10, "3 examples, with 4 replies to each")
@_rate_option(5e-5)
@_seed_option
@json_option
def grpo(**options: Any) -> None:
    """Reward a model's own replies: +1 for a right one, else -1.

    MODEL is best one that `train sft` wrote: a model that is never right learns nothing from rewards.

    \b
    Example:
      coachtui train grpo examples gate-sft -o gate
    """
    _train("grpo", **options)


def _train(method: str, data: str, model: str, output: str, as_json: bool, **plan: Any) -> None:
    _prepare_extra()
    from coachtui.training import examples
    from coachtui.training.folders import new_folder

    began = time.monotonic()
    training = examples.read(data, examples.TRAINING)
    with new_folder(output) as folder:
        from coachtui.training import tuning

        make = tuning.supervised if method == "sft" else tuning.rewarded
        figures = tuning.run(make(model, training, tuning.Plan(**plan), folder), folder)
    seconds = {"seconds": round(time.monotonic() - began), "cpu_seconds": round(time.process_time())}
    summary = {"model": output, **figures, **seconds}
    if as_json:
        print_json(summary)
    else:
        say("\n".join(f"{key.replace('_', ' ')}: {value}" for key, value in summary.items()))


@train_command.command(epilog=_SCORES)
@_data_argument
@click.argument("models", nargs=-1)
@click.option("--silences", type=click.IntRange(1), metavar="N", help="Ask only N silent examples of each source.")
@_seed_option
@json_option
def score(data: str, models: tuple[str, ...], silences: int | None, seed: int, as_json: bool) -> None:
    """Score models on the held-back examples.

    Beside them stand the rule-based gate and one that is always silent.

    \b
    Examples:
      coachtui train score examples
      coachtui train score examples HuggingFaceTB/SmolLM2-135M-Instruct gate-sft gate --silences 100
    """
    from coachtui.coach.review.gate import NONE
    from coachtui.training import drawing, examples, scores

    asked = drawing.for_scoring(examples.read(data, examples.HELD_BACK), silences, seed)
    gates = [("always silent", [NONE] * len(asked)), ("rules", [example.rules for example in asked])]
    for name in models:
        _prepare_extra()
        from coachtui.training import weights

        model, tokenizer = weights.load(name)
        gates.append((name, [weights.reply(model, tokenizer, example.question) for example in progress(asked, name)]))
    rows = [
        {"source": source, "gate": name, **scores.total(own)._asdict()}
        for source in examples.SOURCES
        for name, replies in gates
        if (own := [pair for pair in zip(replies, asked, strict=True) if pair[1].source == source])
    ]
    _print_rows(rows, as_json)


def _prepare_extra() -> None:
    if missing := [name for name in _EXTRA if importlib.util.find_spec(name) is None]:
        raise CoachError(f"this needs {', '.join(missing)}; in coachtui's folder, run: pip install '.[train]'")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # TRL would report each run


def _print_rows(rows: Sequence[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            print_json(row)
    else:
        print_table([key.replace("_", " ").capitalize() for key in rows[0]], [list(row.values()) for row in rows])
