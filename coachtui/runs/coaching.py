"""How a run gets its coach. Evaluations and model coaches hand in a `MakeCoach` of their own."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from coachtui.coach.active import active_in
from coachtui.coach.live import LiveCoach
from coachtui.coach.loop import Coach
from coachtui.events import Event, Reminder, SessionInfo
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.places import Project


class Observer(Protocol):
    def observe(self, event: Event) -> Reminder | None:
        """Record the event in the journal, and decide."""


class Seat(NamedTuple):
    """What a coach for one session is made from."""

    store: Store
    info: SessionInfo
    providers_folder: str
    """The project's, or for a task one in its scratch folder. It may not exist yet."""
    meter: Meter
    """The run's. Models that share it share the budget, and show in the run's usage."""
    project: Project | None
    """None for a task, which must not touch the user's project."""
    search_path: str = ""
    """The agent's PATH, where that is not ours."""


MakeCoach = Callable[[Seat], Observer]


def rule_coach(seat: Seat) -> Observer:
    return _coach(seat, silent=False)


def no_coach(seat: Seat) -> Observer:
    """Says nothing, but the session is still recorded, since every view is drawn from the journal."""
    return _coach(seat, silent=True)


def _coach(seat: Seat, silent: bool) -> Observer:
    if seat.project is not None:
        return LiveCoach(seat.store, seat.project, seat.info, silent=silent, record_when_off=True)
    provider = partial(active_in, seat.providers_folder)
    return Coach(seat.store, seat.info, provider, live=True, search_path=seat.search_path, silent=silent)
