"""What "it" and "them" stand for in "`gen/` is generated, so don't edit it"."""

import re

from coachtui.signals.words.clauses import starts, without_filler
from coachtui.signals.words.deeds import CHANGE, DELETE
from coachtui.signals.words.places import read_places
from coachtui.signals.words.programs import is_known, read_commands

_PRONOUN = (
    r"(?:it|them|(?:that|this|those|these) (?:files?|folder|directory|script|command|one)|those|these|that"
    r"|anything (?:in )?there|in there)(?![\w/.-])"
)
_AFTER_A_SUBJECT = r" (?:is|are|was|were|have|come|get|belong|will|would|can|[a-z]+s)\b|: | ?[–—]| -{1,2} |$"


def with_pronoun_resolved(clause: str, earlier: str) -> str:
    """The clause, with the subject of the earlier words in place of its verb's pronoun."""
    pronoun = starts(rf"((?:{CHANGE}|{DELETE}|leave|fix|(run|use|call|execute)) ){_PRONOUN}", clause)
    if pronoun is None:
        return clause
    earlier = without_filler(
        re.sub(r"(?i)^(?:(?:note|important|warning|careful|heads up)[:,]|that|this|those|these) ", "", earlier)
    )
    for end in list(re.finditer(_AFTER_A_SUBJECT, earlier))[:4]:
        subject = earlier[: end.start()]
        named, left = read_commands(subject) if pronoun[2] else read_places(subject)
        if named and not left and (not pronoun[2] or all(map(is_known, named))):
            return pronoun[1] + subject + clause[pronoun.end() :]
    return clause
