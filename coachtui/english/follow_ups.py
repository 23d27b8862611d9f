"""The chores and ways of working that a short message asks for: "and bump the version", "do it in a worktree"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_LONGEST_MESSAGE = 600
_LONGEST_REQUEST = 100
_MOST_TOPIC_WORDS = 6

_BREAKS = r"\n|(?<=\w)[.!?;,:]+(?:\s|$)|\s(?=(?:and|then|before|but) )|\s-+\s"
_OPENING = (
    r"(?:(?:[-*]|and|then|but|also|now|ok|okay|great|please|pls|just|again|always|let'?s"
    r"|(?:can|could|will|did) (?:you|we)|you (?:forgot|need|have) to|you (?:forgot|missed)|what about"
    r"|you (?:should|must|didn'?t)|(?:don'?t|do not) forget(?: to)?|remember to"
    r"|(?:make|be) sure (?:to|you)|we (?:should|need to)) )*"
)
_ENDING = r"(?: (?:please|pls|as well|too|again|first|now|thanks))*[\s.!?\\]*"
_NEGATION = r"(?:don'?t|do not|never|stop|avoid|no need (?:to|for)|no more|no) "
_PERMISSION = r"(?:you (?:can|may)|feel free to|it'?s (?:fine|ok|okay) to) (?:now )?"
# These are the person's approval, or concern one task alone.
_NEVER_PASSED_ON = (
    r"\b(?:comm?it|push|merge|amend|deploy|release|publish|ship|tag)(?:s|e?d|ted|ing|ting)?\b|\bprs?\b|pull request"
    r"|\b(?:yet|for now|this time|today|worry|know|think|mind|care|understand|bother|idea|problem|longer)\b|://"
)
_CHORES = {
    "update": "update bump add write document regenerate generate sync refresh",
    "run": "run rerun re-run check verify",
    "use": "use prefer follow work do",
    "keep": "keep",
}
_VERBS = {verb: family for family, verbs in _CHORES.items() for verb in verbs.split()}
_WHOLE_JOBS = {"rebuild": "build", "build": "build", "retest": "test", "test": "test", "lint": "lint"}
_WHOLE_JOBS |= {"format": "format", "typecheck": "typecheck", "restart": "restart", "reinstall": "install"}
_KEPT_UP = r"changelog|version|test|doc|documentation|readme|changeset|translation|snapshot|spec|type|note|migration"
_IDLE_WORD = (
    r"an?|the|this|that|these|those|its?|my|our|your|their|them|all|any|some|to|of|in|on|for|with|at|by|from|as|is|be"
    r"|one|new|md|files?|up|so|edit|touch|modify|change|(?:any|every)?thing|"
)


class Request(NamedTuple):
    quote: str
    verb: str
    """Its family, or empty for a request with none, such as "and the changelog"."""
    topic: tuple[str, ...]
    stance: str = "for"
    """`for`, `against`, or `allowed`, which only takes an `against` back."""

    def is_about_the_same(self, other: "Request") -> bool:
        fewer, more = sorted((set(self.topic), set(other.topic)), key=len)
        is_within = fewer <= more and (len(fewer) > 1 or fewer == more or bool(re.fullmatch(_KEPT_UP, min(fewer))))
        return is_within and (self.verb == other.verb or not (self.verb and other.verb))


@lru_cache(maxsize=256)  # each message is compared with those before it
def requests_in(message: str, opens_session: bool = False) -> tuple[Request, ...]:
    """The first words of a session are its task, which is asked once, unless they forbid something."""
    if len(message) > _LONGEST_MESSAGE or "```" in message:
        return ()
    clauses = [clause for clause in re.split(_BREAKS, message.replace("’", "'")) if clause.strip()]
    found = ((place, request) for place, clause in enumerate(clauses) for request in _read(clause.strip()))
    return tuple(request for place, request in found if place or not opens_session or request.stance != "for")


def _read(clause: str) -> Iterator[Request]:
    parts = re.fullmatch(f"(?i)({_OPENING})(.*?){_ENDING}", clause) if len(clause) <= _LONGEST_REQUEST else None
    if parts is None or re.search(_NEVER_PASSED_ON, clause.lower()):
        return
    quote = parts[2]
    if quote.count("(") != quote.count(")"):  # a piece of an aside
        return
    stance = re.match(f"({_NEGATION})|{_PERMISSION}", quote.lower())
    first, *rest = re.findall(r"[\w-]+", quote.lower()[stance.end() if stance else 0 :]) or [""]
    verb = _VERBS.get(first) or _VERBS.get(first.removesuffix("ing")) or _VERBS.get(first.removesuffix("ing") + "e", "")
    topic = _topic(rest if verb else [_WHOLE_JOBS.get(first, first), *rest])
    if not 0 < len(topic) <= _MOST_TOPIC_WORDS:
        return
    if stance:
        if stance[0] != "no " or len(topic) > 1:
            yield Request(quote, verb, topic, "against" if stance[1] else "allowed")
    elif first in _WHOLE_JOBS:
        yield Request(quote, "run", topic)
    elif verb and _is_a_chore(first, rest, topic):
        yield Request(quote, verb, topic)
    elif quote != clause.rstrip(".!?") and re.fullmatch(
        f"(?i)(?:the |an? )?@?(?:{_KEPT_UP})(?:s|\\.md| entry)?", quote
    ):
        yield Request(f"and {quote}", "", topic)


def _is_a_chore(first: str, rest: list[str], topic: tuple[str, ...]) -> bool:
    """Adding tests is one, and adding a button is a task. So is "do it in a worktree", but not "do we"."""
    if first in ("add", "write", "generate", "check", "verify"):
        return any(re.fullmatch(_KEPT_UP, word) for word in topic)
    if first in ("do", "work"):
        return "in" in rest[:2]
    return first in _VERBS and topic != ("going",)


def _topic(words: list[str]) -> tuple[str, ...]:
    parts = (part for word in words for part in word.split("-") if not re.fullmatch(_IDLE_WORD, part))
    return tuple(sorted({part.removesuffix("s") for part in parts}))
