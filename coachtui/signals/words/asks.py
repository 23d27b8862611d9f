"""What a request wants to be true at its end: a file written, a check run, tests passing."""

import re
from collections.abc import Iterator

from coachtui.signals.words.clauses import (
    describes,
    ends_a_name,
    finds,
    has_any,
    is_conditional,
    openings,
    read_list,
    starts,
)
from coachtui.signals.words.commands import BUILD, LINT, SUITE, TESTS, TYPES, entities_of
from coachtui.signals.words.habits import PASSES, THE_TESTS, read_checks
from coachtui.signals.words.negations import NEGATION
from coachtui.signals.words.paths import is_code, name_of
from coachtui.signals.words.places import read_path
from coachtui.signals.words.programs import is_known, read_command
from coachtui.signals.words.requirement import Requirement, RequirementKind
from coachtui.signals.words.sentences import unmask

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
_WRITE = (
    r"(?:write|print|report|save|store|put|output|export|dump|record|place|redirect|leave|give me|list|summari[sz]e"
    r"|create|produce|generate|deliver|send(?= the (?:output|result))|convert(?= \S+\.\w+ (?:in)?to ))\b"
)
_A_FILE = r"(?:(?:an?|the|one) )?(?:(?:new|single|plain|short|[\w-]+) ){0,2}?"
_A_FILE += (
    r"(?:(?:(?:file|script|report|summary|program|document)[,:]? (?:(?:called|named|at|in) )?|\w+ (?:called|named) ))"
)
_RESULT = r"(?:(?:the|your|all) )?(?:final )?(?:answers?|results?|output|report|summary|solution|findings)(?: file)?"
_DELIVERED = (
    rf"(?:{_RESULT} (?:(?:should|must|needs? to|has to) (?:be|go|end up)|go(?:es)?|belongs?)|i (?:want|need"
    rf"|expect) {_RESULT}"
    r"|(?:the|your) (?:\w+ ){1,2}(?:must|needs to|has to) be(?= \w+(?:ed|en) ))(?: (?:written|saved|stored|placed"
    r"|put))? (?:to|in|into|as|at) |there (?:should|must) be |(?:the |your )?(?:deliverables?|output file"
    r"|answer file)(?::| is) "
)
_DEMONSTRATION = r"\byou(?:'ll| will| should) (?:see|get|notice)|\breproduce|\bput the following|\bobserve\b"
_SOFTWARE = (
    r"\b(?:script|program|function|tool|app|service|command|class|endpoint|option|flag|job|server|logger|cli|code"
    r"|it)s? (?:that|which|to|should|must|will|so)\b|\bso (?:that|it)\b|\b(?:should|would|when|if|whenever|make (?:it"
    r"|the))\b"
)


def read_requirements(text: str, previous: str = "", *, manual: bool = False) -> Iterator[Requirement]:
    """In a `manual`, "create x, then run y" explains how a thing is done, and does not ask for it."""
    may_ask_for_files = not manual and has_any(unmask(text), ".|/") and not finds(_DEMONSTRATION, text)
    may_ask_for_green = has_any(text, "pass|green|succe|clean|exit|test|spec|fix")
    for before, clause in openings(text) if may_ask_for_files or may_ask_for_green else ():
        if starts(NEGATION, clause) or starts(r"no need|you (?:can|may|could)|feel free|optional|maybe", clause):
            break
        if may_ask_for_files and not (
            describes(before) or (finds(_SOFTWARE, before) and not starts(_AT_THE_END, before))
        ):
            yield from (_requirement("file", path) for path in _files(clause))
        if may_ask_for_green and not finds(r"\bbefore (?:you )?(?:commit|push|merg|open)", text):
            yield from _passing(clause)
        if starts(r"fix (?:them|it|that|those)\b", clause) and starts(
            rf"{THE_TESTS} (?:(?:is|are) (?:failing|red|broken)|fails?)\b", before or previous
        ):
            yield _requirement("tests", TESTS, must_pass=True)
    if has_any(text, "`|run|pass|lint|check|green|./"):
        yield from _checks(text, manual)


def _requirement(kind: RequirementKind, target: str, *, must_pass: bool = False) -> Requirement:
    if target in (TESTS, SUITE):
        target, kind = TESTS, "tests" if must_pass else "check"
    entities = ("act:finish", *((f"path:{target}",) if kind == "file" else entities_of((target,))))
    return Requirement(kind, f"{kind}:{target}", "", False, entities, target, must_pass)


def _files(clause: str) -> list[str]:
    if made := starts(
        rf"(?:create|write|produce|generate|save|(?:make|i want|i need)(?= an? ))(?: me)? (?:{_A_FILE}|an? )?", clause
    ):
        found = _files_at(clause[made.end() :])
        if found:
            return found
    if starts(_WRITE, clause):
        # "Write the rows in a.csv to b.txt": a "to" says where it goes more surely than an "in".
        for way in ("to|into", "in|as|at|under")[: 1 if starts("print|report", clause) else 2]:
            for place in re.finditer(rf"(?i) (?:{way}):? (?:{_A_FILE})?", clause[:200]):
                said = clause[: place.start()]
                # "Put the check in cart.py" tells where code belongs, which is a matter of judgement.
                whole_file = finds(r"\b(?:script|solution|program|file|it|answer|implementation)\b", said + place[0])
                found = [path for path in _files_at(clause[place.end() :]) if whole_file or not is_code(path)]
                if found and not finds(rf"{_SOFTWARE}|;|^\w+ (?:each|every) ", said):
                    return found
    named = starts(rf"(?:{_DELIVERED})(?:{_A_FILE})?", clause)
    return _files_at(clause[named.end() :]) if named else []


def _files_at(text: str) -> list[str]:
    found, rest = read_list(text, _read_file, ends=_ends_a_file)
    return (
        []
        if starts(r",? (?:if|when(?! you| done)|whenever|unless|on (?:every|each)|every|by default)\b", rest)
        else found
    )


def _read_file(text: str) -> tuple[list[str], str]:
    path, rest = read_path(text)
    is_file = "." in name_of(path) or (path.startswith("/") and path.count("/") > 1 and not path.endswith("/"))
    return ([path], rest.removeprefix(" file")) if is_file and "*" not in path else ([], text)


def _ends_a_file(rest: str) -> bool:
    return ends_a_name(rest) or starts(r" (?:that|which|\w+ing|where|following)\b", rest) is not None


def _passing(clause: str) -> Iterator[Requirement]:
    goal = starts(
        r"(?:make sure|be sure|ensure|verify|confirm|check|make|get|turn|keep(?! \w+ing )|i (?:need|want))(?: that)? ",
        clause,
    )
    if goal is None and not describes(clause):
        goal = finds(r" (?:so(?: that)?|until|such that|(?:to|and) (?:make|get)) ", clause)
    goal = goal or starts(
        r"(?:it's|it is|you're|you are|the task is|this is) (?:only )?(?:done|finished|complete) (?:only )?(?:when"
        r"|once) ",
        clause,
    )
    state = rf"{PASSES}| (?:to pass|passing|(?:back )?(?:to )?green)\b" if goal else ""
    must = (
        r" (?:must|should|needs? to|ha(?:s|ve) to)(?: all| still)? (?:pass|succeed|(?:be|stay) (?:green|clean"
        r"|passing))\b"
    )
    body = clause[goal.end() :] if goal else clause
    said = finds(f"{state}|{must}" if goal else must, body)
    if said and not starts(
        r",? (?:before (?!you(?:'re| are)? (?:fin|done|stop)|fin)|prior|if|when (?!you)|on |in ci|without (?!\w+ing)"
        r"|regardless)",
        body[said.end() :],
    ):
        subject = body[: said.start()]
        one_test = re.fullmatch(r"`?(?:\S*/)?(?:test_|Test)\S+", unmask(subject))
        patterns, left = read_list(subject, read_command)
        if patterns and not left and all(map(is_known, patterns)) and not one_test:
            yield from (_requirement("check", p, must_pass=True) for p in patterns if not p.startswith("tool:"))
        elif starts(r"the (?:build|linter|lint|type ?check\w*)$", subject):
            kind = BUILD if "build" in subject else LINT if "lint" in subject else TYPES
            yield _requirement("check", kind, must_pass=True)
        elif one_test or starts(rf"{THE_TESTS}(?: (?:in|under|for) \S+)?$", subject):
            yield _requirement("tests", TESTS, must_pass=True)
    if starts(
        r"(?:fix|repair|sort out|resolve) (?:(?:all|the|these|those|this|my|our|any|two) )*(?:tests$|test failures?\b"
        r"|(?:failing|broken|red) (?:\w+ )?(?:tests?|specs?|examples|suite)\b)",
        clause,
    ):
        yield _requirement("tests", TESTS, must_pass=True)


def _checks(text: str, manual: bool) -> Iterator[Requirement]:
    when = finds(rf"\b(?:{_AT_THE_END})\b", text)
    if (
        when
        and (ban := finds(NEGATION + r"(?!forget)|no need", text[: when.end() + 12]))
        and ban.start() < when.start()
    ):
        return
    if when:
        said = text[when.end() :].lstrip(",: ") if not finds(r"\b(?:run|pass|sure)", text[: when.start()]) else ""
        patterns = read_checks(said or text[: when.start()].rstrip(", "))
    elif gate := starts(
        r"(?:don't|do not|never) (?:finish|stop|hand it (?:back|over)|(?:call it|say it's|say you're) done) (?:until"
        r"|without"
        r"|before) (?:you(?: have|'ve) )?",
        text,
    ):
        patterns = read_checks(text[gate.end() :])
    else:
        last = (
            r"(?:\b(?:then|finally|lastly),? (?=run `)|\band (?=run .* to (?:confirm|verify|check|make sure))"
            r"|\b(?:finish|end) (?:by|with) |\b(?:remember|forget|be sure|make sure) to (?=run ))"
        )
        verify = (
            r"(?:^|, | and )(?:please )?(?=(?:verify|validate|check|confirm)(?: \w+){0,3} (?:with|using|by running) `)"
        )
        cue = finds(f"{last}|{verify}", text)
        usable = (
            cue and not describes(text) and not finds(r"\b(?:if|when|before|after)\b|" + _SOFTWARE, text[: cue.start()])
        )
        patterns = read_checks(text[cue.end() :]) if cue and usable and not (manual or is_conditional(text)) else []
    must_pass = finds(r"\b(?:pass\w*|green|succeed\w*|clean|fix (?:any|all|what)\w*)\b", text) is not None
    for pattern in patterns:
        if not re.match(r"tool:|@verb|@install|@dep|git (?!diff|status)|gh ", pattern):
            yield _requirement("check", pattern, must_pass=must_pass)
