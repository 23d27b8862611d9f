"""JSON with comments and trailing commas, as several hosts allow in their settings."""

import re

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*[]}])"


def as_plain_json(text: str) -> str:
    """With spaces for what JSON does not allow, so that all else keeps its line and column."""
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = re.sub(f"({_STRING})|{extra}", lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)
    return text
