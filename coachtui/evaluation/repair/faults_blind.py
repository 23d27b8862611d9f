"""Kinds of fault that were written after the patch agent was frozen, without reading it or seeing its results.

They are everyday slips of editing. Revising one in the light of a result would make this half no longer blind.
"""

import ast
from collections.abc import Iterable, Iterator
from copy import copy

from coachtui.evaluation.repair.kinds import Kind, Node
from coachtui.repair.code import Code

# Fields of one object that hold the same type of value, so that no type checker tells them apart.
_ALIKE_FIELDS = (
    ("seq", "number", "at"),
    ("support", "against"),
    ("entities", "seeds"),
    ("text", "quote"),
    ("key", "kind"),
    ("command", "tool"),
)
_ALIKE_BUILTINS = (("min", "max"), ("any", "all"))
_MISTAKEN_COMPARISONS: dict[type[ast.cmpop], tuple[ast.cmpop, ...]] = {
    ast.Lt: (ast.LtE(), ast.Gt()),
    ast.LtE: (ast.Lt(), ast.GtE()),
    ast.Gt: (ast.GtE(), ast.Lt()),
    ast.GtE: (ast.Gt(), ast.LtE()),
}


def wrong_field(code: Code, node: Node) -> Iterator[str]:
    """The wrong completion was taken: `entry.seq` for `entry.number`. The provider uses that field elsewhere."""
    if isinstance(node, ast.Attribute) and (others := _alike(node.attr, _ALIKE_FIELDS)):
        used = {ast.unparse(other) for other in code.parent if isinstance(other, ast.Attribute)}
        fields = (f"{ast.unparse(node.value)}.{other}" for other in others)
        yield from (field for field in fields if field in used)


def wrong_name(code: Code, node: Node) -> Iterator[str]:
    """A line was copied and a name left as it was: the like constant or function next door, or `max` for `min`."""
    if not isinstance(node, ast.Name) or not isinstance(node.ctx, ast.Load):
        return
    yield from _alike(node.id, _ALIKE_BUILTINS)
    shapes = _shapes(code)
    if node.id in shapes:
        family = [name for name, shape in shapes.items() if shape == shapes[node.id]]
        place = family.index(node.id)
        neighbours = family[max(place - 1, 0) : place + 2]
        yield from (name for name in neighbours if name not in (node.id, code.home(node)))


def wrong_comparison(code: Code, node: Node) -> Iterator[str]:
    """An ordering has the wrong boundary or faces the wrong way: `<=` or `>` for `<`."""
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        for operator in _MISTAKEN_COMPARISONS.get(type(node.ops[0]), ()):
            yield ast.unparse(ast.Compare(node.left, [operator], node.comparators))


def mistyped_key(code: Code, node: Node) -> Iterator[str]:
    """A word that has to match one elsewhere, such as a kind or a key, has its last two letters the wrong way round."""
    match node:
        case ast.Constant(value=str(word)) if word.isalpha() and len(word) > 2 and word[-1] != word[-2]:
            yield f'"{word[:-2]}{word[-1]}{word[-2]}"'


def forgotten_step(code: Code, node: Node) -> Iterator[str]:
    """Something was left out and the rest still runs: an update, a term of a sum, a keyword or a normalising call."""
    match node:
        case ast.AugAssign() | ast.Expr():
            parent = code.parent[node]
            alone = [node] in (getattr(parent, "body", None), getattr(parent, "orelse", None))
            yield "pass" if alone else ""
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult()):
            yield code.text(left)
        case ast.Call(func=ast.Attribute(value=value, attr="lower" | "casefold" | "strip")):
            yield code.text(value)
        case ast.Call(keywords=keywords):
            for forgotten in keywords:
                call = copy(node)
                call.keywords = [keyword for keyword in keywords if keyword is not forgotten]
                yield ast.unparse(call)


def _alike(name: str, groups: Iterable[tuple[str, ...]]) -> list[str]:
    return [other for group in groups if name in group for other in group if other != name]


def _shapes(code: Code) -> dict[str, str]:
    """The module's names in the order written, each with its type of value or its signature."""
    constants = {
        name: type(value.value if isinstance(value, ast.Constant) else value).__name__
        for name, value in code.constants.items()
        if name not in ("PROVIDER_ID", "SCHEMA_VERSION")
    }
    functions = {
        name: f"({ast.unparse(function.args)}) {ast.unparse(function.returns) if function.returns else ''}"
        for name, function in code.functions.items()
    }
    return constants | functions


KINDS: tuple[Kind, ...] = (wrong_field, wrong_name, wrong_comparison, mistyped_key, forgotten_step)
