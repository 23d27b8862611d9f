"""Which entries deserve a line in the brief, and in what order."""

from collections.abc import Iterator

from coachtui import lessons
from coachtui.lessons.kind import shared
from coachtui.lessons.offers import permitted
from coachtui.lessons.traps import is_same_host
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry
from coachtui.steps.step import Step

FRESH_SECONDS = 30 * 86_400
_OFTEN = 4  # beyond this many sightings, the later lesson is the more useful
# The kinds that are told, each with the sightings that it needs when no cure is known.
_SIGHTINGS = dict.fromkeys(("asked", "barred", "dialect", "preference", "remedy", "sandbox", "workaround"), 1)
_SIGHTINGS |= dict.fromkeys(("argument", "missing", "operand", "refusal"), 2)
# A request has no entry until it is made again. What a model took for a lasting wish is often about one task.
_LEAD = {"asked": 1, "preference": -1}


def lines(step: Step, memory: Memory) -> Iterator[tuple[Entry, str]]:
    """The most useful first."""
    worthy = [entry for kind in _SIGHTINGS for entry in memory.entries(kind) if _is_worthy(entry, step)]
    for entry in sorted(worthy, key=_usefulness, reverse=True):
        yield entry, lessons.line(permitted(entry, step, memory))


def _is_worthy(entry: Entry, step: Step) -> bool:
    if entry.muted or entry.votes < 0 or entry.data.get("doubted"):
        return False
    if (hosts := entry.data.get("hosts")) and not is_same_host(tuple(hosts), step):
        return False
    if entry.pinned or shared(entry).worded:
        return True
    is_borne_out = entry.support > entry.against and step.at - entry.at <= FRESH_SECONDS
    return is_borne_out and (entry.support >= _SIGHTINGS[entry.kind] or bool(shared(entry).instead))


def _usefulness(entry: Entry) -> tuple[bool, int, int]:
    sightings = entry.support + _LEAD.get(entry.kind, 0)
    return entry.pinned, min(sightings + entry.votes, _OFTEN), entry.seq
