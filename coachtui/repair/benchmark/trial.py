"""One fault: a project runs on the broken provider, the patch agent gets one try, and unseen sessions judge it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from coachtui.coach import loading
from coachtui.coach.active import active_in
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.coach.replay import replay
from coachtui.config import Config
from coachtui.events import Recording
from coachtui.memory.decision import Decision
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store
from coachtui.repair.benchmark import scenes
from coachtui.repair.benchmark.faults import Fault
from coachtui.repair.evidence import Evidence, replay_all, weigh
from coachtui.repair.repairer import Repairer

SEEN_SESSIONS = 3
UNSEEN_SESSIONS = 3


class Trial(NamedTuple):
    half: str
    provider: str
    kind: str
    place: str
    stage: str
    diagnosed: str
    state: str
    title: str
    change: float
    wrong_before: int
    """Steps of the unseen sessions."""
    wrong_after: int
    broken: int
    """Steps of the unseen sessions that were right before the patch and are wrong after it."""
    repository: str

    @property
    def localised(self) -> bool:
        return self.diagnosed == self.stage

    @property
    def repaired(self) -> bool:
        return self.state == "active" and not self.wrong_after


def _said(decision: Decision) -> object:
    return decision.reminder and decision.reminder.reason, bool(decision.fault)


class Reference:
    """What the unbroken provider does in some sessions."""

    def __init__(self, provider: str, recordings: Sequence[Recording]) -> None:
        self.recordings = recordings
        with Store.scratch() as store:
            self.evidence: Evidence = weigh(store, replay_all(store, recordings, loading.shipped(provider)), {})

    def is_wrong(self, seq: int, decision: Decision) -> bool:
        """Unlike the reference, unless hindsight shows the reference to be wrong there and this to be right."""
        return _said(decision) != _said(self.evidence.records[seq].decision) and not self.evidence.wants[seq].is_met(
            decision
        )

    def wrong_steps(self, provider: Provider) -> set[int]:
        with Store.scratch() as store:
            records = replay_all(store, self.recordings, provider)
        return {seq for seq, record in records.items() if self.is_wrong(seq, record.decision)}

    def notices(self, provider: Provider) -> bool:
        with Store.scratch() as store:
            records = (record for recording in self.recordings for record in replay(store, recording, provider))
            return any(self.is_wrong(record.seq, record.decision) for record in records)


class Bench:
    def __init__(self, seed: int) -> None:
        seen, unseen = scenes.sessions(f"seen{seed}", SEEN_SESSIONS), scenes.sessions(f"unseen{seed}", UNSEEN_SESSIONS)
        self._seen = {name: Reference(name, seen) for name in loading.shipped_names()}
        self._unseen = {name: Reference(name, unseen) for name in loading.shipped_names()}

    def matters(self, fault: Fault) -> bool:
        try:
            broken = loading.from_source(fault.source)
        except BrokenProvider:
            return False
        return self._seen[fault.provider].notices(broken) and self._unseen[fault.provider].notices(broken)

    def run(self, half: str, fault: Fault, folder: str) -> Trial:
        """The patch agent gets the broken file as a user's own provider, and no word of what was changed."""
        file, memory, providers = (os.path.join(folder, name) for name in ("provider.py", "memory.db", "providers"))
        os.makedirs(folder)
        with open(file, "w", encoding="utf-8") as written:
            written.write(fault.source)
        broken, unseen = loading.from_source(fault.source), self._unseen[fault.provider]
        self._live_through(self._seen[fault.provider], broken, memory)
        patch = Repairer(memory, providers, file, settings=Config(auto_repair=True)).propose()
        before = unseen.wrong_steps(broken)
        after = unseen.wrong_steps(active_in(providers, file)) if patch.state == "active" else before
        diagnosed = patch.diagnosis.stage if patch.diagnosis else ""
        outcome = patch.state, patch.title, patch.change, len(before), len(after), len(after - before)
        return Trial(half, fault.provider, fault.kind, fault.place, fault.stage, diagnosed, *outcome, providers)

    def _live_through(self, seen: Reference, broken: Provider, path: str) -> None:
        """The marks stand for a person who notices each reminder that is missing or out of place."""
        with Store.open(path) as store:
            for seq, record in replay_all(store, seen.recordings, broken).items():
                spoke, due = bool(record.decision.reminder), bool(seen.evidence.records[seq].decision.reminder)
                if spoke != due and seen.is_wrong(seq, record.decision):
                    set_mark(store, seq, "wrong" if spoke else "missed")
