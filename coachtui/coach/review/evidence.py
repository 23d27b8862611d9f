"""Checks that a model's quote is really in the step that it names."""

from typing import NamedTuple

from coachtui.coach.review.orders import quotes_an_order
from coachtui.coach.review.window import Turn, Window, relative
from coachtui.english.blocks import Sentence, sentences
from coachtui.exact.rule import MAX_SAYS
from coachtui.memory.bank import Refused
from coachtui.text import inert

_SHORTEST = 6
_LONGEST = 300


class Quote(NamedTuple):
    turn: Turn
    text: str
    witnessed: bool
    """From an action or its output, as opposed to what somebody said."""


def flat(text: str) -> str:
    return " ".join(inert(text).split())


def turn_at(window: Window, number: int) -> Turn:
    turn = window.turn(number)
    if turn is None:
        raise Refused(f"there is no step {number}")
    return turn


def find_quote(window: Window, number: int, quote: str) -> Quote:
    """Only white space may differ. A person's words come back as their whole sentences, which keeps their "not"."""
    turn = turn_at(window, number)
    quote = flat(quote.replace("\n  | ", "\n")).removeprefix("| ")
    if turn.by_person:
        return Quote(turn, _persons_words(turn, quote), witnessed=False)
    quote = relative(quote, turn.root)
    if len(quote) < _SHORTEST:
        raise Refused("its quote is too short to show anything")
    if quote in flat(turn.output):
        if quotes_an_order(quote, inert(turn.output)):
            raise Refused("it quotes an order from tool output")
        return Quote(turn, _as_recorded(turn, quote)[:_LONGEST], witnessed=True)
    if quote in flat(turn.deed) or quote in flat(turn.words):
        return Quote(turn, quote[:_LONGEST], witnessed=quote in flat(turn.deed))
    raise Refused(f"its quote is not in step {number}")


def _as_recorded(turn: Turn, quote: str) -> str:
    """With its paths in full again, since forgetting an entry looks for its quote in the journal."""
    output = turn.result.output if turn.result else ""
    lines = () if quote in flat(output) else map(flat, output.split("\n"))
    return next((line for line in lines if quote in relative(line, turn.root)), quote)


def _persons_words(turn: Turn, quote: str) -> str:
    if not _letters(quote) or quote not in flat(turn.words):
        raise Refused(f"its quote is not in step {turn.number}")
    touched = _touched(sentences(turn.words, chat=True), _letters(quote))
    if not touched:
        raise Refused("it quotes something that the user pasted, not their own words")
    text, first = " ".join(sentence.text for sentence in touched), touched[0]
    if len(quote) < min(_SHORTEST, len(text)):
        raise Refused("its quote is too short to show anything")
    if first.is_item and first.lead:
        text = f"{first.lead.text.rstrip(':')}: {text}"
    return text if len(text) <= MAX_SAYS else _leading_up_to(quote, text)


def _touched(own: list[Sentence], wanted: str) -> list[Sentence]:
    """The sentences over which a quote runs."""
    letters = [_letters(sentence.text) for sentence in own]
    start, end, touched = "".join(letters).find(wanted), 0, []
    for sentence, part in zip(own, letters, strict=True) if start >= 0 else ():
        begin, end = end, end + len(part)
        if begin < start + len(wanted) and end > start:
            touched.append(sentence)
    return touched


def _leading_up_to(quote: str, text: str) -> str:
    """Of sentences that are too long, the quote and what comes before it, where a "not" would be."""
    if len(quote) > MAX_SAYS - 2 or quote not in text:
        raise Refused(f"its quote must be a passage of under {MAX_SAYS - 2} characters")
    end = text.index(quote) + len(quote)
    start = max(end - MAX_SAYS + 2, 0)
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))


def _letters(text: str) -> str:
    """Sentences come without their bullets, numbers and emphasis."""
    return "".join(filter(str.isalpha, text))
