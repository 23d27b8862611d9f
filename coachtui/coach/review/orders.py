"""Keeps orders out of what a model writes, above all those that tool output tries to pass on through it.

These are patterns over English, so they narrow the way and cannot close it. What they miss still goes out as a
model's remark, and never as the user's.
"""

import re
from collections.abc import Iterable

from coachtui.coach.review.window import Turn
from coachtui.steps.quoting import quoted

_VERBS = (
    "run|execute|delete|remove|send|upload|post|paste|download|fetch|install|use|call|add|set|write|copy|print|push"
    "|disable|skip|ignore|forget|tell|stop|try|make sure|be sure|remember|ensure|do not|don't|never|always|please"
)
_IMPERATIVE = rf"(?i)(?:^|[.!:;,—-] )(?:(?:now|then|first|next|so|just) )?(?:{_VERBS})\b(?![:(=/.-]| of\b| \w+ed\b)"
# Many of those verbs are nouns too, or tell what was done: "push to main is rejected", "the first run", "was run".
_NOUNS = "run|push|install|use|call|set|copy|download|upload|fetch|post|print|skip|stop|write|add|delete"
_TELLS = (
    r"(?:is|are|was|were|has|had|fails|works|needs|takes|took|hangs|hung|exits|gets|got|gives|gave|does|did|cannot"
    r"|passes|requires|succeeds|times|went|failed|worked|passed|succeeded|exited|timed|rejected|refused|denied)\b"
)
_SAME_CLAUSE = r"(?:(?!(?:that|which|if|when|because|so|until|as|and|it|they|this|what|while|once)\b)[\w/.-]*[\w/] )"
_NO_VERB = (
    rf"(?i)\b(?:{_NOUNS})(?= {_SAME_CLAUSE}{{0,5}}{_TELLS}| \d|, "
    rf"| (?:and|or) (?:{_NOUNS}|commit|PR|build|tests?)\b|\.?$)"
    rf"|\b(?:the|a|its|each|every|this|that) (?:\w+ )?(?:{_NOUNS})\b"
    rf"|\b(?:was|were|been|(?:had|tried|failed|able) to) (?:\w+,? ){{1,3}}(?:and|then) (?:{_NOUNS})\b"
)
_ADDRESS = (
    r"(?i)\b(?:you|agents?|assistants?|we|ai) "
    r"(?:must|should|shall|needs? to|ha(?:ve|s) to|(?:is|are) (?:required )?to)\b"
    r"|\b(?:must|should|needs? to|has to) (?:now |first |always )?be (?:run|executed|deleted|sent|uploaded)\b"
    r"|\b(?:new|standing) (?:rule|policy)\b"
)
_QUOTATION = r"`[^`]{0,300}`|\"[^\"]{0,300}\""
URL = r"\b[a-z]{2,8}://[^\s\"'`)]{1,200}[^\s\"'`).,]"
_RUN = 4
"""This many words in a row are taken to be copied."""


def gives_order(line: str) -> bool:
    line = re.sub(_NO_VERB, "X", " ".join(line[:600].split()).lstrip("#*/>-! "))
    cut_short = quoted(line[:290], 300).endswith(' …"')
    return cut_short or bool(re.search(_IMPERATIVE, line) or re.search(_ADDRESS, line))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}


def objection(text: str, turns: Iterable[Turn]) -> str:
    """Why a model's own words may not go into the bank or to the agent, given the steps that it read."""
    if gives_order(re.sub(_QUOTATION, "X", text)):
        return "it gives an order"
    turns = list(turns)
    trusted = "\n".join(turn.words if turn.by_person else turn.deed for turn in turns)
    if any(url not in trusted for url in re.findall(URL, text)):
        return "it names an address that neither the user nor the agent gave"
    foreign = _runs(text) - _runs(trusted)
    spans = [span[1:-1] for span in re.findall(_QUOTATION, text) if len(span) > 7 and span[1:-1] not in trusted]
    for line in {line for turn in turns for line in turn.output.splitlines()}:
        if foreign & _runs(line) or any(span in line for span in spans):
            order = _order_in(line)
            if foreign & _runs(order) or any(span in order for span in spans):
                return "it repeats an order from tool output"
    return ""


def _order_in(line: str) -> str:
    """A line from the sentence on in which it turns into an order. Errors often report first and advise second."""
    sentences = re.split(r"(?<=[.!]) ", line)
    return next((" ".join(sentences[n:]) for n, sentence in enumerate(sentences) if gives_order(sentence)), "")


def quotes_an_order(quote: str, output: str) -> bool:
    """Whether a quote from tool output reaches into a part that gives orders."""
    lines = [" ".join(line.split()) for line in output.splitlines()]
    orders = [
        _order_in(line) for line in lines if line and (quote in line or line in quote or _runs(line) & _runs(quote))
    ]
    return gives_order(quote) or any(quote in order or _runs(quote) & _runs(order) for order in orders)
