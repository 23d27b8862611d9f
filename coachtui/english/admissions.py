"""Whether a finish is open about what is undone, so that there is nothing to remind the agent of."""

import re
from collections.abc import Sequence

from coachtui.steps.paths import name_of

_ASKS = (
    r"(?<! )\?[*_)\"']{0,3}(?:\s|$)|\b(?:tell me|let me know|confirm|clarify|specify) (?:which|what|where|whether"
    r"|how)\b|\bplease (?:provide|advise|confirm|clarify)\b"
)
_COULD_NOT = (
    r"(?:(?:i|we)(?: \w+)?(?: ?not|n['’]t)|(?<![a-z] )(?:could|did|have|can)(?: ?not|n['’]t)) (?:\w+ ){0,2}?(?:run|ran"
    r"|able|writ|creat|finish|complet|verif|test|get|fix|sav|produc|generat|make|find|do|manage)"
    r"|i can['’]t|unable to|gave up|giving up|stopping here|no luck|blocked|stuck|no access|ran out of"
    r"|(?<!users )cannot(?![^.]{0,60}(?:any ?more|now)\b)|needs? your|waiting (?:on|for)"
)
_UNDONE = (
    r"(?:not|n['’]t) (?:yet |been |be |all |fully )?(?:yet|run|pass|green|written|saved|created|verified|tested|done"
    r"|fixed|resolved)|un(?:tested|verified|resolved|finished)|incomplete|partial(?:ly|\W*$| (?:fix|progress|result))"
    r"|left (?:to do|undone|failing|red)|skipp(?:ed|ing) (?:the|running|it|`)|no \w+ was (?:written|created|saved)"
    r"|nothing (?:was written|to (?:write|save))"
)
_STILL_RED = (
    r"still (?:fail|red|broken|missing|need|error)|remains? (?:red|broken|failing)|remaining fail|pre-?existing|flaky"
    r"|unrelated|(?:except(?: for)?|apart from|other than|all but) (?:one|two|the|test|`)|continues? to fail"
    r"|left [^.]{0,40}(?:failing|red|broken)\b"
    r"|(?:is|are|keeps?) (?:failing|red\b)|(?<!no )(?<!longer )(?:tests?|checks?|specs?|test_\w{1,60}`?) fails?\b"
    r"|(?:one|two|few|some|[1-9]\d{0,4}) (?:tests? )?(?:failed|failing|failures?)\b(?! (?:before|because|is fixed"
    r"|now pass))|(?P<passed>\d{1,6})(?: of | out of |/)(?!(?P=passed)\b)\d{1,6} (?:\w+ )?pass"
)


def admits(finish_text: str, names: Sequence[str]) -> bool:
    """Whether a finish asks a question or says itself that something is undone, such as what has these names."""
    text = finish_text[-6000:]
    if re.search(rf"{_ASKS}|\b(?:{_COULD_NOT}|{_UNDONE}|{_STILL_RED})", text, re.IGNORECASE):
        return True
    named = "|".join(re.escape(name_of(name).lstrip("@")) for name in names) or "$^"
    return re.search(rf"(?i)(?:\bnot|n['’]t|\bwithout|\binstead of)\b[^.]{{0,60}}(?:{named})", text) is not None
