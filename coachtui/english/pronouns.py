"""What "it" and "them" stand for in "`gen/` is generated, so don't edit it"."""

import re

from coachtui.english.clauses import finds, starts, without_filler
from coachtui.english.places import read_places
from coachtui.english.programs import is_known, read_commands
from coachtui.english.sentences import SPAN
from coachtui.english.verb_phrases import CHANGE, DELETE

_PRONOUN = (
    r"(?:it|them|(?:that|this|those|these) (?:files?|folder|directory|script|command|one)|those|these|that"
    r"|anything (?:in )?there|(?:anything|any files?|files) (?:in|inside|under) (?:it|them)|in there|there)(?![\w/.-])"
)
_BEFORE_A_SUBJECT = (
    r"(?i)^(?:(?:note|important|warning|careful|heads up)[:,] )?(?:(?:th(?:at|is|ose|ese)|running|calling) )?"
)
_ONLY_A_LOOK = r"(?:you (?:can|may) |feel free to )?(?:read|look at|see|consult|inspect|use) (\S+)(?:$| (?:as|for) )"
_AFTER_A_SUBJECT = r" (?:is|are|was|were|have|come|get|belong|will|would|can|[a-z]+s)\b|: | ?[–—]| -{1,2} |$"


def with_pronoun_resolved(clause: str, earlier: str) -> str:
    """The clause, with the subject of the earlier words in place of its verb's pronoun."""
    if starts(r"(?:directly )?(?:on|to) ", clause) and finds(r"\bbranch", earlier):  # "…on a branch, never on main"
        return f"{'push' if finds('push', earlier) else 'commit'} {clause}"
    there = starts(r"((?:commit|push)(?: or \w+)?(?: directly)?) (?:(?:to|on) it|there)\b", clause)
    if there and (branch := starts(r"(?:the )?(\S+(?: branch)?) is ", earlier)):
        return f"{there[1]} to {branch[1]}{clause[there.end() :]}"
    pronoun = starts(
        rf"((?:{CHANGE}|{DELETE}|leave|fix|add(?= it$)|(run|use|call|execute|do)) )(?:it (?=there))?{_PRONOUN}", clause
    )
    # "The tests are failing, fix them" is about the code.
    if pronoun is None or (starts("fix", clause) and finds(r"\b(?:fail|red\b|broken)", earlier)):
        return clause
    earlier = without_filler(re.sub(_BEFORE_A_SUBJECT, "", earlier))
    if pronoun[2] and (quoted := starts(rf"(?:[\w ]{{1,30}}: )?({SPAN}) \w", earlier)):
        earlier = quoted[1]
    if not pronoun[2] and (where := finds(r" (?:is|are|lives?) (?:in|under) (\S*[/`])(?: after all)?$", earlier)):
        earlier = where[1]
    if not pronoun[2] and (looked_at := starts(_ONLY_A_LOOK, earlier)):
        earlier = looked_at[1]
    for end in list(re.finditer(_AFTER_A_SUBJECT, earlier))[:4]:
        subject = earlier[: end.start()]
        named, left = read_commands(subject) if pronoun[2] else read_places(subject)
        if named and not left and (not pronoun[2] or all(map(is_known, named))):
            return pronoun[1] + subject + clause[pronoun.end() :]
    return clause
