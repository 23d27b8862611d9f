"""Taking recorded sessions into a project's real memory: each event once, beside live hooks, never over newer facts."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from coachtui.coach.cleaning import clean
from coachtui.coach.loading import Provider
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS
from coachtui.events import Action, Event, Finish, Instructions, Recording, encode
from coachtui.manage.precedence import deferring
from coachtui.memory.redaction import redact_name
from coachtui.memory.removal import was_removed
from coachtui.memory.store import Store

LOCK_SECONDS = 0.1
LOCK_SECONDS_IN_COMPANY = 0.02
# Longer than SQLite lets a writer sleep between tries during its first tenth of a second of waiting.
PAUSE_SECONDS = 0.03

_LEARNT = "learnt"
_ID_FROM_CONTENT = r"[0-9a-f]{16}"

Outcome = Literal["learnt", "continued", "known", "live", "removed"]


class Bookmark(NamedTuple):
    """How far a log has been learnt. It is written with the events, so no kill can part the two."""

    events: int
    digest: str
    seq: int


class Learnt(NamedTuple):
    session: str
    outcome: Outcome
    events: int = 0


class Learner:
    def __init__(self, store: Store, provider: Provider) -> None:
        self._store = store
        self._provider = provider
        self._locked = 0.0
        self._version_at_start = self._store.others_version()

    def learn(self, recording: Recording, saved: float, progress: Callable[[int, int], None] | None = None) -> Learnt:
        """Learn in short transactions, telling `progress` after each how many events of how many are done.

        `saved` is when the log was last written. It stands in where the log has no times.
        """
        # An old AGENTS.md is not today's, which a live session reads for itself.
        events = [event for event in recording.events if not isinstance(event, Instructions)]
        dated = bool(recording.info.started or any(event.at for event in events))
        digests = _digests(events)
        session = name = self._session_of(redact_name(recording.info.id), digests)
        copies = 1
        while self._is_another_log(session, events, digests):
            copies += 1
            session = f"{name}~{copies}"
        info = recording.info._replace(id=session, started=recording.info.started if dated else saved)
        provider = deferring(self._provider, self._store, lambda other: dated or bool(self._bookmark(other)))
        coach = Coach(self._store, info, provider, silent=True, seconds=REPLAY_SECONDS)
        outcome: Outcome = "continued" if self._bookmark(session) else "learnt"
        added = 0
        while True:
            with self._store.transaction():
                began = time.monotonic()
                turn = (
                    LOCK_SECONDS if self._store.others_version() == self._version_at_start else LOCK_SECONDS_IN_COMPANY
                )
                refusal = self._refusal(session)
                place = len(events) if refusal else self._place(session, events, digests)
                while place < len(events):
                    seq = coach.record(events[place]).seq
                    place, added = place + 1, added + 1
                    self._store.journal.keep(session, _LEARNT, Bookmark(place, digests[place], seq))
                    if self._locked + time.monotonic() - began >= turn:
                        break
            self._locked += time.monotonic() - began
            if self._locked >= turn:
                self._locked = 0.0
                time.sleep(PAUSE_SECONDS)
            if progress:
                progress(place, len(events))
            if place == len(events):
                return Learnt(session, outcome if added else refusal or "known", added)

    def _bookmark(self, session: str) -> Bookmark | None:
        kept = self._store.journal.state(session, _LEARNT)
        return Bookmark(*kept) if kept else None

    def _session_of(self, wanted: str, digests: Sequence[str]) -> str:
        """A log without an id is named after its content, so it has a new name once it has grown."""
        if re.fullmatch(_ID_FROM_CONTENT, wanted) and not self._store.journal.session(wanted):
            for session, kept in self._store.journal.states(_LEARNT).items():
                if re.fullmatch(_ID_FROM_CONTENT, session) and Bookmark(*kept).digest in digests[1:]:
                    return session
        return wanted

    def _is_another_log(self, session: str, events: Sequence[Event], digests: Sequence[str]) -> bool:
        """An id may name a run that has several files. One with other calls from no later time is a session apart."""
        bookmark, known = self._bookmark(session), self._store.journal.session(session)
        if bookmark is None or known is None or bookmark.digest in digests or self._refusal(session):
            return False
        calls = [clean(event) for event in events if isinstance(event, Action) and (event.at or 0) <= known.updated]
        learnt = {_call(record.event) for record in self._store.journal.records(session)}
        # A few may differ in the very same log, where an earlier version read or redacted them otherwise.
        return sum(_call(call) not in learnt for call in calls) > len(calls) / 2

    def _refusal(self, session: str) -> Outcome | None:
        # Hooks put a sub-agent's events into its parent's session; its log is named PARENT/AGENT.
        for name in dict.fromkeys((session, session.partition("/")[0])):
            last = self._store.journal.last_seq_of(name)
            bookmark = self._bookmark(name)
            if last and (bookmark is None or bookmark.seq != last):
                return "live"
            if was_removed(self._store, name):
                return "removed"
        return None

    def _place(self, session: str, events: Sequence[Event], digests: Sequence[str]) -> int:
        """The first event that has not been learnt."""
        bookmark, known = self._bookmark(session), self._store.journal.session(session)
        if bookmark is None or known is None:
            return 0
        for place in (bookmark.events, bookmark.events - 1):
            if digests[place : place + 1] == [bookmark.digest]:
                return place
        # The same session told otherwise, as after a resume: only what is later than all we have is surely new.
        return next((place for place, event in enumerate(events) if (event.at or 0) > known.updated), len(events))


def learnt_sessions(store: Store) -> set[str]:
    """Those that came from logs, and that no hook has gone on with."""
    bookmarks = store.journal.states(_LEARNT)
    return {name for name, kept in bookmarks.items() if Bookmark(*kept).seq == store.journal.last_seq_of(name)}


def _call(event: Event) -> tuple[str, str] | None:
    return (event.id, event.command) if isinstance(event, Action) else None


def _digests(events: Sequence[Event]) -> list[str]:
    """One for each prefix. Finishes do not count, since a reader may put one at the end of a log that will go on."""
    running = hashlib.sha256()
    digests = [running.hexdigest()]
    for event in events:
        if not isinstance(event, Finish):
            running.update(json.dumps(encode(event)).encode())
        digests.append(running.hexdigest())
    return digests
