"""What the coach would make of a command that is still being typed. Nothing of it is recorded."""

import sqlite3
import threading
from collections.abc import Callable
from typing import Literal, NamedTuple

from coachtui.coach.live import LiveCoach
from coachtui.errors import CoachError
from coachtui.events import Action, Compact, Event, Reminder
from coachtui.memory.store import Store
from coachtui.own_holds import HELD, PREFIX

_PAUSE_IN_TYPING = 0.08
_WAIT_FOR_STORE = 0.5


class Hint(NamedTuple):
    weight: Literal["hold", "said", "related"]
    cites: tuple[str, ...]
    text: str


def hint_for(coach: LiveCoach, action: Action) -> Hint | None:
    """The real coach decides, in a transaction that is rolled back."""
    return _trial(coach, "hold", action) or _trial(coach, "said", Compact(), action)


def _trial(coach: LiveCoach, weight: Literal["hold", "said"], *events: Event) -> Hint | None:
    store = coach.store
    with store.trial():
        before = store.journal.last_seq()
        if reminder := [coach.observe(event) for event in events][-1]:
            return Hint(weight, reminder.cites, gist(reminder))
        record = store.journal.record(store.journal.last_seq())
        if weight == "hold" or record is None or record.seq == before:
            return None
        matched = (store.bank.get(weighed.id) for weighed in record.decision.weighed if _is_about(weighed.via))
        return next((Hint("related", (e.id,), e.text) for e in matched if e and not (e.retired or e.muted)), None)


def _is_about(via: tuple[str, ...]) -> bool:
    """Found by something that the command names, and not by what all commands have in common."""
    return len(via) == 1 and not via[0].startswith(("act:", "shape:", "form:"))


def gist(reminder: Reminder) -> str:
    return reminder.text.removeprefix(PREFIX).partition(HELD[:-1])[0]


class Previewer:
    """Works out hints on a thread and a connection of its own, so that typing never waits."""

    def __init__(self, like: LiveCoach, on_hint: Callable[[], None]) -> None:
        self._coach = LiveCoach(Store.open(like.store.path, _WAIT_FOR_STORE), like.project, like.info)
        self._on_hint = on_hint
        self._wanted: Action | None = None
        self._closed = False
        self._asked = threading.Event()
        self.hint: Hint | None = None
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def look_at(self, action: Action | None) -> None:
        self._wanted = action
        if action is None:
            self.hint = None
        self._asked.set()

    def close(self) -> None:
        self._closed = True
        self._asked.set()
        self._thread.join()
        self._coach.close()

    def _work(self) -> None:
        while not self._closed:
            self._asked.wait()
            self._asked.clear()
            if self._closed or self._asked.wait(_PAUSE_IN_TYPING) or (action := self._wanted) is None:
                continue
            try:
                hint = hint_for(self._coach, action)
            except (CoachError, sqlite3.Error, OSError):  # the command itself will say what is wrong
                hint = None
            if action is self._wanted:
                self.hint = hint
                self._on_hint()
