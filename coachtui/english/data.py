"""Reading a finding back from the JSON data of a bank entry."""

from collections.abc import Mapping
from typing import Any


def fields_from(data: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Lists become tuples again. Unknown keys are ignored."""
    return {name: tuple(data[name]) if isinstance(data[name], list) else data[name] for name in names if name in data}
