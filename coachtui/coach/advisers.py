"""The models that a setup asks for, loaded only if it asks for any."""

from typing import TYPE_CHECKING

from coachtui.coach.case import Adviser
from coachtui.coach.setup import Setup
from coachtui.config import Config

if TYPE_CHECKING:
    from threading import Event

    from coachtui.models.meter import Meter


def waiting_adviser(setup: Setup, settings: Config, meter: "Meter", cancel: "Event | None" = None) -> Adviser | None:
    """For runs, where a step can wait for a model. One serves any number of sessions."""
    if not setup.uses_a_model:
        return None
    from coachtui.coach.review.reviewer import Reviewer

    return Reviewer(setup, settings, meter, cancel)


def replaying_adviser(setup: Setup, settings: Config, meter: "Meter") -> Adviser | None:
    """It says what an attached coach could have said. An ablation cannot be attached, and so has its say at once."""
    if not setup.uses_a_model or setup.mode != "full":
        return waiting_adviser(setup, settings, meter)
    from coachtui.coach.review.rehearsal import Rehearsal

    return Rehearsal(setup, settings, meter)


def background_adviser(setup: Setup, speaks_with_a_message: bool = True) -> Adviser | None:
    """For an outside agent, which must never wait. The store must be a file."""
    if not setup.uses_a_model:
        return None
    from coachtui.coach.review.background import Background

    return Background(setup, speaks_with_a_message)
