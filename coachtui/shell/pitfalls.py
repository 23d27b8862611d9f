"""Text that a shell takes for something other than what its writer meant."""

import re

from coachtui.shell import programs
from coachtui.shell.command import Call

BACKTICKS = "backticks"
GLOB = "glob"
EQUALS = "equals"
STATUS = "status"
PATH = "path"

_SUSPECT = r"[`?\[]|/\(|=[^\s=]{0,80}\*|\s=\S|status=|path=|for path "
_QUOTED = "\0"
_OUTSIDE = (
    r"\\.|\$'(?:[^'\\]|\\.)*+'|'[^']*+'|(?<!\S)#[^\n]*"
    r"|\$\{[^}]{0,200}\}|(?<!\S)\[\[ [^\n]{0,400}? \]\]|\$?\(\([^()]{0,200}\)\)"
    r'|\$\(|["()]'
)
_INSIDE = r"""\\.|\$\(\(|`[^`]*+`?|\$\(|\""""
# A pattern that is meant, such as `*.md` or `part[0-9]`, is left out: it fails only when nothing matches.
_NOT_MEANT_AS_A_PATTERN = (
    r"[\w/]\?\w+=|^https?:[^?]*\?"
    r"|^[^*]*(?:(?:^|[\w/.])\[{1,2}(?!\w-\w)[A-Za-z.][\w,.-]+\]|\w\[\]|^\.\w*\[\d*\])[^*]*$"
    r"|/\([\w-]+\)(?:/|$)"
    r"|^--?[\w-]+=.*\*"
)
_LONGEST_WORD = 400


def pitfalls_in(command: str) -> dict[str, str]:
    """Each kind of pitfall in a command, with its first instance. All but backticks are zsh's alone."""
    if not re.search(_SUSPECT, command):
        return {}
    from coachtui.shell.heredocs import lift

    code, documents = lift(command)
    bare, spans = _unquoted(code)
    for document in documents:
        spans += re.findall(r"(?<!\\)`[^`]*+`?", document.text) if document.expands else []
    stray = next((span for span in spans[:50] if not _is_meant(span)), "")
    found = {BACKTICKS: stray} if stray else {}
    for statement in re.split(r"[;&|\n]", bare):
        words = statement.split()
        words = words[words[:1] in (["do"], ["then"]) :]
        if words[:2] == ["for", "path"] or (len(words) == 1 and re.match(r"path=(?!\()", words[0])):
            found.setdefault(PATH, "path")
        for place, word in enumerate(words):
            if kind := _kind_of(word[:_LONGEST_WORD], place):
                found.setdefault(kind, word.replace(_QUOTED, "…"))
    return found


def _kind_of(word: str, place: int) -> str:
    if place == 0 and re.match(r"[\w\[\]]+\+?=", word):  # an assignment is not expanded
        return STATUS if word.startswith("status=") else ""
    if word.startswith("=") and len(word) > 1:
        return EQUALS
    is_an_element = re.match(r"\$\w+\[", word)
    return GLOB if not is_an_element and re.search(_NOT_MEANT_AS_A_PATTERN, word) else ""


def _is_meant(span: str) -> bool:
    """Whether backticks hold what people do substitute, such as `date` or `git rev-parse HEAD`."""
    program, *args = span.strip("`").split() or [""]
    return span.endswith("`") and programs.only_looks(Call(program, tuple(args)))


def _unquoted(code: str) -> tuple[str, list[str]]:
    """The command with a mark for each stretch that is quoted, and the backticks that stand in double quotes."""
    outside, inside = re.compile(_OUTSIDE, re.DOTALL), re.compile(_INSIDE, re.DOTALL)
    pieces, spans, nesting, position = [], [], [""], 0
    while found := (inside if (quoted := nesting[-1] == '"') else outside).search(code, position):
        token = found[0]
        pieces.append("" if quoted else code[position : found.start()])
        position = found.end()
        if token == "$(":
            nesting.append(token)
            pieces.append(";")
        elif token == '"' and not quoted:
            nesting.append(token)
        elif token == "(":
            nesting.append(token)
            pieces.append(token)
        elif token in ('"', ")") and len(nesting) > 1:
            pieces.append({'"': _QUOTED, "$(": ";", "(": ")"}[nesting.pop()])
        elif token.startswith("`"):
            spans.append(token)
        else:
            pieces.append(_QUOTED)
    return "".join(pieces) + ("" if nesting[-1] == '"' else code[position:]), spans
