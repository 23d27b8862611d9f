"""Rules that put something out of bounds without a "don't": "leave vendor/ alone", "only edit src/"."""

from collections.abc import Iterator

from coachtui.english.clauses import finds, has_any, read_list, starts
from coachtui.english.drafts import rules_against, rules_against_all
from coachtui.english.places import read_place, read_places
from coachtui.english.rule import Rule
from coachtui.english.verb_phrases import CHANGE, FOLLOWING, VerbPhrase, read_deeds
from coachtui.steps.paths import EVERYTHING

_ONLY = (
    rf"(?:you (?:may|can) )?(?:only {CHANGE}|{CHANGE} only|only work (?:in|inside|within|under)|work only (?:in|inside)"
    r"|(?:keep|limit|restrict|confine) (?:all )?(?:your |the |any )?(?:changes|edits|work|yourself) (?:to|within|inside"
    r"|in|under)|stay (?:within|inside|in)|(?:all )?(?:changes|edits) (?:must|should) (?:stay|be limited|be confined) "
    rf"(?:to|within|inside|in|under)){FOLLOWING}"
)
_AWAY = (
    r"(?:(?:stay|keep) (?:out of|away from|clear of)|(?:keep your )?hands off(?: of)?|(?:you can|you may|feel free to) "
    r"(?:edit|change|modify|touch) (?:any|every|what)\w+(?: \w+){0,2},? (?:except(?: for)?|but|other than)) "
)
_ALONE = r" (?:alone|untouched|unchanged|unmodified|intact|be\b|(?:exactly )?as (?:is|it is|they are))"
_NOT_TO_BE = r" (?:(?:must|should|may|shall|can)(?: not|n't|not| never)|(?:is|are) (?:not|never) to) be "
_BANNED = (
    rf"{_NOT_TO_BE}(?:run|used|executed|called|invoked)| (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited"
    r"|off[- ]limits|off the table|a no-go|a no-no|ruled out|not (?:allowed|permitted))"
)
# "Is read-only" and "is generated" also turn up in bug reports, where the sentence then goes on to the symptom.
_THEN_AN_ORDER = r"(?=$| for (?:you|this)|[;:]| - | ?—|,? \(?(?:so )?(?:do|never|leave|please|edit))"
_SAID_OF_FILES = (
    (rf"{_NOT_TO_BE}(?:modified|edited|changed|touched|altered|overwritten|updated|hand-edited)(?: or \w+ed)?", ""),
    (rf"{_NOT_TO_BE}(?:deleted|removed)", "delete"),
    (r" (?:must|should|has to|have to|needs? to) (?:stay|remain|be left)" + _ALONE, ""),
    (r" (?:is|are) (?:strictly )?(?:off[- ]limits|frozen|out of bounds|not yours to \w+)", ""),
    (rf" (?:is|are) read[- ]only{_THEN_AN_ORDER}", ""),
    (rf" (?:is|are) (?:all )?(?:auto-?|machine-)?generated(?: code| files?)?{_THEN_AN_ORDER}", "by hand"),
)
_NOTHING_IN = r"(?:nothing|no files?)( (?:in|under|inside) .+?) (?:may|should|must|can|is to) (?:be (.+)|change)"


def read_fences(clause: str) -> Iterator[Rule]:
    if has_any(clause, "only|keep|limit|restrict|confine|stay"):
        yield from _fenced_in(clause)
    yield from _kept_away(clause)
    if finds(r" (?:is|are|must|should|may|shall|can|has|have|need)", clause):
        nothing = starts(_NOTHING_IN, clause)
        said = f"anything{nothing[1]} must not be {nothing[2] or 'changed'}" if nothing else clause
        yield from list(_said_of_files(said)) or _said_of_deeds(said)


def _fenced_in(clause: str) -> Iterator[Rule]:
    if only := starts(_ONLY, clause):
        yield from rules_against(VerbPhrase((EVERYTHING,), True), f" except {clause[only.end() :]}")
    elif only := starts(r"only (.+?) (?:may|can|should) be (?:changed|modified|edited|touched)$", clause):
        yield from rules_against(VerbPhrase((EVERYTHING,), True), f" except {only[1]}")


def _kept_away(clause: str) -> Iterator[Rule]:
    if treat := starts(r"(?:treat|consider) (.+?) (?:as )?(?:read[- ]only|frozen|off[- ]limits|immutable)", clause):
        places, left = read_places(treat[1])
        rest = left + clause[treat.end() :]
    elif away := starts(_AWAY, clause):
        places, rest = read_places(clause[away.end() :])
        if not places:
            yield from rules_against_all(clause[away.end() :])
    elif leave := starts(r"(?:while )?(?:leav(?:e|ing)|keep(?:ing)?) ", clause):
        places, rest = read_list(clause[leave.end() :], read_place, ends=lambda rest: bool(starts(_ALONE, rest)))
        alone = starts(_ALONE, rest)
        places, rest = (places, rest[alone.end() :]) if alone else ([], rest)
    else:
        return
    if places:
        yield from rules_against(VerbPhrase(tuple(places), True), rest)


def _said_of_files(clause: str) -> Iterator[Rule]:
    for predicate, change in _SAID_OF_FILES:
        if said := finds(predicate, clause):
            places, left = read_places(clause[: said.start()])
            if places and not left and EVERYTHING not in places:
                rest = clause[said.end() :].removeprefix(" for you")
                by_hand = starts(r" (?:by hand|manually|directly)", rest)
                yield from rules_against(VerbPhrase(tuple(places), True, "by hand" if by_hand else change), rest)


def _said_of_deeds(clause: str) -> Iterator[Rule]:
    if banned := finds(_BANNED, clause):
        deeds, left = read_deeds(clause[: banned.start()], "and|or")
        for deed in deeds:
            yield from rules_against(deed, left + clause[banned.end() :])
