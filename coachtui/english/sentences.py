"""Cut a message into the sentences that its writer addressed to the agent.

Code, logs, quotations and examples are left out. What stands in backticks or quotes is *masked*: moved to a private
range of Unicode, where no pattern about words can see it, and from which `unmask` brings it back.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.text import inert, one_line

SPAN = "[`\"'“‘][\ue000-\ue07f]+[`\"'”’]"
"""A masked span with its delimiters."""

_MASK = {code: 0xE000 + code for code in range(128)}
_UNMASK = {0xE000 + code: code for code in range(128)}
_QUOTED = r"`[^`]{1,300}`|\"[^\"]{1,300}\"|“[^”]{1,300}”|(?<![\w`])['‘][^'’`]{1,80}['’](?!\w)"
_READ_FROM_EACH_END = 30_000
_LONGEST_SENTENCE = 500
_OTHERS_WORDS = r"<((?:pr|issue|bug|ticket)(?:_\w+)?|\w{0,20}examples?\w{0,20}|logs?|output|std(?:out|err)|code|diff)>"
_POLITE = r"(^|, |^(?:ok|now|and|also|so) )(?:can|could|would|will) (?:you|u) (?:please )?"
_BULLET = r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?"
_NOT_PROSE = (
    r">|\$ |\||//|/\*|@@|[+-]{3} |\[?\d{2,4}[-:/]\d\d|\[\w+\] |File \"|Traceback|at \S+ \(|[\w./-]+:\d+[:-]"
    r"|(?:\w*(?:Error|Exception|[a-z]Warning)|error|fatal|hint|warning|remote|npm \w+|ERROR|WARN|INFO|DEBUG)[:!]"
    r"|WARNING: .{0,80} as (?:the )?.?root"
)


class Sentence(NamedTuple):
    text: str
    """Masked, without emphasis or closing punctuation."""
    quote: str
    lead: str = ""
    """The heading or the line ending in a colon under which it is listed; masked."""
    heading: str = ""
    """The heading of its section; masked."""


def unmask(text: str) -> str:
    return text.translate(_UNMASK)


def sentences(text: str) -> Iterator[Sentence]:
    if len(text) > 2 * _READ_FROM_EACH_END:
        # People put their own words before or after a long paste.
        head, tail = text[:_READ_FROM_EACH_END], text[-_READ_FROM_EACH_END:]
        reopened = "```\n" * (tail.count("```") % 2)
        yield from sentences(head.rpartition("\n")[0] or head)
        yield from sentences(reopened + (tail.partition("\n")[2] or tail))
        return
    for block, lead, heading in _blocks(inert(text)):
        for part in re.split(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\betc\.) +", block):
            request = re.sub(_POLITE, r"\1please ", part, count=1, flags=re.IGNORECASE)
            if len(part) <= _LONGEST_SENTENCE and (request != part or not part.endswith("?")):
                yield Sentence(request.rstrip(".!?;, "), one_line(unmask(part), 200), lead, heading)


def _masked(line: str) -> str:
    line = re.sub(_QUOTED, lambda span: span[0][0] + span[0][1:-1].translate(_MASK) + span[0][-1], line)
    line = re.sub(r"(?<![/*])\*\*(?![/*])|(?<![\w/.*])[*_]([A-Za-z][A-Za-z' ]{0,60})[*_](?![\w/*])", r"\1", line)
    return " ".join(re.sub(r"(?<=\w)’(?=\w)", "'", line).split())


def _blocks(text: str) -> Iterator[tuple[str, str, str]]:
    """Paragraphs and list items, each with its lead and its heading."""
    heading = lead = ""
    for line, kind in _lines(text):
        if kind == "code":
            if lead.endswith(":") and len(line) < 120 and not line.startswith("#"):
                yield _masked(f"`{line.removeprefix('$ ').partition(' #')[0].strip()}`"), lead, heading
            continue
        masked = _masked(line)
        if kind == "heading":
            heading = lead = masked
            yield masked, "", ""
            continue
        yield masked, lead if kind == "item" else "", heading
        if masked.endswith(":") or (kind == "prose" and re.fullmatch(r"\*\*[^*]{1,60}\*\*", line)):
            lead = masked.rpartition(". ")[2]
        elif kind == "prose":
            lead = heading


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Lines with their kind (prose, item, heading, code), joined where they were only wrapped."""
    closing = held = kind = ""
    for raw in [*text.split("\n"), ""]:
        line = raw.strip()
        wraps = held and not closing and len(held) > 50 and not held.endswith((".", ":", "!", "?"))
        if wraps and re.match(r"[a-z`(]", line) and not line.startswith("```") and len(held) < 4000:
            held += " " + line
            continue
        if held:
            yield held, kind
        held = ""
        if closing:
            if closing in line:
                closing = ""
            elif closing in ("```", "~~~") and line:
                yield line, "code"
        elif line.startswith(("```", "~~~")):
            closing = line[:3] if line.count(line[:3]) == 1 else ""
        elif tag := re.match(_OTHERS_WORDS, line):
            closing = "" if f"</{tag[1]}>" in line else f"</{tag[1]}>"
        elif line.startswith("<!--"):
            closing = "" if "-->" in line else "-->"
        elif bullet := re.match(_BULLET, line):
            held, kind = line[bullet.end() :], "item"
        elif raw.startswith(("    ", "\t")) or re.match(_NOT_PROSE, line):
            continue
        elif mark := re.match(r"#{1,6} ", line):
            yield line[mark.end() :], "heading"
        else:
            held, kind = line, "prose" if " " in line or line.endswith(":") or line.startswith("**") else "item"
