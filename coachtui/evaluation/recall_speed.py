"""The coach's recall, reading its SQLite store, against `networkx.pagerank` on the same graph held in memory."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from heapq import nlargest
from importlib.util import find_spec
from itertools import accumulate
from random import Random
from statistics import fmean, median
from typing import TYPE_CHECKING, NamedTuple

from coachtui.errors import CoachError
from coachtui.memory.entry import Origin, SaveProcedure
from coachtui.memory.graph import ENTRY
from coachtui.memory.pagerank import hub_factor, personalized_pagerank
from coachtui.memory.retrieval import recall
from coachtui.memory.store import Store

if TYPE_CHECKING:
    import networkx

TOP = 10
QUERIES = 20
_TIMED_QUERIES = 3
"""Of networkx, whose time does not depend on the seeds."""
_DAMPING = 0.5
_SESSION = "benchmark"


class RecallSpeed(NamedTuple):
    nodes: int
    edges: int
    recall_ms: float
    """Median CPU time."""
    slowest_recall_ms: float
    networkx_ms: float
    speedup: float
    agreement: float
    """The mean share of the top 10 nodes, as recall ranks them, that are in the exact top 10."""
    entry_agreement: float
    """The same for the entries that recall returns, which leaves out the easy nodes: the seeds and the hubs."""


def check_installed() -> None:
    if not (find_spec("numpy") and find_spec("scipy")):
        raise CoachError("`networkx.pagerank` needs numpy and scipy: pip install '.[eval]' in coachtui's folder")


def measure(nodes: int, seed: int) -> RecallSpeed:
    import networkx

    random = Random(seed)
    with Store.scratch() as store:
        subjects = _fill(store, nodes, random)
        # An action names what some entry is about, and something else that the project has met.
        queries = [(*random.choice(subjects), random.choice(subjects)[0]) for _ in range(QUERIES)]
        walked = _as_walked(store.graph.to_networkx())

        def ours(seeds: Sequence[str]) -> list[str]:
            return [ENTRY + hit.entry.id for hit in recall(store.bank, store.graph, seeds, _SESSION, ranked=TOP).hits]

        def theirs(seeds: Sequence[str]) -> object:
            return networkx.pagerank(walked, _DAMPING, dict.fromkeys(seeds, 1.0))

        times = [_cpu_ms(ours, seeds) for seeds in queries]
        of_nodes, of_entries = [], []
        for seeds, exact in zip(queries, _exact(walked, queries), strict=True):
            rank = personalized_pagerank(store.graph.seen_from(_SESSION), seeds)
            of_nodes.append(agreed(nlargest(TOP, rank, key=rank.__getitem__), exact))
            of_entries.append(agreed(ours(seeds), {node: exact[node] for node in exact if node.startswith(ENTRY)}))
    typical, reference = median(times), median(_cpu_ms(theirs, seeds) for seeds in queries[:_TIMED_QUERIES])
    size = len(walked), walked.number_of_edges() // 2
    return RecallSpeed(*size, typical, max(times), reference, reference / typical, fmean(of_nodes), fmean(of_entries))


def agreed(found: Sequence[str], exact: Mapping[str, float]) -> float:
    """Nodes that tie with the tenth count as in the top 10. A place left empty counts against."""
    best = nlargest(TOP, filter(None, exact.values()))
    return sum(exact[node] >= best[-1] * (1 - 1e-9) for node in found[:TOP]) / len(best)


def _fill(store: Store, nodes: int, random: Random) -> list[tuple[str, ...]]:
    """Entries on two to four entities each, drawn by Zipf's law, so that a few are hubs and most are rare."""
    entities = [f"path:{number}" for number in range(nodes)]
    weights = list(accumulate(1 / rank for rank in range(1, nodes + 1)))
    subjects: list[tuple[str, ...]] = []
    named: set[str] = set()
    with store.transaction():
        while 2 * len(subjects) + len(named) < nodes:  # an entry and its episode are a node each
            subjects.append(tuple(random.choices(entities, cum_weights=weights, k=random.randint(2, 4))))
            named.update(subjects[-1])
            step = len(subjects)
            save = SaveProcedure("failure", str(step), f"Failure {step}", subjects[-1])
            store.bank.apply([save], Origin("provider", step, 0.0, _SESSION, step))
    return subjects


def _as_walked(graph: "networkx.Graph[str]") -> "networkx.DiGraph[str]":
    """With the coach's weights, by which a step into a hub counts for less."""
    import networkx

    walked: networkx.DiGraph[str] = networkx.DiGraph()
    for target, sources in graph.adjacency():
        factor = hub_factor(len(sources))
        walked.add_weighted_edges_from((source, target, edge["weight"] * factor) for source, edge in sources.items())
    return walked


def _exact(walked: "networkx.DiGraph[str]", queries: Sequence[Sequence[str]]) -> Iterator[Mapping[str, float]]:
    """networkx's default tolerance grows with the graph: at 100,000 nodes it stops after a few rounds."""
    import networkx

    for seeds in queries:
        start = dict.fromkeys(seeds, 1.0)
        yield networkx.pagerank(walked, _DAMPING, start, tol=1e-9 / len(walked), nstart=start)


def _cpu_ms(work: Callable[[Sequence[str]], object], seeds: Sequence[str]) -> float:
    started = time.process_time()
    work(seeds)
    return 1000 * (time.process_time() - started)
