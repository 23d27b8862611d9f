"""The user's settings: one TOML file of their own, never one from a repository. docs/agent.md lists the keys."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from coachtui import places
from coachtui.errors import CoachError
from coachtui.models.names import destination, split_name

if TYPE_CHECKING:
    from coachtui.models.meter import Meter
    from coachtui.models.model import Model
    from coachtui.tomlfile import Table

Role = Literal["agent", "coach", "gate", "patch"]

OFF = "none"
"""As a model's name, switches off one that is set further down."""


class Config(NamedTuple):
    provider: str = ""
    """Empty for the default."""
    max_holds: int = 20
    retention_days: int = 90
    """0 keeps sessions for ever."""
    auto_repair: bool = False
    trust_model_patches: bool = False
    review_every: int = 0
    """0 reviews on need."""
    embeddings: bool = False
    agent_model: str = ""
    coach_model: str = ""
    gate_model: str = ""
    patch_model: str = ""
    openai_base_url: str = ""
    anthropic_base_url: str = ""
    model_timeout: int = 120
    model_retries: int = 2
    token_budget: int = 2_000_000
    context_tokens: int = 100_000
    brief: bool = True
    finish_wait: int = 0
    """Seconds for which an outside agent's finish may wait for a model's review."""

    def model_name(self, role: Role, flag: str | None = None) -> str | None:
        """The flag, else COACHTUI_<ROLE>_MODEL, else the file. Roles never borrow one another's model."""
        name = flag or os.environ.get(f"COACHTUI_{role.upper()}_MODEL") or getattr(self, f"{role}_model")
        return None if name in ("", OFF) else name

    def connect(self, name: str, redact: Callable[[str], str], meter: "Meter | None" = None) -> "Model":
        from coachtui.models.endpoint import Connection
        from coachtui.models.meter import Meter
        from coachtui.models.model import Model

        connection = Connection(self._base_url(name), self.model_timeout, self.model_retries)
        return Model(name, redact, meter or Meter(self.token_budget), connection)

    def destination(self, name: str) -> str:
        """Where text for this model goes, in words that follow "sent to"."""
        return destination(name, self._base_url(name))

    def _base_url(self, name: str) -> str:
        return getattr(self, f"{split_name(name)[0]}_base_url", "")


_LEAST = {"model_timeout": 1, "token_budget": 1, "context_tokens": 1000}


def load() -> Config:
    path = places.config_file()
    if not os.path.exists(path):
        return Config()
    from coachtui.tomlfile import read_table

    table = read_table(path)
    for key in table.values:
        if key.lower().endswith(("api_key", "auth_token")):
            table.fail(key, "keys are never read from a file; set OPENAI_API_KEY or ANTHROPIC_API_KEY instead")
    table.allow(Config._fields)
    return Config(**{key: _setting(table, key) for key in table.values})


def _setting(table: "Table", key: str) -> Any:
    default = Config._field_defaults[key]
    if type(default) is int:
        return table.number(key, default, _LEAST.get(key, 0))
    value = table.get(key, type(default))
    if key.endswith("_base_url") and value and not value.startswith(("http://", "https://")):
        table.fail(key, "must start with http:// or https://")
    if key.endswith("_model") and value not in ("", OFF):
        try:
            split_name(value)
        except CoachError as error:
            table.fail(key, str(error))
    return value
