"""Plain text that the screens and the commands word alike. It loads no UI library."""

import difflib
import time


def date(at: float, form: str = "%Y-%m-%d %H:%M") -> str:
    try:
        return time.strftime(form, time.localtime(at))
    except (OverflowError, OSError, ValueError):  # a log may say anything
        return ""


def day(at: float) -> str:
    return date(at, "%d %b").lstrip("0")


def spelled_out(text: str) -> str:
    """Control characters escaped rather than dropped: what is approved must be what runs."""
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def changed_lines(old: str, new: str) -> list[str]:
    """A unified diff without its heading."""
    return list(difflib.unified_diff(old.split("\n") if old else [], new.split("\n"), lineterm=""))[3:]
