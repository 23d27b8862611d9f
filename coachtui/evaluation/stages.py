"""What each stage of the coach adds, from the same segments scored with it and without it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from coachtui.evaluation.scoring import Scored
from coachtui.evaluation.systems import COACH, GATE_MODEL, ungated

# The stage, the system that has it, and the one that lacks it.
_STEPS = (
    ("entity match", "match", "lexical"),
    ("one hop", "hop", "match"),
    ("PageRank", "pagerank", "hop"),
    ("the gate", "pagerank", ungated("pagerank")),
    ("the gate model", GATE_MODEL, COACH),
)
_RIGHT = ("perfect", "silent")
_KINDS_NAMED = 4


class Gain(NamedTuple):
    stage: str
    over: str
    """The system that it is compared with."""
    won: dict[str, int]
    """Segments that only the stage got right, by kind."""
    lost: dict[str, int]
    not_recalled: int
    """Needs that it still misses because recall brought up no right entry."""
    not_said: int
    """Needs that it still misses though recall had the right entry."""


def gains(scored: Mapping[str, Sequence[Scored]]) -> Iterator[Gain]:
    """A segment that is unknown for either system counts for neither."""
    for stage, having, lacking in _STEPS:
        if having not in scored or lacking not in scored:
            continue
        both = zip(scored[having], scored[lacking], strict=True)
        pairs = [(new, old) for new, old in both if "unknown" not in (new.outcome, old.outcome)]
        won = Counter(new.segment.kind for new, old in pairs if new.outcome in _RIGHT and old.outcome not in _RIGHT)
        lost = Counter(new.segment.kind for new, old in pairs if old.outcome in _RIGHT and new.outcome not in _RIGHT)
        missed = Counter(new.recalled for new, _ in pairs if new.outcome == "miss")
        yield Gain(stage, lacking, dict(won.most_common()), dict(lost.most_common()), missed[False], missed[True])


def in_words(gain: Gain) -> str:
    start = f"Against `{gain.over}`, {gain.stage}"
    if gain.won:
        return f"{start} wins {_counted(gain.won)} and loses {_counted(gain.lost)}."
    loses = f" and loses {_counted(gain.lost)}" if gain.lost else ""
    if not gain.not_recalled + gain.not_said:
        return f"{start} adds nothing{loses}: no need that could be scored is left to meet."
    return (
        f"{start} adds nothing{loses}: what it gets right, `{gain.over}` already does. Of the needs still missed, "
        f"recall reaches no right entry in {gain.not_recalled}, and in {gain.not_said} it does but nothing is said."
    )


def _counted(kinds: Mapping[str, int]) -> str:
    named = [f"{kind} {count}" for kind, count in kinds.items()]
    more = ", …" * (len(named) > _KINDS_NAMED)
    return f"{sum(kinds.values())} ({', '.join(named[:_KINDS_NAMED])}{more})" if kinds else "none"
