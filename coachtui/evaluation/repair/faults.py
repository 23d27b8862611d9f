"""Draws faults that change behaviour, evenly over kinds, stages and providers."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, get_args

from coachtui.coach.active import base_source
from coachtui.evaluation.repair.kinds import Kind
from coachtui.repair.code import Code
from coachtui.repair.patch import Stage

# The default has most of the code, and nearly all of the users.
_TURNS = ("default", "cheatsheet", "default", "lexical")
_STAGES: tuple[Stage, ...] = get_args(Stage)


class Fault(NamedTuple):
    provider: str
    kind: str
    stage: Stage
    place: str
    source: str


def draw(kinds: Sequence[Kind], chance: random.Random, matters: Callable[[Fault], bool]) -> Iterator[Fault]:
    """Each turn asks for another kind, stage and provider. Where those have no fault left, the nearest do."""
    pools: dict[tuple[str, Stage, str], list[Fault]] = {}
    for provider in dict.fromkeys(_TURNS):
        for fault in _all_faults(provider, kinds):
            pools.setdefault((fault.kind, fault.stage, fault.provider), []).append(fault)
    for pool in pools.values():
        chance.shuffle(pool)
    drawn: set[str] = set()
    for turn in count():
        wanted = (kinds[turn % len(kinds)].__name__, _STAGES[turn % len(_STAGES)], _TURNS[turn % len(_TURNS)])
        cells = sorted(chance.sample(list(pools), len(pools)), key=lambda cell: list(map(str.__ne__, cell, wanted)))
        offered = (pools[cell].pop() for cell in cells for _ in range(len(pools[cell])))
        found = next((fault for fault in offered if fault.source not in drawn and matters(fault)), None)
        if found is None:
            return
        drawn.add(found.source)
        yield found


def _all_faults(provider: str, kinds: Sequence[Kind]) -> Iterator[Fault]:
    code = Code(base_source(provider))
    reach = {stage: code.reach(stage) for stage in _STAGES}
    for node in code.behaviour():
        home = code.home(node)
        stages = [stage for stage in _STAGES if home in reach[stage]]
        for kind in kinds if len(stages) == 1 else ():  # code that two stages share has no right answer
            for text in kind(code, node):
                yield Fault(provider, kind.__name__, stages[0], home, code.swapped(node, text))
