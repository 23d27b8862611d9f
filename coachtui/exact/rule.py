"""A rule as data. A person, a model or the reader of English writes it once."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Patterns = tuple[str, ...]
Only = Literal["", "by hand", "removal", "while red", "others' work", "outside an environment", "unfed", "whole"]


class Exact(NamedTuple):
    """It holds an action that meets one of its triggers and all of its conditions."""

    says: str
    source: str = ""
    # Triggers
    run: Patterns = ()
    edit: Patterns = ()
    create: Patterns = ()
    modify: Patterns = ()
    read: Patterns = ()
    tool: Patterns = ()
    finish: bool = False
    # Conditions
    unless: Patterns = ()
    except_: Patterns = ()
    text: str = ""
    lacks: str = ""
    branch: Patterns = ()
    under: Patterns = ()
    not_under: Patterns = ()
    asked: str = ""
    changed: Patterns = ()
    needs: Patterns = ()
    needs_edit: Patterns = ()
    # The rest is not in the file format. Only the reader of English sets it.
    loose: bool = False
    """Read from words that were not meant to be exact: the agent's own scratch files are spared."""
    only: Only = ""

    @property
    def paths(self) -> Patterns:
        """Those of all the triggers that are about changing a file."""
        return (*self.edit, *self.create, *self.modify)

    def as_data(self) -> dict[str, Any]:
        """The keys that are set, as the file format spells them."""
        values = zip(self._fields, self, strict=True)
        return {name.rstrip("_"): list(v) if isinstance(v, tuple) else v for name, v in values if v}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Exact":
        given = {name: data[name.rstrip("_")] for name in cls._fields if name.rstrip("_") in data}
        fields: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}
        return cls(**fields)


KEYS = tuple(name.rstrip("_") for name in Exact._fields[: Exact._fields.index("loose")])
TRIGGERS = ("run", "edit", "create", "modify", "read", "tool", "finish")
MAX_SAYS = 200
