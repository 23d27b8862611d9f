"""JSON with comments and trailing commas, as several hosts allow in their settings."""

import json
import re
from collections.abc import Iterator

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*[]}])"


def as_plain_json(text: str) -> str:
    """With spaces for what JSON does not allow, so that all else keeps its line and column."""
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = re.sub(f"({_STRING})|{extra}", lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]), text)
    return text


def with_member(text: str, key: str, value: str, new_line: str) -> str:
    """The text of an object, with one member's value replaced and every comment kept. An empty value removes it.

    Raises ValueError if the old value has a comment in it.
    """
    if not as_plain_json(text).strip():
        text += new_line.rstrip(" \t") + "{}"
    plain = as_plain_json(text)
    members = dict(_members(plain))
    if key not in members:
        inside = plain.index("{") + 1
        added = f'{new_line}"{key}": {value}{"," if members else ""}' if value else ""
        return text[:inside] + added + text[inside:]
    start, value_start, end = members[key]
    if text[start:end] != plain[start:end]:
        raise ValueError(f"`{key}` has a comment in it")
    if value:
        return text[:value_start] + value + text[end:]
    # One comma goes with it: the one after it or, for the last member, the one before.
    before, after = text[:start].removesuffix(new_line), text[end:]
    if plain[end:].lstrip().startswith(","):
        comma = plain.index(",", end) - end
        return before + after[:comma] + after[comma + 1 :]
    comma = len(plain[:start].rstrip()) - 1
    return (before[:comma] + before[comma + 1 :] if plain[comma] == "," else before) + after


def _members(plain: str) -> Iterator[tuple[str, tuple[int, int, int]]]:
    """The keys of a valid object, each with where it starts, where its value starts and where that ends."""
    decode, end = json.JSONDecoder().raw_decode, 0
    while (start := plain.find('"', end)) >= 0:
        key, end = decode(plain, start)
        value_start = len(plain) - len(plain[end:].lstrip(": \t\r\n"))
        end = decode(plain, value_start)[1]
        yield key, (start, value_start, end)
