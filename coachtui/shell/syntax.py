"""The syntax tree of a command, with the grammar's known mistakes put right."""

import sys
from functools import cache
from importlib.machinery import PathFinder
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language, Node, Parser

_RUN_ON = ("command", "file_redirect", "declaration_command", "unset_command", "redirected_statement", "ERROR")
_CHAINS = ("list", "pipeline", "redirected_statement", "negated_command")
REDIRECTS = ("file_redirect", "herestring_redirect")
_REPAIRS = 6
_CHUNK = 256
_MOST_PIPES = 500
_REREADS = 10


class Link(NamedTuple):
    """One command in a chain of `&&`, `||` and `|`."""

    operator: str
    """What stands before it."""
    node: "Node | None"
    redirects: "list[Node]"


def tree(text: str) -> "Node":
    from tree_sitter import Parser

    parser = Parser(_language())
    source = text.encode("utf-8", "replace") + b"\n"
    if len(source) > _CHUNK * 4:
        source = _manageable(parser, source)
    root = parser.parse(source).root_node
    for _ in range(_REPAIRS):
        repaired = _end_run_on_lines(source, root)
        if repaired == source:
            break
        source, root = repaired, parser.parse(repaired).root_node
    return root


def text_of(node: "Node") -> str:
    return (node.text or b"").decode("utf-8", "replace")


def chain(node: "Node") -> list[Link]:
    """The commands of a list or pipeline in order, each with its own redirections.

    The grammar hangs the last command's redirections on the whole list, and nests long lists too deeply to recurse.
    """
    links: list[Link] = []
    operator = ""
    pending = [node]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _CHAINS:
            pending += reversed(node.children)
        elif kind in ("&&", "||", "|", "|&"):
            operator = kind.replace("|&", "|")
        elif kind in REDIRECTS:
            if operator or not links:
                links.append(Link(operator, None, []))
                operator = ""
            links[-1].redirects.append(node)
        elif node.is_named and kind != "comment":
            links.append(Link(operator, node, []))
            operator = ""
    return links


def _manageable(parser: "Parser", source: bytes) -> bytes:
    """As much of `source` as parses quickly. Endless pipelines and text that is not shell take quadratic time."""
    source = b"|".join(source.split(b"|", _MOST_PIPES)[:_MOST_PIPES])
    reads_left = _REREADS * len(source) // _CHUNK + 200
    previous = restart = 0

    def read(offset: int, _: object) -> bytes:
        # Recovering from an error, the lexer reads far ahead for every token, and comes back to where the parser is.
        nonlocal reads_left, previous, restart
        reads_left -= 1
        if reads_left < 0:
            return b""
        previous, restart = offset, offset if offset < previous else restart
        return source[offset : offset + _CHUNK]

    parser.parse(read)
    return source if reads_left >= 0 else source[:restart]


def _end_run_on_lines(source: bytes, root: "Node") -> bytes:
    """After a pipeline of three, the grammar may take the next lines for more arguments. A `;` stops that."""
    if source.count(b"|") < 2:
        return source
    lines = source.split(b"\n")
    end = -1
    for number, line in enumerate(lines[:-2]):
        end += len(line) + 1
        if b"|" not in line or line.rstrip().endswith((b"\\", b"|", b"&", b";")):
            continue
        around = root.descendant_for_byte_range(end, end + 1)
        if around and around.type in _RUN_ON:
            last = root.descendant_for_byte_range(end - 1, end)
            cut = last.start_byte - (end - len(line)) if last and last.type == "comment" else len(line)
            if line[:cut].strip():
                lines[number] = line[:cut] + b";"
    return b"\n".join(lines)


@cache
def _language() -> "Language":
    from tree_sitter import Language

    return Language(_grammar().language())


def _grammar() -> Any:
    """The compiled grammar alone if it can be found: its package imports `importlib.resources`, which is slow."""
    package = None if "tree_sitter_bash" in sys.modules else PathFinder.find_spec("tree_sitter_bash")
    spec = package and PathFinder.find_spec("tree_sitter_bash._binding", package.submodule_search_locations)
    if spec and spec.loader and (binding := spec.loader.create_module(spec)):
        spec.loader.exec_module(binding)
        return binding
    import tree_sitter_bash

    return tree_sitter_bash
