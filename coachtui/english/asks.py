"""What a request wants to be true at its end: a file written, a check run, tests passing."""

import re
from collections.abc import Iterator

from coachtui.english.clauses import describes, finds, has_any, is_conditional, is_task, openings, starts
from coachtui.english.goals import demands_green_tests, wanted_green
from coachtui.english.habits import read_checks
from coachtui.english.negations import NEGATION
from coachtui.english.outputs import SOFTWARE, files_asked_for
from coachtui.english.programs import is_known, read_command
from coachtui.english.requirement import Requirement, RequirementKind
from coachtui.english.sentences import SPAN, unmask
from coachtui.steps.commands import LINT, SUITE, TESTS, TYPES, entities_of, is_of_kind
from coachtui.steps.entities import FINISH

_FINISHING = (
    r"(?:finish\w*|stop\w*|done|wrap\w* up|hand\w* (?:\w+ )?(?:back|over|off|in)|end\w* (?:your|the) turn|sign\w* off"
    r"|(?:call|declar|consider|mark|report|say|claim|tell)\w* [\w' ]{0,30}?(?:done|complete|finished|success|back)"
    r"|submit\w*(?! a)|complet\w+|return\w*|respond\w*|report\w*|answer\w*|repl(?:y|ying))"
    r"(?: (?:up|(?:a|the|any|your|each) \w+))?"
)
_AT_THE_END = (
    rf"(?:before|prior to) (?:you(?:'re| are)? )?{_FINISHING}"
    r"|(?:when|once|after) (?:you(?:'re| are| have|'ve)? )?(?:done|finish\w*)(?: (?:with|making) \w+(?: \w+)?)?"
    r"|at the (?:very )?end|(?:as (?:a|the|your) )?(?:last|final) step|afterwards|definition of done"
    r"|after (?:(?:you (?:make|change|edit)|making|each|every|any|all|your|the) ){1,3}(?:code )?"
    r"(?:changes?|edits?|anything|code|fix)"
)
_NOT_DONE_UNTIL = (
    r"(?:(?:don't|do not|never) (?:finish|stop|hand it (?:back|over)|(?:call it|say it's|say you're) done)"
    r"|(?:you(?:'re| are) not|you aren't|it(?:'s| is) not|it isn't) (?:done|finished)) (?:until|without|before|unless) "
    r"(?:you(?: have|'ve) )?"
)
_LAST = (
    r"(?:\b(?:then|finally|lastly),? (?=run `)|\band (?=run .* to (?:confirm|verify|check|make sure))"
    r"|\b(?:finish|end) (?:by|with) |\b(?:remember|forget|be sure|make sure) to (?=run ))"
)
_VERIFY = (
    r"(?:^|, | and | then )(?:please )?(?=(?:verify|validate|(?:double-|sanity-)?check|confirm|test)(?: \w+){0,3} "
    r"(?:with|using|by running) [`.])"
)
_INSISTS = r"\b(?:must|needs?|ha(?:s|ve) to|important|required|mandatory|please|want|expect|sure|always)\b"
_NOT_THE_AGENT = (
    r"\b(?:i(?:'ll| will| run| ran| usually| always| need to| can| have to)"
    r"|users?|ci|hook|pipeline|see|read|mention|step|add)\b"
)
_DEMONSTRATION = (
    r"\byou(?:'ll| will| should) (?:see|get|notice)|\breproduce|\bput the following|\bobserve\b|\bwhat i (?:do|did)\b"
)


def read_requirements(text: str, previous: str = "", *, manual: bool = False) -> Iterator[Requirement]:
    """In a `manual`, "create x, then run y" explains how a thing is done, and does not ask for it."""
    may_ask_for_files = not manual and has_any(unmask(text), ".|/") and not finds(_DEMONSTRATION, text)
    may_ask_for_green = has_any(text, "pass|green|succe|clean|exit|test|spec|fix")
    for before, clause in openings(text) if may_ask_for_files or may_ask_for_green else ():
        if starts(NEGATION, clause) or starts(r"no need|you (?:can|may|could)|feel free|optional|maybe", clause):
            break
        if may_ask_for_files and not (
            describes(before) or (finds(SOFTWARE, before) and not starts(_AT_THE_END, before))
        ):
            yield from (_requirement("file", path) for path in files_asked_for(clause))
        if may_ask_for_green and not finds(r"\bbefore (?:you )?(?:commit|push|merg|open)", text):
            green = wanted_green(clause, (before, previous))
            yield from (_requirement("check", pattern, must_pass=True) for pattern in green)
    if not manual and has_any(text, "test|spec|suite|ci") and demands_green_tests(text):
        yield _requirement("tests", TESTS, must_pass=True)
    if has_any(text, "`|run|pass|lint|check|green|./"):
        yield from _checks(text, previous, manual)


def _requirement(kind: RequirementKind, target: str, *, must_pass: bool = False) -> Requirement:
    if target in (TESTS, SUITE):
        target, kind = TESTS, "tests" if must_pass else "check"
    entities = (FINISH, *((f"path:{target}",) if kind == "file" else entities_of((target,))))
    return Requirement(kind, f"{kind}:{target}", "", False, entities, target, must_pass)


def _checks(text: str, previous: str, manual: bool) -> Iterator[Requirement]:
    when = finds(rf"\b(?:{_AT_THE_END})\b", text)
    if when:
        patterns = _at_the_end(text[: when.start()], text[when.end() :])
    elif gate := starts(_NOT_DONE_UNTIL, text):
        patterns = read_checks(text[gate.end() :])
    else:
        patterns = [] if manual or is_conditional(text) else _as_last_step(text) or _after_the_task(text, previous)
    must_pass = finds(r"\b(?:pass\w*|green|succeed\w*|clean|fix (?:any|all|what)\w*)\b", text) is not None
    for pattern in patterns:
        if not re.match(r"tool:|@verb|@install|@dep|git (?!diff|status)|gh ", pattern):
            yield _requirement("check", pattern, must_pass=must_pass)


def _at_the_end(before: str, after: str) -> list[str]:
    """The checks on either side of words such as "before you finish"."""
    if finds(NEGATION + r"(?!forget)|no need", before) or starts(
        r",? (?:only )?(?:if|unless) | (?:to|in|under) (?:the |`|\S+/)", after
    ):
        return []
    said = "" if finds(r"\b(?:run|pass|sure)", before) else after.lstrip(",: ")
    return read_checks(said or before.rstrip(", ")) or _quoted_commands(f"{before} {after}")


def _quoted_commands(text: str) -> list[str]:
    """The commands in backticks in a sentence that insists on something, however it is built."""
    if not finds(_INSISTS, text) or finds(rf"{_NOT_THE_AGENT}|{SOFTWARE}|\b(?:not|never|no|if|or)\b|n't", text):
        return []
    return [pattern for span in re.findall(SPAN, text) for pattern in read_command(span)[0] if is_known(pattern)]


def _as_last_step(text: str) -> list[str]:
    cue = finds(f"{_LAST}|{_VERIFY}", text)
    if cue is None or describes(text) or finds(rf"\b(?:if|when|before|after)\b|{SOFTWARE}", text[: cue.start()]):
        return []
    return [] if finds(_DEMONSTRATION, text) else read_checks(text[cue.end() :])


def _after_the_task(text: str, previous: str) -> list[str]:
    """A bare "run X" after the work itself asks for a check of it, if X is a check and not, say, some set-up."""
    if finds(rf"\b(?:if|when|before|first|see|repro\w*)\b|{SOFTWARE}", text):
        return []
    for before, clause in openings(text):
        if starts("run ", clause) and (is_task(before) or is_task(previous)):
            return [pattern for pattern in read_checks(clause) if _is_a_check(pattern)]
    return []


def _is_a_check(pattern: str) -> bool:
    by_name = re.search(r"test|lint|check|verify|validate|smoke|@suite|@types", pattern) is not None
    return by_name or any(is_of_kind(pattern, kind) for kind in (TESTS, LINT, TYPES))
