"""95% intervals that stay honest with few cases."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)

Interval = tuple[float, float]


def of_rate(successes: int, trials: int) -> Interval:
    """Wilson's score interval."""
    if not trials:
        return 0.0, 1.0
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    spread = _Z * sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return max(centre - spread, 0.0), min(centre + spread, 1.0)


def of_paired(differences: Sequence[float]) -> Interval:
    """Agresti and Min's interval for the mean of paired differences between -1 and 1.

    It adds two imagined pairs, so that a few that all agree do not pass for certainty, as they would in a bootstrap.
    """
    pairs = len(differences) + 2
    centre = sum(differences) / pairs
    spread = _Z * sqrt(((sum(d * d for d in differences) + 1) / pairs - centre**2) / pairs)
    return max(centre - spread, -1.0), min(centre + spread, 1.0)
