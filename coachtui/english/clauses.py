"""Where in a sentence the writer tells the agent something, as opposed to describing or reporting."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeVar

Item = TypeVar("Item")

_FILLER = (
    r"(?:(?:please|pls|kindly|also|and|but|so|then|now|just|oh|ok(?:ay)?(?! to )|btw|again|finally|afterwards|lastly"
    r"|first|always|absolutely|really|definitely|actually|from now on|going forward|for now|this time|whatever you do"
    r"|in this (?:repo|repository|project|codebase)|here|it(?:'s| is) (?:very )?(?:important|essential|crucial|critical"
    r"|vital)(?: that| to)?|note that|keep in mind that|i said|i told you"
    r"|for (?:next time|the future)(?=[,:])|let's|try to|remember(?: to)?|(?:don't|do not"
    r"|never) forget to|(?:make sure|be sure|be careful|take care|ensure)(?: to|(?: that)? you(?: have|'ve)?|(?= not to"
    r"| never to))|(?:you|agents?|claude|codex) (?:must|should|need to|have to|will need to)(?! not| never)|i(?: want"
    r"| need|'d like| would like) you to|your (?:task|job|goal) is to)[, ]+|[^\w\s`\"'“‘./~*-]+ ?)*"
)
_BOUNDARY = r"[;:] |\(| ?[–—] ?| -{1,2} |,(?: and| but| so| then)? | (?:and|but|so|then) "
_DESCRIBES = (
    r"(?:the|a|an|it|its|it's|they|these|those|this|that|there|i|i'm|i've|my|our|some|many|most|all|both|users?|people"
    r"|currently|sometimes|today|yesterday|he|she|bug|\w+s (?:that|which|who|are|have|\w+ed))\b"
)
_TASK = (
    r"(?:add|build|bump|change|clean|convert|create|debug|do|extract|find|finish|fix|get|implement|improve|investigate"
    r"|make|migrate|move|optimi[sz]e|parse|port|refactor|remove|rename|repair|replace|resolve|review|rewrite|simplify"
    r"|solve|speed|split|tidy|update|upgrade|write)\b(?! not\b|')"
)
_CONDITION = (
    r"(?:if(?! possible| you can\b| in doubt| you need)|in case|unless(?! i | asked| told| explicit| the user)|suppose"
    r"|when(?:ever)?(?! (?:you(?:'re| are|'ve| have)? )?(?:done|finish|work|search|install|fix|do|commit|need"
    r"|in doubt))|whether|imagine|for (?:example|instance)|to (?!be |keep|avoid|finish|save|prevent|wrap)\w+)\b"
)
# "In the Dockerfile, use curl" is about that file, and not about the agent's own commands.
_ELSEWHERE = (
    r"(?:in|on|for|inside) (?!this|now|here|all|any|general|next time|(?:the )?future"
    r"|the rest|second|fact|addition|short|package"
    r"|dep|install|search|test|python|node|javascript|git|lint|format)"
)
_REPORTS = (
    r"\b(?:says?|said|saying|reads|prints?|printed|states|warns|tells?|told|claims?|shows|wrote|e\.g\.|such as)\b"
    r"(?! otherwise| so\b)|^(?:translate|proofread|rephrase|reword)\b[\w ]{0,20}$"
    r"|\b(?:error|message|comment|note|line|banner|sentence|text|section) (?:that|like|is|to)\b"
    r"|\b(?:add|show|print|write|raise|display)s? (?:an?|the|this) (?:[\w-]+ )?(?:warning|error|message|comment|note"
    r"|line|hook|rule|check|guard)(?: (?:in|to) \S+)?$"
)
_ENDS_A_NAME = (
    r"$|[,;:()!.]| ?[–—]| -{1,2} | [(&/+]| (?:or|nor|and|but|unless|except|other|apart|besides|yet|again|ever|at|by"
    r"|directly|manually|yourself|because|since|as|without|for|in|on|onto|into|to|from|with|against|under|inside|here"
    r"|please|though|either|too|just|only|while|when|whenever|if|even|any ?more|so|until|till|before|prior|after|first"
    r"|outside|then|now|not|never|instead|rather|over|via|using|locally|etc|this|today|during|anywhere|alone|straight"
    r"|once|every|each|all the|no matter)\b"
)
_IN_BRACKETS = r" \((?!not |never |except|other than|unless)[^()]{0,120}\)"


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> re.Pattern[str]:
    """There are enough patterns here to push everybody else's out of the cache of `re`."""
    return re.compile(pattern, re.IGNORECASE)


def starts(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).match(text)


def finds(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).search(text)


def has_any(text: str, cues: str) -> bool:
    """A test for substrings, separated by `|`, that saves compiling patterns which could not match."""
    lower = text.lower()
    return any(cue in lower for cue in cues.split("|"))


def without_filler(text: str) -> str:
    filler = starts(_FILLER, text)
    return text[filler.end() :] if filler else text


def describes(text: str) -> bool:
    return starts(_DESCRIBES, without_filler(text)) is not None


def is_task(clause: str) -> bool:
    """Whether the clause starts with a verb that gives the agent work."""
    return starts(_TASK, clause) is not None


def is_conditional(text: str) -> bool:
    return starts(f"{_CONDITION}|{_ELSEWHERE}", without_filler(text)) is not None


def openings(text: str) -> Iterator[tuple[str, str]]:
    """Each place where an order could start, as the text before it and the text from there on."""
    if is_conditional(text):
        return
    yield "", without_filler(text)
    for boundary in list(_compiled(_BOUNDARY).finditer(text))[:12]:
        before, rest = text[: boundary.start()], text[boundary.end() :]
        if finds(_REPORTS, before) or is_conditional(rest):
            return
        # In "the hooks fail and don't run `x`", the verb still has the sentence's subject.
        shares_subject = boundary[0].strip(", ").lower() in ("and", "then") or boundary[0].lower() == " but "
        if not (shares_subject and describes(before)) or starts(r"please|you\b", rest):
            yield before, without_filler(rest)


def ends_a_name(rest: str) -> bool:
    return starts(_ENDS_A_NAME, rest) is not None


def read_list(
    text: str, read_one: Callable[[str], tuple[list[Item], str]], *, ends: Callable[[str], bool] = ends_a_name
) -> tuple[list[Item], str]:
    """The things named in "a, b (c) or d" at the start of the text, and what follows them."""
    found: list[Item] = []
    rest = after = text
    while True:
        items, rest = read_one(rest)
        if aside := starts(_IN_BRACKETS, rest):
            rest = rest[aside.end() :]
        separator = starts(r"(?:,? (?:or|nor|and|and/or|&)|,| /) ", rest)
        if not items or not (separator or ends(rest)):
            return found, after
        found, after = found + items, rest
        if separator is None:
            return found, after
        rest = rest[separator.end() :]
