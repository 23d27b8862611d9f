"""Which coach a person has asked for: its mode, its models and their schedule."""

from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from coachtui.config import Config

if TYPE_CHECKING:
    from threading import Event

    from coachtui.coach.case import Adviser
    from coachtui.models.meter import Meter

Mode = Literal["full", "whole-bank", "never-silent", "no-bank", "top-k"]
"""The coach itself, and the ablations of `modes`."""
MODES: tuple[Mode, ...] = get_args(Mode)


class Setup(NamedTuple):
    mode: Mode = "full"
    coach_model: str | None = None
    gate_model: str | None = None
    review_every: int = 0
    """0 reviews on need."""
    embeddings: bool = False

    @classmethod
    def chosen(
        cls,
        settings: Config,
        mode: Mode = "full",
        coach_model: str | None = None,
        gate_model: str | None = None,
        review_every: int | None = None,
    ) -> "Setup":
        """From flags, else from variables and settings."""
        return cls(
            mode,
            settings.model_name("coach", coach_model),
            settings.model_name("gate", gate_model),
            settings.review_every if review_every is None else review_every,
            settings.embeddings,
        )

    @property
    def uses_a_model(self) -> bool:
        return bool(self.coach_model or self.gate_model or self.embeddings)

    def waiting_adviser(self, settings: Config, meter: "Meter", cancel: "Event | None" = None) -> "Adviser | None":
        """For runs and replays, where a step can wait for a model. One serves any number of sessions."""
        if not self.uses_a_model:
            return None
        from coachtui.coach.review.reviewer import Reviewer

        return Reviewer(self, settings, meter, cancel)

    def background_adviser(self) -> "Adviser | None":
        """For an outside agent, which must never wait. The store must be a file."""
        if not self.uses_a_model:
            return None
        from coachtui.coach.review.background import Background

        return Background(self)
