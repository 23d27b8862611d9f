"""The lines around a name, as tools show them: numbered, in a diff, or with their breaks escaped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_REACH = 400
_MOST = 200
_MARGIN = r"(?:[ \t]{0,8}+(?:[\w./-]{1,200}?[:-])??\d{1,6}+[\t→:|-](?=\W)|[+#-](?=  ))?"
_LINE = (
    rf"(?:\r?\n|(?:\\r)?\\n){{1,2}}+(?P<margin>{_MARGIN})"
    r"[ \t]*+(?P<dash>- ++)?(?P<text>(?:[^\r\n\\]++|\\(?![nr]))*+)"
)


class Line(NamedTuple):
    text: str
    """Without its margin, indentation or dash."""
    start: int
    column: int
    is_item: bool


def line_start(text: str, at: int) -> int:
    """Where the line begins, or as far back as is worth looking."""
    earliest = max(0, at - _REACH)
    escaped = text.rfind("\\n", earliest, at)
    return max(earliest, text.rfind("\n", earliest, at) + 1, escaped + 2 if escaped >= 0 else 0)


def column(text: str, at: int) -> int:
    """How far the line is indented, with its margin."""
    before = text[line_start(text, at) : at]
    return len(before) - len(re.sub(r"^(?:.{0,200}\d[\t→:|-])?[\s+#-]*+", "", before))


def lines_after(text: str, end: int) -> Iterator[Line]:
    """From the end of a line on."""
    for _ in range(_MOST):
        found = re.compile(_LINE).match(text, end)
        if not found or not found["text"].strip():
            return
        end, start = found.end(), found.start("text")
        yield Line(found["text"].rstrip(), start, start - found.start("margin"), bool(found["dash"]))
