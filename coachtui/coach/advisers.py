"""The models that a setup asks for, loaded only if it asks for any."""

from typing import TYPE_CHECKING

from coachtui.coach.case import Adviser
from coachtui.coach.setup import Setup
from coachtui.config import Config

if TYPE_CHECKING:
    from threading import Event

    from coachtui.models.meter import Meter


def waiting_adviser(setup: Setup, settings: Config, meter: "Meter", cancel: "Event | None" = None) -> Adviser | None:
    """For runs and replays, where a step can wait for a model. One serves any number of sessions."""
    if not setup.uses_a_model:
        return None
    from coachtui.coach.review.reviewer import Reviewer

    return Reviewer(setup, settings, meter, cancel)


def background_adviser(setup: Setup) -> Adviser | None:
    """For an outside agent, which must never wait. The store must be a file."""
    if not setup.uses_a_model:
        return None
    from coachtui.coach.review.background import Background

    return Background(setup)
