"""The systems that are compared: one provider with its recall or its gate swapped, in the real coach."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from coachtui.coach.case import Adviser
from coachtui.coach.loading import Provider
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS
from coachtui.coach.review.window import action_text
from coachtui.evaluation.labels import content_of
from coachtui.events import Finish, Recording
from coachtui.memory.store import Store
from coachtui.provider import Memory, Recall, Speak, Step, Verdict

COACH = "coach"
GATE_MODEL = "gate model"

TOP_K = 10
OUTPUT_IN_QUERY = 600


class System(NamedTuple):
    name: str
    provider: Provider
    adviser: Adviser | None = None


def play(store: Store, sessions: Sequence[Recording], system: System) -> list[str]:
    """Returns the faults. A session's limit on holds is lifted, or a system that nags would pass for a quiet one."""
    faults: list[str] = []
    for info, events, _ in sessions:
        coach = Coach(
            store, info, system.provider, seconds=REPLAY_SECONDS, max_holds=sys.maxsize, adviser=system.adviser
        )
        faults += filter(None, (coach.record(event).decision.fault for event in events))
    return faults


def _lexical(step: Step, memory: Memory) -> Recall:
    if isinstance(step.event, Finish):
        return memory.search(step.event.text, TOP_K)
    action = action_text(step.action) if step.action else ""
    return memory.search(f"{action} {step.diagnostics[-OUTPUT_IN_QUERY:]}", TOP_K)


def _by_graph(step: Step, memory: Memory, hop: bool, ranked: int) -> Recall:
    return memory.recall(step.seeds, hop, ranked)


STAGES: dict[str, Callable[[Step, Memory], Recall]] = {
    "lexical": _lexical,
    "match": partial(_by_graph, hop=False, ranked=0),
    "hop": partial(_by_graph, hop=True, ranked=0),
    "pagerank": partial(_by_graph, hop=True, ranked=5),
}


def ungated(stage: str) -> str:
    return f"{stage}, no gate"


def _without_gate(step: Step, recalled: Recall, memory: Memory) -> list[Verdict]:
    """Before each action, all that was recalled is on offer. The speaker takes the best that it has not yet said."""
    if step.result:
        return []
    entries = (hit.entry for hit in recalled.hits)
    return [Speak((entry.id,), "context", content_of(entry)) for entry in entries]


def variants(provider: Provider) -> Iterator[System]:
    """The provider with each way of recall, with its gate and without."""
    for stage, recall in STAGES.items():
        yield System(stage, provider._replace(recall=recall))
    for stage, recall in STAGES.items():
        yield System(ungated(stage), provider._replace(recall=recall, use=_without_gate))
