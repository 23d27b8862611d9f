"""Loosely typed JSON values, taken as the type that a reader needs."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

Json = Mapping[str, Any]

_SURROGATE_ESCAPES = r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})"


def mapping(value: object) -> Json:
    return value if type(value) is dict or (value and isinstance(value, Mapping)) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def label(value: object) -> str:
    """An id, which hosts write as text or as a number."""
    return str(value) if isinstance(value, str | int) else ""


def first_string(record: Json, *keys: str) -> str:
    for key in keys:
        if (value := record.get(key)) and isinstance(value, str):
            return value
    return ""


def integer(value: object) -> int | None:
    """An exit code, also when it was written as "1" or 1.0."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return int(number) if number.is_integer() and abs(number) <= 2**32 else None


def embedded(value: object) -> Json:
    """An object, or the object that a string spells in JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = json.loads(whole_characters(value), strict=False)
        except (ValueError, RecursionError):
            return {}
    return mapping(value)


def whole_characters(text: str) -> str:
    """JSON text without half characters. Hosts cut in the middle of an emoji, and such a half cannot be stored."""
    if not re.search(r"\\u[dD]", text):
        return text
    return re.sub(_SURROGATE_ESCAPES, lambda found: "\ufffd" if found[1] else found[0], text)


def drained(values: list[Any]) -> Iterator[Any]:
    """The values in order, each let go once it has been used."""
    values.reverse()
    while values:
        yield values.pop()


def texts(content: object) -> list[str]:
    """The text of each part of a message's content. Images, reasoning and tool calls have none."""
    found = []
    for part in content if isinstance(content, list) else [content]:
        text = part.get("text") if isinstance(part, dict) else part
        if text and isinstance(text, str):
            found.append(text)
    return found


def text_of(content: object) -> str:
    return content if isinstance(content, str) else "\n".join(texts(content))


def output_of(content: object) -> str:
    """Like `text_of`, but a tool that answered with data gets it back as JSON."""
    parts = content if isinstance(content, list) else [content]
    if content is None or all(isinstance(part, str) or {"text", "type"} & mapping(part).keys() for part in parts):
        return text_of(content)
    return json.dumps(content, ensure_ascii=False)


def between(text: str, opening: str, closing: str) -> str | None:
    """What lies between the first `opening` and the next `closing`."""
    inside, closed, _ = text.partition(opening)[2].partition(closing)
    return inside if closed else None


def moment(value: object) -> float | None:
    """Unix time from an ISO date, or from seconds or milliseconds. A date without a zone is taken as UTC."""
    if isinstance(value, str):
        import datetime

        try:
            date = datetime.datetime.fromisoformat(value)
        except ValueError:
            return None
        return (date if date.tzinfo else date.replace(tzinfo=datetime.UTC)).timestamp()
    if isinstance(value, int | float) and 1 < value < 1e14:
        return value / 1000 if value > 1e11 else float(value)
    return None


MAX_NESTING = 100


def too_deep(value: object) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        if not (level := [child for child in children if isinstance(child, (dict, list))]):
            return False
    return True
