"""How a model is named in flags, variables and the configuration."""

from coachtui.errors import CoachError

VENDORS = ("openai", "anthropic")


def split_name(name: str) -> tuple[str, str]:
    """`openai:llama3:8b` is the model `llama3:8b` at an OpenAI-compatible endpoint."""
    vendor, _, model = name.strip().partition(":")
    if vendor not in VENDORS or not model.strip():
        raise CoachError(f"{name!r} does not name a model; write openai:NAME or anthropic:NAME")
    return vendor, model.strip()
