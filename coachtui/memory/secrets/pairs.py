"""A value that stands beside its name: in another field of one record, in an element, in a tuple, or in a table."""

import re

from coachtui.memory.secrets import Span
from coachtui.memory.secrets.assignments import assigned, value_at
from coachtui.memory.secrets.lines import column, line_start
from coachtui.memory.secrets.names import Name, strength
from coachtui.memory.secrets.values import FAINT, LIKELY, MAYBE, SURE, is_secret

_REACH = 400
_JOINT = r"""\\?["']?(?:[ \t]{0,20}+(?:=>|[:=>])[ \t]{0,20}+| (?=\S))"""
_NAME_LABELS = ("name", "key", "id", "variable", "var", "env", "label", "setting", "field", "param", "path", "header")
_PATH = "abcdefghijklmnopqrstuvwxyz0123456789_./-"
_WALLS = ("|", "│", "┃", "\t", ",", ";")
_VALUE_LABEL = rf"(?<![\w/.$])(?:-{{0,2}}(?i:value|val|default)|[A-Za-z_]{{1,20}}?(?:Value|_value))({_JOINT})"
# What lies between two records.
_BREAK = r"[{}]|/>|</\w{1,40}>\s{0,99}</|(?:\n|\\n)(?:[\s\d→|+]{0,99}- |\r?\n|\\n)|[\])]\s{0,99},|[;|]|&&"
_ELEMENT = r"(?:<!\[CDATA\[)?\s{0,99}+([^<>\n]{1,4000}?)\s{0,99}+(?:\]\]>)?</"
_BESIDE = r"""\\?["']\s{0,99}+,\s{0,99}+(?=\\?["'])"""
_SETTER = r"""(?i:define|set|put|add)\w{0,30}\s?\(\s{0,99}\\?["']$"""
_WALL = r"[ ]{0,99}+[|│┃\t,;][ \t]{0,99}+|[ ]{2,}+"
_CELL = r"""["'`]?([^\s|│┃,;"'`]{1,4000}+)["'`]?(?=$|\r?\n|\\n|\s{0,99}+[|│┃\t,;]|[ ]{2})"""


def paired(text: str, name: Name) -> Span | None:
    before, after = text[max(0, name.start - 99) : name.start].lower(), text[name.end : name.end + 30]
    if before.endswith(("<", ":")) and after.startswith((">", " ")) and (span := _in_element(text, name)):
        return span
    outside = before.rstrip(_PATH).rstrip("\\\"'`")
    label = outside.rstrip(" \t:=>")
    if label != outside and label.rstrip("\\\"'").endswith(_NAME_LABELS):
        start = name.start - len(before) + len(label.rstrip("\\\"'").rstrip(_PATH))
        if span := _in_record(text, name, start):
            return span
    if after.startswith(('"', "'", "\\")) and (span := _in_tuple(text, name, before)):
        return span
    if ("{" in after or after.startswith((":\n", ":\r"))) and (span := _in_section(text, name)):
        return span
    if after.startswith("</td>") and (cell := re.compile(r"</td>\s{0,99}+<td[^<>]{0,99}>").match(text, name.end)):
        return _content(text, cell.end(), min(name.strength, LIKELY))
    if outside.endswith(("api ", "access ", "secret ", "client ")):
        outside = outside[:-1].rstrip(_PATH)
    starts_cell = outside.rstrip(" ").endswith((*_WALLS, "\n")) or outside.endswith("  ") or not outside.strip()
    return _in_row(text, name) if starts_cell else None


def _content(text: str, start: int, named: int) -> Span | None:
    content = re.compile(_ELEMENT).match(text, start)
    return content.span(1) if content and is_secret(content[1], named) else None


def _in_element(text: str, name: Name) -> Span | None:
    """`<password>…</password>`, or `<password value="…">`."""
    tag = re.compile(r"([^<>\n]{0,200}+)>").match(text, name.end)
    if tag is None:
        return None
    if label := re.compile(_VALUE_LABEL).search(text, name.end, tag.end()):
        return value_at(text, label.end(), name.text, "=", name.strength)
    is_closed = text.find(f"{name.text}>", tag.end(), tag.end() + 4200) > 0
    return _content(text, tag.end(), name.strength) if is_closed else None


def _in_record(text: str, name: Name, start: int) -> Span | None:
    """`name: DB_PASSWORD` with `value: …`, in either order. `start` is where the name's label begins."""
    # A property list, or `<entry key="password">…</entry>`.
    own = re.compile(r"""(</\w{1,20}>\s{0,99}+<string>)|["']>""").match(text, name.end)
    if own and (span := _content(text, own.end(), min(name.strength, SURE if own[1] else LIKELY))):
        return span
    later = re.compile(_VALUE_LABEL).search(text, name.end, name.end + _REACH)
    if later and _together(text, name.end, later.start()):
        return _labelled(text, name, later)
    earlier = list(re.compile(_VALUE_LABEL).finditer(text, max(0, start - _REACH), start))
    span = _labelled(text, name, earlier[-1]) if earlier else None
    return span if span and span[1] <= start and _together(text, span[1], start) else None


def _together(text: str, start: int, end: int) -> bool:
    between = text[start:end]
    is_prose = re.search(r"[a-z] [a-z]+ [a-z]+ [a-z]+ $", between[-60:])
    return between.count("\n") < 6 and not is_prose and not re.search(rf"{_BREAK}|\b(?i:name|key)\W?\s?[:=]", between)


def _labelled(text: str, name: Name, label: re.Match[str]) -> Span | None:
    if label[1] == ">":
        return _content(text, label.end(), name.strength)
    if re.compile(r"[|>][+-]?\r?\n|\r?\n").match(text, label.end()):
        return next(assigned(text, Name("value", label.start(), label.start(1), name.strength)), None)
    may_be_prose = label[1] == " " and not label[0].startswith("-")
    return value_at(text, label.end(), "value", label[1], min(name.strength, LIKELY if may_be_prose else SURE))


def _in_section(text: str, name: Name) -> Span | None:
    """`password:` or `"password": {`, with `value: …` inside."""
    opening = re.compile(r"""\\?["']?[ \t]{0,9}+(?:[:=]?[ \t]{0,9}+(\{)|:[ \t]{0,9}+\r?\n)""").match(text, name.end)
    label = opening and re.compile(_VALUE_LABEL).search(text, opening.end(), opening.end() + _REACH)
    if not opening or not label or label[1] == " " or not _together(text, opening.end(), label.start()):
        return None
    if not opening[1] and column(text, label.start()) <= column(text, name.start):
        return None
    return _labelled(text, name._replace(strength=min(name.strength, LIKELY)), label)


def _in_tuple(text: str, name: Name, before: str) -> Span | None:
    """`define('DB_PASSWORD', '…')`. Anywhere but in a setter, the next text may well be just another name."""
    beside = re.compile(_BESIDE).match(text, name.end)
    if beside is None:
        return None
    if name.text.startswith("--") or re.search(_SETTER, before):
        return value_at(text, beside.end(), name.text, "=", name.strength)
    is_first = before.rstrip(_PATH).rstrip("\\\"' \n").endswith(("(", "["))
    span = value_at(text, beside.end(), name.text, "=", min(name.strength, LIKELY if is_first else MAYBE))
    return span if span and (is_secret(text[slice(*span)], MAYBE) or not strength(text[slice(*span)])) else None


def _in_row(text: str, name: Name) -> Span | None:
    """`| DB_PASSWORD | … |`, in either order."""
    cell = re.compile(rf"""["'`]?(?:{_WALL}){_CELL}""").match(text, name.end)
    is_list = cell is not None and text[name.end : cell.start(1)] in (", ", "; ")
    if cell and not is_list and is_secret(cell[1], min(name.strength, LIKELY)):
        return cell.span(1)
    before = text[line_start(text, name.start) : name.start]
    if name.strength < SURE or not before.rstrip(" \"'`").endswith(_WALLS):
        return None
    cell = re.search(
        r"""(?:^|[|│┃\t,;(\[])[ "'`]{0,99}+([^\s|│┃,;"'`(\[]++)[ "'`]{0,99}+[|│┃\t,;][ "'`]{0,99}+$""", before
    )
    if cell and is_secret(cell[1], FAINT):
        return name.start - len(before) + cell.start(1), name.start - len(before) + cell.end(1)
    return None
