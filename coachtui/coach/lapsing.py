"""A rule that names its source lapses when its words are no longer there."""

import os

from coachtui.lessons.rule.entries import data_of
from coachtui.memory.entry import Entry
from coachtui.steps.step import Scene, top_of
from coachtui.text import decoded

_MAX_BYTES = 4_000_000


def why_lapsed(entry: Entry, scene: Scene) -> str:
    """Empty while it holds. It is not retired, since another branch or worktree may still have the words."""
    source = data_of(entry).exact.get("source", "")
    return f"its words are no longer in {source}" if source and not line_in(top_of(scene), source, entry.text) else ""


def line_in(root: str, source: str, says: str) -> int:
    """The line of a file at which a quotation begins; 0 if it is not there."""
    from coachtui.exact.quotes import line_of
    from coachtui.memory.redaction import redact

    path = os.path.join(root, os.path.expanduser(source))
    if "\0" in path or not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return 0
    with open(path, "rb") as file:
        text = decoded(file.read(_MAX_BYTES), errors="replace")
    return line_of(says, text) or line_of(says, redact(text))
