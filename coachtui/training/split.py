"""Holds back whole projects or whole sessions, and keeps what they ask out of the training examples."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from coachtui.errors import CoachError
from coachtui.training.examples import SOURCES, Example


class Split(NamedTuple):
    training: list[Example]
    held_back: list[Example]
    copies: int
    """Training examples that were left out for asking the same as a held-back one."""


def split(examples: Sequence[Example], share: float) -> Split:
    """The last `share` of each source's projects is held back, or of its sessions if it has only one project.

    The last, because memory flows forward: a later session's questions quote the earlier ones, never the reverse.
    """
    training: list[Example] = []
    held_back: list[Example] = []
    for source in SOURCES:
        own = [example for example in examples if example.source == source]
        group: Callable[[Example], str] = _project if len(set(map(_project, own))) > 1 else _session
        groups = list(dict.fromkeys(map(group, own)))
        count = min(max(round(len(groups) * share), 1), len(groups) - 1)
        kept = set(groups[: len(groups) - count])
        for example in own:
            (training if group(example) in kept else held_back).append(example)
    if not held_back:
        raise CoachError("one session cannot be split; give more sessions, or add generated ones with --synthetic 8")
    asked = set(map(_content, held_back))
    fresh = [example for example in training if _content(example) not in asked]
    if not fresh:
        raise CoachError("nothing is left to train on: the held-back sessions ask the same as the others")
    return Split(fresh, held_back, len(training) - len(fresh))


def _project(example: Example) -> str:
    return example.project


def _session(example: Example) -> str:
    """A sub-agent's session goes with its parent's."""
    return example.session.partition("/")[0]


def _content(example: Example) -> tuple[str, frozenset[str]]:
    """Without the ids, ages and earlier steps, in which two askings of one question differ."""
    return example.question.action, frozenset(item.text for item in example.question.evidence)
