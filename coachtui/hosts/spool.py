"""Reports that could not be committed in time. Each waits, redacted, in a file of its own until the store is free."""

import json
import os
import time
from typing import TYPE_CHECKING

from coachtui.errors import CoachError
from coachtui.hosts.faults import describe, record_fault, write_privately
from coachtui.hosts.report import Report
from coachtui.places import Project

if TYPE_CHECKING:
    from coachtui.memory.store import Store

MAX_FILES = 2_000
MAX_BYTES = 32_000_000
# A file's name gains a mark at each try, so that a report that brings the coach down does not do so at every step.
_TRIED = "~"
_GIVEN_UP = _TRIED * 3
_REST_SECONDS = 3600
_PARTIAL = ".part"


def _folder(project: Project) -> str:
    return os.path.join(project.folder, "spool")


def _files(project: Project) -> list[str]:
    try:
        return [os.path.join(_folder(project), name) for name in sorted(os.listdir(_folder(project)))]
    except OSError:
        return []


def waiting(project: Project) -> list[str]:
    """The spooled files, oldest first."""
    return [path for path in _files(project) if not path.endswith(_PARTIAL)]


def rescue(project: Project, report: Report, cause: str) -> None:
    """Keep a report that the coach could not take in, and record why."""
    try:
        if not report.is_empty:
            _put(project, report)
            cause += " (the event was spooled)"
    except (OSError, CoachError) as error:
        cause += f" (the event was lost: {describe(error)})"
    record_fault(report.info.host, project, cause)


def _put(project: Project, report: Report) -> None:
    text = json.dumps(report.as_data())
    files = _files(project)
    if len(files) >= MAX_FILES or len(text) + sum(map(_size, files)) > MAX_BYTES:
        raise CoachError(f"{_folder(project)} is full")
    at = (report.event and report.event.at) or time.time()
    path = os.path.join(_folder(project), f"{at:018.6f}-{os.getpid()}.json")
    try:
        write_privately(path + _PARTIAL, text)
        os.replace(path + _PARTIAL, path)
    finally:
        _remove(path + _PARTIAL)


def drain(store: "Store", project: Project, seconds: float, hurried: bool = False) -> None:
    """Take in what waits, for about this long. Safe to repeat, and beside other processes that do the same.

    A `hurried` caller leaves alone, for a while, a report that several others have failed to finish.
    """
    until = time.monotonic() + seconds
    for path in waiting(project):
        if time.monotonic() > until:
            return
        claimed = path if path.endswith(_GIVEN_UP) else path + _TRIED
        with store.transaction():
            try:
                resting = hurried and claimed == path and time.time() - os.path.getmtime(path) < _REST_SECONDS
                if resting or time.monotonic() > until:
                    continue
                os.replace(path, claimed)
                os.utime(claimed)
                _take_in(store, project, claimed)
            except FileNotFoundError:  # another process was first
                continue
        _remove(claimed)


def _take_in(store: "Store", project: Project, path: str) -> None:
    # Not at the top: `rescue` runs when time is short, and must not wait for the whole coach to load.
    from coachtui.coach.live import LiveCoach
    from coachtui.hosts import pairing

    try:
        with open(path, encoding="utf-8") as file:
            report = Report.from_data(json.load(file))
        if not _is_journalled(store, report):
            pairing.take(LiveCoach(store, project, report.info, local=bool(report.info.cwd)), report, late=True)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        record_fault("spool", project, f"an event that cannot be read was dropped: {describe(error)}")


def _is_journalled(store: "Store", report: Report) -> bool:
    """A process may have been stopped between its commit and its next step. An event's time tells it apart."""
    return report.event is not None and store.journal.has(report.info.id, report.event)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except FileNotFoundError:
        return 0


def _remove(path: str) -> None:
    try:
        os.remove(path)
    except FileNotFoundError:
        return
