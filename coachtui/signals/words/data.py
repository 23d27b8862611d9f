"""Findings as JSON data, so that a bank entry can carry one."""

from collections.abc import Mapping
from typing import Any, NamedTuple


def to_data(finding: NamedTuple) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in finding._asdict().items()}


def fields_from(data: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """The inverse of `to_data`. Unknown keys are ignored."""
    return {name: tuple(data[name]) if isinstance(data[name], list) else data[name] for name in names if name in data}
