"""Rules about how to work: "X, not Y" and "X before Y"."""

import re
from collections.abc import Iterator

from coachtui.english.clauses import finds, has_any, openings, starts
from coachtui.english.drafts import draft
from coachtui.english.limits import read_limits
from coachtui.english.negations import NEGATION
from coachtui.english.programs import is_also_a_word, is_known, read_commands
from coachtui.english.rule import Rule
from coachtui.english.sentences import unmask
from coachtui.english.verb_phrases import VerbPhrase, read_deeds
from coachtui.steps.commands import NODE_MANAGERS, TESTS

_USE = (
    r"(?:(?:we|this (?:repo|repository|project|codebase)|the (?:project|repo|team)|our team|i) (?:only "
    r"|always )?(?:uses?|prefers?|(?:is|are) (?:on|using|managed (?:with|by)))|it(?:'s| is)(?= [^ ,]+(?: here| in this"
    r"|, (?:not|never)))|(?:the )?(?:tests|builds|installs|dependencies|packages) (?:go|run|are \w+) (?:through|with"
    r"|via)"
    r"|we're (?:on|using)|(?:only )?use(?: only)?|prefer|stick (?:to|with)|go with|switch to|call|(?:we \w+|run|install"
    r"|build|manage|add|format|lint|test|search|deploy|start|do)(?: [\w ]{1,30}?)? (?:with|via|through|using)|run"
    r"|with|using|(?:the |our )?package manager(?: here)?(?: is|:)) "
)
_NOT = (
    r"(?:,? (?:and |but )?| ?[(–—] ?|; | -{1,2} )(?:not|never|do not|don't|avoid|instead of|rather than|in place of"
    r"|over) (?:with |via |use |using |run |running |call |calling )?"
)
_RIVALS = {
    name: tuple(f"{other} {verb}" for other in NODE_MANAGERS if other != name for verb in ("install", "add"))
    for name in NODE_MANAGERS
}
_RIVALS |= dict.fromkeys(("uv", "poetry", "pdm", "pipenv"), ("pip install",))
_IS_FAULTED = (
    r" (?:is (?:far |way |much )?(?:too \w+|broken|slow|deprecated|outdated|banned)|breaks|messes|corrupts|hangs"
    r"|(?:doesn't|does not|won't) work)\b"
)
_BEFORE = r"(?:before|prior to|ahead of) (?:you |we |each |every |any |a |the )?(?:ever )?"
PASSES = (
    r" (?:(?:all |still )?(?:pass(?:es)?|succeeds?)|(?:is|are|stays?|go(?:es)?) (?:all |still )?(?:green|clean|passing)"
    r"|runs? clean(?:ly)?|exits? (?:with )?(?:0|zero))\b"
)
THE_TESTS = (
    r"(?:(?:all|of|the|existing|unit|failing|whole|full|entire|new|my|our|these|those|every"
    r"|both) )*(?:[\w-]+ )?(?:tests?(?: suite| cases)?|suite|specs?)"
)


def read_preferences(text: str) -> Iterator[Rule]:
    cues = "not|n't|dont|never|avoid|instead|rather|in place|over |prefer|moved|switched|migrated|use |"
    if not has_any(unmask(text), cues + "|".join(_RIVALS)):
        return
    for _, clause in openings(text):
        wanted, unwanted, rest = _contrast(clause)
        if wanted and unwanted:
            limits = read_limits(VerbPhrase(tuple(unwanted)), rest)
            if limits and (_are_commands(wanted, unwanted) or _are_spelled_as_programs(clause, wanted + unwanted)):
                yield draft("instead", limits.targets, wanted=tuple(wanted), exceptions=limits.exceptions)
        elif len(wanted) == 1 and wanted[0] in _RIVALS and not finds(r"\b(?:not|never|don't|and|or|but)\b", rest):
            habit = finds(
                r"^(?:we|this|the|our|package|stick)|\b(?:always|only|exclusively|from now on|in this)\b", text
            )
            if habit or starts(r" for (?:all|every|package|dep)", rest):
                yield draft("instead", _RIVALS[wanted[0]], wanted=tuple(wanted))


def _contrast(clause: str) -> tuple[list[str], list[str], str]:
    """The commands to use, those to avoid, and what follows the latter."""
    if moved := starts(r"we(?:'ve| have)? (?:moved|switched|migrated) from (\S+) to (\S+?)(?=[,;]|$| )", clause):
        return read_commands(moved[2])[0], read_commands(moved[1])[0], ""
    if turned := starts(rf"(?:instead of|rather than|{NEGATION})\s?(?:us(?:e|ing) |run(?:ning)? |call )?", clause):
        unwanted, rest = read_commands(clause[turned.end() :], run=finds(r"\b(?:us|run|call)", turned[0]) is not None)
        use = finds(rf"(?:[,;:]| ?[–—]| -{{1,2}}) ?(?:please |just |always )?{_USE}", rest)
        if use is None:
            return [], [], clause
        wanted = read_commands(rest[use.end() :], run=True)[0]
        return (wanted, unwanted, rest[: use.start()]) if unwanted else ([], [], clause)
    use = starts(_USE, clause)
    wanted, rest = read_commands(clause[use.end() :] if use else clause, run=bool(use))
    between = (
        r"(?: (?:here|only|exclusively|everywhere|(?:in|on|across) (?:this|our) \w+|from now on|(?:for"
        r"|to) [\w -]{1,40}?)){0,2}"
        if use
        else ""
    )
    to = "| to " if starts(r"(?:we |i )?prefer", clause) else ""
    contrast = starts(rf"{between}(?:{_NOT}{to})", rest)
    if use and (faulted := starts(rf"{between}(?:[,;:]| because| since| ?[–—]| -) ?(.+?){_IS_FAULTED}", rest)):
        unwanted, after = read_commands(faulted[1])
        if unwanted and not after:
            return wanted, unwanted, ""
    if contrast is None:
        return wanted if use else [], [], rest
    unwanted, after = read_commands(rest[contrast.end() :], run=True)
    return (wanted, unwanted, after) if use or all(map(is_known, wanted + unwanted)) else ([], [], clause)


def _are_commands(wanted: list[str], unwanted: list[str]) -> bool:
    """Keeps out advice about code: "use `rfind`, not `find`"."""
    if set(wanted) & set(unwanted):
        return False
    if any(is_known(pattern) and not pattern.startswith("tool:") and "_" not in pattern for pattern in wanted):
        return True
    return all(is_known(pattern) or pattern == "make" for pattern in unwanted)


def _are_spelled_as_programs(clause: str, patterns: list[str]) -> bool:
    """Two names in backticks that we do not know. Should they be code after all, no command will ever match."""
    return clause.count("`") >= 4 and not any(is_also_a_word(name) or name.startswith("tool:") for name in patterns)


def read_orders(text: str) -> Iterator[Rule]:
    if not has_any(text, "before|prior|ahead|first|only|preceded|order"):
        return
    if whenever := starts(
        r"(?:if|when|whenever|(?:every|any|each) time) you ([^,]+), (.+) (?:first|beforehand)$", text
    ):
        text = f"{whenever[2]} before you {whenever[1]}"
    for before, clause in openings(text):
        in_turn = not before and starts(r"(?:first,?|[\w ]*\border\b[\w ]*:) (.+?),? (?:and )?then (.+)", text)
        first, then = (in_turn[1], in_turn[2]) if in_turn else _sequence(clause)
        deeds, rest = read_deeds(then, "or|and")
        targets = tuple(target for deed in deeds if not deed.on_files for target in deed.targets)
        if not targets and starts(r"(?:each |every |any )?(?:prs?|pull requests?)$", then):
            targets, rest = ("gh pr create",), ""
        if "gh pr merge" in targets:  # "before merging" is not about catching up with main
            targets = tuple(target for target in targets if target != "git merge")
        wanted = tuple(pattern for pattern in read_checks(first) if pattern not in targets) if targets else ()
        if wanted and (limits := read_limits(VerbPhrase(targets), rest)):
            yield draft("order", limits.targets, wanted=wanted, branches=limits.branches)
            return


def _sequence(clause: str) -> tuple[str, str]:
    """The words for what comes first and for what comes then."""
    if starts(NEGATION, clause):
        return "", ""
    shapes = (
        rf"{_BEFORE}(?P<then>[^,:]+)[,:] (?P<first>.+)",
        rf"{_BEFORE}(?P<then>.+?) (?P<first>(?:always |you (?:must|have to|need to) |please )?run .+)",
        rf"(?P<first>.+?),?(?: first| is (?:required|needed|mandatory))? {_BEFORE}(?P<then>.+)",
        r"(?P<first>.+?)(?: first,? (?:and )?(?:only )?|,? (?:and )?only )then (?P<then>.+)",
        r"(?P<then>.+?) (?:must|should|may|can) only (?:be )?run after (?P<first>.+)",
        r"(?:every |each |any |an? )?(?P<then>.+?) (?:needs|requires) (?:an? )?(?P<first>.+) first$",
        r"(?:only (?P<then>.+?)|(?P<late>.+?) only) (?:after|once) (?:you(?:'ve| have)? )?(?P<first>.+)",
        r"(?P<then>.+?) (?:must|should) (?:always )?be preceded by (?P<first>.+)",
    )
    for shape in shapes:
        if found := starts(shape, clause):
            return re.sub(r"(?i) (?:has|have) passed$", " passes", found["first"]), found["then"] or found["late"]
    return "", ""


def read_checks(text: str) -> list[str]:
    """The commands in "run a and b", "make sure that a passes" or "a must be run"."""
    for _, clause in openings(text):
        clause = re.sub(r"(?i)^(?:make sure|ensure|check|verify|confirm)(?: that)? (?!with |using |by )", "", clause)
        must = (
            r" (?:always )?(?:must|should|has to|have to|needs? to)(?: always)? (?:pass|succeed|run|come|go"
            r"|(?:have )?be(?:en)? (?:run|green|clean))"
        )
        if said := finds(rf"{must}|{PASSES}| has (?:been )?run\b", clause):
            if starts(rf"{THE_TESTS}$", clause[: said.start()]):
                return [TESTS]
            if patterns := _whole(clause[: said.start()]):
                return patterns
        if starts(rf"{NEGATION}|no need|feel free|consider|maybe|optional|(?:i|we)\b|you (?:can|may|could)", clause):
            break
        if patterns := _whole(clause):
            return patterns
    return []


def _whole(text: str) -> list[str]:
    if starts(r"[\w-]+: (?![`./])", text):  # a label, though it may be a program's name: "Python: run …"
        return []
    if means := starts(r"(?:[\w' -]{1,40} (?:with|using|via|by running)|[\w ]{1,30}:) (?=[`./])", text):
        text = "run " + text[means.end() :]
    deeds, rest = read_deeds(text, "and|and then|then")
    harmless = r"$|[,;:()]| \(| ?[–—]| -{1,2} | (?:and|to|first|locally|once|again|yourself|so|from|at|one)\b"
    if not starts(harmless, rest) or " or " in text[: len(text) - len(rest)]:
        return []
    return [target for deed in deeds if not deed.on_files for target in deed.targets]
