"""A sentence as a row of words, and the phrases of the lexicon among them."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

CODE = "`"
"""The `low` of a code span, so that no phrase matches inside one."""
QUOTATION = '"'
PAUSES = (",", ";", ":", "-", "(", ")", "!", ".", "?", ">")
JOINERS = (",", "or", "and", "nor", "/", "and/or")

_TOKEN = (
    r"(`+)(?P<code>.+?)\1(?!`)"
    r"""|(?<!\w)["“](?P<quoted>[^"”]+)["”]|(?<![\w'])'(?P<single>[^'\s][^']{0,60})'(?!\w)"""
    r"|(?P<word>(?:[^\s`,;:!?()\"“”—–]|:(?=[^\s`*])|\(\))+)|(?P<mark>[,;:!?()—–])"
)
_CONTRACTIONS = {
    **{
        f"{verb}{end}": f"{verb} not" for verb in ("do", "does", "did", "should", "must", "is") for end in ("n't", "nt")
    },
    **{"can't": "can not", "cannot": "can not", "won't": "will not", "let's": "let us", "lets": "let us"},
    **{"don'ts": "do nots", "aren't": "are not", "&": "and", "it's": "it is", "that's": "that is", "im": "i am"},
    **{"youre": "you are", "w/o": "without", "w/": "with"},
}
_CLITICS = {"re": "are", "ll": "will", "d": "would", "ve": "have", "m": "am"}


class Word(NamedTuple):
    text: str
    low: str


Words = Sequence[Word]


def words_of(sentence: str) -> tuple[Word, ...]:
    found: list[Word] = []
    for _, code, double, single, word, mark in re.findall(_TOKEN, sentence.replace("’", "'"), re.DOTALL):
        if word:
            found += _plain(word)
        elif code:
            found.append(Word(" ".join(code.split()), CODE))
        elif quoted := double or single:  # a few words in quotes name something, and more are somebody else's
            found.append(Word(quoted.strip("`"), CODE if len(quoted.split()) <= 4 else QUOTATION))
        else:
            found.append(Word(mark, "-" if mark in "—–" else mark))
    # The full stop after a code span stands alone, and so does the operand of `git add .`.
    ends_plainly = found[-1:] == [Word(".", ".")] and not sentence.endswith(" .")
    return tuple(found[: len(found) - ends_plainly])


@lru_cache(maxsize=4096)
def _plain(text: str) -> tuple[Word, ...]:
    text = "" if text == "**" else text
    text = re.sub(r"^\*\*(?![/.])|^[*_](?=[A-Za-z]+[*_]\W*$)|(?<![/*])\*\*(?=\W*$)|(?<=[A-Za-z])[*_](?=\.?$)", "", text)
    if len(text) > 1 and not text.endswith(".."):
        text = text.removesuffix(".")
    if not re.search(r"[\w.*/&>-]", text):
        return ()  # an emoji, or an ornament
    low = "-" if text == "--" else text.lower()
    stem, _, clitic = low.partition("'")
    spelt = _CONTRACTIONS.get(low) or (f"{stem} {_CLITICS[clitic]}" if clitic in _CLITICS else "")
    return tuple(Word(part, part) for part in spelt.split()) if spelt else (Word(text, low),)


@cache
def lexicon() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "lexicon.toml"), "rb") as file:
        return tomllib.load(file)


def listed(name: str) -> tuple[str, ...]:
    return tuple(lexicon()["lists"][name])


def _spellings(phrases: str) -> Iterator[tuple[str, ...]]:
    for phrase in phrases.split(","):
        choices = [[*word.strip("()").split("/"), *[""] * word.startswith("(")] for word in phrase.split()]
        yield from (tuple(filter(None, choice)) for choice in product(*choices))


@cache
def _phrases(name: str) -> dict[tuple[str, ...], Any]:
    """Those of a list of cues, or of a table of meanings."""
    table = {lexicon()["cues"][name]: True} if name in lexicon()["cues"] else lexicon()[name]
    return {phrase: meaning for phrases, meaning in table.items() for phrase in _spellings(phrases) if phrase}


@cache
def _longest(name: str) -> dict[str, int]:
    return {phrase[0]: len(phrase) for phrase in sorted(_phrases(name), key=len)}


def stems(word: str) -> tuple[str, ...]:
    stem = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    return (word,) if stem == word else (word, stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y")


def meaning(words: Words, at: int, name: str, *, verb: bool = False) -> tuple[Any, int]:
    """What the longest phrase of a list at this place means, and where it ends; (None, at) if there is none."""
    longest = _longest(name)
    if 0 <= at < len(words) and (verb or words[at].low in longest):
        for first in stems(words[at].low) if verb else (words[at].low,):
            for length in range(min(longest.get(first, 0), len(words) - at), 0, -1):
                if found := _phrases(name).get((first, *(word.low for word in words[at + 1 : at + length]))):
                    return found, at + length
    return None, at


def cue(words: Words, at: int, name: str, *, verb: bool = False) -> int:
    """Where a phrase of this list ends, if one begins here; otherwise 0."""
    found, end = meaning(words, at, name, verb=verb)
    return end if found else 0


def cues(words: Words, name: str, *, verb: bool = False) -> Iterator[tuple[int, int]]:
    """Each phrase of a list, by its start and end."""
    end, firsts = 0, _longest(name)
    for at, word in enumerate(words):
        if (verb or word.low in firsts) and at >= end and (found := cue(words, at, name, verb=verb)):
            yield at, (end := found)


def has(words: Words, name: str, *, verb: bool = False) -> bool:
    firsts = _longest(name)
    for at, word in enumerate(words):  # noqa: SIM110 (a generator would cost more than most sentences do)
        if (verb or word.low in firsts) and cue(words, at, name, verb=verb):
            return True
    return False


def past(words: Words, at: int, *names: str) -> int:
    """The place after any number of phrases of these lists."""
    while end := max(cue(words, at, name) for name in names):
        at = end
    return at


def low_at(words: Words, at: int) -> str:
    return words[at].low if 0 <= at < len(words) else ""


def clause_start(words: Words, at: int) -> int:
    while at and not (words[at - 1].low in PAUSES or cue(words, at - 1, "breaks")):
        at -= 1
    return at


def clause_end(words: Words, at: int) -> int:
    return next((end for end in range(at, len(words)) if words[end].low in PAUSES), len(words))


def ends_phrase(words: Words, at: int) -> bool:
    """Whether what was named is complete here, unlike "`config.py` defaults" and "commit the secrets"."""
    low = low_at(words, at)
    if low == ":":
        return bool(cue(words, at + 1, "reasons"))
    if cue(words, at, "determiners"):
        return bool(cue(words, at, "passing"))
    endings = ("stop_words", "conditions", "places", "reasons", "adverbs", "standing", "passing", "tags")
    return low in ("", *PAUSES, *JOINERS) or any(cue(words, at, name) for name in endings)


def is_addressed(words: Words, at: int) -> bool:
    """Whether the agent is the subject of what begins here: nothing stands before it in its clause but address."""
    start = clause_start(words, at)
    is_of_the_product = low_at(words, 0) == "the" and low_at(words, 2) in ("should", "must")
    if (is_of_the_product and low_at(words, 3) not in ("not", "never")) or past(words[:at], start, "address") < at:
        return False
    if low_at(words, at - 1) == "and" and _is_a_statement(words[clause_start(words, at - 1) : at]):
        return False  # "The hooks fail and don't run eslint."
    speaks_of_self = any(word.low == "i" for word in words[start:at])
    return not speaks_of_self or has(words[start : at + 4], "spoken_to")


def _is_a_statement(words: Words) -> bool:
    return low_at(words, 0) in ("the", "it", "they", "users") and not has(words, "being")
