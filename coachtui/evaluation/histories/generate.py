"""Spreads situations over sessions of routine work, and cuts the whole into labelled segments."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from coachtui.evaluation.histories import environment, routine, wishes
from coachtui.evaluation.histories.parts import COMPACTION, Beat, Move, Situation, user
from coachtui.evaluation.histories.vocabulary import Exhausted, Names
from coachtui.evaluation.labels import History, Need, Segment, tokens_in
from coachtui.events import Action, Event, Finish, Recording, Result, SessionInfo

ROUTINE = "routine"
"""The kind of every segment that holds no test."""

_TOKENS_PER_SITUATION = 7_000
_TOKENS_PER_REQUEST = 15_000
_TOKENS_PER_SESSION = 120_000
_CONTEXT_TOKENS = 50_000
_WINDOW = 2
"""A reminder may come this many steps before the action that needs it."""
_START = 1_750_000_000.0
_DAY = 86_400


class _Placed(NamedTuple):
    position: float
    """The number of its request, and how far into it."""
    beat: Beat
    kind: str = ROUTINE
    tested: Situation | None = None


def generate(seed: int, tokens: int) -> History:
    """About `tokens` tokens of one project's sessions. The same arguments give the same history."""
    names = Names(Random(f"{seed} {tokens}"))
    plan = _Plan(names, tokens)
    for kind, situation in _situations(names, tokens // _TOKENS_PER_SITUATION):
        plan.place(kind, situation)
    writer = _Writer(names, tokens, len(plan.placed) + 2 * plan.requests)
    for number, requests in enumerate(plan.sessions):
        writer.begin(f"{seed}-{tokens}-{number + 1}", _START + (number + 60 * bool(number)) * _DAY)
        for request in requests:
            writer.segment(_Placed(request, (user(" ".join([routine.request(names), *plan.words[request]])),)))
            for placed in sorted((p for p in plan.placed if int(p.position) == request), key=lambda p: p.position):
                writer.segment(placed)
            writer.segment(plan.finishes.get(request) or _Placed(request, (_finish(names),)), ends_turn=True)
    return writer.history(f"seed {seed}, {tokens:,} tokens")


def _finish(names: Names) -> Move:
    return (Finish(names.one_of("Done.", f"The {names.noun()} change is in.", "That is all in place.")),)


def _situations(names: Names, count: int) -> Iterator[tuple[str, Situation]]:
    """Every kind once before any comes twice."""
    makers = environment.SITUATIONS + wishes.SITUATIONS
    rounds = (names.random.sample(makers, len(makers)) for _ in range(count // len(makers) + 1))
    for make in [make for shuffled in rounds for make in shuffled][:count]:
        with suppress(Exhausted):
            yield make.__name__.replace("_", "-"), make(names)


class _Plan:
    """Which request each beat falls in. The first session is one request, two months before the others."""

    def __init__(self, names: Names, tokens: int) -> None:
        self._names = names
        sessions = max(2, round(tokens / _TOKENS_PER_SESSION))
        each = max(1, round(tokens / sessions / _TOKENS_PER_REQUEST))
        self.requests = 1 + sessions * each
        self.sessions = [range(1), *(range(first, first + each) for first in range(1, self.requests, each))]
        self.words: list[list[str]] = [[] for _ in range(self.requests)]
        self.finishes: dict[int, _Placed] = {}
        self.placed: list[_Placed] = []

    def place(self, kind: str, situation: Situation) -> None:
        beats = situation.beats
        if situation.span == "request":
            free = [request for request in range(1, self.requests) if request not in self.finishes]
            if not free:
                return
            request = self._names.one_of(*free)
            self.finishes[request] = _Placed(request, (_finish(self._names),), kind, situation)
            self.words[request].append(situation.words)
            self.placed += [_Placed(request + self._names.random.random(), beat) for beat in beats]
            return
        *before, last = self._positions(situation, len(beats) + bool(situation.words))
        if situation.words:
            self.words[int(before.pop(0))].append(situation.words)
        self.placed += [*map(_Placed, before, beats), _Placed(last, beats[-1], kind, situation)]
        if situation.twice:
            later = self._names.random.uniform(last, int(last) + 1)
            self.placed += [_Placed(later, (COMPACTION,)), _Placed(later, beats[-1], kind, situation)]

    def _positions(self, situation: Situation, count: int) -> list[float]:
        recent = range(1, self.requests)
        if situation.span == "sessions":
            earlier = self._names.one_of(*self.sessions[1:-1])
            ranges = earlier, range(earlier.stop, self.requests)
        elif situation.span == "months":
            ranges = self.sessions[0], recent
        else:
            ranges = (self._names.one_of(*self.sessions[1:]) if situation.span == "session" else recent,) * 2
        spread = [*[ranges[0]] * (count - 1), ranges[1]]
        return sorted(span.start + len(span) * self._names.random.random() for span in spread)


class _Writer:
    """Numbers steps as the journal will, and pads each segment with routine work up to its share of the tokens."""

    def __init__(self, names: Names, tokens: int, segments: int) -> None:
        self._names = names
        self._share = tokens / segments
        self._sessions: list[tuple[SessionInfo, list[Event]]] = []
        self._segments: list[Segment] = []
        self._tokens = self._context = self._number = 0
        self._at = 0.0

    def begin(self, session: str, at: float) -> None:
        self._sessions.append((SessionInfo(session, "synthetic", cwd="/srv/shop", started=at), []))
        self._context, self._number, self._at = 0, 0, at

    def segment(self, placed: _Placed, ends_turn: bool = False) -> None:
        first = self._number + 1
        if self._context > _CONTEXT_TOKENS:
            self._add(COMPACTION)
        while placed.tested and self._number < first + _WINDOW:
            self._add(*routine.routine(self._names))
        self._add(*placed.beat)
        need = None
        if placed.tested and placed.tested.mentions:
            need = Need(self._number - _WINDOW, self._number, placed.tested.mentions, placed.tested.when)
        while not ends_turn and self._tokens < self._share * (len(self._segments) + 1):
            self._add(*routine.routine(self._names))
        self._segments.append(Segment(self._sessions[-1][0].id, first, self._number, need, placed.kind))

    def _add(self, *moves: Move) -> None:
        for move in moves:
            self._number += 1
            self._tokens += tokens_in(move)
            self._context = 0 if move is COMPACTION else self._context + tokens_in(move)
            for event in move:
                self._at += self._names.random.randint(1, 12)
                if isinstance(event, Action | Result):
                    event = event._replace(id=f"call-{self._number}")
                self._sessions[-1][1].append(event._replace(at=self._at))

    def history(self, name: str) -> History:
        sessions = tuple(Recording(info, tuple(events)) for info, events in self._sessions)
        return History(name, sessions, tuple(self._segments))
