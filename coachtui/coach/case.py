"""A step on its way to a decision, and the seam at which a model may have its say."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from coachtui.events import Instructions, UserMessage
from coachtui.memory.entry import Author, Origin
from coachtui.memory.store import Store
from coachtui.provider import Entry, Hit, Recall, Speak, Step, Verdict


class Case(NamedTuple):
    step: Step
    provider: str = ""
    recalled: Recall = Recall()
    verdicts: tuple[Verdict, ...] = ()
    silence: str = ""
    """Why there is no occasion to speak."""
    fault: str = ""
    review: str = ""
    """What a model was asked, and what came of it."""
    forced: Speak | None = None
    """An ablation's words. They go out if nothing else does, however long and however often said."""
    notices: tuple[str, ...] = ()
    """For the person."""
    overrides: tuple[str, ...] = ()

    def noting(self, note: str) -> "Case":
        return self._replace(review="; ".join(filter(None, (self.review, note))))

    def offering(self, offer: Speak, entries: Iterable[Entry]) -> "Case":
        """With one more offer, after the provider's, and with those of the entries that it cites."""
        recalled = {hit.entry.id for hit in self.recalled.hits}
        cited = (Hit(entry) for entry in entries if entry.id in offer.cites and entry.id not in recalled)
        hits = (*self.recalled.hits, *cited)
        return self._replace(recalled=self.recalled._replace(hits=hits), verdicts=(*self.verdicts, offer))


class Adviser(Protocol):
    def advise(self, store: Store, case: Case) -> Case | Callable[[], Case]:
        """Called in the event's transaction. Slow work is returned as a function, which is called after the commit."""


def origin_of(step: Step, author: Author) -> Origin:
    spoken = isinstance(step.event, UserMessage | Instructions)
    return Origin(author, step.seq, step.at, step.session, step.number, spoken)
