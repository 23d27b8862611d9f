"""Checks that a model's quote is really in the step that it names."""

import re
from typing import NamedTuple

from coachtui.coach.review.orders import quotes_an_order
from coachtui.coach.review.window import Turn, Window
from coachtui.english.blocks import sentences
from coachtui.memory.bank import Refused
from coachtui.text import inert

_SHORTEST = 6
_LONGEST = 300


class Quote(NamedTuple):
    turn: Turn
    text: str
    witnessed: bool
    """From an action or its output, as opposed to what somebody said."""


def _flat(text: str) -> str:
    return " ".join(inert(text).split())


def find_quote(window: Window, number: int, quote: str) -> Quote:
    """Only white space may differ. A person's words come back as their whole sentence, which keeps its "not"."""
    turn = window.turn(number)
    if turn is None:
        raise Refused(f"there is no step {number}")
    quote = _flat(quote.replace("\n  | ", "\n")).removeprefix("| ")
    if len(quote) < _SHORTEST:
        raise Refused("its quote is too short to show anything")
    if turn.by_person:
        return Quote(turn, _sentence(turn, quote), witnessed=False)
    if quote in _flat(turn.output):
        if quotes_an_order(quote, inert(turn.output)):
            raise Refused("it quotes an order from tool output")
        return Quote(turn, quote[:_LONGEST], witnessed=True)
    if quote in _flat(turn.deed) or quote in _flat(turn.words):
        return Quote(turn, quote[:_LONGEST], witnessed=quote in _flat(turn.deed))
    raise Refused(f"its quote is not in step {number}")


def _sentence(turn: Turn, quote: str) -> str:
    if quote not in _flat(turn.words):
        raise Refused(f"its quote is not in step {turn.number}")
    own = sentences(turn.words, chat=True)
    # A quote that runs over two sentences stands for the first.
    for wanted in filter(None, map(_letters, (quote, re.split(r"(?<=[.!?:]) ", quote)[0]))):
        for sentence in own:
            if wanted in _letters(sentence.text):
                return (
                    f"{sentence.lead.text.rstrip(':')}: {sentence.text}"
                    if sentence.is_item and sentence.lead
                    else sentence.text
                )
    raise Refused("it quotes something that the user pasted, not their own words")


def _letters(text: str) -> str:
    """Sentences come without their bullets and emphasis."""
    return "".join(filter(str.isalpha, text))
