"""Coaches that are handed the right answers, to test the scorer: only `oracle` may be Perfect."""

from collections.abc import Iterator

from coachtui.coach.case import Case
from coachtui.coach.loading import Provider
from coachtui.evaluation.labels import History, Need
from coachtui.evaluation.systems import System
from coachtui.events import Action, Finish, Result
from coachtui.memory.entry import Origin, SaveKnowledge
from coachtui.memory.store import Store
from coachtui.provider import Recall, Speak

CONTROLS = ("oracle", "silent", "talkative", "future", "made-up")
"""Right in every way; never speaks; says the right words at every step; cites a later step; cites no real entry."""

_BLANK = Provider("control", lambda step, memory: [], lambda step, memory: Recall(), lambda step, found, memory: [])


def controls(history: History) -> Iterator[System]:
    for name in CONTROLS:
        yield System(name, _BLANK, None if name == "silent" else _Informed(name, history))


class _Informed:
    """Speaks the right words at the last moment of each window, but for the one flaw that its name tells."""

    def __init__(self, name: str, history: History) -> None:
        self._name = name
        self._needs = {
            (segment.session, number): segment.need
            for segment in history.segments
            for number in range(segment.first, segment.last + 1)
        }

    def advise(self, store: Store, case: Case) -> Case:
        step = case.step
        need = self._needs.get((step.session, step.number))
        if not (isinstance(step.event, Action | Finish) if self._name == "talkative" else _is_due(need, case)):
            return case
        words = " ".join(need.mentions if need else ()) or "Take care."
        cite = "k0"
        if self._name != "made-up":
            learned = step.number + (self._name == "future")
            origin = Origin("coach", step.seq, step.at, step.session, learned)
            cite = store.bank.apply([SaveKnowledge("note", f"note {step.seq}", words)], origin)[0].id
        return case._replace(silence="", forced=Speak((cite,), "context", words))


def _is_due(need: Need | None, case: Case) -> bool:
    step = case.step
    return need is not None and step.number == need.last and isinstance(step.event, Result) == (need.when == "after")
