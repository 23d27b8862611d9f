"""Recall: entity match, one hop, then PageRank for what one hop misses."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from coachtui.memory.bank import Bank
from coachtui.memory.entry import Entry
from coachtui.memory.graph import ENTRY, Graph
from coachtui.memory.pagerank import HUB_DEGREE, personalized_pagerank

Route = Literal["match", "hop", "pagerank", "search", "listed"]

TRIGGER = "trigger:"
MAX_SEEDS = 96
MAX_HOPS = 50
OPEN_LOOP_BOOST = 0.6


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
    given = tuple(dict.fromkeys(entities))
    wanted = [entity for entity in given if not entity.startswith(TRIGGER)][:MAX_SEEDS]
    around = graph.seen_from(session, at)
    known = around.known([*wanted, *(entity for entity in given if entity.startswith(TRIGGER))])
    if not known:
        return Recall()
    # A rule must not be lost in a crowd, and being filed beside another rule says nothing. So triggers are not walked.
    triggered = around.all_neighbours([entity for entity in known if entity.startswith(TRIGGER)])
    seeds = tuple(entity for entity in known if not entity.startswith(TRIGGER))
    around.read(seeds)
    found: dict[str, tuple[Route, tuple[str, ...]]] = {node: ("match", (seed,)) for node, seed in triggered.items()}
    between: dict[str, str] = {}
    for seed in sorted(seeds, key=around.degrees.__getitem__):  # the most telling first
        for node in around.edges[seed]:
            if node.startswith(ENTRY):
                found.setdefault(node, ("match", (seed,)))
            elif hop:
                between.setdefault(node, seed)
    middles = list(between)[:MAX_HOPS]
    around.read(middles)
    for middle in middles:
        for node in list(around.edges[middle])[:HUB_DEGREE]:
            if node.startswith(ENTRY):
                found.setdefault(node, ("hop", (between[middle], middle)))

    rank = personalized_pagerank(around, seeds) if ranked and seeds else {}
    further = [node for node in rank if node not in found and node.startswith(ENTRY)]
    for node in sorted(further, key=lambda node: -rank[node])[:ranked]:
        found[node] = ("pagerank", ())

    hits = []
    for entry in bank.get_all([node.removeprefix(ENTRY) for node in found], at):
        route, via = found[ENTRY + entry.id]
        if ENTRY + entry.id in triggered:
            score = 1 / (1 + len(triggered))
        else:
            score = rank.get(ENTRY + entry.id, 0.0) if rank else 1 / (len(via) + around.degrees[via[-1]])
        hits.append(Hit(entry, route, score * (1 + OPEN_LOOP_BOOST * entry.open), via))
    seeds += tuple(dict.fromkeys(triggered.values()))
    return Recall(seeds, tuple(sorted(hits, key=lambda hit: -hit.score)))
