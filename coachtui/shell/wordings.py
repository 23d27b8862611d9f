"""Ruling out the wordings of errors, of which an output has hardly any.

`re` tries a pattern with alternatives at every character, and a hook must compile it first. To look for the plain
words that a match would need is many times cheaper than either.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

Needs = list[list["str | Needs"]]
"""For each alternative of a pattern, the words and the groups of which every match has all."""

_PIECE = (
    r"(?s)(?P<atom>(?P<plain>[\w '\"`:/=<>!,;@%&~-]+(?![?*+{]))|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?<?[:=!]|.)"
    r"(?P<count>[?*+{](?:[\d,]*\})?[?+]?)?"
)
# Character codes, references, flags and other groups, in which letters do not stand for themselves.
_NOT_UNDERSTOOD = r"\\[xuUN\d]|\(\?(?!<?[=!]|:)|\{(?![\d,]+\})"
_ANY_CASE = "(?i)"
_LIKE_ASCII = "\u0130\u0131\u017f\u212a"
"""Where case is ignored, these match `i`, `s` or `k`."""


def may_match(pattern: str, text: str) -> bool:
    """False only if the pattern matches nowhere in the text."""
    searched = _lowered(text) if pattern.startswith(_ANY_CASE) else text
    return searched is None or _is_met(_needs_of(pattern), searched)


@lru_cache(maxsize=4)
def _lowered(text: str) -> str | None:
    if any(letter in text for letter in _LIKE_ASCII):
        return None
    return text.encode("ascii", "replace").lower().decode()


def _is_met(needs: Needs, text: str) -> bool:
    for alternative in needs:
        for need in alternative:
            if not (need in text if isinstance(need, str) else _is_met(need, text)):
                break
        else:
            return True
    return False


@lru_cache(maxsize=256)
def _needs_of(pattern: str) -> Needs:
    """What is not plainly needed is left out."""
    body = pattern.removeprefix(_ANY_CASE)
    if re.search(_NOT_UNDERSTOOD, body):
        return [[]]
    return _group(re.finditer(_PIECE, body), str if body == pattern else str.lower)[0]


def _group(pieces: Iterator[re.Match[str]], spelt: Callable[[str], str]) -> tuple[Needs, bool]:
    """Reads to the end of a group. Also returns whether a count follows it, which may be nought."""
    needs: Needs = [[]]
    for piece in pieces:
        if piece["plain"] and piece["plain"].isascii():
            needs[-1].append(spelt(piece["plain"]))
        elif piece["atom"] == "|":
            needs.append([])
        elif piece["atom"].startswith("("):
            inner, is_counted = _group(pieces, spelt)
            if not (piece["atom"].endswith("!") or is_counted):
                needs[-1].append(inner)
        elif piece["atom"] == ")":
            return needs, bool(piece["count"])
    return needs, False
