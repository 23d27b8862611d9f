"""Personalized PageRank by forward push, whose cost depends on the seeds' surroundings and not on the graph's size."""

from collections.abc import Sequence

from coachtui.memory.surroundings import Surroundings

HUB_DEGREE = 25
HUB_WEIGHT = 0.05
RESTART = 0.5
TOLERANCE = 1e-4
LEADERS = 20
SAMPLE = 30


def hub_factor(degree: int) -> float:
    """A node that touches everything says little about anything."""
    return HUB_WEIGHT if degree > HUB_DEGREE else 1.0


def personalized_pagerank(around: Surroundings, seeds: Sequence[str], tolerance: float = TOLERANCE) -> dict[str, float]:
    """Approximate p = RESTART * s + (1 - RESTART) * Pᵀp. A node's error is at most `tolerance` times its degree.

    The seeds must be in the graph.
    """
    walk, degrees = _Walk(around, seeds), around.degrees
    ring = list(walk.waiting)
    while ring:
        walk.push(ring)
        ring = [node for node, mass in walk.waiting.items() if mass > tolerance * degrees[node]]
    # Near ties among the leaders are decided by what their neighbours hand back, which lies below the tolerance.
    leaders = [node for node in sorted(walk.rank, key=walk.rank.__getitem__)[-LEADERS:] if degrees[node] <= HUB_DEGREE]
    walk.push(leaders)
    walk.push([other for node in leaders for other in around.edges[node] if degrees[other] <= HUB_DEGREE])
    for seed in set(seeds):
        walk.credit_hubs(seed)
    return walk.rank


class _Walk:
    def __init__(self, around: Surroundings, seeds: Sequence[str]) -> None:
        self._around = around
        self._moves: dict[str, list[tuple[str, float]]] = {}
        self.waiting = dict.fromkeys(seeds, 1 / len(set(seeds)))
        """What has come to a node and has not been passed on."""
        self.rank = {seed: RESTART * mass for seed, mass in self.waiting.items()}
        """A node's share is credited when it comes, so that what is left waiting counts too."""

    def push(self, ring: Sequence[str]) -> None:
        self._explore(ring)
        waiting, rank = self.waiting, self.rank
        for node in ring:
            if mass := waiting.pop(node, 0.0):
                for other, share in self._moves[node]:
                    waiting[other] = waiting.get(other, 0.0) + mass * share
                    rank[other] = rank.get(other, 0.0) + RESTART * mass * share

    def credit_hubs(self, seed: str) -> None:
        """A hub's neighbours each get too little to pass on, yet together they lift other hubs: ask a sample."""
        edges, degrees = self._around.edges[seed], self._around.degrees
        if degrees[seed] <= len(edges):
            return
        sample = list(edges)[-SAMPLE:]
        self._explore(sample)
        # All that the seed passed on, less what its neighbours have passed on in turn.
        left = self.rank[seed] * (1 - RESTART) * (1 - len(edges.keys() - self.waiting.keys()) / degrees[seed])
        for node in sample:
            for other, share in self._moves[node]:
                if degrees[other] > HUB_DEGREE:
                    self.rank[other] = self.rank.get(other, 0.0) + left * share / len(sample)

    def _explore(self, ring: Sequence[str]) -> None:
        if new := [node for node in ring if node not in self._moves]:
            self._around.read(new)
            self._around.count_neighbours(new)
            self._moves.update((node, self._moves_from(node)) for node in new)

    def _moves_from(self, node: str) -> list[tuple[str, float]]:
        edges, degrees = self._around.edges[node], self._around.degrees
        weights = [weight * hub_factor(degrees[other]) for other, weight in edges.items()]
        # Where only some neighbours are walked, the others still take their share.
        scale = (1 - RESTART) * len(edges) / (sum(weights) * degrees[node])
        return [(other, scale * weight) for other, weight in zip(edges, weights, strict=True)]
