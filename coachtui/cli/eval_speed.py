"""`coachtui eval speed`."""

from collections.abc import Sequence

import click

from coachtui.cli.eval_options import print_headed
from coachtui.cli.output import json_option, print_json, progress, say

PARTS = ("hook", "recall", "replay")
NODES = (1_000, 10_000, 100_000)
GROWTH = 10
_GENERATED_TOKENS = 600_000


@click.command("speed")
@click.argument("files", nargs=-1, type=click.Path())
@click.option("--only", "parts", type=click.Choice(PARTS), multiple=True, help="Measure just this; may be repeated.")
@click.option("--seed", type=int, default=0, show_default=True, help="Of the generated graphs and history.")
@click.option("--entries", type=click.IntRange(10), default=10_000, show_default=True, help="In the hooks' store.")
@click.option("--rules", multiple=True, metavar="FILE", help="Exact rules to add to it; may be repeated.")
@json_option
def speed_command(
    files: tuple[str, ...], parts: tuple[str, ...], seed: int, entries: int, rules: tuple[str, ...], as_json: bool
) -> None:
    """Time hooks, recall and replay.

    Hooks are timed against a bare interpreter, and recall against networkx.pagerank. Replay is timed on FILES, or
    else on a generated history, and again at ten times the size. Each part takes up to a minute.

    The recall part needs the `eval` extra. Its graphs are synthetic, with hubs as by Zipf's law. Agreement is the share
    of our top ten that is in networkx's converged top ten, over 20 queries. That of entries alone is stricter, since
    entries under one hub score almost alike.

    \b
    Examples:
      coachtui eval speed
      coachtui eval speed --only recall --json
      coachtui eval speed --only replay logs/
    """
    from coachtui.evaluation import recall_speed

    parts = parts or PARTS
    if files and "replay" not in parts:
        raise click.UsageError("FILES are for the replay part")
    if "recall" in parts:
        recall_speed.check_installed()
    if "hook" in parts:
        _hooks(entries, rules, as_json)
    if "recall" in parts:
        _recall(seed, as_json)
    if "replay" in parts:
        _replay(files, seed, as_json)


def _hooks(entries: int, rule_files: Sequence[str], as_json: bool) -> None:
    from coachtui.evaluation import hook_speed
    from coachtui.exact.files import read_file

    rules = [rule for file in rule_files for rule in read_file(file)]
    (speeds,) = [hook_speed.measure(size, rules=rules) for size in progress([entries], "Timing hooks")]
    if as_json:
        for speed in speeds:
            print_json({"type": "hook", **speed._asdict()})
        return
    say(f"Hooks: whole processes, with {entries:,} entries and {len(rules):,} exact rules.")
    rows = [
        (s.event, f"{s.ms:.0f}", f"{s.p95_ms:.0f}", f"{s.cpu_ms:.0f}", f"{s.ratio:.1f}", f"{s.cpu_ratio:.1f}")
        for s in speeds
    ]
    print_headed(("Event", "Median ms", "p95 ms", "CPU ms", "× bare", "× bare CPU"), rows)
    say("")


def _recall(seed: int, as_json: bool) -> None:
    from coachtui.evaluation import recall_speed

    speeds = [recall_speed.measure(nodes, seed) for nodes in progress(NODES, "Timing recall")]
    if as_json:
        for speed in speeds:
            print_json({"type": "recall", **speed._asdict()})
        return
    say("Recall from the store against networkx.pagerank in memory, on synthetic graphs.")
    say("Milliseconds of CPU, and agreement on the top 10 nodes and the top 10 entries.")
    rows = [
        (
            f"{s.nodes:,}",
            *(f"{n:.1f}" for n in (s.recall_ms, s.slowest_recall_ms, s.networkx_ms, s.speedup)),
            f"{s.agreement:.3f}",
            f"{s.entry_agreement:.3f}",
        )
        for s in speeds
    ]
    print_headed(("Nodes", "Median", "Slowest", "networkx", "× faster", "Top 10", "Of entries"), rows)
    say("")


def _replay(files: Sequence[str], seed: int, as_json: bool) -> None:
    from tempfile import TemporaryDirectory

    from coachtui.evaluation import replay_speed
    from coachtui.evaluation.histories.generate import generate

    with TemporaryDirectory() as folder:
        logs = files or replay_speed.write_logs(generate(seed, _GENERATED_TOKENS), folder)
        once, grown = (replay_speed.measure(logs, copies) for copies in progress((1, GROWTH), "Timing replay"))
    if as_json:
        for speed in (once, grown):
            print_json({"type": "replay", "synthetic": not files, **speed._asdict()})
        return
    say(f"Replay of {'your logs' if files else 'a synthetic history'}: a whole process.")
    rows = [
        (s.copies, f"{s.commands:,}", f"{s.seconds:.1f}", f"{s.cpu_seconds:.1f}", f"{s.peak_mb:.0f}")
        for s in (once, grown)
    ]
    print_headed(("Copies", "Shell commands", "Seconds", "CPU seconds", "Peak MB"), rows)
    time, memory = grown.cpu_seconds / once.cpu_seconds, grown.peak_mb / once.peak_mb
    say(f"\n{GROWTH} times the input took {time:.1f} times the CPU and {memory:.1f} times the memory.")
