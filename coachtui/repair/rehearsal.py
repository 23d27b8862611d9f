"""Plays recorded steps to one provider after another.

Parsing, redaction and the journal are the same under every provider, so they are done once; only the bank is built
anew, and any choice of steps can be played. This is for choosing an edit. The probe replays in full.
"""

from collections.abc import Sequence

from coachtui.coach.cleaning import clean
from coachtui.coach.intake import Intake
from coachtui.coach.loading import Provider
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS, unused_id
from coachtui.events import Action, Recording
from coachtui.memory.decision import Decision
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store, Transaction
from coachtui.steps.entities import script_links
from coachtui.steps.step import Step


class Rehearsal:
    def __init__(self, store: Store, recordings: Sequence[Recording]) -> None:
        """`store` is an empty scratch one."""
        self.store = store
        self.steps: dict[int, Step] = {}
        self.played = 0
        self._coaches: dict[str, Coach] = {}
        with store.transaction():
            for recording in recordings:
                info = recording.info._replace(id=unused_id(store, recording.info.id))
                intake = Intake(store, info)
                self.steps.update((step.seq, step) for step in map(intake.take, map(clean, recording.events)))
                self._coaches[info.id] = Coach(store, info, seconds=REPLAY_SECONDS)
            store.graph.clear()  # they would show a step the scripts of later ones

    def trial(self) -> Transaction:
        """Whatever is played inside is forgotten afterwards. Trials nest."""
        return self.store.trial()

    def play(self, seq: int, provider: Provider, decide: bool = True) -> Decision:
        """Without `decide`, the provider only writes."""
        self.played += 1
        step = self.steps[seq]
        if isinstance(step.event, Action):
            for script, used in script_links(step.command):
                self.store.graph.link(script, used, step.session, step.seq)
        return self._coaches[step.session].rehearse(step, provider, decide)

    def record(self, seq: int, provider: Provider) -> Journalled:
        """Play a step and put its decision in the journal, where hindsight reads it."""
        step, decision = self.steps[seq], self.play(seq, provider)
        self.store.journal.decide(step.session, seq, decision)
        return Journalled(seq, step.session, step.number, step.at, step.event, decision)
