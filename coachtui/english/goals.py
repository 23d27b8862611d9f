"""The tests and checks that a request wants to see passing."""

import re
from collections.abc import Iterator, Sequence

from coachtui.english.clauses import describes, finds, read_list, starts
from coachtui.english.habits import PASSES, THE_TESTS
from coachtui.english.programs import is_known, read_command
from coachtui.english.sentences import unmask
from coachtui.steps.commands import BUILD, LINT, TESTS, TYPES

_GOAL = r"(?:make sure|be sure|ensure|verify|confirm|check|make|get|turn|keep(?! \w+ing )|i (?:need|want))(?: that)? "
_DONE_WHEN = (
    r"(?:it's|it is|you're|you are|the task is|this is) (?:only )?(?:done|finished|complete) (?:only )?(?:when|once) "
)
_STATE = rf"{PASSES}| (?:to pass|passing|working(?= again|$)|(?:back )?(?:to )?green)\b"
_MUST = (
    r" (?:must|should|needs? to|ha(?:s|ve) to)(?: all| still)? (?:pass|succeed|(?:be|stay|go) (?:green|clean"
    r"|passing))\b"
)
_ONLY_THEN = (
    r",? (?:before (?!you(?:'re| are)? (?:fin|done|stop)|fin)|prior|if|when (?!you)|on |in ci|without (?!\w+ing)"
    r"|regardless|but (?:it|they|\w+s)\b)"
)
_FIX_THE_TESTS = (
    r"(?:fix|repair|sort out|resolve) (?:(?:all|the|these|those|this|my|our|any|two) )*(?:tests$|test failures?\b"
    r"|(?:failing|broken|red) (?:\w+ )?(?:tests?|specs?|examples|suite)\b)"
)
_FIX_THEM = (
    r"(?:fix|repair|sort)(?:$| (?:them|it|that|those|this)\b(?!.*\blater)| .{1,30} so (?:that )?(?:it|they) pass)"
    rf"|(?:get|make|turn) (?:them|it|those)(?:{_STATE})"
)
_DEMANDS_GREEN = (
    r"\b(?:so|unless|until|till|provided|as long as|needs?|wants?|expects?|requires?|aim|goal|leaving|get)\b"
    r"[\w' ]{0,30} (?:tests?|specs?|suite|ci)\b[\w' ]{0,20} (?:pass(?:es|ing)?|green|succeeds?|go(?:es)? through"
    r"|working)"
    r"(?=$|[,;:)]| (?:again|too|as well|at the end|before the|first|and|when you))"
)
_NO_DEMAND = (
    r"(?:n't|\bnot|\bno) (?:need|expect|require|want|have to)|\b(?:later|if|would|used to|should(?:n't| not)|never)\b"
    r"|\b(?:commit|push|deploy|job|hook|workflow|pipeline|badge)|^(?:i|we) \w+ed\b"
)
_IS_RED = r" (?:(?:is|are|went|started|keeps?) (?:now |still )?(?:failing|red|broken)|fails?|broke)\b"


def demands_green_tests(sentence: str) -> bool:
    """Whether the words for a demand, for tests and for passing come together, however the sentence is built.

    Reading too much here costs little: it shows only at a finish that keeps quiet about red tests.
    """
    return finds(_DEMANDS_GREEN, sentence) is not None and not finds(_NO_DEMAND, sentence)


def wanted_green(clause: str, earlier: Sequence[str]) -> Iterator[str]:
    """Patterns of `commands`. The `earlier` words may say what "them" are in "get them passing"."""
    if starts(_FIX_THE_TESTS, clause):
        yield TESTS
    elif starts(_FIX_THEM, clause):
        yield from (pattern for words in earlier for pattern in _reported_red(words))
    goal = starts(f"{_GOAL}|{_DONE_WHEN}", clause)
    if goal is None and not describes(clause):
        goal = finds(r" (?:so(?: that)?|until|such that|(?:to|and) (?:make|get)) ", clause)
    body = clause[goal.end() :] if goal else clause
    said = finds(f"{_STATE}|{_MUST}" if goal else _MUST, body)
    if said and not starts(_ONLY_THEN, body[said.end() :]):
        yield from _checks_named(body[: said.start()])


def _reported_red(words: str) -> list[str]:
    if starts(
        r"(?:there(?:'s| is| are)|we have|i have) (?:\w+ ){0,2}(?:failing|broken|red) (?:tests?|specs?)\b", words
    ):
        return [TESTS]
    red = finds(_IS_RED, words)
    return _checks_named(words[: red.start()]) if red else []


def _checks_named(subject: str) -> list[str]:
    if re.fullmatch(r"`?(?:\S*/)?(?:test_|Test(?!s$))\S+", unmask(subject)):
        return [TESTS]
    patterns, left = read_list(subject, read_command)
    if patterns and not left and all(map(is_known, patterns)):
        return [pattern for pattern in patterns if not pattern.startswith("tool:")]
    if starts(r"the (?:build|linter|lint|type ?check\w*)$", subject):
        return [BUILD if "build" in subject else LINT if "lint" in subject else TYPES]
    return (
        [TESTS]
        if starts(rf"(?:{THE_TESTS}(?: (?:in|under|for) \S+)?|everything in (?:test|spec)s?/?|ci)$", subject)
        else []
    )
