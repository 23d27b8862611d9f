"""What a message allows the agent to do, or tells it to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.english.assignments import WORK, frees, places_at_fault, places_to_change
from coachtui.english.clauses import describes, finds, has_any, openings, starts
from coachtui.english.negations import ASK_FIRST, NEGATION, forbids_what_follows
from coachtui.english.places import read_place
from coachtui.english.programs import read_command
from coachtui.english.pronouns import with_pronoun_resolved
from coachtui.english.rule import READING, Rule
from coachtui.english.sentences import Sentence, unmask
from coachtui.english.verb_phrases import CHANGE, VerbPhrase, read_deeds
from coachtui.shell.command import Call
from coachtui.steps import paths
from coachtui.steps.commands import DEPENDENCY, INSTALL, SUITE, TESTS, matches

_LEAVE = (
    r"(?:(?:yes|yeah|yep|ok|okay|sure|fine|great|good|alright)[, ]+|go ahead(?: and| with)?,? |feel free to |time to "
    r"|(?:you|we) (?:can|may|could) |you(?: are|'re) (?:now )?(?:free|allowed|welcome|ok|good|clear) to "
    r"|(?:it(?:'s| is) (?:now )?(?:ok|okay|fine|safe|alright) (?:now )?(?:for you )?)?to |do (?!not )(?=\w+ )"
    r"|you have (?:my |the )?(?:permission|blessing|go-ahead|green light) to "
    r"|i(?:'m| am) (?:fine|ok|happy) (?:with|for) you (?:to )?|i do want you to "
    r"|now |also |just |please )*"
)
_CONCESSION = r"(?i)^(?:you(?:'re| are) right|i was wrong|good point|fair enough|agreed|true|ok|okay|yes)[,:] "
_IS_FINE = r" (?:is|are)(?: now)? (?:fine|ok|okay|allowed|permitted|fair game|editable|yours|unlocked"
_IS_FINE += r"|no longer \w+|not off.limits)"
_IMPLIED = {"gh pr create": ("git push", "git commit", "git checkout -b", "git switch -c"), "git push": ("git commit",)}
_SPOKEN = {"@tests": "tests?|specs?|suite", "@lint": r"lint\w*", "@types": r"type\w*", "@format": r"format\w*"}
_IDIOMS = (
    (r"(?:ship|release) it\b", "publish|deploy|push"),
    (r"roll (?:it |this |that )?out\b|go live\b", "deploy|apply|upgrade"),
    (r"(?:send|get) (?:it|them|that|this) (?:up|(?:to|on|onto) (?:origin|github|the remote))\b", "push|commit"),
    (r"(?:open|create|make|put up|raise|submit|update) (?:an?|the) (?:\w+ )?(?:pr|pull request)\b", "push|commit"),
    (r"check (?:it|this|that) in$|(?:make|split|squash|group)\b[\w ]{0,40} commits?\b(?! mess| hook)", "commit"),
    (r"test (?:it|this|that)\b|(?:make|get) (?:sure )?(?:all )?the tests (?:to )?pass", "tests"),
)
_MOVES = "migrate|switch|move|convert|port"
_TOO_COMMON = r"verb|git|run|make|npm|python|the|out|app|txt|json|src|scripts|tool|tmp"
_AN_OBJECT = (
    r"(?:$|[,;]| (?:it|them|that|this|these|the|your|my|all|what|with|to|now|away|up|when ready|and|everything"
    r"|version|each|after|staged|as|here|pls|please)\b| [&+] )"
)
_GRANTS = (
    r"\b(?:fair game|allowed|permitted|go ahead|feel free|green light|safe|you (?:can|may)|(?:fine|ok|okay) now)\b"
)
_ONCE_READY = r"(?i)^(?:if|when|once) (?!i\b)[\w' `\ue000-\ue07f]{1,60}(?:pass\w*|green|good|works?|ok|clean), "
_WITHHOLDS = r"\b(?:not|never|no|but|except|only|if|unless|until|avoid|without|instead|myself|i'll|later)\b|n't\b"
_MOST_SENTENCES = 100


class Clause(NamedTuple):
    text: str
    allowed: bool
    """It came after words of permission, which are cut off."""


def clauses(found: Sequence[Sentence]) -> Iterator[Clause]:
    half, previous = _MOST_SENTENCES // 2, ""
    for sentence in found if len(found) <= _MOST_SENTENCES else [*found[:half], *found[-half:]]:
        text = re.sub(r"(?i)^in (\S+), (.*)", r"\2 in \1", re.sub(_ONCE_READY, "", sentence.text))
        for before, clause in () if forbids_what_follows(sentence.lead) else openings(text):
            # What follows "don't commit," or "do not edit:" may still be under the negation.
            if forbids_what_follows(before) or (finds(NEGATION, before) and finds(r"\bn?or\b", clause)):
                break
            leave = starts(_LEAVE, clause)
            cut = leave.end() if leave else 0
            allowed = finds(r"\b(?:to|can|may|ahead)\b", clause[:cut]) is not None
            earlier = before or re.sub(_CONCESSION, "", previous)
            yield Clause(with_pronoun_resolved(clause[cut:], earlier), allowed)
        previous = sentence.text


def files_to_work_on(found: Sequence[Sentence]) -> list[str]:
    """The single files that the sentences tell the agent to change."""
    places = (place for clause in clauses(found) for place in places_to_change(clause.text))
    return [place for place in places if "." in paths.name_of(place) and "*" not in place]


def commands_called_fine(found: Sequence[Sentence]) -> list[str]:
    """The commands of "`a` is fine" and "use `a`"."""
    named = []
    for clause in clauses([sentence for sentence in found if has_any(sentence.text, "`|--")]):
        use = starts(r"(?:use|prefer) ", clause.text)
        if use or finds(_IS_FINE, clause.text):
            named += read_command(clause.text[use.end() if use else 0 :])[0]
    return named


def permits(clause: Clause, rule: Rule) -> bool:
    """Whether the clause allows what a rule forbids. It errs towards yes, which only makes the coach quieter."""
    if starts(f"{NEGATION}|{ASK_FIRST}", clause.text):
        return False
    if rule.change == READING and any(paths.name_of(place).strip("*") in unmask(clause.text) for place in rule.targets):
        return True  # whoever brings the file up again wants it looked at
    verbs = CHANGE if rule.kind == "path" else "run|use"
    if clause.allowed and not rule.standing and starts(rf"(?:{verbs}) (?:it|them|that)(?: now)?$", clause.text):
        return True
    return _permits_changes(clause.text, rule) if rule.kind == "path" else _permits_commands(clause, rule)


def loosely_permits(sentence: Sentence, rule: Rule) -> bool:
    """Whether words of leave, or of need, come with the name of what is forbidden, however the sentence is built."""
    if rule.kind == "order" or forbids_what_follows(sentence.lead) or finds(_WITHHOLDS, sentence.text):
        return False
    if rule.kind != "path":
        granted = [unmask(part) for part in sentence.text.split(";") if finds(_GRANTS, part) and not rule.branches]
        needed = finds(r"\byou(?:'ll| will)? need (?:to use )?(\S+)", sentence.text)
        if needed and unmask(needed[1]).strip("`,") in rule.targets:
            return True
        return any(target in part for part in granted for target in rule.targets if " " in target)
    return any(frees(place, rule) for place in places_at_fault(sentence.text))


def bans_all_changes(rule: Rule) -> bool:
    return rule.targets == (paths.EVERYTHING,) and not rule.exceptions and rule.change in ("", "code")


def mentions(text: str, patterns: Sequence[str]) -> bool:
    """Whether the text names one of the commands or files, if only by a word of it: "the backup" for `./backup.sh`."""
    for pattern in patterns:
        stems = [word.rstrip("es") or word for word in _telling_words(pattern)]
        named = _SPOKEN.get(pattern) or "|".join([re.escape(pattern), *stems])
        if finds(rf"(?<![a-z])(?:{named})", unmask(text)):
            return True
    return False


def _telling_words(pattern: str) -> list[str]:
    return [word for word in re.findall(r"[a-z0-9]{3,}", pattern.lower()) if not re.fullmatch(_TOO_COMMON, word)]


def _permits_commands(clause: Clause, rule: Rule) -> bool:
    text = clause.text
    if rule.branches and not (mentions(text, rule.branches) or starts(r"\w+ (?:it )?(?:here|directly)\b", text)):
        return False
    if {DEPENDENCY, INSTALL} & set(rule.targets) and finds(r"^install |^(?:add|use) .*\b(?:dep|package|librar)", text):
        return True
    fine = finds(_IS_FINE, text)
    deeds, rest = read_deeds(text[: fine.start()] if fine else text, "and|or|then")
    if starts(r" (?:is|was|fail|when (?!ready|done|you)|after(?! each| every)|once i)", rest if deeds else ""):
        return False
    means = None if describes(text) else finds(r" (?:with|via|using|by running) (.*)", text)
    if any(_allows(deed, rule) for deed in deeds + (read_deeds(f"run {means[1]}")[0] if means else [])):
        return True
    # Looser ways to ask count only for a plain ban: "push it" does not allow a force push.
    plain = [target for target in rule.targets if " -" not in target and rule.kind == "command"]
    for verb in (words[-1] for words in map(_telling_words, plain) if words):
        if any(verb in verbs.split("|") and starts(idiom, text) for idiom, verbs in _IDIOMS):
            return True
        if starts(rf"(?:/|\w+ [&+] )?{verb}{_AN_OBJECT}|get (?:it|this|that) {verb}t?ed", text):
            return True
    return not deeds and bool(clause.allowed or starts(r"(?:run|start) (?:the|a) ", text)) and mentions(text, plain)


def _allows(deed: VerbPhrase, rule: Rule) -> bool:
    for allowed in () if deed.on_files else deed.targets:
        program, *args = allowed.split()
        call = Call(program, tuple(args))
        if any(matches(wanted, call, literally=True) for wanted in rule.wanted):
            continue
        also = (allowed, *_IMPLIED.get(allowed, ()), *((TESTS,) if allowed == SUITE else ()))
        if any(
            target in also or matches(target, call) or (target.startswith(f"{allowed} ") and " -" not in target)
            for target in rule.targets
        ):
            return True
        if program == "@verb" and rule.kind == "command" and mentions(args[0], rule.targets):
            return True
    return False


def _permits_changes(text: str, rule: Rule) -> bool:
    if fine := finds(_IS_FINE, text):
        merely_good = starts(r" \w+ (?:fine|ok|okay)\b(?! to )", text[fine.start() :])
        return not merely_good and any(frees(place, rule) for place in read_place(text[: fine.start()])[0])
    if bans_all_changes(rule) and starts(rf"(?:{WORK}|{CHANGE})\b", text):
        return True
    return any(frees(place, rule) for place in places_to_change(text))


def tools_moved_to(found: Sequence[Sentence]) -> set[str]:
    """The pnpm of "migrate the repo to pnpm"."""
    telling = [sentence for sentence in found if has_any(sentence.text, _MOVES)]
    moves = (starts(rf"(?:{_MOVES})\b.{{0,80}}? to (\S+)", clause.text) for clause in clauses(telling))
    return {unmask(move[1]).strip("`,").lower() for move in moves if move}


def rules_out(rule: Rule, tools: set[str]) -> bool:
    """Whether an "X, not Y" stands in the way of one of the tools."""
    unwanted = {target.split()[0] for target in rule.targets} - {wanted.split()[0] for wanted in rule.wanted}
    return rule.kind == "instead" and not unwanted.isdisjoint(tools)
