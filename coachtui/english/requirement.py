"""Something that a person wants to be true when the agent finishes."""

from typing import Literal, NamedTuple

RequirementKind = Literal["file", "check", "tests"]


class Requirement(NamedTuple):
    kind: RequirementKind
    key: str
    quote: str
    standing: bool
    """Asked of every task ("always lint before you finish"), so it binds only a task that changed something."""
    entities: tuple[str, ...]
    target: str
    """The path of a file, or a pattern of `commands`."""
    must_pass: bool = False
    """The check has to succeed, and not merely to be run."""
