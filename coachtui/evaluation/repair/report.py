"""The whole benchmark, and its figures."""

import os
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median
from typing import Any

from coachtui.evaluation.repair.faults import draw
from coachtui.evaluation.repair.halves import HALVES
from coachtui.evaluation.repair.trial import Bench, Trial


def trials(seed: int, faults: int, folder: str) -> Iterator[Trial]:
    bench = Bench(seed)
    for position, (half, kinds) in enumerate(HALVES.items()):
        share = len(range(position, faults, len(HALVES)))
        drawn = islice(draw(kinds, random.Random(f"{half}{seed}"), bench.matters), share)
        for number, fault in enumerate(drawn, 1):
            yield bench.run(half, fault, os.path.join(folder, f"{half}-{number}"))


def figures(done: Sequence[Trial]) -> dict[str, Any]:
    changes = [trial.change for trial in done if trial.state == "active"]
    return {
        "faults": len(done),
        "localised": round(sum(trial.localised for trial in done) / max(len(done), 1), 3),
        "repaired": round(sum(trial.repaired for trial in done) / max(len(done), 1), 3),
        "harmful": sum(trial.broken > 0 for trial in done),
        "median_change": round(median(changes), 4) if changes else None,
        "accepted": len(changes),
    }
