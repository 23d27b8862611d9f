"""A value that follows its name: `API_TOKEN=…`, `"password": "…"`, `--password …`, or on the lines below."""

import re
from collections.abc import Iterator

from coachtui.memory.secrets import Span
from coachtui.memory.secrets.lines import Line, column, lines_after
from coachtui.memory.secrets.names import KEYWORDS, Name, is_about
from coachtui.memory.secrets.values import FAINT, LIKELY, MAYBE, SURE, is_reference, is_secret

_SIGN = (
    r"""(?P<dotted>(?:\.[\w-]{1,30}+){1,3}+(?=[=: ] ?[^\s=]))?(?:\\?["']\]?|(?:\*\*|`)(?=:| is | =))?"""
    r"(?P<sign>(?: for [^\s:]{1,60}+)?(?: is(?:: ?| )|:[ \t]{0,20}+(?:&?str|[Ss]tring|SecretStr) ?= ?| string = "
    r"|[ \t]{0,40}+(?:[:?]=|=>|=(?!=)|:(?!:)(?:\*\*)?)[ \t]{0,40}+)"
    r"""|(?:\(| \|\| | \?\? )(?=["'])| (?=[^\s-]))"""
    r"(?:(?<=: )(?:&\w{1,40}|!!?\w{1,20}) (?=[^\s=]))?"  # YAML's anchors and tags
)
_BARE = r"""(?:[^\s"'`;&|\\]|[;&](?![\s&]|\w{1,40}=|$))"""
_ENOUGH = 100
"""So much of an unquoted value is read to judge it."""
_QUOTED = r"""\\"([^"\\\n]{0,8000}+)\\"|[br]?"((?:[^"\\\n]|\\.){0,8000}+)"|[br]?'([^'\n]{0,8000}+)'"""
_VALUE = rf"""{_QUOTED}|["']?({_BARE}{{1,{_ENOUGH}}}+)"""
_UNQUOTED = 4
_ITEM = rf"\s{{0,200}}+(?:{_QUOTED})\s{{0,200}}+,?"
# What may end a line whose value stands below. The group is there if that is literal text.
_OPENER = (
    r"""(?:([|>][+\d-]{0,2}|<<[~-]?["']?\w{1,30}["']?|"{3}|'{3})|[(\\])?"""
    r"[ \t]{0,40}+(?:# [^\r\n]{0,200}+)?(?=\r?\n|\\n)"
)
_FIELD = r"""\s{0,200}+["']?([\w.-]{1,80}+)["']?: {0,9}+["']?([^\s"',}]{1,8000}+)["']?,?"""


def assigned(text: str, name: Name) -> Iterator[Span]:
    found = re.compile(_SIGN).match(text, name.end)
    if not found:
        return
    sign, strength = found["sign"], _strength(text, name, found)
    start = found.end() + (text[name.start - 2 : name.start] == "${" and text.startswith("-", found.end()))
    if name.text.lower().endswith(("passwords", "secrets", "keys", "tokens")) and ":" in sign:
        yield from _fields(text, name, start)
    may_open = not text[start : start + 1].isalnum()
    if may_open and (opener := re.compile(_OPENER).match(text, start)):
        yield from _below(text, name, opener, strength)
    elif text.startswith(("[", "("), start) and not text.startswith("[redacted", start):
        yield from _items(text, start + 1, min(strength, LIKELY))
    elif span := value_at(text, start, name.text, sign, strength):
        yield span


def _strength(text: str, name: Name, found: re.Match[str]) -> int:
    """Some signs join a name to other things than its value."""
    sign = found["sign"]
    if found["dotted"]:  # `db.password.replica`, or an attribute, or a file
        return 0 if is_about(found["dotted"]) else MAYBE if name.strength == SURE and sign != " " else FAINT
    if sign == " " and not name.text.startswith("-"):  # `configure set secret_key …`, or just a sentence
        is_setting = not name.text.isalpha() or name.text.isupper() or name.text.endswith(("pass", "auth"))
        return FAINT if name.strength < SURE else LIKELY if is_setting else MAYBE
    if sign.startswith(("(", " |", " ?? ", " for ")) or text[name.start - 2 : name.start] == "${":
        return min(name.strength, LIKELY)
    return name.strength


def value_at(text: str, start: int, name: str, sign: str, strength: int) -> Span | None:
    """The value that starts here, less its quotes, if it is a secret."""
    start += text.startswith(('"""', "'''"), start) * 2
    if text.startswith("`", start) and (end := text.find("`", start + 1, start + 400)) > 0:
        return (start + 1, end) if is_secret(text[start + 1 : end], min(strength, LIKELY)) else None
    value = re.compile(_VALUE).match(text, start) if strength else None
    if value is None:
        return None
    group = value.lastindex or 0
    if group != _UNQUOTED:
        always = name.startswith("--") and strength == SURE and not is_reference(value[group])
        return value.span(group) if always or is_secret(value[group], strength) else None
    secret = _bare_secret(name, sign, value[group], text[value.end() : value.end() + 1], strength)
    end = value.start(group) + len(secret)
    if secret and len(value[group]) == _ENOUGH and (whole := re.compile(_BARE + "++").match(text, end)):
        end = whole.end()
    return (value.start(group), end) if secret else None


def _items(text: str, start: int, strength: int) -> Iterator[Span]:
    while item := re.compile(_ITEM).match(text, start):
        if is_secret(item[item.lastindex or 0], strength):
            yield item.span(item.lastindex or 0)
        start = item.end()


def _fields(text: str, name: Name, start: int) -> Iterator[Span]:
    """`passwords:`, with one for each user inside."""
    is_braced, depth = text.startswith("{", start), column(text, name.start)
    start += is_braced
    while (field := re.compile(_FIELD).match(text, start)) and (is_braced or column(text, field.start(1)) > depth):
        if not is_about(field[1]) and is_secret(field[2], min(name.strength, LIKELY)):
            yield field.span(2)
        start = field.end()


def _below(text: str, name: Name, opener: re.Match[str], strength: int) -> Iterator[Span]:
    """A block of text, a list, or a value that did not fit on the line."""
    lines, depth = lines_after(text, opener.end()), column(text, name.start)
    if opener[1]:
        yield from _block(lines, depth, opener[1], strength)
        return
    for count, line in enumerate(lines):
        is_inside = line.column > depth or line.is_item
        if count and not is_inside:
            return
        lone = re.fullmatch(r"""\\?(["']?)([^\s"'`]+?)\\?\1[,;)]{0,2}(?: \\| --?\w.{0,200})?""", line.text[:8000])
        if not lone or re.search(r":$|=[^=]", lone[2]):
            return
        if is_secret(lone[2], min(strength, LIKELY if is_inside else MAYBE)):
            yield line.start + lone.start(2), line.start + lone.end(2)


def _block(lines: Iterator[Line], depth: int, opener: str, strength: int) -> Iterator[Span]:
    """All of it goes if its first line is a secret."""
    closer = "" if opener[0] in "|>" else opener.strip("<~-\"'") or opener
    start = end = 0
    for line in lines:
        if line.text.startswith(closer) if closer else line.column <= depth:
            break
        if not start:
            is_word = len(line.text.split()) == 1
            if not is_secret(line.text, strength if is_word else min(strength, LIKELY)):
                return
            start = line.start
        end = line.start + len(line.text)
    if start:
        yield start, end


def _bare_secret(name: str, sign: str, value: str, following: str, strength: int) -> str:
    """The part of an unquoted value that is secret. In source code, such a value is an expression."""
    if is_reference(value) or re.match(r"[~.]{0,2}/[a-z.]+/", value):
        return ""
    is_variable_line = name.isupper() and sign == "=" and value[-1].isalnum() and following in ("", " ", "\n", "\r")
    if re.match(r"(?:[A-Za-z_][\w.]*+)?[(\[]", value) and not is_variable_line:
        return ""
    secret = re.split(r",(?=\w+=)|</|/>", value, maxsplit=1)[0].rstrip(",.:)]}")
    if is_reference(secret):
        return ""
    if strength < SURE:
        return secret if is_secret(secret, strength) else ""
    if sign.startswith(" is"):
        return secret if len(secret) > 5 and any(character.isdigit() for character in secret) else ""
    if name.startswith("-"):
        is_prose = sign == " " and (secret.isupper() and secret.replace("_", "").isalpha())
        return "" if is_prose or secret in ("option", "flag", "is", "to", "and", "or", "for") else secret
    if is_secret(secret, MAYBE):
        return secret
    is_variable = re.fullmatch(r"[A-Za-z_][A-Za-z_.]*+\d?", secret) is not None
    in_call = value[len(secret) :].startswith((",", ")"))
    if is_variable and (in_call or any(keyword in secret.lower() for keyword in ("self.", *KEYWORDS))):
        return secret if name.isupper() and sign == "=" and not in_call else ""
    if sign == "=":
        return secret if name.isupper() or len(secret) > 3 else ""
    if secret.replace("_", "").replace(".", "").isalpha():
        ends_line = following in ("", "\n", "\r") and value == secret
        return secret if ":" in sign and ends_line and len(secret) > 5 and secret.isalpha() else ""
    return secret if len(secret) > 5 else ""
