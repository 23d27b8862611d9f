"""What becomes of a hold: the agent has yet to read it, obeys it, or overrides it by a prompt retry."""

from collections.abc import Collection, Iterable

from coachtui.events import Action, Finish
from coachtui.memory.store import Store
from coachtui.steps import effects
from coachtui.steps.entities import FINISH
from coachtui.steps.step import Step

STANDING = ("rule", "requirement")
"""The reasons of the holds that are not spent by being obeyed."""

# Where a host does not tell when a batch of calls is over: no model answers sooner than this.
_BATCH_SECONDS = 2.0
_LOOKS = 3
"""An agent may look at so many things before a retry that still counts as prompt."""


class Holds:
    """One agent's, in one session. All of it is in the store."""

    def __init__(self, store: Store, session: str, agent: str) -> None:
        self._store = store
        self._who = session, agent
        self._key = f"holds:{agent}"
        kept = store.journal.state(session, self._key) or {}
        self._was_kept = bool(kept)
        self.open: dict[str, list[str]] = kept.get("open", {})
        """The latest held requests, each with the entries that held it."""
        self.overridden: list[str] = kept.get("overridden", [])
        """Until the user's next message."""
        self._standing: list[str] = kept.get("standing", [])
        """The open requests whose promise to run lapses once the agent has moved on."""
        self._seq: int = kept.get("seq", 0)
        self._looks: int = kept.get("looks", 0)

    @property
    def cited(self) -> set[str]:
        return {entry for entries in self.open.values() for entry in entries}

    def are_unread(self, step: Step, told_apart: bool) -> bool:
        """Whether an action was sent together with one that was held. Unless `told_apart`, only time can tell."""
        journal, (session, agent) = self._store.journal, self._who
        held = journal.record(self._seq) if self.open and isinstance(step.event, Action) else None
        if held is None or not isinstance(held.event, Action):
            return False
        answered = journal.call(session, held.event.id, "result")
        if answered and answered.seq > held.seq:
            return False
        if (over := journal.batch_end(session, agent)) is not None:
            return over < held.seq
        times = [record.at for record in journal.records(session, held.seq - 1) if record.event.agent == agent]
        return told_apart or all(later - earlier < _BATCH_SECONDS for earlier, later in zip(times, times[1:]))  # noqa: B905, RUF007

    def hold(self, step: Step, cites: Iterable[str], *, standing: bool, promised: bool) -> None:
        request = request_of(step)
        self.open[request], self._seq, self._looks = list(cites), step.seq, 0
        if promised:
            self._store.said.add(*self._who, [request], step.seq)
        if standing and request != FINISH:  # a finish is held only once, whatever is done in between
            self._standing.append(request)
        self._keep()

    def override(self, entries: Collection[str]) -> tuple[str, ...]:
        """Returns those that were not overridden yet."""
        new = tuple(entry for entry in entries if entry not in self.overridden)
        self.overridden += new
        self._keep()
        return new

    def passed(self, step: Step) -> None:
        """The agent, having read its holds, does something else."""
        if not self.open:
            return
        self._looks += 1
        if self._looks > _LOOKS or not effects.only_looked(step):
            self._close()
        self._keep()

    def begin_anew(self) -> None:
        """The user has spoken, or the context is new."""
        self._close()
        self._store.said.take(*self._who, FINISH)
        self.overridden = []
        self._keep()

    def _close(self) -> None:
        for request in self._standing:
            self._store.said.take(*self._who, request)
        self.open, self._standing = {}, []

    def _keep(self) -> None:
        if self._was_kept or self.open or self.overridden:
            state = {"open": self.open, "overridden": self.overridden, "standing": self._standing}
            self._store.journal.keep(self._who[0], self._key, {**state, "seq": self._seq, "looks": self._looks})


def asked_again(store: Store, step: Step) -> tuple[str, ...] | None:
    """If this very request was promised to run: the entries that it overrides. Otherwise None."""
    request = request_of(step)
    if not store.said.take(step.session, step.event.agent, request):
        return None
    holds = Holds(store, step.session, step.event.agent)
    return holds.override(holds.open.get(request, ()))


def request_of(step: Step) -> str:
    """What the agent asks for again, if it insists."""
    return FINISH if isinstance(step.event, Finish) else step.identity
