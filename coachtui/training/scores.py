"""MemoProAgent's reward for a gate's reply, and what a gate's replies to many examples add up to."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from coachtui.coach.review import gate
from coachtui.models.errors import MalformedReply
from coachtui.training.examples import Example

Outcome = Literal["right", "wrong id", "missed", "silent", "false trigger", "malformed"]


class Scores(NamedTuple):
    due: int
    """Examples that call for a reminder."""
    right: int
    wrong_id: int
    silences: int
    """Examples that call for silence."""
    silent: int
    false_triggers: int
    malformed: int
    """Replies that the coach could not use. None of them counts as a silence."""
    reward: float
    """The mean."""


def outcome(reply: str, example: Example) -> Outcome:
    try:
        kept = gate.parse(reply, example.question)
    except MalformedReply:
        return "malformed"
    if not example.right:
        return "false trigger" if kept else "silent"
    return "missed" if kept is None else "right" if kept in example.right else "wrong id"


def reward(reply: str, example: Example) -> float:
    """+1 for a right silence or a right reminder, else -1.

    A right reminder is also a first one and in time: a question shows only what has not been said, before the action.
    """
    return 1.0 if outcome(reply, example) in ("right", "silent") else -1.0


def total(replies: Iterable[tuple[str, Example]]) -> Scores:
    pairs = list(replies)
    count = Counter(outcome(*pair) for pair in pairs)
    due = sum(bool(example.right) for _, example in pairs)
    return Scores(
        due=due,
        right=count["right"],
        wrong_id=count["wrong id"],
        silences=len(pairs) - due,
        silent=count["silent"],
        false_triggers=count["false trigger"],
        malformed=count["malformed"],
        reward=round(sum(reward(*pair) for pair in pairs) / len(pairs), 3),
    )
