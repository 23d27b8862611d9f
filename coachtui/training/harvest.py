"""One project's examples: from its store, from log files, or from a generated history."""

from collections.abc import Iterable
from typing import NamedTuple

from coachtui.coach import hindsight
from coachtui.coach.loading import Provider
from coachtui.coach.replay import replay
from coachtui.evaluation import systems
from coachtui.evaluation.histories.generate import generate
from coachtui.events import Recording
from coachtui.memory.store import Store
from coachtui.training import answers
from coachtui.training.asking import Asked, Listener, Marked, replay_store
from coachtui.training.examples import Example, Source

FIRST_SEED = 1_000
"""`eval timing` counts its seeds from 0, and must not meet a history that was trained on."""
HISTORY_TOKENS = 220_000
"""Room for each kind of situation."""


class Harvest(NamedTuple):
    examples: list[Example]
    undecided: int
    """Questions whose right answer nothing tells."""
    unused_marks: int = 0


def from_store(project: str, kept: Store, provider: Provider) -> Harvest:
    listener = Listener()
    with Store.scratch() as scratch:
        marked = replay_store(kept, scratch, provider, listener)
        return _judged(project, scratch, listener.asked, marked)


def from_logs(project: str, recordings: Iterable[Recording], provider: Provider) -> Harvest:
    listener = Listener()
    with Store.scratch() as scratch:
        for recording in recordings:
            for _ in replay(scratch, recording, provider, adviser=listener):
                pass
        return _judged(project, scratch, listener.asked, {})


def from_generator(number: int, provider: Provider) -> Harvest:
    history, listener = generate(FIRST_SEED + number, HISTORY_TOKENS), Listener()
    with Store.scratch() as scratch:
        systems.play(scratch, history.sessions, systems.System(systems.COACH, provider, listener))
    found = ((asked, answers.by_labels(asked, history.segments)) for asked in listener.asked)
    examples = [_example(a, right, "generator", "synthetic", history.name) for a, right in found if right is not None]
    return Harvest(examples, len(listener.asked) - len(examples))


def _judged(project: str, store: Store, questions: list[Asked], marked: dict[int, Marked]) -> Harvest:
    sequels, examples = hindsight.sequels(store), []
    for asked in questions:
        sequel, mark = sequels.get(asked.seq), marked.get(asked.seq)
        right = answers.by_mark(asked, mark, sequel) if mark else answers.by_hindsight(asked, sequel)
        if right is not None:
            examples.append(_example(asked, right, "mark" if mark else "hindsight", "real", project))
    used = sum(example.basis == "mark" for example in examples)
    return Harvest(examples, len(questions) - len(examples), len(marked) - used)


def _example(asked: Asked, right: tuple[str, ...], basis: str, source: Source, project: str) -> Example:
    return Example(asked.question, right, asked.rules, basis, source, project, asked.session, asked.number)
