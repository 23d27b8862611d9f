"""A verb with its object: what a person forbids, allows, or puts in order."""

from typing import NamedTuple

from coachtui.english.clauses import ends_a_name, finds, starts
from coachtui.english.places import read_places
from coachtui.english.programs import is_also_a_word, is_known, read_commands
from coachtui.english.rule import READING
from coachtui.english.sentences import SPAN
from coachtui.steps import commands
from coachtui.steps.paths import EVERYTHING

CHANGE = (
    r"(?:modif(?:y|ying)|edit(?:ing)?|(?:hand|manually)[- ]edit(?:ing)?|chang(?:e|ing)|touch(?:ing)?|alter(?:ing)?"
    r"|updat(?:e|ing)|(?:re|over)writ(?:e|ing)|(?:writ(?:e|ing)|put(?:ting)?)(?: anything| (?:any )?files)? (?:to|in"
    r"|into)|(?:mess|tamper|fiddl)(?:e|ing)? with|refactor(?:ing)?|reformat(?:ting)?|patch(?:ing)?|weaken(?:ing)?"
    r"|go near|renam(?:e|ing)|mov(?:e|ing)|add to|(?:mak(?:e|ing) )?(?:any )?(?:changes|edits|modifications) (?:to|in"
    r"|under|inside))"
)
DELETE = r"(?:delet(?:e|ing)|remov(?:e|ing)|wip(?:e|ing)|eras(?:e|ing))"
_ONE_WAY_OF_EDITING = r"(?:re(?:writ|factor|format)\w*|weaken\w*|add to)"
_TAKES_AWAY = rf"(?:{DELETE}|renam\w+|mov\w+)"
FOLLOWING = r"(?: (?:any of )?(?:the following|these|this)(?: \w+)?(?=:))?:? "

_LOOK = r"(?:read(?:ing)?|open(?:ing)?|view(?:ing)?|look(?:ing)? (?:at|into|inside))"
_RUN = r"(?:re-?)?(?:run(?:ning)?|execut(?:e|ing)|invok(?:e|ing)|launch(?:ing)?)"
_USE = r"(?:us(?:e|ing)|call(?:ing)?|do(?:ing)?|start(?:ing)?|pass(?:ing)?|try(?:ing)?|trigger(?:ing)?)"
_WORK = (
    r"(?: (?:(?:any of )?(?:it|this|that|them)|anything|everything|(?:(?:the|your|any|these|my|a|all) )?"
    r"(?:changes?|code|work|commits?|branch(?:es)?|fix|results?)))?"
)
_MAKE = (
    r"(?:(?:mak|creat)(?:e|ing)|do(?:ing)?|open(?:ing)?|submit(?:ting)?|rais(?:e|ing)) (?:a |an |any |the )?(?:new )?"
)
_SOME = r"(?:a |an |any |the |all (?:the |of the )?|your |our )?"
_PACKAGES = r"(?:(?:new|extra|more|additional|other|external|third[- ]party|npm|python|pip|runtime) )*"
_PACKAGES += r"(?:dependenc(?:y|ies)|deps?|packages?|librar(?:y|ies)|libs|crates?|gems?)"
_FORCE = ("git push --force", "git push --force-with-lease")
_SKIP_HOOKS = ("git commit --no-verify", "git commit -n", "git push --no-verify")
_ACTS: tuple[tuple[str, tuple[str, ...]], ...] = (
    (rf"(?:{_MAKE}|{_USE} |git )?force[- ]?push(?:es|ing)?{_WORK}|push(?:ing)? with force", _FORCE),
    (rf"(?:{_MAKE})?(?:direct |git )?commit(?:s|ting)?{_WORK}", ("git commit",)),
    (r"work(?:ing)?(?= (?:directly )?on (?:the )?.?(?:main|master|\S+ branch))", ("git commit",)),
    (rf"(?:direct )?push(?:es|ing)?{_WORK}(?: up)?", ("git push",)),
    (rf"amend(?:s|ing)?(?: {_SOME}(?:\w+ )?commits?)?", ("git commit --amend",)),
    (rf"rebas(?:e|es|ing){_WORK}", ("git rebase",)),
    (r"pull(?:ing)?(?=,| or |$)", ("git pull",)),
    (r"reset(?=,| or |$)", ("git reset",)),
    (r"check ?out(?=,| or |$)", ("git checkout",)),
    (r"stag(?:e|ing) everything", ("git add --all", "git add .")),
    (rf"stag(?:e|ing){_WORK}(?! \S*[./`])", ("git add",)),
    (rf"stash(?:ing)?{_WORK}", ("git stash",)),
    (rf"merg(?:e|ing)(?: {_SOME}(?:prs?|pull requests?)|{_WORK})", ("git merge", "gh pr merge")),
    (rf"(?:{_MAKE})?hard[- ]resets?", ("git reset --hard",)),
    (r"rewrit(?:e|ing) (?:the )?(?:git |commit )?history", ("git rebase", "git commit --amend", *_FORCE)),
    (rf"(?:skip(?:ping)?|bypass(?:ing)?) {_SOME}(?:git |pre-commit |commit )?hooks?", _SKIP_HOOKS),
    (rf"{_MAKE}(?:prs?|pull requests?)", ("gh pr create",)),
    (rf"{_MAKE}branch(?:es)?", ("git checkout -b", "git switch -c")),
    (rf"{_MAKE}tags?|tag(?:ging)?(?: it| the release| a release)?", ("git tag",)),
    (r"(?:switch|chang)(?:e|ing)? branch(?:es)?", ("git switch", "git checkout -b")),
    (rf"publish(?:ing)?(?: the package|{_WORK})", ("npm publish", "pnpm publish", "cargo publish", "twine upload")),
    (
        rf"(?:add(?:ing)?|introduc(?:e|ing)|pull in|bring in) {_SOME}{_PACKAGES}|(?=new){_PACKAGES}",
        (commands.DEPENDENCY,),
    ),
    (rf"install(?:ing)? {_SOME}(?=new|extra|more|add|other){_PACKAGES}", (commands.DEPENDENCY,)),
    (rf"install(?:ing)? (?:anything(?: new)?|{_SOME}(?:{_PACKAGES}|software|tools))", (commands.INSTALL,)),
    (rf"{_RUN} (?:anything |commands |things )?(?:as root|with sudo)", ("sudo",)),
    (
        rf"{_RUN} (?:the )?(?:(?:full|whole|entire|complete) (?:test[- ]?)?suite|all (?:of )?(?:the )?tests)",
        (commands.SUITE,),
    ),
    (rf"{_RUN} {_SOME}(?:unit |existing |relevant )?(?:test[- ]?suite|tests|specs)", (commands.TESTS,)),
    (rf"{_RUN} {_SOME}lint(?:ers?|ing)?(?: checks?)?|lint(?:ing)?{_WORK}", (commands.LINT,)),
    (rf"(?:{_RUN} {_SOME})?type[- ]?check(?:er|s|ing)?", (commands.TYPES,)),
    (rf"{_RUN} {_SOME}formatter|format(?:ting)? (?:the|your) code", (commands.FORMAT,)),
    (rf"{_RUN} (?:a|the) build", (commands.BUILD,)),
    (rf"deploy(?:s|ing|ments?)?{_WORK}", (f"{commands.VERB}deploy",)),
    (
        rf"(?:{_RUN}|apply(?:ing)?) {_SOME}(?:database |db )?migrations?|migrat(?:e|ing)(?: the (?:db|database))?",
        (f"{commands.VERB}migrate", "alembic upgrade"),
    ),
    (rf"kill(?:ing)? {_SOME}(?:\w+ ){{0,2}}(?:process(?:es)?|servers?)|kill anything", ("kill", "pkill", "killall")),
)
_OPERATIONS = (
    "build rebuild reset clear clean flush wipe drop seed stop restart regenerate upgrade update publish deploy"
)
_SOMETHING_ELSE = (
    r"(?:commit|add|log|print|expose|share|create|read|open|hard-?code|leak|store|delete|remove|change|disable|skip)"
    r"(?: (?!or )[\w'-]+){0,3}(,? or |, )"
)

UNSEEN = "unseen"
"""A `change` that cannot be told from the edits that are still welcome: "don't refactor a.py"."""


class VerbPhrase(NamedTuple):
    targets: tuple[str, ...]
    on_files: bool = False
    change: str = ""


def read_deed(text: str) -> tuple[VerbPhrase | None, str]:
    """What the text starts by doing, and the rest of it."""
    if means := starts(
        rf"(?:deploy|release|migrate|publish|build|ship)\w*(?: \w+){{0,2}} (?:with|via|using) (?={SPAN})", text
    ):
        return read_deed("run " + text[means.end() :])
    if restart := starts(r"restart(?:ing)? (?!the |it\b|any)([a-z][\w-]+)", text):
        return VerbPhrase((f"{commands.VERB}restart {restart[1].lower()}",)), text[restart.end() :]
    if new := starts(r"(?:creat(?:e|ing)|add(?:ing)?) (?:any )?(?:new )?files|new files", text):
        where = starts(r" (?:in|under|to) ", text[new.end() :])
        places, rest = read_places(text[new.end() + where.end() :]) if where else ([EVERYTHING], text[new.end() :])
        return (VerbPhrase(tuple(places), True, "new"), rest) if places else (None, text)
    if outside := starts(r"(?:mak(?:e|ing) )?(?:any )?(?:changes|edits)(?= outside)", text):
        return VerbPhrase((EVERYTHING,), True), text[outside.end() :]
    for words, targets in _ACTS:
        if (act := starts(rf"(?:{words})\b", text)) and ends_a_name(text[act.end() :]):
            return VerbPhrase(targets), text[act.end() :]
    verb = rf"(?:{CHANGE}|{DELETE})"
    if verbs := starts(
        rf"(?:manually |directly |ever )?{verb}(?:(?:,? or |,? and |, |/)(?:{verb}|\w+)){{0,4}}{FOLLOWING}", text
    ):
        places, rest = read_places(text[verbs.end() :])
        if places:
            return VerbPhrase(tuple(places), True, _manner(verbs[0], text[: len(text) - len(rest)], rest)), rest
    if staging := starts(r"(?:commit(?:ting)?|check(?:ing)? in|stag(?:e|ing)) ", text):
        places, rest = read_places(text[staging.end() :])
        named = tuple(f"git add {place}" for place in places if not place.startswith("@") and place != "*")
        return (VerbPhrase(named), rest) if named else (None, text)
    if verb_found := starts(rf"(?:({_RUN})|{_USE}){FOLLOWING}(?:an? )?", text):
        run = bool(verb_found[1])
        patterns, rest = read_commands(text[verb_found.end() :], run=run)
        patterns = [pattern for pattern in patterns if run or pattern == "make" or not is_also_a_word(pattern)]
        return (VerbPhrase(tuple(patterns)), rest) if patterns else (None, text)
    patterns, rest = read_commands(text)
    if not patterns and (verb_found := starts(r"[a-z]+ (?=the )", text)):  # "reset the database with `rake db:reset`"
        patterns, rest = read_commands(text[verb_found.end() :])
        patterns = [pattern for pattern in patterns if " " in pattern and verb_found[0].strip() in _OPERATIONS.split()]
    return (VerbPhrase(tuple(patterns)), rest) if patterns and all(map(is_known, patterns)) else (None, text)


def read_look(text: str) -> tuple[VerbPhrase | None, str]:
    """The named files that the text starts by reading, alone or among other verbs: "read or edit .env"."""
    other = r"(?:,| or|, or) "
    verbs = starts(rf"(?:\w+{other}){{0,3}}?{_LOOK}(?:{other}\w+){{0,3}} (?:the contents? of )?", text)
    places, rest = read_places(text[verbs.end() :]) if verbs else ([], text)
    named = tuple(place for place in places if place != EVERYTHING and not place.startswith("@"))
    return (VerbPhrase(named, True, READING), rest) if named else (None, text)


def read_deeds(text: str, joined_by: str = "or|nor") -> tuple[list[VerbPhrase], str]:
    """The deeds in "a, b or c". One after a bare comma is a new order: "don't push, commit only"."""
    found: list[VerbPhrase] = []
    sure, after = 0, text
    rest, joined = text, True
    while True:
        deed, rest = read_deed(rest)
        if deed is None and joined_by == "or|nor" and (other := starts(_SOMETHING_ELSE, rest)):
            rest, joined = rest[other.end() :], "or" in other[1]
            continue
        if deed is None:
            return found[:sure], after
        found.append(deed)
        if joined:
            sure, after = len(found), rest
        separator = starts(rf"(,? (?:{joined_by}) | ?/ ?)|, ", rest)
        if separator is None:
            return found[:sure], after
        rest, joined = rest[separator.end() :], bool(separator[1])


def _manner(verbs: str, phrase: str, rest: str) -> str:
    if not finds(rf"\b(?!{_TAKES_AWAY}|{_ONE_WAY_OF_EDITING}){CHANGE}", verbs):
        return "delete" if finds(_TAKES_AWAY, verbs) else UNSEEN
    if starts(r"(?:\w+ ){1,3}(?:any|the) (?:source )?code$", phrase):
        return "code"
    if starts(r" (?:just |only )?to (?:make|get|force) [\w ]{1,30} (?:pass|green)", rest):
        return "to pass"
    if starts(r".*\b(?:existing|applied|old|original)\b", phrase):
        return "existing"
    by_hand = starts(r".*\b(?:hand|manually|directly|generated)\b(?!/)", phrase) or starts(
        r" (?:by hand|manually|directly)", rest
    )
    return "by hand" if by_hand else ""
