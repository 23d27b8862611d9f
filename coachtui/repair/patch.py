"""A patch and all that is known of it. Plain values, so that views need neither libcst nor git."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

PATCH_AGENT = "patch agent"
PERSON = "person"

Stage = Literal["write", "recall", "use"]
State = Literal["no patch", "proposed", "refused", "probing", "active", "reverted", "dropped"]
"""`proposed` waits for approval. `refused` failed a check and was never committed. `dropped` did not outlive an
upgrade."""
Phase = Literal["evidence", "diagnosis", "diff", "check", "commit", "probe", "done", "carried"]


class Edit(NamedTuple):
    """Replace the one piece of code that equals `old`."""

    old: str
    new: str


class Cited(NamedTuple):
    """A step that went wrong."""

    session: str
    number: int
    trouble: str

    def __str__(self) -> str:
        return f"{self.session} step {self.number}: {self.trouble}"


class Diagnosis(NamedTuple):
    stage: Stage
    summary: str
    """In our own words, since it goes into the commit message, which quotes no log."""
    steps: tuple[Cited, ...] = ()
    note: str = ""
    """What the edit is meant to do, by a model or the search. It may quote a log, so it is not committed."""


class Check(NamedTuple):
    name: str
    passed: bool
    detail: str = ""


class Comparison(NamedTuple):
    """How many steps go wrong without the patch and with it."""

    before: int = 0
    after: int = 0


class Shift(NamedTuple):
    """A step that the patched provider decides otherwise."""

    session: str
    number: int
    outcome: Literal["better", "worse", "unknown"]
    speaks: bool
    """With the patch."""
    basis: Literal["repeat", "worked", "mark", "fault", ""] = ""
    """What tells the outcome: a failure came back, the action worked, a person marked it, or the provider raised."""
    about: str = ""
    """The kind of step, in our own words."""
    after: bool = False
    """The reminder comes with the result, and holds nothing."""
    log: str = ""
    """The file that has the session, unless the project's store does."""
    label: str = ""
    """The step and its error, in a log's words. It is never kept, so that `memory forget` need not reach it."""


class Probe(NamedTuple):
    verdict: Literal["passed", "failed", "insufficient evidence"]
    checks: tuple[Check, ...]
    motivating: Comparison = Comparison()
    others: Comparison = Comparison()
    other_sessions: int = 0


class Patch(NamedTuple):
    provider: str
    state: State = "proposed"
    id: str = ""
    """Counts from 1 in each repository. Empty until there is an edit."""
    title: str = ""
    why: str = ""
    """The reason for `no patch`, `refused`, `reverted` or `dropped`."""
    author: str = PATCH_AGENT
    """`patch agent`, `person`, or a model's name."""
    at: float = 0.0
    diagnosis: Diagnosis | None = None
    edit: Edit | None = None
    diff: str = ""
    """Unified."""
    change: float = 0.0
    """The share of the provider's characters that it changes."""
    checks: tuple[Check, ...] = ()
    probe: Probe | None = None
    commit: str = ""
    revert: str = ""
    """The commit that took it back."""
    chosen_on: tuple[str, ...] = ()
    """The sessions that were used to choose the edit. They cannot vouch for it."""
    logs: tuple[str, ...] = ()
    """Log files that count as sessions beside the store's. The probe reads them again."""
    troubles: tuple[str, ...] = ()
    """The keys of the troubles that it is aimed at."""
    shifts: tuple[Shift, ...] = ()
    """What it was seen to change: by the search, and then by the probe."""
    unconfirmed: bool = False
    """No session that was kept for the probe has a trouble, so no gain can show there."""

    @property
    def by_model(self) -> bool:
        return self.author not in (PATCH_AGENT, PERSON)

    @property
    def lacks_evidence(self) -> bool:
        """It may pass when there are more sessions."""
        return self.state == "reverted" and self.probe is not None and self.probe.verdict == "insufficient evidence"

    def as_data(self) -> dict[str, Any]:
        return dict(plain(self))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Patch":
        patch = cls(**{name: data[name] for name in cls._fields if name in data})
        return patch._replace(
            diagnosis=_diagnosis_from(data["diagnosis"]) if data.get("diagnosis") else None,
            edit=Edit(**data["edit"]) if data.get("edit") else None,
            checks=tuple(Check(**check) for check in data.get("checks", ())),
            probe=_probe_from(data["probe"]) if data.get("probe") else None,
            chosen_on=tuple(patch.chosen_on),
            logs=tuple(patch.logs),
            troubles=tuple(patch.troubles),
            shifts=tuple(Shift(**shift) for shift in data.get("shifts", ())),
        )


class Progress(NamedTuple):
    phase: Phase
    """What has just become known. `evidence` starts an attempt and `done` ends it; `check` comes once for each.
    `carried` tells the outcome for a patch that was taken back or probed again."""
    patch: Patch
    """Everything so far."""


Listener = Callable[[Progress], None]


def _diagnosis_from(data: Mapping[str, Any]) -> Diagnosis:
    return Diagnosis(**{**data, "steps": tuple(Cited(**step) for step in data["steps"])})


def _probe_from(data: Mapping[str, Any]) -> Probe:
    checks = tuple(Check(**check) for check in data["checks"])
    motivating, others = Comparison(**data["motivating"]), Comparison(**data["others"])
    return Probe(data["verdict"], checks, motivating, others, data["other_sessions"])


def plain(value: Any) -> Any:
    """Named tuples as JSON objects."""
    if hasattr(value, "_asdict"):
        return {name: plain(item) for name, item in value._asdict().items()}
    return [plain(item) for item in value] if isinstance(value, tuple) else value
