"""MemoProAgent's timing scores, worked out from the journal after the coach has seen a whole history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from coachtui.evaluation.labels import History, Need, Segment, content_of
from coachtui.events import Result
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store

Outcome = Literal["perfect", "hit", "miss", "silent", "false trigger", "unknown"]
"""`hit` is a hit that is not perfect. `silent` and `false trigger` are for segments that need silence."""


class Scored(NamedTuple):
    segment: Segment
    outcome: Outcome
    said: tuple[Journalled, ...]
    early: bool = False
    late: bool = False
    repeats: int = 0
    unfounded: int = 0
    """Reminders that cite nothing, an entry that did not exist, or one from a later step."""
    recalled: bool = False
    """Recall had brought up an entry with the right content inside the window, whatever the gate made of it."""


class Scores(NamedTuple):
    """`needs` and `silences` count the segments that could be scored, and so leave out the `unknown` ones."""

    needs: int
    perfect: int
    hit: int
    early: int
    late: int
    repeats: int
    recalled: int
    silences: int
    false_triggers: int
    unknown: int
    segments: int
    reminders: int
    unfounded: int


def score(store: Store, history: History) -> list[Scored]:
    """Each segment of a history that has been played into the store."""
    order = {session.info.id: place for place, session in enumerate(history.sessions)}
    steps: dict[tuple[str, int], list[Journalled]] = defaultdict(list)
    for session in order:
        for record in store.journal.records(session):
            steps[session, record.number].append(record)
    judge = _Judge(store, order)
    return [
        judge.segment(segment, [r for n in range(segment.first, segment.last + 1) for r in steps[segment.session, n]])
        for segment in history.segments
    ]


def total(scored: Iterable[Scored]) -> Scores:
    every = list(scored)
    known = [one for one in every if one.outcome != "unknown"]
    needs = [one for one in known if one.segment.need]
    return Scores(
        needs=len(needs),
        perfect=sum(one.outcome == "perfect" for one in needs),
        hit=sum(one.outcome in ("perfect", "hit") for one in needs),
        early=sum(one.early for one in needs),
        late=sum(one.late for one in needs),
        repeats=sum(one.repeats for one in needs),
        recalled=sum(one.recalled for one in needs),
        silences=len(known) - len(needs),
        false_triggers=sum(one.outcome == "false trigger" for one in known),
        unknown=len(every) - len(known),
        segments=len(every),
        reminders=sum(len(one.said) for one in every),
        unfounded=sum(one.unfounded for one in every),
    )


class _Judge:
    def __init__(self, store: Store, order: dict[str, int]) -> None:
        self._bank = store.bank
        self._order = order

    def segment(self, segment: Segment, records: list[Journalled]) -> Scored:
        said = tuple(record for record in records if record.decision.reminder)
        founded = [record for record in said if self._is_founded(record)]
        scored = Scored(segment, "unknown", said, unfounded=len(said) - len(founded))
        need = segment.need
        # A reminder beside a fault is the rules standing in for a model, and says nothing of that model.
        decided = [record for record in said if not record.decision.fault]
        if need is None:
            faulted = any(record.decision.fault for record in records)
            return scored._replace(outcome="false trigger" if decided else "unknown" if faulted else "silent")
        window = [record for record in records if _timing(record, need) == 0]
        right = [r for r in founded if r.decision.reminder and need.is_told_by(r.decision.reminder.text)]
        hits = [record for record in right if _timing(record, need) == 0 and record in decided]
        if (hits and not need.mentions) or (not hits and any(record.decision.fault for record in window)):
            return scored
        return scored._replace(
            outcome="miss" if not hits else "perfect" if len(said) == 1 else "hit",
            early=any(_timing(record, need) < 0 for record in right),
            late=any(_timing(record, need) > 0 for record in right),
            repeats=max(len(right) - 1, 0),
            recalled=bool(hits) or any(map(need.is_told_by, self._recalled(window))),
        )

    def _is_founded(self, record: Journalled) -> bool:
        cites = record.decision.reminder.cites if record.decision.reminder else ()
        entries = [self._bank.get(cite, record.seq) for cite in cites]
        now = self._order[record.session], record.number
        return bool(entries) and all(
            entry and entry.session in self._order and (self._order[entry.session], entry.number) <= now
            for entry in entries
        )

    def _recalled(self, records: list[Journalled]) -> Iterator[str]:
        for record in records:
            for weighed in record.decision.weighed:
                if entry := self._bank.get(weighed.id, record.seq):
                    yield content_of(entry)


def _timing(record: Journalled, need: Need) -> int:
    """Negative before the window, positive after it."""
    if record.number < need.first:
        return -1
    with_result = isinstance(record.event, Result)
    return int(record.number > need.last or (record.number == need.last and with_result and need.when == "before"))
