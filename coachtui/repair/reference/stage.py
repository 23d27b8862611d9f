"""Plays the reference scenes to a provider."""

from collections.abc import Iterable
from contextlib import ExitStack

from coachtui.coach.brief import compose
from coachtui.coach.loading import Provider
from coachtui.memory.decision import Decision
from coachtui.memory.entry import Origin
from coachtui.memory.store import Store
from coachtui.repair.reference import machine, mistakes, people, work
from coachtui.repair.reference.script import Due, Scene
from coachtui.repair.rehearsal import Rehearsal

SCENES: tuple[Scene, ...] = (*machine.SCENES, *mistakes.SCENES, *work.SCENES, *people.SCENES)
ALL = range(len(SCENES))


class Reference(ExitStack):
    """A scene goes by its place in SCENES. Each has a memory of its own, and is parsed when first played."""

    def __init__(self) -> None:
        super().__init__()
        self._rehearsals: dict[int, Rehearsal] = {}

    def passed_by(self, provider: Provider, among: Iterable[int] = ALL) -> list[int]:
        return [number for number in among if self.passes(provider, number)]

    def passes(self, provider: Provider, number: int) -> bool:
        scene = SCENES[number]
        if number not in self._rehearsals:
            self._rehearsals[number] = Rehearsal(self.enter_context(Store.scratch()), scene.recordings)
        rehearsal = self._rehearsals[number]
        with rehearsal.trial():
            rehearsal.store.bank.apply(scene.known, Origin("person", 0, rehearsal.steps[1].at))
            if not all(_is_right(rehearsal.play(seq, provider), scene.due.get(seq)) for seq in rehearsal.steps):
                return False
            last = rehearsal.steps[len(rehearsal.steps)]
            brief = compose(rehearsal.store, last.session, "", last.at) if scene.briefed else None
            return scene.briefed in (brief.text if brief else "")


def _is_right(decision: Decision, due: Due | None) -> bool:
    said = decision.reminder
    if said is None or due is None:
        return said is None and due is None and not decision.fault
    return said.reason == due.reason and due.words in said.text
