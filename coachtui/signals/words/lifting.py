"""Whether a later message takes back a rule, a requirement, or a fact of the environment."""

import re
from collections.abc import Iterator, Sequence

from coachtui.shell.command import Call
from coachtui.signals.words import paths
from coachtui.signals.words.bans import LABEL, NEGATION
from coachtui.signals.words.clauses import finds, openings, starts
from coachtui.signals.words.commands import DEPENDENCY, INSTALL, SUITE, TESTS, matches
from coachtui.signals.words.deeds import CHANGE, DELETE, Deed, read_deeds
from coachtui.signals.words.places import read_place
from coachtui.signals.words.pronouns import with_pronoun_resolved
from coachtui.signals.words.requirement import Requirement
from coachtui.signals.words.rule import Rule
from coachtui.signals.words.sentences import Sentence, sentences, unmask

_LEAVE = (
    r"(?:(?:yes|yeah|yep|sure|fine|great|good|alright)[, ]+|go ahead(?: and| with)?,? |feel free to |time to "
    r"|go on and "
    r"|(?:you|we) (?:can|may|could|(?:are|'re) (?:free|allowed|welcome|ok|good|clear) to) |you're (?:\w+ )?\w+ to "
    r"|it(?:'s| is) (?:now )?(?:ok|okay|fine|safe|alright) (?:now )?(?:for you )?to |(?:ok|okay|fine) to "
    r"|do (?!not )(?=\w+ )"
    r"|you have (?:my )?permission to |i(?:'m| am) (?:fine|ok|happy) (?:with|for) you (?:to )?|now |also |just "
    r"|please )*"
)
_IS_FINE = r" (?:is|are)(?: now)? (?:fine|ok|okay|allowed|permitted|fair game|editable|no longer \w+|not off.limits)"
_FORGET = (
    r"(?:forget(?: about)?|ignore|disregard|scratch|drop|never ?mind(?: about)?|cancel|lift|skip|no need (?:to|for)"
    r"|(?:you |i |we )?(?:don't|do not|no longer) (?:need|have|want)(?: to)?|don't (?:bother|worry)(?: with| about)?"
    r"|i take back|leave out)\b ?"
)
_THAT_RULE = r"(?:that|this|the|my|those|all)(?: \w+)? (?:rules?|restrictions?|constraints?|instructions?)|what i said"
_APPROVAL = (
    r"(?:yes|yep|yeah|ok|okay|sure|lgtm|approved|go ahead|go for it|do it|proceed|ship it|(?:looks|sounds) good)\b"
)
_WORK = r"(?:fix|add|write|create|implement|apply|adjust|correct|extend|rework|bump|regenerate|make|replace|port)"
_IMPLIED = {"gh pr create": ("git push", "git commit", "git checkout -b", "git switch -c"), "git push": ("git commit",)}
_SPOKEN = {"@tests": "tests?|specs?|suite", "@lint": r"lint\w*", "@types": r"type\w*", "@format": r"format\w*"}
_MENDED = (
    r"(?:re)?(?:installed|fixed|added|started|enabled|granted|set up|configured|renewed|refreshed|updated|upgraded"
    r"|rotated|stored|logged in(?:to)?|unblocked|sorted|put|built|created|allowed|gave you|ran .{0,30}install)"
)
_IS_THERE = (
    rf"(?:\b(?:i|we)(?:'ve| have)? |^(?:(?:ok|okay|done),? )?)(?:just |now |already )?{_MENDED}\b"
    r"|(?:\b(?:is|are|been|should be)|'s) (?:now |just )?(?:installed|available|up|running|back|fixed|working|there"
    r"|on (?:the |your )?path|enabled|ready|set up|renewed)\b|\bworks? (?:now|again)|\bnow (?:have|has|works)\b"
    r"|\byou (?:should )?have \S+ now"
)
_DOUBT = r"\b(?:not|never|still|if|once|when|until|whether|yet|will|going to|thought)\b|n't\b|'ll\b"
_RETRY = r"\b(?:try|run|give) (?:it |that )?(?:again|now|another)|\bretry\b|should work now|works now"
_UNNAMED = (
    r"^\w+(?:,|$)|\b(?:it|that|this|them|permissions?|access|credentials|token|path|sandbox|network|environment"
    r"|missing)\b"
)
_COMMON = (
    "verb",
    "git",
    "run",
    "make",
    "npm",
    "python",
    "the",
    "out",
    "app",
    "txt",
    "json",
    "src",
    "scripts",
    "tool",
    "tmp",
)


def lifts(text: str, rule: Rule) -> bool:
    """Whether the message permits, or asks for, the very thing that the rule forbids."""
    topic = rule.wanted if rule.kind == "order" else rule.targets
    for clause in _clauses(list(sentences(text))):
        if forget := starts(_FORGET, clause):
            rest = clause[forget.end() :]
            whole = starts(rf"(?:{_THAT_RULE})(?: (?:earlier|before|above))?(?:$|[,;:])", rest)
            about_a_rule = rule.kind == "order" or finds(r"\b(?:rule|restriction|said|told|ban|constraint)", rest)
            if (whole and not rule.standing) or (about_a_rule and _mentions(rest, topic)):
                return True
        elif rule.kind == "order":
            if (without := finds(r"\bwithout (.*)", clause)) and _mentions(without[1], topic):
                return not starts(NEGATION, clause)
        elif not starts(NEGATION, clause) and _permits(clause, rule):
            return True
    waits = finds(r"\b(?:yet|until|till|for now|before i|without (?:asking|my|checking)|first)\b", rule.quote)
    brief = (
        len(text) < 80
        and starts(rf"(?:(?:{_APPROVAL}|please|thanks|now|great)\W*)+$", text.strip())
        and finds(_APPROVAL, text)
    )
    return bool(brief and not rule.standing and rule.kind != "order" and (waits or _bans_all_changes(rule)))


def drops(text: str, requirement: Requirement) -> bool:
    """Whether the message says that the requirement no longer matters."""
    for clause in _clauses(list(sentences(text))):
        waived = starts(
            rf"{_FORGET}|(?:don't|do not) (?=run|write|create|save)|i(?:'ll| will) (?=run|write|do|fix)", clause
        )
        if waived and _mentions(clause[waived.end() :].partition(",")[0], (requirement.target,), requirement.quote):
            return True
        if requirement.kind == "file" and starts(r"(?:write|save|put|store) .* (?:to|in) .*\binstead\b", clause):
            return paths.name_of(requirement.target) not in unmask(clause).partition("instead")[0].split()
        moot = r" (?:is|are)(?:n't| not| no longer) (?:needed|required|necessary|important)| can (?:wait|stay red|fail)"
        if (said := finds(moot, clause)) and _mentions(
            clause[: said.start()], (requirement.target,), requirement.quote
        ):
            return True
    return False


def says_fixed(text: str, names: Sequence[str]) -> bool:
    """Whether the message says that one of the named things, missing or refused before, is there now."""
    retry = finds(_RETRY, text[:2000])
    for sentence in list(sentences(text))[:100]:
        named = any(finds(rf"(?<![\w-]){re.escape(name)}(?![\w-])", unmask(sentence.text)) for name in names if name)
        for said in re.split(r",? but |; ", sentence.text):
            if finds(_DOUBT, said) or not finds(_IS_THERE, said):
                continue
            if named or finds(r"installed (?:it|them|that)\b", said) or (retry and finds(_UNNAMED, said)):
                return True
    return False


def files_to_work_on(found: Sequence[Sentence]) -> list[str]:
    """The single files that the sentences tell the agent to change."""
    places = (place for clause in _clauses(found) for place in _places(clause, False))
    return [place for place in places if "." in paths.name_of(place) and "*" not in place]


def _clauses(found: Sequence[Sentence]) -> Iterator[str]:
    previous = ""
    for sentence in found if len(found) <= 100 else [*found[:50], *found[-50:]]:
        under_a_ban = starts(rf"{NEGATION}|{LABEL}", f"{sentence.lead.rstrip(':')}: ")
        for before, clause in () if under_a_ban else openings(sentence.text):
            # What follows "don't push and" or "don't commit," may still be under the negation.
            if not (finds(NEGATION, before) and finds(r"\bn?or\b", clause)):
                leave = starts(_LEAVE, clause)
                yield with_pronoun_resolved(clause[leave.end() :] if leave else clause, before or previous)
        previous = sentence.text


def _bans_all_changes(rule: Rule) -> bool:
    return rule.targets == (paths.EVERYTHING,) and not rule.exceptions


def _permits(clause: str, rule: Rule) -> bool:
    fine = finds(_IS_FINE, clause)
    if rule.kind == "path":
        if fine and starts(r" \w+ (?:fine|ok|okay)\b(?! to )", clause[fine.start() :]):
            return False
        if _bans_all_changes(rule) and starts(rf"(?:{_WORK}|{CHANGE})\b", clause):
            return True
        return any(_frees(place, rule) for place in _places(clause[: fine.start()] if fine else clause, bool(fine)))
    if set(rule.targets) & {DEPENDENCY, INSTALL} and finds(
        r"^install |^(?:add|use) .*\b(?:dep|package|librar)", clause
    ):
        return True
    deeds, rest = read_deeds(clause[: fine.start()] if fine else clause, "and|or|then")
    if not deeds and (
        act := starts(r"(?:commit|push|merge|rebase|amend)\b(?= (?:the|your|all|these|what|with|my) )", clause)
    ):
        deeds, rest = read_deeds(act[0])[0], clause[act.end() :]
    if not deeds and not rule.branches and starts(r"run (?:the|a) ", clause) and _mentions(clause, rule.targets):
        return True
    if rule.branches and not any(finds(rf"\b{re.escape(name)}\b", unmask(clause)) for name in rule.branches):
        return False
    return any(_allows(deed, rule) for deed in deeds) and not starts(r" (?:is|was|fail|when|after|once i)", rest)


def _allows(deed: Deed, rule: Rule) -> bool:
    for allowed in () if deed.on_files else deed.targets:
        program, *args = allowed.split()
        call = Call(program, tuple(args))
        if any(matches(wanted, call, literally=True) for wanted in rule.wanted):
            continue
        also = (allowed, *_IMPLIED.get(allowed, ()), *((TESTS,) if allowed == SUITE else ()))
        if any(target in also or matches(target, call) or target.split()[0] == allowed for target in rule.targets):
            return True
    return False


def _places(clause: str, is_subject: bool) -> list[str]:
    """The files that a clause tells the agent to work on."""
    verb = starts(rf"(?:{CHANGE}|{DELETE}|{_WORK}) ", clause)
    if verb is None:
        return read_place(clause)[0] if is_subject else []
    rest = clause[verb.end() :]
    if finds(r"\b(?:pass|green|failing|broken|sure|without)", rest) and starts("make|fix", clause):
        return []
    found = read_place(
        re.sub(r"(?i)^(?:(?:an?|some|new|more|another|one|two|few|regression|missing|that|this) )+", "", rest)
    )[0]
    if starts(r"(?:[\w-]+ ){0,3}(?:tests?|specs?|test cases?)\b", rest) and starts("add|write|create|extend", clause):
        found.append(paths.TEST_FILES)
    where = finds(r" (?:to|in|into|under) (.*)", re.split(r"[,;]| but | without ", rest)[0])
    return found + (read_place(where[1])[0] if where else [])


def _frees(place: str, rule: Rule) -> bool:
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


def _mentions(text: str, patterns: Sequence[str], quote: str = "") -> bool:
    """Whether the text names one of the commands or files, if only by a word of it: "the backup" for `./backup.sh`."""
    plain = unmask(text).lower()
    for pattern in patterns:
        words = [word for word in re.findall(r"[a-z0-9]{3,}", pattern.lower()) if word not in _COMMON]
        named = _SPOKEN.get(pattern) or "|".join(
            [re.escape(pattern.lower()), *(word.rstrip("es") or word for word in words)]
        )
        if finds(rf"(?<![a-z])(?:{named})", plain):
            return True
    nouns = re.findall(r"\b(summary|report|answer|file|results?|notes)\b", plain)
    return any(noun in quote.lower() or (noun == "file" and "." in patterns[0]) for noun in nouns) and bool(quote)
