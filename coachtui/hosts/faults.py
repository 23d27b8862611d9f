"""What went wrong where nobody was looking, and signs of life from the hosts. `coachtui doctor` shows both."""

import json
import os
import time
from typing import NamedTuple

from coachtui.errors import CoachError
from coachtui.memory.redaction import redact
from coachtui.places import Project, data_folder, make_private
from coachtui.text import one_line

MAX_BYTES = 64_000
"""Of the log, and of the one before it."""


class Fault(NamedTuple):
    at: float
    host: str
    project: str
    """Its state folder. Empty where the input did not say which."""
    text: str


class Sighting(NamedTuple):
    at: float
    event: str


def log_path() -> str:
    return os.path.join(data_folder(), "faults.jsonl")


def write_privately(path: str, text: str, flags: int = os.O_TRUNC) -> None:
    make_private(os.path.dirname(path))
    with open(os.open(path, os.O_CREAT | os.O_WRONLY | flags, 0o600), "w", encoding="utf-8") as file:
        file.write(text)


def describe(error: BaseException) -> str:
    return str(error) if isinstance(error, CoachError) else f"{type(error).__name__}: {error}"


def record_fault(host: str, project: Project | None, text: str) -> None:
    """Does nothing where nothing can be written."""
    path = log_path()
    text, host = (one_line(redact(words[:4000]), 400) for words in (text, host))
    fault = Fault(time.time(), host, project.folder if project else "", text)
    try:
        if os.path.exists(path) and os.path.getsize(path) > MAX_BYTES:
            os.replace(path, path + ".1")
        write_privately(path, json.dumps(fault._asdict()) + "\n", os.O_APPEND)
    except OSError:
        return


def faults(project: Project) -> list[Fault]:
    """This project's and those of no known project, oldest first."""
    found = []
    for line in _lines(log_path() + ".1") + _lines(log_path()):
        try:
            found.append(Fault(**json.loads(line)))
        except (ValueError, TypeError):  # cut short by a full disk
            continue
    return [fault for fault in found if fault.project in ("", project.folder)]


def record_sighting(project: Project, host: str, event: str) -> None:
    write_privately(os.path.join(project.folder, "seen", host), event)


def last_sighting(project: Project, host: str) -> Sighting | None:
    path = os.path.join(project.folder, "seen", host)
    return Sighting(os.path.getmtime(path), "".join(_lines(path))) if os.path.isfile(path) else None


def _lines(path: str) -> list[str]:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.readlines()
    except OSError:
        return []
