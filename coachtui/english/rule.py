"""Something that a person told the agent not to do."""

from typing import Literal, NamedTuple

RuleKind = Literal["command", "instead", "order", "path"]

READING = "read"
"""The `change` of a rule that forbids a look at some files, and not a change to them."""
WHOLE_READERS = ("cat", "bat", "less", "more")
"""Not `grep` or `head`: a big file is often banned in their favour."""


class Rule(NamedTuple):
    kind: RuleKind
    """`command`: never Y. `instead`: X, not Y. `order`: X before Y. `path`: leave these files alone."""
    key: str
    """Equal for rules that mean the same, however they are worded."""
    quote: str
    standing: bool
    """Worded for the project rather than for the task at hand."""
    entities: tuple[str, ...]
    targets: tuple[str, ...]
    """What must not be run (see `commands`) or changed (see `paths`)."""
    wanted: tuple[str, ...] = ()
    """The commands to use instead, or to run first."""
    exceptions: tuple[str, ...] = ()
    branches: tuple[str, ...] = ()
    """The git branches on which it holds; empty for all."""
    change: str = ""
    """Which changes are ruled out, if not all: `delete`, `new`, `existing`, `code`, `by hand`, `to pass` a test."""
