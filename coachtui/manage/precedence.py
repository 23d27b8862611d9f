"""Newer evidence and a person's word come before what an old log says."""

from collections.abc import Callable

from coachtui.coach.loading import Provider
from coachtui.memory.entry import Entry, Operation, Retire, Revise, Save
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.provider import Memory, Step


def deferring(provider: Provider, store: Store, comparable: Callable[[str], bool]) -> Provider:
    """The provider, less the operations that would overrule something later than their step.

    `comparable` says whether a session's times can be set against the log's. One whose cannot counts as later.
    """
    judge = _Judge(store, comparable)

    def write(step: Step, memory: Memory) -> list[Operation]:
        return [operation for operation in provider.write(step, memory) if not judge.is_outdated(operation, step)]

    return provider._replace(write=write)


class _Judge:
    def __init__(self, store: Store, comparable: Callable[[str], bool]) -> None:
        self._store = store
        self._comparable = comparable

    def is_outdated(self, operation: Operation, step: Step) -> bool:
        if isinstance(operation, Revise | Retire):
            entry = self._store.bank.get(operation.id)
            return entry is not None and not entry.owner and self._changed_since(entry, step)
        if not isinstance(operation, Save) or operation.scope != "project":
            return False
        entry = self._store.bank.find(redact(operation.key))
        if entry and self._changed_since(entry, step):
            return True
        return operation.source != "user" and self._worked_since(operation, step)

    def _is_later(self, session: str, at: float, step: Step) -> bool:
        return session != step.session and (at > step.at or not self._comparable(session))

    def _changed_since(self, entry: Entry, step: Step) -> bool:
        author, session, at = self._store.bank.last_change(entry.id)
        return author == "person" or self._is_later(session or entry.session, max(at, entry.at), step)

    def _worked_since(self, save: Save, step: Step) -> bool:
        """A success leaves no entry, so it is looked for in the journal: the very same call, or the one thing."""
        exact = [
            entity for entity in save.entities if entity.startswith(("call:", "same:")) and entity in step.entities
        ]
        for entity in save.entities if len(save.entities) == 1 else exact:
            latest = self._store.journal.latest_elsewhere(entity, step.session)
            if latest and not latest[0].signature and self._is_later(latest[0].session, latest[1], step):
                return True
        return False
