"""Recall: entity match, one hop, then PageRank for what one hop misses."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from coachtui.memory.bank import Bank
from coachtui.memory.entry import Entry
from coachtui.memory.graph import ENTRY, Graph
from coachtui.memory.pagerank import HUB_DEGREE, personalized_pagerank

Route = Literal["match", "hop", "pagerank", "search", "listed"]

MAX_SEEDS = 96
MAX_HOPS = 50
OPEN_LOOP_BOOST = 0.6
TOLERANCE = 3e-4


class Hit(NamedTuple):
    entry: Entry
    route: Route = "listed"
    score: float = 0.0
    via: tuple[str, ...] = ()
    """The seed that it was reached from, then the node between them for a hop. Empty for the other routes."""


class Recall(NamedTuple):
    seeds: tuple[str, ...] = ()
    hits: tuple[Hit, ...] = ()
    """Best first."""


def recall(
    bank: Bank,
    graph: Graph,
    entities: Iterable[str],
    session: str,
    at: int | None = None,
    hop: bool = True,
    ranked: int = 5,
) -> Recall:
    """Entries around some entities, as a session sees them after step `at`. PageRank adds up to `ranked` more."""
    wanted = tuple(dict.fromkeys(entities))[:MAX_SEEDS]
    if not wanted:
        return Recall()
    adjacency = graph.seen_from(session, at)
    adjacency.preload(wanted)
    seeds = tuple(entity for entity in wanted if entity in adjacency)
    found: dict[str, tuple[Route, tuple[str, ...]]] = {}
    between: dict[str, str] = {}
    for seed in sorted(seeds, key=lambda seed: len(adjacency[seed])):  # the most telling first
        for node in adjacency[seed]:
            if node.startswith(ENTRY):
                found.setdefault(node, ("match", (seed,)))
            elif hop:
                between.setdefault(node, seed)
    for middle, seed in list(between.items())[:MAX_HOPS]:
        for node in list(adjacency[middle])[:HUB_DEGREE]:
            if node.startswith(ENTRY):
                found.setdefault(node, ("hop", (seed, middle)))

    rank = personalized_pagerank(adjacency, seeds, tolerance=TOLERANCE) if ranked and seeds else {}
    further = [node for node in rank if node.startswith(ENTRY) and node not in found]
    for node in sorted(further, key=lambda node: -rank[node])[:ranked]:
        found[node] = ("pagerank", ())

    hits = []
    for node, (route, via) in found.items():
        if entry := bank.get(node.removeprefix(ENTRY), at):
            score = rank.get(node, 0.0) if rank else 1 / (len(via) + len(adjacency[via[-1]]))
            hits.append(Hit(entry, route, score * (1 + OPEN_LOOP_BOOST * entry.open), via))
    return Recall(seeds, tuple(sorted(hits, key=lambda hit: -hit.score)))
