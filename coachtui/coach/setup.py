"""Which coach a person has asked for: its mode, its models and their schedule."""

from typing import Literal, NamedTuple, get_args

from coachtui.config import Config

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
