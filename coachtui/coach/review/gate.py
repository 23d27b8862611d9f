"""The gate's question and its answer: which one retrieved entry, if any, should change the next action?

A trained gate has learned this very wording, so a change to it calls for training again.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from coachtui.coach.review.window import Window, action_text
from coachtui.events import Action, Finish
from coachtui.memory.store import Store
from coachtui.models.errors import MalformedReply
from coachtui.models.messages import Message, Request
from coachtui.provider import Entry, Step
from coachtui.text import one_line

SYSTEM = "Which one memory should change the agent's next action? Answer with its id, or none. Most often it is none."
NONE = "none"
_STEPS_BEFORE = 2


class Evidence(NamedTuple):
    id: str
    text: str
    when: str = ""
    """Who said or saw it, and how long ago."""


class Question(NamedTuple):
    action: str
    evidence: tuple[Evidence, ...]
    before: tuple[str, ...] = ()
    """The last actions, each with how it ended."""


def prompt(question: Question) -> str:
    """The user message that follows SYSTEM."""
    memories = [
        f"{item.id}{f' ({item.when})' if item.when else ''}: {one_line(item.text, 160)}" for item in question.evidence
    ]
    before = [f"Before: {one_line(line, 140)}" for line in question.before]
    return "\n".join(["Memories:", *memories, *before, f"Next: {one_line(question.action, 240)}"])


def request(question: Question) -> Request:
    # The answer is one word; the rest is room for a model that reasons first.
    return Request(SYSTEM, [Message("user", prompt(question))], max_tokens=1024, effort="low")


def parse(reply: str, question: Question) -> str | None:
    """The id that was kept, or None. Anything else, such as an id that was not shown, is a MalformedReply."""
    answer = reply.rpartition("</think>")[2].strip().partition("\n")[0].strip(" \t\r`*\"'[]").lower()
    word = re.match(r"\w*", answer)
    kept = word[0] if word else ""
    named = set(re.findall(r"\b[kps]\d+\b", answer))
    if kept == NONE:
        return None
    if kept in (item.id for item in question.evidence) and named <= {kept}:
        return kept
    raise MalformedReply(f"the gate must name one entry that it was shown, or none, not {one_line(reply, 60)!r}")


def question_at(store: Store, step: Step, entries: Sequence[Entry]) -> Question:
    """The question for a proposed action or finish that the journal has."""
    window = Window(store, step)
    turns = window.turns([number for number in window.numbers("action") if number < step.number][-_STEPS_BEFORE:])
    before = [turn.outlined(action_text(turn.event), 60, 70) for turn in turns if isinstance(turn.event, Action)]
    return Question(step_text(step), tuple(evidence_of(entry, step) for entry in entries), tuple(before))


def step_text(step: Step) -> str:
    if isinstance(step.event, Finish):
        return f"finish: {step.event.text}"
    return action_text(step.event) if isinstance(step.event, Action) else ""


def evidence_of(entry: Entry, step: Step) -> Evidence:
    source = {"user": "user", "inferred": "guess"}.get(entry.source, f"seen {entry.support}x")
    age = f"{step.number - entry.number} steps ago" if entry.session == step.session else "earlier session"
    return Evidence(entry.id, entry.text, f"{source}, {age}")
