"""A rule's regular expressions. They run under a time limit, which the standard library's cannot."""

SECONDS = 0.15


class Runaway(Exception):
    """An expression did not end in time."""


def complaint(expression: str) -> str:
    if not expression:
        return ""
    import regex

    try:
        regex.compile(expression)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        return str(error)
    return ""


def found(expression: str, text: str, *, any_case: bool = False) -> list[str]:
    """Every match. `^` and `$` match at each line."""
    import regex

    flags = regex.MULTILINE | (regex.IGNORECASE if any_case else 0)
    try:
        return [match[0] for match in regex.finditer(expression, text, flags, timeout=SECONDS)]
    except (TimeoutError, MemoryError):
        raise Runaway(expression) from None
