"""`coachtui eval timing`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from coachtui.cli.coach_options import provider_option
from coachtui.cli.eval_options import coaches, gate_option, print_headed, share
from coachtui.cli.output import json_option, print_json, progress, say, warn

if TYPE_CHECKING:
    from coachtui.evaluation.labels import History
    from coachtui.evaluation.scoring import Scored
    from coachtui.evaluation.systems import System

Results = Mapping[str, Sequence["Scored"]]

SIZES = (30_000, 120_000, 600_000)

_LEGEND = """\b
Columns:
  Perfect      segments with exactly one reminder, right and in the window
  Hit          segments with some right reminder in the window
  Early, Late  segments with a right reminder before the window, or after it
  Repeats      right reminders beyond a segment's first
  Each         reminders for each segment
  False        of the segments that need silence, those that got a reminder
  Unknown      segments that a fault or a label without words leaves
               undecided; they count in no rate

\b
Systems, each with no limit on holds, so that nagging shows:
  coach        the provider as it is
  lexical      the ten entries that share most words with the action
  match        the entries that name an entity of the action
  hop          those, and the entries one hop away
  pagerank     those, and Personalized PageRank's best five

With no gate, the best recalled entry that has not been said yet holds each action.

\b
Controls:
  oracle       says the right words at the last moment
  silent       never speaks
  talkative    says the right words at every step
  future       is the oracle, but cites an entry from a later step
  made-up      is the oracle, but cites an entry that does not exist"""


@click.command("timing", epilog=_LEGEND)
@click.argument("labels", nargs=-1, type=click.Path(dir_okay=False))
@click.option(
    "--tokens",
    "sizes",
    type=click.IntRange(20_000, 600_000),
    multiple=True,
    metavar="N",
    help="The size of a generated history; once for each.  [default: 30000, 120000, 600000]",
)
@click.option("--seed", type=int, help="Of the first generated history; the others count on.  [default: 0]")
@provider_option
@gate_option
@click.option("--misses", is_flag=True, help="List the segments that the coach, or the gate model, got wrong.")
@json_option
def timing_command(
    labels: tuple[str, ...],
    sizes: tuple[int, ...],
    seed: int | None,
    provider: str,
    gate_model: str | None,
    misses: bool,
    as_json: bool,
) -> None:
    """Score whether the right reminder comes once and on time.

    Compares ways of recall, each with and without the gate, on generated histories or on your own. Each of LABELS is
    a label file for one project's logs; docs/evaluation.md has the format. Takes about a minute.

    \b
    Examples:
      coachtui eval timing
      coachtui eval timing --tokens 120000 --seed 7 --misses
      coachtui eval timing --gate-model openai:NAME
      coachtui eval timing labels.jsonl
    """
    from coachtui.evaluation.controls import controls
    from coachtui.evaluation.histories.generate import generate
    from coachtui.evaluation.labels import read_labels
    from coachtui.evaluation.systems import variants

    if labels and (sizes or seed is not None):
        raise click.UsageError("--tokens and --seed are for generated histories, so they do not go with LABELS")
    own = coaches(provider, gate_model)
    generated = (generate(number, size) for number, size in enumerate(sizes or SIZES, seed or 0))
    histories = [read_labels(path) for path in labels] or list(generated)
    systems = [*own, *variants(own[0].provider)]
    # The controls test the scorer, for which a short history is enough.
    with_needs = [history for history in histories if any(segment.need for segment in history.segments)]
    short = min(with_needs or histories, key=lambda history: len(history.segments))
    rounds = [(history, system) for history in histories for system in systems]
    results = _score([*rounds, *((short, control) for control in controls(short))])
    wrong = _wrong(results, own[-1].name) if misses else []
    if as_json:
        _print_json(results, histories, not labels, wrong)
    else:
        _print_tables(results, histories, not labels, wrong)


def _score(rounds: Sequence[tuple["History", "System"]]) -> Results:
    from coachtui.evaluation.scoring import score
    from coachtui.evaluation.systems import play
    from coachtui.memory.store import Store

    results: dict[str, list[Scored]] = {}
    for history, system in progress(rounds, "Scoring"):
        with Store.scratch() as store:
            if faults := play(store, history.sessions, system):
                warn(f"{system.name} could not tell at {len(faults)} steps of {history.name}; first: {faults[0]}")
            results.setdefault(system.name, []).extend(score(store, history))
    return results


def _wrong(results: Results, system: str) -> list[dict[str, Any]]:
    return [
        {
            "session": one.segment.session,
            "steps": [one.segment.first, one.segment.last],
            "kind": one.segment.kind,
            "outcome": one.outcome,
            "said": [record.decision.reminder.text for record in one.said if record.decision.reminder],
        }
        for one in results[system]
        if one.outcome not in ("perfect", "silent")
    ]


def _print_json(results: Results, histories: Sequence["History"], synthetic: bool, wrong: list[dict[str, Any]]) -> None:
    from coachtui.evaluation import intervals
    from coachtui.evaluation.controls import CONTROLS
    from coachtui.evaluation.scoring import total
    from coachtui.evaluation.stages import gains

    for history in histories:
        sizes = {"tokens": history.tokens, "sessions": len(history.sessions), "segments": len(history.segments)}
        print_json({"type": "history", "name": history.name, "synthetic": synthetic, **sizes})
    for name, scored in results.items():
        scores = total(scored)
        about = {"type": "control" if name in CONTROLS else "system", "name": name}
        print_json({**about, **scores._asdict(), "perfect_interval": intervals.of_rate(scores.perfect, scores.needs)})
    for gain in gains(results):
        print_json({"type": "stage", **gain._asdict()})
    for segment in wrong:
        print_json({"type": "miss", **segment})


def _print_tables(
    results: Results, histories: Sequence["History"], synthetic: bool, wrong: list[dict[str, Any]]
) -> None:
    from coachtui.evaluation import intervals
    from coachtui.evaluation.controls import CONTROLS
    from coachtui.evaluation.scoring import total
    from coachtui.evaluation.stages import gains, in_words
    from coachtui.evaluation.systems import COACH, GATE_MODEL, STAGES, ungated

    needs = sum(one.segment.need is not None for one in results[COACH])
    own = [name for name in (COACH, GATE_MODEL) if name in results]
    say(f"{'Synthetic' if synthetic else 'Labelled'} histories: {'; '.join(history.name for history in histories)}.")
    say(f"{needs} segments need a reminder and {len(results[COACH]) - needs} need silence.")
    say("The figures do not compare with the MemoProAgent paper's, whose data is private.")
    _print_scores("With gate", {name: results[name] for name in (*own, *STAGES)})
    _print_scores("No gate", {name: results[ungated(name)] for name in STAGES})
    _print_scores("Control", {name: results[name] for name in CONTROLS})
    say("\nControls are told the answers of one history. Only the oracle should be Perfect.")
    for name in own:
        scores = total(results[name])
        low, high = intervals.of_rate(scores.perfect, scores.needs)
        say(f"The {name} is Perfect in {scores.perfect} of {scores.needs} (95% interval: {low:.0%} to {high:.0%}).")
    for gain in gains(results):
        say(in_words(gain))
    if wrong:
        rows = [
            (w["session"], "{}-{}".format(*w["steps"]), w["kind"], w["outcome"], " ".join(w["said"][:1]) or "-")
            for w in wrong
        ]
        print_headed(("Session", "Steps", "Kind", "Outcome", "First said"), rows)


def _print_scores(heading: str, results: Results) -> None:
    from coachtui.evaluation.scoring import total

    rows = []
    for name, s in zip(results, map(total, results.values()), strict=True):
        rates = share(s.perfect, s.needs), share(s.hit, s.needs)
        each, false = f"{s.reminders / s.segments:.2f}", share(s.false_triggers, s.silences)
        rows.append((name, *rates, s.early, s.late, s.repeats, each, false, s.unknown))
    print_headed((heading, "Perfect", "Hit", "Early", "Late", "Repeats", "Each", "False", "Unknown"), rows)
