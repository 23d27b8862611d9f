"""One candidate edit."""

import ast
import json
from typing import NamedTuple


class Idea(NamedTuple):
    node: ast.expr | ast.stmt
    text: str
    """What stands in the node's place."""
    title: str
    """Goes into a commit's subject, so it holds nothing from a log."""
    mined: bool = False
    """It adds the wording of an error and no more, so one example is enough."""
    gist: str = ""
    """What it does, for a person. It may quote a log."""


def literal(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) else repr(value)
