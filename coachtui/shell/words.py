"""From the words of a command to the strings that a program receives. What is not known stays as written."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from coachtui.shell.state import State
from coachtui.shell.syntax import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_EXPANSIONS = ("simple_expansion", "expansion")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_IN_HEREDOC = r"\\[$`\\\n]|\$\w+|\$\{[^{}\n]{1,200}\}|\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "\\": "\\", "'": "'", '"': '"'}


class Words:
    def __init__(self, state: State, substitute: Callable[[str], str | None], spend: Callable[[int], None]) -> None:
        """`substitute` takes in a command and gives its output if known. `spend` is told the size of each value."""
        self._state = state
        self._substitute = substitute
        self._spend = spend

    def fields(self, nodes: "Iterable[Node]") -> list[str]:
        fields: list[str] = []
        end = -1
        for node in nodes:
            if node.type == "command_name" and node.child_count:
                node = node.children[0]
            word = self.word(node)
            if fields and (node.start_byte == end or _continues_line(node, end)):
                fields[-1] += word  # The grammar splits some words, such as `'a'\''b'`.
            elif (node.type in _EXPANSIONS and not word.startswith(("$", "`"))) or node.text == b'"$@"':
                fields += word.split()
            elif node.type == "concatenation" and all(part.type == "word" for part in node.children):
                fields += _alternatives(word)
            else:
                fields.append(word)
            end = node.end_byte
        return fields

    def word(self, node: "Node") -> str:
        kind, text = node.type, text_of(node)
        if kind == "word":
            return re.sub(r"\\\n|\\(.)", r"\1", text) if "\\" in text else text
        if kind == "raw_string":
            return text[1:-1]
        if kind == "ansi_c_string":
            return unescape(text[2:-1])
        if kind == "string":
            return self._string(node)
        if kind == "concatenation":
            return "".join(self.word(part) for part in node.children)
        if kind in _SUBSTITUTIONS:
            return self._output(text)
        if "$(" in text or "`" in text:
            for part in node.named_children:
                self.word(part)
        return self._variable(text) if kind in _EXPANSIONS else text

    def heredoc(self, text: str) -> str:
        return re.sub(_IN_HEREDOC, self._in_heredoc, text) if "$" in text or "`" in text or "\\" in text else text

    def _in_heredoc(self, found: re.Match[str]) -> str:
        text = found.group()
        if text.startswith("\\"):
            return text[1].strip("\n")
        if text.startswith("$(("):
            return text
        return self._output(text) if text.startswith(("$(", "`")) else self._variable(text)

    def _string(self, node: "Node") -> str:
        parts: list[str] = []
        source, copied = node.text or b"", 1
        for child in node.named_children:
            if child.type != "string_content":
                # The grammar counts blanks before an expansion as part of it.
                start = child.end_byte - node.start_byte - len((child.text or b"").lstrip())
                parts += _unquote(source[copied:start]), self.word(child)
                copied = child.end_byte - node.start_byte
        return "".join(parts) + _unquote(source[copied:].removesuffix(b'"'))

    def _output(self, text: str) -> str:
        text = text.lstrip()
        output = self._substitute(text[1:-1] if text.startswith("`") else text[2:-1])
        return text if output is None or text.startswith(("<", ">")) else output.rstrip("\n")

    def _variable(self, text: str) -> str:
        text = text.lstrip()
        name, has_default, default = text[1:].strip("{}").partition(":-")
        value = self._state.value(name)
        if value is None:
            return default if has_default and not any(sign in default for sign in "$`\"'") else text
        self._spend(len(value))
        return value or default


def unescape(text: str) -> str:
    """Backslash escapes as `$'…'`, `printf` and `echo -e` read them."""
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text) if "\\" in text else text


def _continues_line(node: "Node", end: int) -> bool:
    """Whether only an escaped newline lies between `end` and `node`."""
    if node.start_byte != end + 2 or not (parent := node.parent) or parent.start_byte > end:
        return False
    return (parent.text or b"").startswith(b"\\\n", end - parent.start_byte)


def _unquote(source: bytes) -> str:
    text = source.decode("utf-8", "replace")
    return re.sub(r'\\\n|\\([$`"\\])', r"\1", text) if "\\" in text else text


def _alternatives(word: str) -> list[str]:
    """One level of brace expansion: `a.{c,h}`."""
    before, _, rest = word.partition("{")
    choices, closed, after = rest.partition("}")
    if not closed or "," not in choices or "{" in rest or len(word) > 1000:
        return [word]
    return [before + choice + after for choice in choices.split(",")]
