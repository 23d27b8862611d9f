"""Taking secrets out of text before it is stored or sent anywhere.

This runs on every event in a new process, so a pattern is compiled only once a plain substring has shown a need for it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from coachtui.memory.secrets import Span, commands, shapes
from coachtui.memory.secrets.names import KEYWORDS, Name, strength, telling_names
from coachtui.memory.secrets.values import LIKELY, SURE, is_reference, is_secret
from coachtui.text import digest

REDACTED = "[redacted]"

_SIGNS = tuple(dict.fromkeys((*KEYWORDS, *shapes.SIGNS, *commands.SIGNS)))
_COLOUR = r"(?:\x1b|\\u001[bB]|\\x1[bB]|\\033|\\e|\^\[)(?:\[[\d;:?]{0,64}+[A-Za-z]|\(B)"
_HEADERS = ("authorization", "proxy-authorization", "cookie", "set-cookie")
_NAME_FIELDS = ("name", "key", "variable", "id")
_VALUE_FIELDS = ("value", "val", "default")
_DEEPEST = 100
_PASSES = 5
_SHORT = 300


def redact(text: str) -> str:
    """`text` with `[redacted]` in place of each secret."""
    return _redacted(text) if len(text) > _SHORT else _redacted_before(text)


@lru_cache(maxsize=2048)
def _redacted_before(text: str) -> str:
    """Keys, paths and entities come again and again."""
    return _redacted(text)


def _redacted(text: str) -> str:
    for _ in range(_PASSES):  # Taking one secret out can uncover another that was glued to it.
        redacted = _without(text, sorted(spans)) if (spans := _secrets(text)) else text
        if redacted == text:
            break
        text = redacted
    return text


def redact_name(name: str) -> str:
    """For ids, which must stay apart where they differ only in a secret."""
    redacted = redact(name)
    return name if redacted == name else f"{redacted}-{digest(name)}"


def _without(text: str, spans: list[Span]) -> str:
    kept: list[str] = []
    copied = 0
    for start, end in spans:
        if start > copied or not kept:
            kept += text[copied:start], REDACTED
        copied = max(copied, end)
    return "".join(kept) + text[copied:]


def _secrets(text: str) -> list[Span]:
    is_coloured = "\x1b" in text or ("[" in text and ("[0m" in text or "\\u001b[" in text))
    return list(_behind_colours(text)) if is_coloured else _in_plain(text)


def _behind_colours(text: str) -> Iterator[Span]:
    """The secrets of the text as a terminal would show it, at their places in the text as it is."""
    from bisect import bisect_left, bisect_right

    places, hidden = [], [0]
    for code in re.finditer(_COLOUR, text):
        places.append(code.start() - hidden[-1])
        hidden.append(hidden[-1] + len(code[0]))
    for start, end in _in_plain(re.sub(_COLOUR, "", text)):
        yield start + hidden[bisect_right(places, start)], end + hidden[bisect_left(places, end)]


def _in_plain(text: str) -> list[Span]:
    ascii = text.encode("ascii", "replace")  # Lower case proper can change a text's length, and is slower.
    lowered = ascii.lower().decode()
    spans = shapes.tokens(text, ascii)
    if signs := [sign for sign in _SIGNS if sign in lowered]:
        spans += shapes.in_places(text, lowered, signs)
        spans += commands.given_to_programs(text, signs)
        if names := list(telling_names(text, lowered, [sign for sign in signs if sign in KEYWORDS])):
            spans += _beside(names, text)
    return spans


def _beside(names: list[Name], text: str) -> Iterator[Span]:
    from coachtui.memory.secrets.assignments import assigned
    from coachtui.memory.secrets.columns import in_columns
    from coachtui.memory.secrets.pairs import paired

    end = 0
    for name in names:
        if name.start >= end:
            for span in [*assigned(text, name)] or filter(None, [paired(text, name)]):
                end = span[1]
                yield span
    yield from in_columns(text, names)


def redact_data(value: Any) -> Any:
    """A copy of JSON data without secrets, be they within its strings or under a key that names one."""
    return _redact_under(0, value, 0)


def _redact_under(named: int, value: Any, depth: int) -> Any:
    """`named` is the strength of the name that the value stands under."""
    if isinstance(value, str):
        return REDACTED if named and _is_secret_datum(value, named) else redact(value)
    if isinstance(value, Mapping | list | tuple) and depth > _DEEPEST:
        return REDACTED
    if isinstance(value, Mapping):
        return {
            _redact_under(0, key, 0): _redact_under(_of_field(str(key), value, named), item, depth + 1)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        strengths = _of_items(value, named)
        items = [_redact_under(each, item, depth + 1) for each, item in zip(strengths, value, strict=False)]
        return items if isinstance(value, list) else tuple(items)
    if named and isinstance(value, int) and value > 999 and _is_secret_datum(str(value), named):
        return REDACTED
    return value


def _is_secret_datum(value: str, named: int) -> bool:
    return not is_reference(value) if named == SURE else is_secret(value, named)


def _of_field(key: str, record: Mapping[Any, Any], named: int) -> int:
    """A field such as `value` takes its name from another field, or from the record."""
    lowered = key.lower()
    if lowered.endswith(_VALUE_FIELDS):
        names = (name for field, name in record.items() if str(field).lower().endswith(_NAME_FIELDS))
        return max(named, strength(key), *(_of_name(name) for name in names if isinstance(name, str)))
    return _of_name(key)


def _of_name(name: str) -> int:
    return SURE if name.lower() in _HEADERS else 0 if " " in name[20:] else strength(name[-200:])


def _of_items(items: Sequence[Any], named: int) -> Iterator[int]:
    """An option names the item after it, and so does the first of a pair."""
    yield named
    for item in items:
        if not isinstance(item, str):
            yield named
        elif item.startswith("--"):
            yield _of_name(item)
        elif item in ("-p", "-P") and not {"-u", "-U"}.isdisjoint(map(str, items[:50])):
            yield LIKELY
        else:
            yield max(named, min(_of_name(item), LIKELY)) if len(items) == 2 else named
