"""The files that a message gives the agent to work on, which frees them from a rule."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coachtui.english.clauses import finds, starts
from coachtui.english.places import read_place
from coachtui.english.rule import Rule
from coachtui.english.verb_phrases import CHANGE, DELETE
from coachtui.steps import paths

WORK = (
    r"(?:fix|add|write|create|implement|apply|adjust|correct|extend|rework|bump|regenerate|make|replace|set|put|upgrade"
    r"|resolve|(?:clean|tidy)(?: up)?|improve|simplify|translate|document|refresh|bring)"
)
_NEEDS_A_CHANGE = (
    r" (?:will |does |also )?(?:ha(?:s|ve) to|needs?(?: to)?|must|should|can|may) (?:also |now )?(?:be )?"
    r"(?:updat|chang|edit|modif|fix|regenerat|bump|adjust)"
    r"| (?:is|are|has|have) (?:now |the |an? )?(?:wrong|incorrect|outdated|out of date|stale|typos?)\b"
    r"| and (?:fix|change|update|correct|edit) (?:the|its?)\b"
)
_A_SLIP_IN = r"\b(?:typos?|mistakes?|merge conflicts?) in |^in (?=.* should (?:be|say|read) )"
# "Fix the failing tests in tests/" is done in the code.
_GETS_IT_GREEN = r"\b(?:pass|green|failing|broken (?:\w+ )?(?:test|spec|suite|example|build|ci)|sure|without)"


@lru_cache(maxsize=256)
def places_to_change(clause: str) -> Sequence[str]:
    """The files that a clause tells the agent to change."""
    if starts(r"(?:(?:add|write|create|extend) (?:[\w-]+ ){0,3}|cover .* with (?:an? )?)(?:tests?|specs?)\b", clause):
        return [paths.TEST_FILES, *_where(clause, "to|in|into|under")]
    verb = starts(rf"(?:{CHANGE}|{DELETE}|{WORK}) (?:(?:an?|some|new|more|another|one|two|few|that|this) )*", clause)
    if verb is None or (starts("make|fix", clause) and finds(_GETS_IT_GREEN, clause)):
        return []
    ways = "in|from" if starts(DELETE, clause) else "to|in|into|under|(?:wording|text|contents?) of"
    return read_place(clause[verb.end() :])[0] + _where(clause[verb.end() - 1 :], ways)


def _where(text: str, ways: str) -> list[str]:
    wanted = re.split(r"[,;]| but | without | not | to match | so ", text)[0]
    return [place for at in re.finditer(rf" (?:{ways}) ", wanted) for place in read_place(wanted[at.end() :])[0]]


@lru_cache(maxsize=256)  # asked again for every rule
def places_at_fault(sentence: str) -> Sequence[str]:
    """The files that a sentence finds in need of a change, however it is built: "a.sql has the wrong column"."""
    need, slip = finds(_NEEDS_A_CHANGE, sentence), finds(_A_SLIP_IN, sentence)
    words = sentence[: need.start()].split()[-3:] if need else []
    names = [" ".join(words[start:]) for start in range(len(words))] + ([sentence[slip.end() :]] if slip else [])
    return [place for name in names for place in read_place(name)[0]]


def frees(place: str, rule: Rule) -> bool:
    """Whether work on the place needs something that the rule protects."""
    if place == paths.EVERYTHING or any(_overlap(exception, place) for exception in rule.exceptions):
        return False
    return any(target == paths.EVERYTHING or _overlap(target, place) for target in rule.targets)


def _overlap(one: str, other: str) -> bool:
    if one.startswith("@") and other.startswith("@"):
        return one == other
    if other.startswith("@"):
        one, other = other, one
    by_name = one.startswith("@") and one[1:] in other.lower()
    return by_name or paths.covers(one, other) or (not one.startswith("@") and paths.covers(other, one))
