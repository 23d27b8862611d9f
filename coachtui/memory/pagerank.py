"""Personalized PageRank by forward push, whose cost depends on the seeds' surroundings and not on the graph's size."""

from collections import deque
from collections.abc import Mapping, Sequence

Adjacency = Mapping[str, Mapping[str, Mapping[str, float]]]
"""What a networkx graph's `adj` and the stored edge table have in common."""

HUB_DEGREE = 25
HUB_WEIGHT = 0.05


def hub_factor(degree: int) -> float:
    """A node that touches everything says little about anything."""
    return HUB_WEIGHT if degree > HUB_DEGREE else 1.0


def personalized_pagerank(
    adjacency: Adjacency, seeds: Sequence[str], restart: float = 0.5, tolerance: float = 1e-5
) -> dict[str, float]:
    """Approximate p = restart * s + (1 - restart) * Pᵀp. A node's error is at most `tolerance` times its degree.

    The seeds must be in the graph.
    """
    rank: dict[str, float] = {}
    residual = {seed: 1 / len(set(seeds)) for seed in seeds}
    degrees = {seed: len(adjacency[seed]) for seed in residual}
    moves: dict[str, list[tuple[str, float]]] = {}
    queue, queued = deque(residual), set(residual)
    while queue:
        node = queue.popleft()
        queued.remove(node)
        mass = residual.pop(node)
        rank[node] = rank.get(node, 0.0) + restart * mass
        if node not in moves:
            weights = []
            for other, edge in adjacency[node].items():
                if other not in degrees:
                    degrees[other] = len(adjacency[other])
                weights.append((other, edge.get("weight", 1.0) * hub_factor(degrees[other])))
            # Where only some neighbours are walked, the others still take their share.
            total = sum(weight for _, weight in weights) * (degrees[node] / len(weights))
            moves[node] = [(other, (1 - restart) * weight / total) for other, weight in weights]
        for other, share in moves[node]:
            residual[other] = waiting = residual.get(other, 0.0) + mass * share
            if waiting > tolerance * degrees[other] and other not in queued:
                queued.add(other)
                queue.append(other)
    # What is left over would restart where it lies, so crediting it costs nothing and halves the error.
    for node, mass in residual.items():
        rank[node] = rank.get(node, 0.0) + restart * mass
    return rank
