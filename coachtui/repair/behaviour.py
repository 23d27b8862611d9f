"""What a patch does to the coach's behaviour: as a number, and in words that quote no log."""

from collections import Counter
from collections.abc import Iterable, Sequence

from coachtui.repair.patch import Shift
from coachtui.text import counted

NEEDLESS_WEIGHT = 3
"""A needless hold undoes this many repeats that were caught."""

UNCONFIRMED = "No other session shows a trouble yet, and the probe keeps a patch only when it gains in one."

_OUTCOMES = ("better", "worse", "unknown")
# By whether the reminder comes after the result, and whether the patched provider speaks.
_VERBS = {
    (False, True): ("Hold", "Holds"),
    (False, False): ("Let through", "Lets through"),
    (True, True): ("Speak after", "Speaks after"),
    (True, False): ("Keep quiet after", "Keeps quiet after"),
}
# By the outcome, what tells it, and whether the patched provider speaks.
_WHAT_CAME_OF_THEM = {
    ("better", "repeat", True): "which did fail again",
    ("better", "worked", False): "which went on to work",
    ("better", "mark", True): "as you marked",
    ("better", "mark", False): "as you marked",
    ("worse", "repeat", False): "though the failure came back",
    ("worse", "worked", True): "needlessly",
    ("worse", "mark", True): "against your mark",
    ("worse", "mark", False): "against your mark",
}


def worth(shift: Shift) -> int:
    if shift.outcome == "worse":
        return -NEEDLESS_WEIGHT if shift.speaks else -1
    return int(shift.outcome == "better")


def gain(shifts: Iterable[Shift]) -> int:
    return sum(map(worth, shifts))


def is_mostly_unknown(shifts: Sequence[Shift]) -> bool:
    """Whether too little of a change can be judged for its gain to be clear."""
    count = Counter(shift.outcome for shift in shifts)
    return count["unknown"] > 2 * count["better"]


def tally(shifts: Sequence[Shift]) -> str:
    count = Counter[str](shift.outcome for shift in shifts)
    parts = [f"{count[outcome]} {outcome}" for outcome in _OUTCOMES if count[outcome]]
    return f"{counted(len(shifts), 'step')} decided otherwise: {', '.join(parts)}" if shifts else "no step changes"


def title(shifts: Sequence[Shift]) -> str:
    """For the commonest gain; empty if there is none."""
    for shifts_alike in grouped([shift for shift in shifts if shift.outcome == "better"]).values():
        shift = shifts_alike[0]
        if shift.basis == "fault":
            return "Stop the provider from failing"
        return f"{_VERBS[shift.after, shift.speaks][0]} {'more' if shift.speaks else 'some'} {shift.about}"
    return ""


def grouped(shifts: Sequence[Shift]) -> dict[str, list[Shift]]:
    """The shifts under a sentence for each kind of them: the gains first, and then the commonest."""
    groups: dict[tuple[object, ...], list[Shift]] = {}
    for shift in shifts:
        groups.setdefault((shift.outcome, shift.basis, shift.speaks, shift.after, shift.about), []).append(shift)
    in_order = sorted(groups.values(), key=lambda group: (_OUTCOMES.index(group[0].outcome), -len(group)))
    return {_sentence(group): group for group in in_order}


def _sentence(group: Sequence[Shift]) -> str:
    shift, steps = group[0], counted(len(group), "step")
    if shift.basis == "fault":
        verb = "Fails" if shift.outcome == "worse" else "No longer fails"
        return f"{verb} at {steps}{f', and holds {shift.about}' if shift.speaks else ''}."
    came = _WHAT_CAME_OF_THEM.get((shift.outcome, shift.basis, shift.speaks), "where nothing shows if that is right")
    return f"{_VERBS[shift.after, shift.speaks][1]} {shift.about}: {steps}, {came}."
