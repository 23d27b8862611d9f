"""Orders that forbid: "never push", "no new dependencies", "fix it without touching the tests"."""

from collections.abc import Iterator

from coachtui.english.clauses import describes, finds, has_any, is_task, openings, starts
from coachtui.english.drafts import rules_against, rules_against_all
from coachtui.english.fences import read_fences
from coachtui.english.negations import ASK_FIRST, LABEL, NEGATION
from coachtui.english.places import read_places
from coachtui.english.pronouns import with_pronoun_resolved
from coachtui.english.rule import Rule
from coachtui.english.verb_phrases import VerbPhrase
from coachtui.steps.paths import EVERYTHING, TEST_FILES

_CUES = (
    "not|n't|dont|never|no |no-|avoid|refrain|stop|quit|off|forbid|banned|prohibit|disallow|protect|ruled|only|leav"
    "|keep|stay|remain|left|limit|restrict|confine|frozen|bounds|generated|immutable|without|except|but|other than"
    "|before|first|locked|scope"
)
_NO_OBJECT = r"(?:do not|don't|never) (?:edit|modify|touch|change)(?: (?:directly|manually|by hand))?$"
# "No commits yet" and "no changes in a.py" report; "no commit it" has only lost its comma.
_NO_THAT_REPORTS = r"\byet\b|^no (?:(?:changes|edits) (?:in|under|inside)|\S+\.\w|commit |push |merge )"
_SOMEBODY_ELSE_ACTS = (
    r"\b(?:can|should|users?|possible|able|it (?:runs?|installs?|builds?|works))\b| (?:gets?|happens|occurs|when)\b"
    r"|\bthat \w+s\b(?! pass)"
)
_OTHER_WORDS = (
    (r"leave (?:\w+ ){1,2}(?:uncommitted|unstaged)", "commit"),
    (r"nothing (?:gets|is|may be|should be) committed", "commit"),
    (r"nothing (?:gets|is|may be|should be) pushed", "push"),
    (r"(?:make|create) no commits", "commit"),
    (r"commits (?:must|should|may) (?:not|never) (?:go|be made|land)", "commit"),
    (r"make no changes", "changes"),
)


def read_bans(text: str, previous: str = "") -> Iterator[Rule]:
    """`previous` is the sentence before, where an "it" may find its meaning."""
    if not has_any(text, _CUES):
        return
    if ": " in text and (label := starts(LABEL, text)):
        listed = _listed(text[label.end() :], on_files=bool(label["files"]))
        # Commands listed as read-only are the safe ones.
        yield from (rule for rule in listed if rule.kind == "path" or not starts("read", text))
    for before, clause in openings(text):
        earlier = before or previous
        if starts(_NO_OBJECT, clause):
            yield from rules_against_all(with_pronoun_resolved("edit it by hand", earlier))
        elif negation := starts(rf"{NEGATION}|{ASK_FIRST}", clause):
            said = with_pronoun_resolved(clause[negation.end() :], earlier)
            yield from _listed(said) if negation[0].endswith(": ") else rules_against_all(said)
        elif starts("no ", clause):
            reports = before and describes(text) and not text[len(before) :].lstrip(", ").startswith("so ")
            if not reports and not finds(_NO_THAT_REPORTS, clause):
                yield from rules_against_all(clause[3:])
        elif starts(r"(?:fix|change) the (?:code|source|implementation|bug), not the tests?$", clause):
            yield from rules_against(VerbPhrase((TEST_FILES,), True), "")
        else:
            yield from _in_other_words(clause)
            yield from read_fences(with_pronoun_resolved(clause, earlier))
        yield from _done_without(clause)


def _in_other_words(clause: str) -> Iterator[Rule]:
    for words, deed in _OTHER_WORDS:
        if has_any(clause, "leave|no|never") and (said := starts(words, clause)):
            yield from rules_against_all(deed + clause[said.end() :])


def _done_without(clause: str) -> Iterator[Rule]:
    """In "fix it without touching the tests" the agent is to do without; in "let users do without", it is not."""
    without = finds(r",? without (?=\w+ing\b|any )", clause)
    task = clause[: without.start()] if without else ""
    if without and is_task(task) and not finds(_SOMEBODY_ELSE_ACTS, task):
        earlier = "the tests" if finds(r"\b(?:tests?|specs?)\b", task) else ""
        yield from rules_against_all(with_pronoun_resolved(clause[without.end() :].removeprefix("any "), earlier))


def _listed(item: str, *, on_files: bool = False) -> list[Rule]:
    """An item under a heading, which may lack its verb. `on_files`: the heading speaks of files."""
    places, rest = read_places(item)
    named = places and EVERYTHING not in places and (on_files or not places[0].startswith("@"))
    of_files = list(rules_against(VerbPhrase(tuple(places), True), rest)) if named else []
    of_deeds = list(rules_against_all(item))
    return (of_files or of_deeds) if on_files else (of_deeds or of_files)
