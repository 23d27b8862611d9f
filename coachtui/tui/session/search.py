"""Search through the commands, output, words and reminders of a store's sessions."""

from coachtui.memory.browsing import step_with_text
from coachtui.memory.store import Store
from coachtui.tui.session.timeline import beyond

_FAR = 2**40


def find_text(
    store: Store, text: str, sessions: list[str], here: tuple[str, int], direction: int
) -> tuple[str, int] | None:
    """The session and number of the next step that has the text, going round. ASCII letters match in either case."""
    for session, after in (here, *((other, -_FAR * direction) for other in beyond(sessions, here[0], direction))):
        if (number := step_with_text(store, text, session, after, direction)) is not None:
            return session, number
    return None
