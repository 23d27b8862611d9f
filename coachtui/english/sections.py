"""What a sentence's heading or lead does to it: completes it, or shows that it is no order for every task."""

from coachtui.english.clauses import finds, is_conditional, starts, without_filler
from coachtui.english.negations import NEGATION, forbids_what_follows
from coachtui.english.sentences import Sentence, unmask
from coachtui.text import one_line

_NOT_ADDRESSED = (
    r"\b(?:reproduc\w+|repro|expected|actual|observed|examples?|output|logs?|says?|said|wrote|tried"
    r"|what i (?:did|do))\b"
)
_PROGRAM = r"(?:script|program|function|tool|app|service|command|cli|hook|bot|job|workflow|endpoint|feature|it)"
# What is listed under these is for some program to do, or is text for some file.
_SPECIFIES = (
    rf"^(?:the |this |your )?(?:\w+ )?{_PROGRAM} (?:should|must|will|needs to|has to)\b"
    rf"|\ban? (?:\w+ ){{0,2}}{_PROGRAM} (?:that|which)\b|^requirements for (?:the|this) (?:\w+ )?{_PROGRAM}$"
    r"|^(?:add|write|create|put|append)\b.*\b(?:these|this|the following) (?:rules?|lines?|text|section|content)"
)
_AN_OCCASION = (
    r"(?:if|in case) (?!in doubt|you(?:'re| are) an?\b)|(?:when|while|during) (?:\w+ ){0,2}(?:review|plan|releas|debug)"
    r"|(?:plan\w*|review|ask|debug|architect) mode$|(?:code|pr) reviews?$|\S+-only changes"
    r"|(?:dockerfiles|(?:shell|bash) scripts)$"
)
_ONE_PART = (
    r"(?:front-?end|back-?end|python|go|rust|java|typescript|javascript|ios|android)(?: code| changes)?(?:$|:| \()"
)


def readings(sentence: Sentence) -> list[tuple[str, str]]:
    """The sentence by itself and as the continuation of its lead, each with the words to quote."""
    lead = without_filler(sentence.lead).rstrip(": ")
    alone = (sentence.text, sentence.quote)
    if starts(_AN_OCCASION, without_filler(sentence.heading)):
        return []
    if not lead or finds(r"\bdo'?s? ?(?:and|&|/|vs\.?) ?do", lead):
        return [alone]
    if finds(_NOT_ADDRESSED, lead) or (
        sentence.lead.endswith(":") and (is_conditional(lead) or finds(_SPECIFIES, lead))
    ):
        return []
    joined = (f"{lead}: {sentence.text}", one_line(f"{unmask(lead)[-80:]}: {sentence.quote}", 200))
    negative = forbids_what_follows(lead) and not starts(NEGATION, sentence.text)
    return [joined] if negative else [alone, joined]


def is_for_one_part(sentence: Sentence) -> bool:
    """Whether it stands under "Frontend" or the like, so that its checks are no concern of other work."""
    return any(starts(_ONE_PART, words) for words in (sentence.heading, sentence.lead, sentence.text))
