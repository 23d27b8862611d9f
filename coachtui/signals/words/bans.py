"""Rules that forbid: "never push", "leave vendor/ alone", "only edit src/"."""

from collections.abc import Iterator

from coachtui.signals.words.clauses import describes, finds, has_any, is_task, openings, read_list, starts
from coachtui.signals.words.deeds import CHANGE, FOLLOWING, Deed, read_deeds
from coachtui.signals.words.drafts import draft
from coachtui.signals.words.limits import read_limits
from coachtui.signals.words.paths import EVERYTHING
from coachtui.signals.words.places import read_place, read_places
from coachtui.signals.words.pronouns import with_pronoun_resolved
from coachtui.signals.words.rule import Rule

NEGATION = (
    r"(?:(?:we |you |(?:the )?(?:agents?|assistant|claude|codex) )?(?:do not|don'?t|never|must(?: not|n't| never)"
    r"|should(?: not|n't| never)|shall not)|you (?:may not|cannot|can't)|(?:you(?: are|'re) not|you aren't) "
    r"(?:allowed |permitted )?to|you(?: are|'re) (?:forbidden|prohibited) (?:to|from)|avoid|refrain from|stop|quit"
    r"|(?:try )?(?:not|never) to|not(?= \w+ (?:`|the|any|it))|under no circumstances(?: should you| may you)?"
    r"|i (?:don't|do not|never) want you(?: to)?|i'd (?:rather|prefer) you (?:didn't|not|don't)|hold off on"
    r"|it is (?:forbidden|not allowed) to|no more)(?:,? ever,?|, under any circumstances,)?"
    r"(?: (?:try|attempt) to| do (?:this|these|any of these|(?:any of )?the following)(?=:))?:? "
)
LABEL = (
    r"(?:(?:strictly )?(?:forbidden|banned|prohibited|disallowed|not allowed)|don'ts|things (?:to avoid|not to do|you "
    r"must not do)|what not to do|(?:commands|things) (?:to )?never (?:to )?(?:run|do)|commands to avoid"
    r"|(off[- ]limits|protected|read[- ]only|hands off|files (?:you must not|not to|to never) \w+))"
    r"(?: (?:commands?|actions?|operations?|files?|paths?|folders?|directories|areas))?(?: \([^()]*\))?: "
)
_ALONE = r" (?:alone|untouched|unchanged|unmodified|intact|be\b|(?:exactly )?as (?:is|it is|they are))"
_NOT_TO_BE = r" (?:(?:must|should|may|shall|can)(?: not|n't|not| never)|(?:is|are) (?:not|never) to) be "
_SUBJECT_RULES = (
    (rf"{_NOT_TO_BE}(?:modified|edited|changed|touched|altered|overwritten|updated|hand-edited)(?: or \w+ed)?", ""),
    (rf"{_NOT_TO_BE}(?:deleted|removed)", "delete"),
    (r" (?:must|should|has to|have to|needs? to) (?:stay|remain|be left)" + _ALONE, ""),
    (r" (?:is|are) (?:strictly )?(?:off[- ]limits|frozen|out of bounds|not yours to \w+)", ""),
    (r" (?:is|are) read[- ]only(?=$| for (?:you|this)|;|:| - | ?—|,? \(?(?:so )?(?:do|never|leave|please))", ""),
    (
        r" (?:is|are) (?:all )?(?:auto-?|machine-)?generated(?: code| files?)?(?=$|[;:]|, (?:so )?(?:do|never|edit"
        r"|leave))",
        "by hand",
    ),
)
_BANNED = rf"{_NOT_TO_BE}(?:run|used|executed|called|invoked)| (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited"
_BANNED += r"|off[- ]limits|not (?:allowed|permitted))"
_ONLY = (
    rf"(?:you (?:may|can) )?(?:only {CHANGE}|{CHANGE} only|only work (?:in|inside|within|under)|work only (?:in|inside)"
    r"|(?:keep|limit|restrict|confine) (?:all )?(?:your |the |any )?(?:changes|edits|work|yourself) (?:to|within|inside"
    r"|in|under)|stay (?:within|inside|in)|(?:all )?(?:changes|edits) (?:must|should) (?:stay|be limited|be confined) "
    rf"(?:to|within|inside|in|under)){FOLLOWING}"
)
_CUES = (
    "not|n't|dont|never|no |avoid|refrain|stop|quit|off|forbid|banned|prohibit|disallow|protect|only|leave|keep|stay"
    "|remain|left|limit|restrict|confine|frozen|bounds|generated|immutable|without|except|but|other than"
)
_UNSAID = r"(?:do not|don't|never) (?:edit|modify|touch|change)(?: (?:directly|manually|by hand))?$"


def read_bans(text: str, previous: str = "") -> Iterator[Rule]:
    """`previous` is the sentence before, where an "it" may find its meaning."""
    if not has_any(text, _CUES):
        return
    if label := starts(LABEL, text):
        yield from _listed(text[label.end() :], on_files=bool(label[1]))
    for before, clause in openings(text):
        earlier = before or previous
        if starts(_UNSAID, clause):
            yield from _forbidden(with_pronoun_resolved("edit it by hand", earlier))
        elif negation := starts(NEGATION, clause):
            said = with_pronoun_resolved(clause[negation.end() :], earlier)
            yield from _listed(said) if negation[0].endswith(": ") else _forbidden(said)
        elif starts(r"no (?!commit |push |merge )", clause) and not (before and describes(text)):
            if not finds(r"\byet\b|^no (?:changes|edits) (?:in|under|inside)|^no \S+\.\w", clause):
                yield from _forbidden(clause[3:])
        elif only := starts(_ONLY, clause):
            places, rest = read_places(clause[only.end() :])
            if places and EVERYTHING not in places and read_limits(Deed((EVERYTHING,), True), rest):
                yield draft("path", (EVERYTHING,), exceptions=tuple(places))
        elif only := starts(r"only (.+?) (?:may|can|should) be (?:changed|modified|edited|touched)$", clause):
            places, rest = read_places(only[1])
            if places and not rest:
                yield draft("path", (EVERYTHING,), exceptions=tuple(places))
        else:
            yield from _kept_away(with_pronoun_resolved(clause, earlier))
            yield from _as_subject(clause)
        yield from _done_without(clause)


def _done_without(clause: str) -> Iterator[Rule]:
    """In "fix it without touching the tests" the agent is to do without; in "let users do without", it is not."""
    without = finds(r",? without (?=\w+ing\b|any )", clause)
    if without is None or not is_task(clause):
        return
    task = clause[: without.start()]
    if not finds(
        r"\b(?:can|should|users?|possible|able|it (?:runs?|works?|installs?|builds?))\b|^(?:let|allow)|\b(?:gets?"
        r"|happens|occurs|when|that \w+s)\b(?<!^get)",
        task,
    ):
        earlier = "the tests are" if finds(r"\b(?:tests?|specs?)\b", task) else ""
        yield from _forbidden(with_pronoun_resolved(clause[without.end() :].removeprefix("any "), earlier))


def _forbidden(text: str) -> Iterator[Rule]:
    deeds, rest = read_deeds(text)
    for deed in deeds:
        # A limit belongs to the last deed, and to those like it: "never commit or push to main".
        shares = deed.on_files == deeds[-1].on_files
        yield from _rules(deed, rest if shares else "")


def _rules(deed: Deed, rest: str) -> Iterator[Rule]:
    limits = read_limits(deed, rest)
    if limits is None:
        return
    if deed.on_files:
        yield draft("path", limits.targets, exceptions=limits.exceptions, change=deed.change)
    else:
        yield draft(
            "order" if limits.first else "command",
            limits.targets,
            wanted=limits.first,
            exceptions=limits.exceptions,
            branches=limits.branches,
        )


def _listed(item: str, *, on_files: bool = False) -> Iterator[Rule]:
    """An item under a heading, which may lack its verb."""
    rules = [] if on_files else list(_forbidden(item))
    places, rest = read_places(item)
    if not rules and places and EVERYTHING not in places and (on_files or not places[0].startswith("@")):
        yield from _rules(Deed(tuple(places), True), rest)
    yield from rules or (_forbidden(item) if on_files and not places else ())


def _kept_away(clause: str) -> Iterator[Rule]:
    if treat := starts(r"(?:treat|consider) (.+?) (?:as )?(?:read[- ]only|frozen|off[- ]limits|immutable)", clause):
        places, left = read_places(treat[1])
        rest = left + clause[treat.end() :]
    elif (
        away := starts(
            rf"(?:you (?:can|may) |feel free to ){CHANGE} (?:any|every|what)\w+(?: \w+){{0,2}},? (?:except(?: for)?|but"
            r"|other than) ",
            clause,
        )
    ) or (away := starts(r"(?:(?:stay|keep) (?:out of|away from|clear of)|(?:keep your )?hands off(?: of)?) ", clause)):
        places, rest = read_places(clause[away.end() :])
        if not places:
            yield from _forbidden(clause[away.end() :])
    elif leave := starts(r"(?:leave|keep) ", clause):
        places, rest = read_list(clause[leave.end() :], read_place, ends=lambda rest: bool(starts(_ALONE, rest)))
        alone = starts(_ALONE, rest)
        places, rest = (places, rest[alone.end() :]) if alone else ([], rest)
    else:
        return
    if places:
        yield from _rules(Deed(tuple(places), True), rest)


def _as_subject(clause: str) -> Iterator[Rule]:
    if not finds(r" (?:is|are|must|should|may|shall|can|has|have|need)", clause):
        return
    if none := starts(
        r"(?:nothing|no files?)( (?:in|under|inside) .+?) (?:may|should|must|can|is to) (be .+|change)", clause
    ):
        clause = f"anything{none[1]} must not {'be changed' if none[2] == 'change' else none[2]}"
    if banned := finds(_BANNED, clause):
        deeds, left = read_deeds(clause[: banned.start()], "and|or")
        found = [rule for deed in deeds for rule in _rules(deed, left + clause[banned.end() :])]
        if found and not (finds("off.limits", banned[0]) and read_places(clause[: banned.start()])[0]):
            yield from found
            return
    for predicate, change in _SUBJECT_RULES:
        if said := finds(predicate, clause):
            places, left = read_places(clause[: said.start()])
            if places and not left and EVERYTHING not in places:
                rest = clause[said.end() :].removeprefix(" for you")
                by_hand = starts(r" (?:by hand|manually|directly)", rest)
                yield from _rules(Deed(tuple(places), True, "by hand" if by_hand else change), rest)
