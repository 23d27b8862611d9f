"""A project's past sessions, each once: those that were recorded, and those in its hosts' logs."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from coachtui import logs
from coachtui.errors import CoachError, NotALog
from coachtui.events import Action, Recording
from coachtui.hosts.discovery import find
from coachtui.memory.redaction import redact_name
from coachtui.memory.removal import was_removed
from coachtui.memory.store import Store

Warn = Callable[[str], None]
Progress = Callable[[str, int, int], None]
"""Told what is going on, and how many of how many are done."""


class Past(NamedTuple):
    recording: Recording
    log: str = ""
    """Empty for a session in the store."""

    @property
    def id(self) -> str:
        return redact_name(self.recording.info.id)

    @property
    def began(self) -> float:
        return self.recording.info.started or next((event.at for event in self.recording.events if event.at), 0.0)

    @property
    def ended(self) -> float:
        return max([self.began, *(event.at or 0 for event in self.recording.events)])

    @property
    def calls(self) -> list[Action]:
        return [event for event in self.recording.events if isinstance(event, Action)]


def unwatched(label: str, done: int, total: int) -> None:
    """The `Progress` of a caller that shows none."""


def of_project(
    store: Store, root: str, warn: Warn, since: float = 0.0, most: int | None = None, progress: Progress = unwatched
) -> tuple[list[Past], bool]:
    """The newest `most` sessions, oldest first, and whether there are older ones."""
    recorded = {row.info.id: row.updated for row in store.journal.sessions() if row.updated >= since}
    sources = [(updated, session, "") for session, updated in recorded.items()]
    sources += [(log.modified, "", log.path) for log in find(root) if log.modified >= since]
    found: dict[str, Past] = {}
    has_more = False
    for done, (_, session, log) in enumerate(sorted(sources, reverse=True)):
        progress("Reading", done, len(sources))
        try:
            sessions = list(_in_log(log, warn) if log else _in_store(store, session))
        except CoachError as error:
            warn(str(error))
            continue
        sessions = [past for past in sessions if past.ended >= since and not was_removed(store, past.id)]
        if has_more := most is not None and len(found) >= most and any(past.id not in found for past in sessions):
            break
        for past in sessions:
            found[past.id] = max(found.get(past.id, past), past, key=_completeness)
    # Hooks put a sub-agent's events into its parent's session; its log is named PARENT/AGENT.
    with_helpers = {name for name, past in found.items() if not past.log and any(call.agent for call in past.calls)}
    kept = [past for name, past in found.items() if name in with_helpers or name.partition("/")[0] not in with_helpers]
    return sorted(kept, key=lambda past: past.began), has_more


def _completeness(past: Past) -> tuple[int, bool]:
    """The log has more where the coach was attached late, or paused. Otherwise the record is better."""
    return sum(not call.agent for call in past.calls), not past.log


def in_logs(names: Sequence[str], warn: Warn, since: float = 0.0, progress: Progress = unwatched) -> list[Past]:
    """The sessions in some files and folders: oldest first, or as given where some have no times."""
    files = logs.expand(names)
    found: dict[tuple[str, str], Past] = {}
    for done, name in enumerate(files):
        progress("Reading", done, len(files))
        try:
            for past in _in_log(name, warn):
                # One id may name a run that has several files, each with calls of its own.
                key = past.id, repr([(call.id, call.command, call.paths) for call in past.calls[:1]])
                found[key] = max(found.get(key, past), past, key=lambda each: len(each.recording.events))
        except NotALog as error:
            if not isinstance(name, logs.InFolder):
                raise
            warn(f"skipped {error}")
    if not found:
        raise CoachError(f"no agent log in {', '.join(names)}")
    sessions = [past for past in found.values() if past.ended >= since]
    has_times = all(any(event.at for event in past.recording.events) for past in sessions)
    return sorted(sessions, key=lambda past: past.began) if has_times else sessions


def recording_in(log: str, session: str) -> Recording:
    """A session of a log that was read before."""
    for past in _in_log(log, lambda warning: None):
        if past.id == session:
            return past.recording
    raise CoachError(f"{log} has changed, and no longer has that session")


def _in_store(store: Store, session: str) -> Iterator[Past]:
    if recording := store.journal.recording(session):
        yield Past(recording)


def _in_log(name: str, warn: Warn) -> Iterator[Past]:
    """The time at which the file was saved stands in where the log has none."""
    for recording in logs.read(name):
        for warning in recording.warnings:
            warn(warning if name in warning else f"{name}: {warning}")
        past = Past(recording, str(name))
        if not past.began:
            saved = min(os.path.getmtime(name), time.time()) if os.path.isfile(name) else time.time()
            past = past._replace(recording=recording._replace(info=recording.info._replace(started=saved)))
        yield past
