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
)


def quoted(line: str, limit: int = 100) -> str:
    """An error line in quotes: short, and cut where it turns into an order."""
    line = one_line(line, 300)
    if order := re.search(_ORDERS, line):
        line = line[: order.start()].rstrip() + " …"
    if len(line) > limit:
        line = re.sub(r"(?<!\S)\S{24,}/(?=[^\s/])", "…/", line)
    if len(line) > limit:  # the cause is as often at the end as at the start
        line = f"{line[: limit // 2 - 1]}…{line[-limit // 2 :]}"
    return '"' + line.replace('"', "'") + '"'
