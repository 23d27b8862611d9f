"""An entry of the bank, and the typed operations that are the only way to change one."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from coachtui.events import EMPTY

Part = Literal["knowledge", "procedural", "status"]
Scope = Literal["request", "session", "project"]
Source = Literal["user", "observed", "inferred"]


class Entry(NamedTuple):
    id: str
    """The part's initial and a number: `k1`, `p2`, `s3`."""
    part: Part
    kind: str
    key: str
    """Saving the same key again confirms the entry and adds no second one."""
    text: str
    entities: tuple[str, ...]
    data: Mapping[str, Any]
    scope: Scope
    source: Source
    quote: str
    session: str
    """With `number`, `seq` and `at`: the step that last bore it out."""
    number: int
    seq: int
    at: float
    support: int = 1
    against: int = 0
    open: bool = False
    """An open loop: something asked for and not yet done."""
    retired: str = ""
    """Why it no longer holds; empty while it does."""
    pinned: bool = False
    """A person wants it kept: it does not age, and no one else retires it."""
    muted: bool = False
    votes: int = 0
    """A person's marks on its reminders: useful ones less wrong ones."""

    @property
    def owner(self) -> str:
        return "" if self.scope == "project" else self.session

    def as_data(self) -> dict[str, Any]:
        return {**self._asdict(), "data": dict(self.data)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Entry":
        """The inverse of `as_data`. Recall loads hundreds, and passing the fields by name would double the cost."""
        fields = {**data, "entities": tuple(data["entities"])}
        return cls._make(fields.values()) if tuple(fields) == cls._fields else cls(**fields)


class Save(NamedTuple):
    kind: str
    key: str
    text: str
    entities: tuple[str, ...] = ()
    data: Mapping[str, Any] = EMPTY
    scope: Scope = "project"
    source: Source = "observed"
    quote: str = ""
    open: bool = False


class SaveKnowledge(Save):
    """A requirement, a rule or a fact."""


class SaveProcedure(Save):
    """Something that was tried, and what came of it."""


class UpdateStatus(NamedTuple):
    """A line of the private status, for this session. Empty text clears it."""

    key: str
    text: str


class Revise(NamedTuple):
    """Change an entry. None leaves a field alone; `data` is merged in; counts are added."""

    id: str
    text: str | None = None
    data: Mapping[str, Any] | None = None
    entities: tuple[str, ...] | None = None
    support: int = 0
    against: int = 0
    open: bool | None = None
    retired: str | None = None
    pinned: bool | None = None
    muted: bool | None = None
    votes: int = 0


class Retire(NamedTuple):
    id: str
    why: str


Operation = SaveKnowledge | SaveProcedure | UpdateStatus | Revise | Retire

Author = Literal["provider", "coach", "model", "person"]


class Origin(NamedTuple):
    """Who makes an operation, and at which step."""

    author: Author
    seq: int
    at: float
    session: str = ""
    number: int = 0
    spoken_by_person: bool = False
    """The step is a person's own words."""


class Revision(NamedTuple):
    seq: int
    operation: str
    author: Author
    entry: Entry
    """As it was afterwards."""
