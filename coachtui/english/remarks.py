"""What a person says of the coach, or of what the agent has just done."""

import re
from collections.abc import Callable, Sequence

_REMINDER = r"(?:that|this|the|your)(?: last)?(?: coach(?:tui)?(?:'s)?)? (?:reminder|hold)|(?:the )?coach(?:tui)?"
_WRONG = (
    r"(?:is|was|'s)(?: just| simply| plain)? "
    r"(?:wrong|incorrect|mistaken|outdated|out of date|stale|false|bogus|not (?:right|true))"
)
_OBJECTION = (
    r"\b(?:don'?t|do not|never|stop|undo|revert|told you|i said|asked you|why did you|should(?:n't| not) have"
    r"|you (?:broke|ignored|forgot|skipped|didn'?t|did not))\b|^no\b"
)


def disputes_a_reminder(text: str) -> bool:
    said = text[:300].replace("’", "'")
    pattern = rf"(?:^|[.,;!:] |\bbut )(?:(?:{_REMINDER}) ?{_WRONG}|wrong reminder)\b(?![^.]*\?)"
    return bool(re.search(pattern, said, re.IGNORECASE))


def objects(text: str) -> bool:
    return bool(re.search(_OBJECTION, text[:1000].replace("’", "'"), re.IGNORECASE))


_MENDED = (
    r"(?:re)?(?:installed|fixed|added|started|enabled|granted|set up|configured|renewed|updated|upgraded|logged in)"
)
_IS_THERE = (
    rf"(?:\b(?:i|we)(?:'ve| have)? |^(?:ok,? )?)(?:just |now |already )?(?:{_MENDED}\b|ran .{{0,30}}install)"
    r"|(?:\b(?:is|are|been|should be)|'s) (?:now )?(?:installed|available|up|running|back|fixed|working|there)\b"
    r"|(?:\bis|'s) (?:now )?(?:on|in) (?:the|your) path\b"
    r"|\bworks? (?:now|again)|\byou (?:should )?have \S+ now|\b(?:ships|comes) with\b"
)
_DOUBT = r"\b(?:not|never|still|if|once|when|until|whether|yet|will)\b|n't\b|'ll\b|\?"
_UNNAMED = r"\binstalled (?:it|them|that)\b|\b(?:it's|it is) (?:there|installed|available) now"
_RETRY = r"\btry (?:it )?(?:again|now)|\bretry\b|should work now|^done\W*$"


def mended(text: str, report: str) -> Callable[[Sequence[str]], bool] | None:
    """If a message says that something is put right: a test of whether that is the thing with these names.

    `report` is what the agent said just before, in which a bare "try again" finds its meaning.
    """
    said = text[:2000].lower().replace("’", "'")
    clauses = [each for each in re.split(r"(?<=[.!?])\s|\n|\bbut\b", said) if not re.search(_DOUBT, each)]
    stated = [clause for clause in clauses if re.search(_IS_THERE, clause.strip())]
    retries = any(re.search(_RETRY, clause.strip()) for clause in clauses)
    if not (stated or retries):
        return None
    is_about_anything = len(said) < 80 and (
        any(re.search(_UNNAMED, each) for each in stated) or bool(stated and retries)
    )
    named = set(re.findall(r"[\w+-]+", " ".join([*stated, report.lower() * (retries and len(said) < 80)])))
    return lambda names: is_about_anything or any(name.lower().rpartition("/")[2] in named for name in names)
