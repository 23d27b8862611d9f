"""Plays the reference scenes to a provider."""

from collections.abc import Iterable
from contextlib import ExitStack

from coachtui.coach.brief import compose
from coachtui.coach.loading import Provider
from coachtui.memory.decision import Decision
from coachtui.memory.entry import Origin
from coachtui.memory.journal import label_of
from coachtui.memory.store import Store
from coachtui.repair.reference import machine, mistakes, people, plain, work
from coachtui.repair.reference.script import Due, Scene
from coachtui.repair.rehearsal import Rehearsal
from coachtui.text import one_line

SCENES: tuple[Scene, ...] = (*plain.SCENES, *machine.SCENES, *mistakes.SCENES, *work.SCENES, *people.SCENES)
ALL = range(len(SCENES))
BASIC = range(len(plain.BASIC))
"""A provider that fails one of these is taken to be broken."""


class Reference(ExitStack):
    """A scene goes by its place in SCENES. Each has a memory of its own, and is parsed when first played."""

    def __init__(self) -> None:
        super().__init__()
        self._rehearsals: dict[int, Rehearsal] = {}

    def passed_by(self, provider: Provider, among: Iterable[int] = ALL) -> list[int]:
        return [number for number in among if self.passes(provider, number)]

    def passes(self, provider: Provider, number: int) -> bool:
        return not self.mistake(provider, number)

    def mistake(self, provider: Provider, number: int) -> str:
        """The first one, in words; empty if there is none."""
        scene = SCENES[number]
        if number not in self._rehearsals:
            self._rehearsals[number] = Rehearsal(self.enter_context(Store.scratch()), scene.recordings)
        rehearsal = self._rehearsals[number]
        with rehearsal.trial():
            rehearsal.store.bank.apply(scene.known, Origin("person", 0, rehearsal.steps[1].at))
            for seq, step in rehearsal.steps.items():
                if wrong := _wrong_with(rehearsal.play(seq, provider), scene.due.get(seq)):
                    return f"{wrong} at `{one_line(label_of(step.action or step.event), 60)}`"
            last = rehearsal.steps[len(rehearsal.steps)]
            brief = compose(rehearsal.store, last.session, "", last.at) if scene.briefed else None
            return "" if scene.briefed in (brief.text if brief else "") else "the brief lacks it"


def _wrong_with(decision: Decision, due: Due | None) -> str:
    said = decision.reminder
    if decision.fault:
        return "it raises or hangs"
    if said is None or due is None:
        return "it speaks" if said else "it is silent" if due else ""
    return (
        "" if said.reason == due.reason and due.words in said.text else f"it gives no {due.reason} naming {due.words}"
    )
