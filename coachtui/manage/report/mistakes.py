"""The mistakes that came back in later sessions, and that are not over."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.events import UserMessage
from coachtui.lessons.briefing import FRESH_SECONDS
from coachtui.lessons.offers import permitted
from coachtui.lessons.view import Memory
from coachtui.manage.recurring import sightings
from coachtui.manage.report.model import Mistake, newest_first, sessions_of
from coachtui.manage.report.playing import Player
from coachtui.manage.shelving import cure_of
from coachtui.memory.entry import Entry
from coachtui.memory.store import Store
from coachtui.steps.step import Step

_SESSIONS = 2
_SESSIONS_WITH_NO_CURE = 3


class Recurring(NamedTuple):
    mistake: Mistake
    printed: set[str]
    """The words that its errors had, and that the failed calls had not."""


def recurring(player: Player, project: Store, last: float) -> list[Recurring]:
    """The most widespread first. `last` is the time of the latest step."""
    found = _recurring(player, project, last)
    return sorted(found, key=lambda each: (-sessions_of(each.mistake.places), -each.mistake.turns))


def _recurring(player: Player, project: Store, last: float) -> Iterator[Recurring]:
    now = Step(player.store.journal.last_seq(), "", 0, last, UserMessage(""))
    memory = Memory(player.store, now)
    for entry in player.store.bank.entries("", retired=True):
        if entry.source == "user" or _is_over(entry, player.store, last) or _is_dismissed(entry, project):
            continue
        failures = [seq for seq in sightings(player.store, entry) if seq in player.results]
        seen = [player.results[seq] for seq in failures]
        places = newest_first(place for place, _ in seen)
        cure = cure_of(permitted(entry, now, memory))
        if sessions_of(places) >= (_SESSIONS if cure else _SESSIONS_WITH_NO_CURE):
            printed = _printed_by(list(filter(None, map(memory.step, failures))))
            yield Recurring(Mistake(entry.text, cure, len({turn for _, turn in seen}), places), printed)


def words_in(text: str) -> set[str]:
    """Options and paths stay whole."""
    return {word.rstrip(".:/") for word in re.findall(r"[^\s`'\"‘’“”,;()\[\]<>=|&]+", text)}


def _printed_by(failures: Sequence[Step]) -> set[str]:
    calls = (step.action for step in failures if step.action)
    own = " ".join(f"{call.tool} {call.command} {' '.join(call.paths)} {dict(call.args)}" for call in calls)
    return words_in(" ".join(step.result.output for step in failures if step.result)) - words_in(own)


def _is_over(entry: Entry, store: Store, last: float) -> bool:
    """That it seems put right counts for nothing where it seemed so before, as with a module installed each time."""
    if entry.against >= entry.support or last - entry.at > FRESH_SECONDS:
        return True
    return bool(entry.retired) and not any(
        revision.entry.retired and revision.entry.support < entry.support for revision in store.bank.revisions(entry.id)
    )


def _is_dismissed(entry: Entry, project: Store) -> bool:
    """The project's own memory may know better: a person's word, or a look that found the thing there now."""
    known = project.bank.find(entry.key)
    if known is None:
        return False
    return known.muted or known.votes < 0 or bool(known.retired and not entry.retired and known.at >= entry.at)
