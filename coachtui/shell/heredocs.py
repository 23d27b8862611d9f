"""Lifting here-documents out of a command before it is parsed.

The grammar misreads a here-document that shares its line with `;`, `&` or another one, and misses backticks in it.
So each becomes an input redirection from a numbered mark. That also keeps large files away from the parser.
"""

import re
from typing import NamedTuple

MARK = "__heredoc_"

_TOKEN = r"""\\[\s\S]|<<<?|\$?\(\(|\$[('{]|[\n'"()#]"""
_OPENING = r"""(-?)[ \t]*((?:'[^'\n]{0,200}'|"[^"\n]{0,200}"|\\.|[^\s;&|<>()'"`\\]){1,200})"""
_REST_OF_ANSI_STRING = r"(?:[^'\\]|\\[\s\S])*+'?"


class Heredoc(NamedTuple):
    text: str
    expands: bool


def lift(text: str, first: int = 0) -> tuple[str, list[Heredoc]]:
    """The command with `<MARKn` for each here-document, numbered from `first`, and the documents."""
    if "<<" not in text:
        return text, []
    find_token = re.compile(_TOKEN).search
    kept: list[str] = []
    documents: list[Heredoc] = []
    awaited: list[tuple[str, bool]] = []
    nesting = [""]
    copied = position = 0
    while found := find_token(text, position):
        token, position = found.group(), found.end()
        if token == "<<" and nesting[-1] in ("", "(") and (opening := re.compile(_OPENING).match(text, position)):
            kept += text[copied : found.start()], f"<{MARK}{first + len(documents) + len(awaited)}"
            awaited.append((opening[2], bool(opening[1])))
            copied = position = opening.end()
        elif token == "\n" and awaited and nesting[-1] != '"':
            kept.append(text[copied:position])
            for word, strips_tabs in awaited:
                delimiter = word.replace("'", "").replace('"', "").replace("\\", "")
                body, position = _read_body(text, position, delimiter, strips_tabs, nesting[-1] == "(")
                documents.append(Heredoc(body, expands=delimiter == word))
            awaited.clear()
            copied = position
        else:
            position = _follow_quoting(text, token, position, nesting)
    documents += [Heredoc("", expands=False)] * len(awaited)
    return "".join(kept) + text[copied:], documents


def _follow_quoting(text: str, token: str, position: int, nesting: list[str]) -> int:
    """Update `nesting` for a token that ends at `position`, and say where to read on."""
    quoted = nesting[-1] == '"'
    if token == '"':
        if quoted:
            nesting.pop()
        else:
            nesting.append(token)
    elif token == "$(" or (token == "(" and not quoted):
        nesting.append("((" if nesting[-1] == "((" and token == "(" else "(")
    elif token == "$((" or (token == "((" and not quoted):
        nesting += "((", "(("
    elif quoted:
        pass
    elif token == ")" and len(nesting) > 1:
        nesting.pop()
    elif token == "'":
        return text.find("'", position) + 1 or len(text)
    elif token == "$'" and (rest := re.compile(_REST_OF_ANSI_STRING).match(text, position)):
        return rest.end()
    elif token == "#" and (position == 1 or text[position - 2] in " \t\n;&|("):
        return _line_end(text, position)
    return position


def _read_body(text: str, position: int, delimiter: str, strips_tabs: bool, enclosed: bool) -> tuple[str, int]:
    lines = []
    while position < len(text):
        end = _line_end(text, position)
        line = text[position:end].lstrip("\t") if strips_tabs else text[position:end]
        if line.rstrip("\r") == delimiter:
            position = end + 1
            break
        if enclosed and line.startswith(delimiter + ")"):
            position = end - len(line) + len(delimiter)
            break
        lines.append(line + "\n")
        position = end + 1
    return "".join(lines), position


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
