"""Whether a later message takes back a rule, a requirement, or a fact of the environment."""

import re
from collections.abc import Sequence
from functools import lru_cache

from coachtui.english.clauses import finds, has_any, starts, without_filler
from coachtui.english.negations import NEGATION
from coachtui.english.permissions import (
    Clause,
    bans_all_changes,
    clauses,
    loosely_permits,
    mentions,
    permits,
    rules_out,
    tools_moved_to,
)
from coachtui.english.requirement import Requirement
from coachtui.english.rule import Rule
from coachtui.english.sentences import Sentence, sentences, unmask
from coachtui.steps.paths import EVERYTHING, name_of

_FORGET = (
    r"(?:forget(?: about)?|ignore|disregard|scratch|drop|never ?mind(?: about)?|cancel|lift|skip|no need (?:to|for)"
    r"|(?:you |i |we )?(?:don't|do not|no longer) (?:need|have|want)(?: to)?|don't (?:bother|worry)(?: with| about)?"
    r"|i take back|i(?:'ve| have)? changed my mind (?=about|on)|leave out)\b ?"
)
_THAT_RULE = (
    r"(?:(?:that|this|the|my|those|all)(?: \w+)? (?:rules?|restrictions?|constraints?|instructions?)|what i said)"
    r"(?: (?:earlier|before|above))?(?:$|[,;:])"
)
_RULE_IS_OVER = r"(.*\b(?:rule|restriction|ban)\b.*) (?:is lifted|is gone|no longer (?:applies|holds)|doesn't apply)"
_APPROVAL = (
    r"(?:(?:great|perfect|good|fine|thanks|alright)\b\W*){0,2}(?:(?:y|yes|yep|yeah|ok|okay|sure|lgtm|approved|go ahead"
    r"|go for it|do it|proceed|ship it|(?:looks|sounds) good|please do|please|now)\b\W*){1,5}(?:thanks\W*)?$"
)
_AWAITS_APPROVAL = r"\b(?:yet|until|till|for now|before i|ask\w*|approv\w+|permission|confirm\w*|check\w* with)\b"
_STILL_BOUND = r"\b(?:don't|do not|no|not|without) (?:\w+ )?(?:chang|edit|touch|modif|code)|\bonly (?:edit|chang|touch)"
_ONLY_TALK = (
    r"(?:explain|tell|show|describe|summari[sz]e|list|compare|look|read|check|review|investigate|dig|find|think|walk"
    r"|elaborate|clarify|give me|why|what|how|where|which|is|are|does|(?:thanks|thank you|hm+|i see|interesting|no)$)\b"
)
_NEXT_REQUEST = r"(?:\w+[,.!] ){0,2}(?:now|next|new task|another thing)\b"
_WAIVED = rf"{_FORGET}|(?:don't|do not) (?=run|write|create|save)|i(?:'ll| will) (?=run|write|do|fix)"
_MOOT = (
    r"(.*?) (?:(?:is|are)(?:n't| not| no longer) (?:needed|required|necessary|important)|can (?:wait|stay red|fail))"
)
_MENDED = (
    r"(?:re)?(?:installed|fixed|added|started|enabled|granted|set up|configured|renewed|refreshed|updated|upgraded"
    r"|rotated|stored|logged in(?:to)?|unblocked|sorted|put|built|created|allowed|gave you|ran .{0,30}install)"
)
_IS_THERE = (
    rf"(?:\b(?:i|we)(?:'ve| have)? |^(?:(?:ok|okay|done),? )?)(?:just |now |already )?{_MENDED}\b"
    r"|(?:\b(?:is|are|been|should be)|'s) (?:now |just )?(?:installed|available|up|running|back|fixed|working|there"
    r"|on (?:the |your )?path|enabled|ready|set up|renewed)\b|\bworks? (?:now|again)|\bnow (?:have|has|works)\b"
    r"|\byou (?:should )?have \S+ now|\b(?:has|have|^\w+) installed\b|\b(?:ships|comes) with\b"
)
_DOUBT = r"\b(?:not|never|still|if|once|when|until|whether|yet|will|going to|thought)\b|n't\b|'ll\b"
_IT_IS_THERE = (
    r"installed (?:it|them|that)\b|^(?:\w+, )?(?:installed$|(?:it(?:'s| is| should be)|they(?:'re| are)) "
    r"(?:(?:there|installed|available) now|now (?:there|installed|available)))"
)
_NOW_THERE = "installed|there now|available now|now there|now available"  # one is in every match of the above
_RETRY = r"\b(?:try|run|give) (?:it |that )?(?:again|now|another)|\bretry\b|should work now|works now"
_UNNAMED = (
    r"^\w+(?:,|$)|\b(?:it|that|this|them|permissions?|access|credentials|token|path|sandbox|network|environment"
    r"|missing)\b"
)


@lru_cache(maxsize=8)
def _sentences(text: str) -> Sequence[Sentence]:
    """One message is held against every rule and every fact."""
    return tuple(sentences(text))


@lru_cache(maxsize=8)
def _clauses(text: str) -> Sequence[Clause]:
    return tuple(clauses(_sentences(text)))


@lru_cache(maxsize=8)
def _moved_to(text: str) -> set[str]:
    return tools_moved_to(_sentences(text))


def lifts(text: str, rule: Rule, answers: str = "") -> bool:
    """Whether the message permits, or asks for, the very thing that the rule forbids.

    `answers` is what the agent said just before, where a bare "yes" finds its meaning.
    """
    topic = rule.wanted if rule.kind == "order" else rule.targets
    if any(loosely_permits(sentence, rule) for sentence in _sentences(text)[:100]):
        return True
    if _is_outlived(rule, text) or rules_out(rule, _moved_to(text)):
        return True
    for clause in _clauses(text):
        if rest := _called_off(clause.text):
            about_a_rule = rule.kind == "order" or finds(
                r"\b(?:rule|restriction|said|told|ban|constraint)|^about", rest
            )
            named = mentions(rest, topic) or (rule.kind == "order" and starts(r"(?:the |all )*checks\b", rest))
            lifted = bool((starts(_THAT_RULE, rest) and not rule.standing) or (about_a_rule and named))
        elif rule.kind == "order":
            lifted = not starts(NEGATION, clause.text) and mentions(clause.text.partition(" without ")[2], topic)
        else:
            lifted = permits(clause, rule)
        if lifted:
            return True
    if rule.kind == "order" or not starts(_APPROVAL, text.strip()[:200]):
        return False
    return bool(finds(_AWAITS_APPROVAL, rule.quote)) or _asks_leave(answers, rule)


@lru_cache(maxsize=256)
def _called_off(clause: str) -> str:
    """What a clause says to forget, or calls over."""
    forget, over = starts(_FORGET, clause), starts(_RULE_IS_OVER, clause)
    return clause[forget.end() :] if forget else over[1] if over else ""


def _is_outlived(rule: Rule, text: str) -> bool:
    """Whether the rule was for one request, and the message goes on to the work or to another request."""
    found = _sentences(text)[:100]
    if rule.standing or rule.targets != (EVERYTHING,) or any(finds(_STILL_BOUND, each.text) for each in found):
        return False
    if bans_all_changes(rule):  # there are too many ways to say "go on", and few to say "only look"
        return any(not starts(_ONLY_TALK, without_filler(each.text) or each.text) for each in found)
    single_files = bool(rule.exceptions) and all("." in name_of(path) and "*" not in path for path in rule.exceptions)
    return single_files and bool(starts(_NEXT_REQUEST, text.lstrip())) and not mentions(text, rule.exceptions)


def _asks_leave(said: str, rule: Rule) -> bool:
    """Whether the agent's last question was if it may do what the rule forbids."""
    question = finds(
        r"\b(?:(?:shall|should|may|can) i|want me to|like me to|ok(?:ay)? (?:to|if i)) ([^?]*)\?", said[-400:]
    )
    return question is not None and lifts(f"You can {question[1]}.", rule)


def drops(text: str, requirement: Requirement) -> bool:
    """Whether the message says that the requirement no longer matters."""
    for clause, _ in _clauses(text):
        waived, moot = starts(_WAIVED, clause), starts(_MOOT, clause)
        if _is_about(clause[waived.end() :].partition(",")[0] if waived else moot[1] if moot else "", requirement):
            return True
        if requirement.kind == "file" and starts(r"(?:write|save|put|store) .*\binstead\b", clause):
            chosen = re.split(r"[\s/`]", unmask(clause).partition("instead")[0])
            return name_of(requirement.target) not in chosen
    return False


def _is_about(text: str, requirement: Requirement) -> bool:
    nouns = re.findall(r"\b(?:summary|report|answer|file|results?|notes)\b", text.lower())
    by_noun = requirement.kind == "file" and any(noun == "file" or noun in requirement.quote.lower() for noun in nouns)
    return by_noun or mentions(text, (requirement.target,))


def may_say_fixed(text: str) -> bool:
    """False for most messages, and then there is no need to fetch the names that `says_fixed` asks for."""
    anywhere = _IS_THERE.replace("^", r"\b")
    return len(text) > 2000 or finds(rf"{_RETRY}|\bdone\b|{anywhere}", " ".join(text.split())) is not None


def says_fixed(text: str, names: Sequence[str], answers: str = "") -> bool:
    """Whether the message says that one of the named things, missing or refused before, is there now."""
    retry = finds(_RETRY, text[:2000])
    # When the agent has just reported the thing, a short reply need not name it again.
    replies = _names(answers[-2000:], names) and len(text) < 200 and not finds(_DOUBT, text)
    if replies and (retry or finds(rf"^(?:\w+[,.] )?(?:done|(?:i(?:'ve| have)? )?{_MENDED})\b(?!\?)", text)):
        return True
    if not (retry or _names(text, names) or has_any(text, _NOW_THERE)):
        return False
    for sentence in _sentences(text)[:100]:
        named = _names(unmask(sentence.text), names)
        for said in re.split(r",? but |; ", sentence.text):
            if finds(_DOUBT, said) or not finds(_IS_THERE, said):
                continue
            if named or finds(_IT_IS_THERE, said) or (retry and finds(_UNNAMED, said)):
                return True
    return False


def _names(text: str, names: Sequence[str]) -> bool:
    lower = text.lower()
    present = (name for name in names if name and name.lower() in lower)
    return any(finds(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) for name in present)
