"""The brief: what is worth knowing before the first call of a context is written."""

from coachtui.events import Brief
from coachtui.memory.store import Store


def compose(store: Store, session: str, agent: str, now: float) -> Brief | None:
    """None when there is nothing worth saying."""
    return None
