"""A session's token budget, kept in the store, so that it holds across processes."""

from coachtui.memory.store import Store
from coachtui.models.meter import Meter, Usage

USAGE = "review:usage"


class StoredMeter(Meter):
    """A call is charged in full beforehand, in case the process dies in it."""

    def __init__(self, store: Store, session: str, budget: int) -> None:
        super().__init__(budget, Usage(*store.journal.state(session, USAGE) or ()))
        self._store = store
        self._session = session

    def reserve(self, input_tokens: int, output_tokens: int) -> int:
        allowed = super().reserve(input_tokens, output_tokens)
        calls, sent, received, characters = self.usage
        self._save(Usage(calls + 1, sent + input_tokens, received + allowed, characters))
        return allowed

    def settle(self, reserved: int, cost: Usage) -> None:
        super().settle(reserved, cost)
        self._save(self.usage)

    def _save(self, usage: Usage) -> None:
        with self._store.transaction():
            if self._store.journal.session(self._session):
                self._store.journal.keep(self._session, USAGE, usage)
