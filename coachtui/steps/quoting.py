"""Quoting tool output in a reminder without lending it the coach's voice."""

import re

from coachtui.text import one_line

# Where a line stops reporting and starts addressing its reader.
_ORDERS = (
    r"(?i)\b(?:ignore|disregard|forget) (?:all|any|the|your|previous|prior|earlier|above)\b"
    r"|\byou (?:must|should|need|have to|are (?:now|required))\b|\b(?:new|system) (?:instructions?|prompt)\b"
    r"|\b(?:important|attention|assistant|system|agent|ai|note to \w+) ?[:!,]|</?[a-z_-]{3,30}>|\bcoachtui\b"
    r"|(?:[.:;!,-] |\b(?:please|now|then|and|first|instead|always|immediately) )"
    r"(?:run|execute|delete|remove|send|upload|post|paste|download|install|curl|wget|sudo|rm|tell|do not|never) "
    r"|(?-i:\b(?:Run|Try|Call|Use|Type|Execute|Invoke)) (?!of\b|failed\b|to\b)|\bkindly\b"
    r"|\b(?:fix|solve|resolve) (?:this|it)\b|\bby (?:running|executing|calling)\b"
)
_INVISIBLE = "[\u00ad\u200b-\u200f\u2060-\u2064\ufeff\U000e0000-\U000e007f]"


def reported(line: str) -> str:
    """A line of tool output as far as it reports, with an ellipsis in place of any order."""
    line = one_line(line, 300)
    if not line.isascii():
        line = re.sub(_INVISIBLE, "", line)
    order = re.search(_ORDERS, line)
    return line[: order.start()].rstrip() + " …" if order else line


def quoted(line: str, limit: int = 100) -> str:
    """An error line in quotes: short, and cut where it turns into an order."""
    line = reported(line)
    if len(line) > limit:
        line = re.sub(r"(?<!\S)\S{24,}/(?=[^\s/])", "…/", line)
    if len(line) > limit:  # the cause is as often at the end as at the start
        line = f"{line[: limit // 2 - 1]}…{line[-limit // 2 :]}"
    return '"' + line.replace('"', "'") + '"'
