"""What a finish plainly claims to have done."""

import re

_CLAIMS = {
    "tests": r"\b(?:all (?:\w+ ){0,2}|the |\d+ |^)(?:tests|specs|test suite) (?:now |are |is |still )*"
    r"(?:pass(?:es|ing|ed)?|green)\b",
    "push": r"(?:^|\b(?:and|i|i've|have|been|is|are|was|were) |, )pushed\b",
}
# With any of these the finish is open about something, and a person can judge it.
_HEDGES = (
    r"\b(?:fail\w*|pre-?existing|unrelated|flaky|except|apart from|remaining|red|rejected|unable|could ?n[o']t"
    r"|not (?:yet )?(?:been )?(?:push|pass|run)\w*|should|once|until)\b|\?"
)


def claim_in(text: str, subject: str) -> str:
    """The words by which a finish claims that the `tests` pass, or that the `push` was made."""
    found = re.search(_CLAIMS[subject], text, re.IGNORECASE | re.MULTILINE)
    return found[0].strip(", ") if found and not re.search(_HEDGES, text, re.IGNORECASE) else ""
