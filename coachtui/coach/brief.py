"""The brief: what is worth knowing before the first call of a context is written."""

from itertools import islice

from coachtui.events import Brief, UserMessage
from coachtui.lessons import briefing
from coachtui.lessons.view import Memory
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.own_holds import BRIEF, BRIEF_ITEM
from coachtui.steps.step import Scene, Step
from coachtui.text import one_line

MAX_BRIEF = 480
_MAX_WEIGHED = 12


def compose(store: Store, session: str, agent: str, now: float, host: str = "") -> Brief | None:
    """None when there is nothing worth saying. A line is given whole or not at all."""
    step = Step(store.journal.last_seq(), session, 0, now, UserMessage("", agent), Scene(host=host))
    text, cites = BRIEF, []
    for entry, line in islice(briefing.lines(step, Memory(store, step)), _MAX_WEIGHED):
        item = BRIEF_ITEM + one_line(redact(line), MAX_BRIEF)
        if len(text) + len(item) <= MAX_BRIEF and item not in text:
            text += item
            cites.append(entry.id)
    return Brief(text, tuple(cites)) if cites else None
