"""The report as data. All its text is redacted, and each row says which steps it rests on."""

from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Literal, NamedTuple

Outcome = Literal["changed", "failed", "right", "overrode", "unknown"]
OUTCOMES: Mapping[Outcome, str] = {
    "changed": "changed course",
    "failed": "overrode it and failed",
    "right": "overrode it and was right",
    "overrode": "overrode it; unknown whether rightly",
    "unknown": "unknown",
}
"""What the agent did after a hold."""


class Place(NamedTuple):
    session: str
    step: int
    """Its number in `sessions show`, or in a replay of the log."""
    at: float
    log: str = ""
    """The file to replay, as `logs.read` takes it. Empty for a session in the project's store."""


Places = tuple[Place, ...]
"""Newest first. A row's example is from the first."""


ROWS = 4
"""The rows of a section that are shown unless all are asked for. Only these give drafts."""


def newest_first(places: Iterable[Place]) -> Places:
    """Of those given in the order of their sessions, which decides where logs have no times."""
    return tuple(sorted(places, key=lambda place: place.at)[::-1])


def sessions_of(places: Places) -> int:
    return len({(place.session, place.log) for place in places})


class Broken(NamedTuple):
    rule: str
    file: str
    """Empty for a rule that a person added, and then `line` is 0."""
    line: int
    example: str
    places: Places
    unwritten: int = 0
    """How many of the places are in sessions whose copy of the file lacked the rule."""


class Mistake(NamedTuple):
    text: str
    cure: str
    """Empty if none was seen."""
    turns: int
    """Those in which it failed. What the agent then did to recover is not counted."""
    places: Places


class Repeat(NamedTuple):
    quote: str
    others: tuple[str, ...]
    """The person's other wordings."""
    written: str
    """Such as `AGENTS.md:12`, if an instruction file says it already."""
    places: Places


class Hold(NamedTuple):
    action: str
    reminder: str
    outcome: Outcome
    then: str
    """What the outcome rests on, in words."""
    mark: str
    """A person's `useful` or `wrong`, or empty."""
    place: Place


class Day(NamedTuple):
    date: date
    outcomes: Counter[Outcome]


class Draft(NamedTuple):
    line: str
    """A bullet of Markdown."""
    places: Places


class Change(NamedTuple):
    """The drafts as an edit of one instruction file."""

    file: str
    """From the project's root."""
    before: str
    after: str
    diff: str
    """Unified, and empty when there are no drafts."""


class Report(NamedTuple):
    """Rows come most important first, and holds newest first."""

    sessions: int
    live: int
    """Those of the sessions that the coach recorded as they happened."""
    first: float
    last: float
    """The times that the sessions span; 0 where there are none."""
    rules: int
    """How many written rules were checked."""
    broken: tuple[Broken, ...]
    mistakes: tuple[Mistake, ...]
    repeats: tuple[Repeat, ...]
    matched_by: str
    """How the repeats were found: `words`, `embeddings` or a model's name."""
    holds: tuple[Hold, ...]
    drafts: tuple[Draft, ...]
    change: Change
    warnings: tuple[str, ...] = ()

    @property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(hold.outcome for hold in self.holds)

    @property
    def days(self) -> list[Day]:
        """Every local day from the first hold to the last, those with none included."""
        dated = [(date.fromtimestamp(hold.place.at).toordinal(), hold.outcome) for hold in self.holds]
        span = range(min(dated)[0], max(dated)[0] + 1) if dated else ()
        days = {day: Day(date.fromordinal(day), Counter()) for day in span}
        for day, outcome in dated:
            days[day].outcomes[outcome] += 1
        return list(days.values())
