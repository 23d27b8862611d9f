"""One fault: a project runs on the broken provider, the patch agent gets one try, and unseen sessions judge it."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from coachtui.coach import loading
from coachtui.coach.active import active_in
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.coach.replay import replay
from coachtui.config import Config
from coachtui.errors import CoachError
from coachtui.evaluation.repair import scenes
from coachtui.evaluation.repair.faults import Fault
from coachtui.events import Recording
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store
from coachtui.repair.evidence import replay_all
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


class Reference:
    """What the unbroken provider does in some sessions. Anything else is wrong."""

    def __init__(self, provider: str, recordings: Sequence[Recording]) -> None:
        self.recordings = recordings
        self._provider = loading.shipped(provider)

    @cached_property
    def said(self) -> dict[int, str]:
        said = dict(self._said_by(self._provider))
        if "fault" in said.values():
            raise CoachError(f"the unbroken {self._provider.id} provider raises or hangs, so it can be no reference")
        return said

    def wrong_steps(self, provider: Provider) -> Iterator[int]:
        return (seq for seq, said in self._said_by(provider) if said != self.said[seq])

    def _said_by(self, provider: Provider) -> Iterator[tuple[int, str]]:
        """At each event: the reason of the reminder, `fault`, or nothing."""
        with Store.scratch() as store:
            for recording in self.recordings:
                for record in replay(store, recording, provider):
                    reminder, fault = record.decision.reminder, record.decision.fault
                    yield record.seq, reminder.reason if reminder else "fault" * bool(fault)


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
        return all(any(sessions[fault.provider].wrong_steps(broken)) for sessions in (self._seen, self._unseen))

    def run(self, half: str, fault: Fault, folder: str) -> Trial:
        """The patch agent gets the broken file as a user's own provider, and no word of what was changed."""
        file, memory, providers = (os.path.join(folder, name) for name in ("provider.py", "memory.db", "providers"))
        os.makedirs(folder)
        with open(file, "w", encoding="utf-8") as written:
            written.write(fault.source)
        broken, unseen = loading.from_source(fault.source), self._unseen[fault.provider]
        self._live_through(self._seen[fault.provider], broken, memory)
        patch = Repairer(memory, providers, file, settings=Config(auto_repair=True)).propose()
        before = set(unseen.wrong_steps(broken))
        after = set(unseen.wrong_steps(active_in(providers, file))) if patch.state == "active" else before
        diagnosed = patch.diagnosis.stage if patch.diagnosis else ""
        outcome = patch.state, patch.title, patch.change, len(before), len(after), len(after - before)
        return Trial(half, fault.provider, fault.kind, fault.place, fault.stage, diagnosed, *outcome, providers)

    def _live_through(self, seen: Reference, broken: Provider, path: str) -> None:
        """The marks stand for a person who notices each reminder that is missing or out of place."""
        with Store.open(path) as store:
            for seq, record in replay_all(store, seen.recordings, broken).items():
                spoke = bool(record.decision.reminder)
                if spoke != bool(seen.said[seq]):
                    set_mark(store, seq, "wrong" if spoke else "missed")
