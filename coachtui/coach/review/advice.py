"""Turns what a model wants to say into a reminder: checked, attributed, and with a copy of its evidence."""

from collections.abc import Mapping, Sequence
from typing import Any

from coachtui import lessons
from coachtui.coach.review.evidence import find_quote
from coachtui.coach.review.orders import objection
from coachtui.coach.review.window import Window
from coachtui.events import Reason
from coachtui.lessons.rule.entries import data_of
from coachtui.memory.bank import Refused
from coachtui.models.errors import EmptyReply, MalformedReply
from coachtui.provider import Entry, Speak, Step
from coachtui.steps.quoting import quoted
from coachtui.text import one_line

_REMARK = 200
_COPY = 100
_MAX_CITES = 3


def cited_advice(window: Window, answer: Mapping[str, Any], shown: Sequence[Entry]) -> Speak:
    known = {entry.id: entry for entry in shown}
    cites = list(dict.fromkeys(cite.strip().partition(" ")[0] for cite in answer["cites"]))  # some copy the whole line
    if not cites or not all(id in known for id in cites):
        raise MalformedReply(f"a reminder must cite entries that were shown, not {one_line(str(cites), 60)}")
    return worded(window, answer, [known[id] for id in cites[:_MAX_CITES]])


def worded(window: Window, answer: Mapping[str, Any], cited: Sequence[Entry]) -> Speak:
    first = cited[0]
    text = f"{_remark(window, answer)} {_copy(first, window.step, first.quote or first.text)}"
    return Speak(tuple(entry.id for entry in cited), _reason(first), text)


def quoted_advice(window: Window, answer: Mapping[str, Any]) -> Speak:
    """Without a bank there is nothing to cite but a step."""
    try:
        quote = find_quote(window, answer["step"], answer["quote"])
    except Refused as error:
        raise MalformedReply(f"the reminder was refused: {error}") from None
    text = f"{_remark(window, answer)} Seen earlier: {quoted(quote.text, _COPY)}."
    return Speak((), "failure" if quote.turn.failed else "context", text)


def plain(entry: Entry, step: Step) -> Speak:
    """For an entry that a gate kept, where no model is there to word it."""
    return Speak((entry.id,), _reason(entry), _copy(entry, step, entry.text, 280))


def _remark(window: Window, answer: Mapping[str, Any]) -> str:
    text = one_line(answer["reminder"], _REMARK)
    if not text:
        raise EmptyReply("the model chose to speak, and said nothing")
    if why := objection(text, [*window.messages, *window.recent]):
        raise MalformedReply(f"the reminder was refused: {why}")
    return f"A model's review: {text}"


def _copy(entry: Entry, step: Step, text: str, limit: int = _COPY) -> str:
    is_recent = entry.session == step.session
    if entry.source != "user":
        return f"Seen {'earlier' if is_recent else 'in an earlier session'}: {quoted(text, limit)}."
    who = "The approved plan says" if data_of(entry).plan else f"The user said{'' if is_recent else ' earlier'}"
    return f'{who}: "{one_line(text, limit)}"'


def _reason(entry: Entry) -> Reason:
    # A model's own rules and requirements are kinds such as `noted rule`.
    return "failure" if entry.part == "procedural" else lessons.named(entry.kind.rpartition(" ")[2]).reason
