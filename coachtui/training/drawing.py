"""Which examples a run sees, and in what order."""

from collections.abc import Iterator, Sequence
from random import Random

from coachtui.errors import CoachError
from coachtui.training.examples import SOURCES, Example

SILENCES_PER_REMINDER = 2
"""In recorded work it is nearer 50, at which a short run learns only to say none."""

_HIGHEST_ID = 300


def for_training(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """`count` examples. Each of a kind comes once before any comes again, and always with new ids."""
    random = Random(seed)
    speak = [example for example in examples if example.right]
    silent = [example for example in examples if not example.right]
    if not speak or not silent:
        lacking = "silence" if speak else "a reminder"
        raise CoachError(f"no training example calls for {lacking}; give `train data` more sessions, or --synthetic 8")
    reminders, silences = _endless(speak, random), _endless(silent, random)
    drawn = (next(silences if place % (SILENCES_PER_REMINDER + 1) else reminders) for place in range(count))
    return [_renumbered(example, random) for example in drawn]


def for_scoring(examples: Sequence[Example], silences: int | None, seed: int) -> list[Example]:
    """Every example that calls for a reminder, and at most so many silences of each source."""
    random, chosen = Random(seed), [example for example in examples if example.right]
    for source in SOURCES:
        silent = [example for example in examples if not example.right and example.source == source]
        chosen += silent if silences is None else random.sample(silent, min(silences, len(silent)))
    return chosen


def _endless(examples: list[Example], random: Random) -> Iterator[Example]:
    """A person's marks come first, so that even a short run meets them."""
    while True:
        yield from sorted(random.sample(examples, len(examples)), key=lambda example: example.basis != "mark")


def _renumbered(example: Example, random: Random) -> Example:
    """Or a model learns by heart that `k7` is the one to keep."""
    evidence = example.question.evidence
    numbers = random.sample(range(1, _HIGHEST_ID + len(evidence)), len(evidence))
    ids = {item.id: f"{item.id[:1]}{number}" for item, number in zip(evidence, numbers, strict=True)}
    return example._replace(
        question=example.question._replace(evidence=tuple(item._replace(id=ids[item.id]) for item in evidence)),
        right=tuple(ids[id] for id in example.right),
        rules=ids.get(example.rules, example.rules),
    )
