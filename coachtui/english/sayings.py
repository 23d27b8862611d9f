"""What a message says that could be worth saying again, and whether two such sayings are the same."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.english.blocks import plain_sentences
from coachtui.english.follow_ups import Request, requests_in
from coachtui.english.words import CODE, PAUSES, Words, cue, has, past, words_of

_LONGEST = 160
_SHARED_BY_ORDERS = 0.6
_SHARED_BY_STATEMENTS = 0.7
_LEAST_WORDS = 4
_LEAST_STEMS = 3
_LEAST_PAIRS = 6

_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
_ENDS = r"(?<=[。！？])"
# Never inside brackets or a code span.
_CLAUSES = (
    r"(?i)(?:(?:[;,]| -|—) +(?!not\b|e\.g)| (?=(?:because|since|so|this will|and then|but) ))"
    r"(?![^(]*\))(?=(?:[^`]*`[^`]*`)*[^`]*$)"
)
# Where a pasted log, prompt or listing begins.
_OUTPUT = (
    r"(?m)^(?:\s*[>$➜│⎿]|\s{4,}|\t)|\b(?:\w*(?:Error|Exception)|error|fatal|hint|[Ww]arning|ERROR|WARN|FAIL\w*|INFO):"
    r"|\[[\w:. -]{2,30}\] |={5}|-{5}|\d\d:\d\d:\d\d|\bTraceback\b|</?[a-z_-]{3,30}>"
)


class Saying(NamedTuple):
    quote: str
    words: frozenset[str]
    """What it is about: stems, or pairs of characters in a script that has no spaces."""
    against: bool
    directs: bool
    """It tells the agent how to work. Otherwise it may be a fact, a task, or in another language."""
    request: Request | None = None

    def is_about_the_same(self, other: "Saying") -> bool:
        if self.request and other.request and self.request.is_about_the_same(other.request):
            return True
        least = _SHARED_BY_ORDERS if self.directs and other.directs else _SHARED_BY_STATEMENTS
        return len(self.words & other.words) >= least * len(self.words | other.words)


def sayings_in(message: str, opens_session: bool = False) -> list[Saying]:
    """Approvals, questions, complaints and pasted output are left out."""
    found: list[Saying] = []
    for place, sentence in enumerate(_typed_sentences(message)):
        if not _is_a_question(sentence):
            requests = requests_in(sentence, opens_session and not place)
            chores = [request for request in requests if request.stance == "for"]
            is_conditional = has(words_of(sentence), "provisos")  # a part alone would ask for more than was meant
            clauses = [] if is_conditional else re.split(_CLAUSES, sentence)
            orders = [order for clause in clauses for order in _orders_in(clause, chores)]
            found += orders or filter(None, [_read(sentence)])
    return [saying for saying in found if saying.words]


def _orders_in(clause: str, chores: list[Request]) -> list[Saying]:
    own = [request for request in chores if request.quote.removeprefix("and ") in clause]
    if (saying := _read(clause)) and saying.directs:
        return [saying._replace(request=own[0] if len(own) == 1 else None)]
    return [Saying(request.quote, stems_of(request.quote), False, True, request) for request in own]


def _typed_sentences(message: str) -> Iterator[str]:
    unfenced = re.sub(r"(?s)```.*?(?:```|$)", "\n", message)
    typed = re.split(_OUTPUT, unfenced, maxsplit=1)[0]
    for sentence in plain_sentences(re.sub(r"(?m)^\s*(?:[-*•]|\d+\.) +|^/\S+|\\$", "", typed)):
        yield from filter(None, re.split(_ENDS, sentence.text))


def _is_a_question(sentence: str) -> bool:
    words = words_of(sentence)
    if cue(words, past(words, 0, "breaks", "approvals"), "politely"):
        return False
    return sentence.endswith(("?", "？")) or bool(cue(words, past(words, 0, "breaks", "approvals"), "asking"))


def _read(clause: str) -> Saying | None:
    clause = re.sub(
        r"(?i)^(?:(?:and|but|so|also|then|ok|okay|please|pls|again|no|now)\b[,:]? +(?=\S+ \S))+", _kept, clause
    )
    clause, words = clause.strip(" .!。"), words_of(clause)
    against = _forbids(words)
    opening = range(past(words, 0, "address") + 1)
    directs = against or has(words, "ways_of_working") or any(cue(words, place, "insisting") for place in opening)
    if not 0 < len(clause) <= _LONGEST or has(words, "passing") or has(words, "complaints"):
        return None
    if cue(words, 0, "i_do_not") and not cue(words, 0, "my_wishes"):
        return None
    if has(words, "sign_offs", verb=True) and not (against or has(words, "for_good")):
        return None
    stems = _stems(words)
    if re.search(_UNSPACED, clause):
        says_enough = len(stems) >= _LEAST_PAIRS
    else:  # fewer words are a name, or the answer to a question
        says_enough = len(stems) >= _LEAST_STEMS and len(words) >= _LEAST_WORDS
    return Saying(clause, stems, against, directs) if directs or says_enough else None


def _kept(opening: re.Match[str]) -> str:
    """The first word belongs to "no backward compatibility", and not to "no, use pnpm"."""
    return opening[0][-3:] if opening[0].lower().endswith("no ") else ""


def _forbids(words: Words) -> bool:
    words = [word for word in words if word.low not in PAUSES]
    start = past(words, 0, "address")
    opens_with = {name for name in ("negations", "not_bans") for place in range(start + 1) if cue(words, place, name)}
    return opens_with == {"negations"}


def stems_of(text: str) -> frozenset[str]:
    return _stems(words_of(text))


def _stems(words: Words) -> frozenset[str]:
    stems: set[str] = set()
    for place, word in enumerate(words):
        if word.low == CODE or not (cue(words[place : place + 1], 0, "idle") or cue(words, place, "approvals")):
            for run in re.findall(f"{_UNSPACED}+", word.text):
                stems.update(run[at : at + 2] for at in range(len(run) - 1))
            parts = re.findall(r"[^\W_]+", re.sub(_UNSPACED, " ", word.text.casefold()))
            stems.update(re.sub(r"(?<=...)(?:ing|i?e[ds]|[esy])$", "", part) for part in parts if part != "md")
    return frozenset(stems)
