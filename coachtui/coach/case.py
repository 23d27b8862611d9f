"""A step on its way to a decision, and the seam at which a model may have its say."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from coachtui.memory.store import Store
from coachtui.provider import Recall, Speak, Step, Verdict

Mode = Literal["full", "whole-bank", "never-silent", "no-bank", "top-k"]
"""The coach itself, and the ablations of `modes`."""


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

    def noting(self, note: str) -> "Case":
        return self._replace(review="; ".join(filter(None, (self.review, note))))


class Adviser(Protocol):
    def advise(self, store: Store, case: Case) -> Case | Callable[[], Case]:
        """Called in the event's transaction. Slow work is returned as a function, which is called after the commit."""
