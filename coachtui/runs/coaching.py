"""How a run gets its coach. Evaluations may hand in a `MakeCoach` of their own."""

import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from coachtui import config
from coachtui.coach.active import active_in
from coachtui.coach.advisers import waiting_adviser
from coachtui.coach.live import LiveCoach, news_of_patches
from coachtui.coach.loop import Coach
from coachtui.coach.setup import Setup
from coachtui.events import Brief, Event, Reminder, SessionInfo
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.places import Project


class Observer(Protocol):
    def observe(self, event: Event) -> Reminder | None:
        """Record the event in the journal, and decide."""

    def brief(self) -> Brief | None:
        """Once for each context."""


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
    cancel: threading.Event | None = None
    """Set when the person interrupts, so that a coach stops waiting for its model."""


MakeCoach = Callable[[Seat], Observer]


def rule_coach(seat: Seat) -> Observer:
    return _coach(Setup(), seat)


def no_coach(seat: Seat) -> Observer:
    """Says nothing, but the session is still recorded, since every view is drawn from the journal."""
    return _coach(Setup(), seat, silent=True)


def coach_with(setup: Setup) -> MakeCoach:
    """A coach in some mode, whose models share the run's budget. The agent waits for them."""
    return partial(_coach, setup)


def _coach(setup: Setup, seat: Seat, silent: bool = False) -> Observer:
    store, info, mode = seat.store, seat.info, setup.mode
    adviser = waiting_adviser(setup, config.load(), seat.meter, seat.cancel) if setup.uses_a_model else None
    if seat.project is not None:
        return LiveCoach(store, seat.project, info, silent=silent, record_when_off=True, mode=mode, adviser=adviser)
    provider = partial(active_in, seat.providers_folder)
    return Coach(
        store,
        info,
        provider,
        live=True,
        search_path=seat.search_path,
        silent=silent,
        mode=mode,
        adviser=adviser,
        news=partial(news_of_patches, seat.providers_folder),
    )
