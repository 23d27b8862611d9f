"""Search through the commands, output, words and reminders of a store's sessions."""

import re

from coachtui.memory.store import Store
from coachtui.tui.session.timeline import beyond

_MATCH = r"""
    SELECT {pick}(number) FROM steps WHERE session = :session AND (number - :after) * :direction > 0 AND (
        json_extract(decision, '$.reminder[2]') LIKE :pattern ESCAPE '\' OR EXISTS (
            SELECT 1 FROM json_tree(event)
            WHERE type = 'text' AND fullkey NOT IN ('$.type', '$.id') AND atom LIKE :pattern ESCAPE '\'))
"""
_FAR = 2**40


def find_text(
    store: Store, text: str, sessions: list[str], here: tuple[str, int], direction: int
) -> tuple[str, int] | None:
    """The session and number of the next step that has the text, going round. ASCII letters match in either case."""
    pattern = "%" + re.sub(r"([%_\\])", r"\\\1", text) + "%"
    query = _MATCH.format(pick="min" if direction > 0 else "max")
    for session, after in (here, *((other, -_FAR * direction) for other in beyond(sessions, here[0], direction))):
        values = {"session": session, "after": after, "direction": direction, "pattern": pattern}
        if (number := store.db.execute(query, values).fetchone()[0]) is not None:
            return session, number
    return None
