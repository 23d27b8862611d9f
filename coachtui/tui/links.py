"""Links between screens. Each opens a new screen on top, so going back finds the old one just as it was left."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from textual.message import Message

from coachtui.events import EMPTY
from coachtui.memory.journal import SessionRow
from coachtui.tui.repairs import Repairs


class Source(NamedTuple):
    """The memory that a screen shows: the project's, or the scratch one of a replay or a task."""

    store_path: str
    repairs: Repairs
    not_kept: str = ""
    """For a scratch store: what becomes of marks and edits."""
    names: Mapping[str, str] = EMPTY
    """Of the sessions that are not called by their titles."""
    logs: tuple[str, ...] = ()
    """The files of a replay."""

    @classmethod
    def of_project(cls, repairs: Repairs) -> "Source":
        return cls(repairs.project.store_path, repairs)

    def name_of(self, session: SessionRow) -> str:
        return self.names.get(session.info.id) or session.info.title or session.info.id


@dataclass
class ToStep(Message):
    source: Source
    session: str
    number: int
    quote: str = ""
    """To be lit up in the step."""
    log: str = ""
    """The file that has the session, where the store does not."""


@dataclass
class ToBank(Message):
    source: Source
    session: str = ""
    entry: str = ""


@dataclass
class ToReminders(Message):
    source: Source
    entry: str


@dataclass
class ToExample(Message):
    source: Source
