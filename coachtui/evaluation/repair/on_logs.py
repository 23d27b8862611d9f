"""Repair on real logs: patch on the earlier half of a project's sessions, and score the later half by hindsight."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from coachtui.coach import loading
from coachtui.coach.active import active_in
from coachtui.coach.hindsight import Tally, judge, tally
from coachtui.coach.loading import Provider
from coachtui.config import Config
from coachtui.events import Recording
from coachtui.memory.store import Store
from coachtui.repair.evidence import replay_all
from coachtui.repair.patch import Patch
from coachtui.repair.repairer import Repairer

START = "cheatsheet"
ROUNDS = 8


class Gain(NamedTuple):
    patches: list[Patch]
    before: Tally
    after: Tally


def repair_and_score(recordings: Sequence[Recording], folder: str) -> Gain:
    """No step is marked, so hindsight is the only evidence. The logs are not kept in `folder`."""
    half, start = len(recordings) // 2, loading.shipped(START)
    memory, providers = os.path.join(folder, "memory.db"), os.path.join(folder, "providers")
    try:
        with Store.open(memory) as store:
            replay_all(store, recordings[:half], start)
        patches = Repairer(memory, providers, START, settings=Config(auto_repair=True)).keep_repairing(ROUNDS)
    finally:
        os.unlink(memory)
    return Gain(patches, *(_later(recordings, half, provider) for provider in (start, active_in(providers, START))))


def _later(recordings: Sequence[Recording], half: int, provider: Provider) -> Tally:
    with Store.scratch() as store:
        replay_all(store, recordings, provider)
        return tally(judge(store, [session.info.id for session in store.journal.sessions()[half:]]))
