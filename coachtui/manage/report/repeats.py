"""What the person has had to say in two or more sessions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from coachtui.english.sayings import Saying, sayings_in, stems_of
from coachtui.events import Instructions
from coachtui.lessons import asked
from coachtui.manage.report.model import Place, Repeat, newest_first, sessions_of
from coachtui.manage.report.playing import Message
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store

Alike = Callable[[Sequence[Saying]], list[list[int]]]
"""Groups of the sayings that mean the same, by their places in the list."""

_SESSIONS = 2
_SESSIONS_OF_A_STATEMENT = 3
"""With fewer, what does not read as an order may be one task taken up again, and is not drafted."""


class Said(NamedTuple):
    saying: Saying
    message: Message


class Repeated(NamedTuple):
    repeat: Repeat
    is_standing: bool


def repeated(
    messages: Sequence[Message], files: Sequence[Instructions], project: Store, alike: Alike | None
) -> list[Repeated]:
    """The most often said first."""
    groups = _by_words(list(_said_in(messages)))
    if alike:
        groups = _joined(groups, alike([_plainest(group) for group in groups]))
    lines = [(f"{file.path}:{n}", line) for file in files for n, line in enumerate(redact(file.text).split("\n"), 1)]
    written = [(place, stems_of(line)) for place, line in lines]
    wanted = (group for group in groups if len(group) > 1 and not _is_dismissed(group, project))
    found = (_repeated(_since_the_last_change_of_mind(group), written) for group in wanted)
    return sorted(filter(None, found), key=lambda each: (-sessions_of(each.repeat.places), not each.is_standing))


def _said_in(messages: Sequence[Message]) -> Iterator[Said]:
    """A task that is sent again whole says nothing anew, but for its orders."""
    tasks: set[str] = set()
    for message in messages:
        is_resent = message.opens and message.text in tasks
        tasks.add(message.text)
        sayings = sayings_in(message.text, message.opens)
        yield from (Said(saying, message) for saying in sayings if saying.directs or not is_resent)


def _by_words(said: Sequence[Said]) -> list[list[Said]]:
    """Each joins the first group whose first saying it is like, so that no chain of likenesses drifts."""
    groups: list[list[Said]] = []
    with_word: dict[str, list[int]] = {}
    for each in said:
        near = sorted({number for word in each.saying.words for number in with_word.get(word, ())})
        if group := next((groups[n] for n in near if groups[n][0].saying.is_about_the_same(each.saying)), None):
            group.append(each)
            continue
        for word in each.saying.words:
            with_word.setdefault(word, []).append(len(groups))
        groups.append([each])
    return groups


def _joined(groups: list[list[Said]], alike: list[list[int]]) -> list[list[Said]]:
    joined = dict(enumerate(groups))
    for numbers in alike:
        if present := [number for number in dict.fromkeys(numbers) if number in joined]:
            members = [said for number in present for said in joined.pop(number)]
            joined[-1 - present[0]] = sorted(members, key=lambda said: said.message.place.at)
    return list(joined.values())


def _is_dismissed(group: Sequence[Said], project: Store) -> bool:
    """Whether the person has muted or forgotten the entry that the brief had for it."""
    keys = {asked.key_of(said.saying.request) for said in group if said.saying.request}
    entries = filter(None, map(project.bank.find, keys))
    return any(map(project.bank.is_forgotten, keys)) or any(entry.muted for entry in entries)


def _since_the_last_change_of_mind(group: list[Said]) -> list[Said]:
    return list(takewhile(lambda said: said.saying.against == group[-1].saying.against, reversed(group)))


def _plainest(group: Sequence[Said]) -> Saying:
    """The commonest wording, and among equals a short one that stands by itself."""
    often = Counter(said.saying.quote.casefold() for said in group)
    sayings = (said.saying for said in group)
    return min(
        sayings, key=lambda s: (not s.directs, s.quote.startswith("and "), -often[s.quote.casefold()], len(s.quote))
    )


def _repeated(group: Sequence[Said], written: Sequence[tuple[str, frozenset[str]]]) -> Repeated | None:
    def places(said: Sequence[Said]) -> tuple[Place, ...]:
        return newest_first(dict.fromkeys(each.message.place for each in reversed(said)))

    is_often = sessions_of(places(group)) >= _SESSIONS_OF_A_STATEMENT
    beside_the_task = [said for said in group if said.saying.directs or not said.message.opens]
    if not is_often and sessions_of(places(beside_the_task)) < _SESSIONS:
        return None
    plainest = _plainest(group)
    wordings = {said.saying.quote.casefold(): said.saying.quote for said in group}
    others = tuple(quote for key, quote in wordings.items() if key != plainest.quote.casefold())
    where = next((place for place, words in written if _says(words, plainest)), "")
    return Repeated(Repeat(plainest.quote, others, where, places(group)), is_often or plainest.directs)


def _says(line: frozenset[str], saying: Saying) -> bool:
    """A long line has a word or two of anything."""
    return saying.words <= line and len(line) <= 4 * len(saying.words) + 2
