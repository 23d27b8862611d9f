"""Turns two versions of a provider into the unique old→new replacement that leads from one to the other."""

import ast
import textwrap
from collections.abc import Iterator, Sequence

from coachtui.repair.patch import Edit
from coachtui.repair.replacing import BadEdit, replace


def edit_between(before: str, after: str) -> Edit:
    """The smallest that is a whole condition or whole statements: a bare `3` could match elsewhere after an upgrade."""
    try:
        old, new = ast.parse(before), ast.parse(after)
    except (SyntaxError, ValueError) as error:
        raise BadEdit(f"the file is not valid Python: {error}") from error
    wanted = ast.dump(new)
    if ast.dump(old) == wanted:
        raise BadEdit("only comments or layout differ")
    for olds, news in _differences(old.body, new.body):
        edit = Edit(_text(before, olds), _text(after, news))
        try:
            if ast.dump(ast.parse(replace(before, edit))) == wanted:
                return edit
        except (BadEdit, SyntaxError):
            continue
    raise BadEdit("the change cannot be told as one unique replacement")


def _differences(
    old: Sequence[ast.stmt], new: Sequence[ast.stmt]
) -> Iterator[tuple[Sequence[ast.stmt | ast.expr], Sequence[ast.stmt | ast.expr]]]:
    """Pieces that hold all that differs between two blocks, the innermost first."""
    olds, news = [ast.dump(node) for node in old], [ast.dump(node) for node in new]
    head = _shared(olds, news)
    tail = _shared(olds[head:][::-1], news[head:][::-1])
    if len(old) == len(new) == head + tail + 1 and type(old[head]) is type(new[head]):
        fields = [name for name in old[head]._fields if _dump(old[head], name) != _dump(new[head], name)]
        was, now = getattr(old[head], fields[0]), getattr(new[head], fields[0])
        if fields == ["test"]:
            yield [was], [now]
        elif fields in (["body"], ["orelse"]):
            yield from _differences(was, now)
    for wider in range(3):
        start, end = max(head - wider // 2, 0), max(tail - (wider + 1) // 2, 0)
        if piece := old[start : len(old) - end]:
            yield piece, new[start : len(new) - end]


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((count for count, (a, b) in pairs if a != b), min(len(one), len(other)))


def _dump(node: ast.AST, field: str) -> list[str]:
    value = getattr(node, field, None)
    return [ast.dump(v) if isinstance(v, ast.AST) else repr(v) for v in (value if isinstance(value, list) else [value])]


def _text(source: str, nodes: Sequence[ast.stmt | ast.expr]) -> str:
    if not nodes:
        return ""
    if isinstance(nodes[0], ast.expr):
        return ast.get_source_segment(source, nodes[0]) or ""
    first = min(node.lineno for node in (nodes[0], *getattr(nodes[0], "decorator_list", ())))
    return textwrap.dedent("\n".join(source.split("\n")[first - 1 : nodes[-1].end_lineno]))
