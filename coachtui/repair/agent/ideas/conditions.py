"""Edits to the logic: a condition flipped, a bound moved, an operator exchanged, a part taken out."""

import ast
from collections.abc import Iterator

from coachtui.repair.agent.ideas.idea import Idea
from coachtui.repair.agent.tracing import Trace
from coachtui.repair.code import Code, bracketed

_COMPARISONS: dict[type[ast.cmpop], tuple[str, ...]] = {  # the opposite first
    ast.Eq: ("!=", ">=", "<="),
    ast.NotEq: ("==", ">", "<"),
    ast.Is: ("is not",),
    ast.IsNot: ("is",),
    ast.In: ("not in",),
    ast.NotIn: ("in",),
    ast.Lt: (">=", "<=", ">", "!="),
    ast.LtE: (">", "<", ">=", "=="),
    ast.Gt: ("<=", ">=", "<", "!="),
    ast.GtE: ("<", ">", "<=", "=="),
}
_ARITHMETIC: dict[type[ast.operator], tuple[str, ...]] = {
    ast.Add: ("-",),
    ast.Sub: ("+",),
    ast.Mult: ("/", "+"),
    ast.Div: ("*",),
    ast.FloorDiv: ("*", "/"),
    ast.BitAnd: ("|",),
    ast.BitOr: ("&",),
}
_OPPOSITES = {"any": "all", "all": "any", "min": "max", "max": "min"}
NOT = ast.UnaryOp(ast.Not(), ast.Constant(None))


def is_condition(code: Code, node: ast.AST) -> bool:
    parent = code.parent[node]
    tested = node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ())
    return tested or isinstance(parent, ast.BoolOp)


def flips(trace: Trace) -> Iterator[Idea]:
    code = trace.code
    for node in trace.covered():
        match node:
            case ast.Compare(ops=[op]):
                yield Idea(node, _infix(code, node, _COMPARISONS[type(op)][0]), "Flip a comparison")
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                yield Idea(node, code.text(operand), "Flip a condition")
            case ast.Constant(value=bool(value)):
                yield Idea(node, str(not value), "Flip a switch")
            case ast.expr() if is_condition(code, node) or _is_truth(trace, node):
                yield Idea(node, f"not {bracketed(code.text(node), NOT)}", "Flip a condition")


def operators(trace: Trace) -> Iterator[Idea]:
    code = trace.code
    for node in trace.covered():
        match node:
            case ast.BoolOp(op=op, values=values):
                other = " or " if isinstance(op, ast.And) else " and "
                yield Idea(node, other.join(bracketed(code.text(v), node) for v in values), "Exchange `and` and `or`")
            case ast.Compare(ops=[op], left=left) if _types(trace, left) == {int}:
                yield from (Idea(node, _infix(code, node, s), "Move a bound") for s in _COMPARISONS[type(op)][1:])
            case ast.BinOp(op=op, left=left, right=right):
                for sign in _ARITHMETIC.get(type(op), ()):
                    yield Idea(node, _infix(code, node, sign), "Change an operator")
                sign = code.source[code.span(left)[1] : code.span(right)[0]].strip("() \n")
                exchanged = f" {sign} ".join(bracketed(code.text(side), node) for side in (right, left))
                yield Idea(node, exchanged, "Exchange two operands")
            case ast.Name(id=name) if name in _OPPOSITES:
                yield Idea(node, _OPPOSITES[name], f"Use `{_OPPOSITES[name]}` for `{name}`")
            case ast.Call(func=func, args=[first, second, *rest], keywords=keywords):
                arguments = [*map(code.text, (second, first, *rest)), *map(ast.unparse, keywords)]
                if _types(trace, first) == _types(trace, second):
                    yield Idea(node, f"{code.text(func)}({', '.join(arguments)})", "Exchange two arguments")


def removals(trace: Trace) -> Iterator[Idea]:
    code = trace.code
    for node in trace.covered():
        match node:
            case ast.BoolOp(op=op, values=values):
                for gone in values:
                    kept = (bracketed(code.text(value), node) for value in values if value is not gone)
                    yield Idea(node, (" and " if isinstance(op, ast.And) else " or ").join(kept), "Drop a condition")
            case ast.If(orelse=[]) | ast.Expr() | ast.AugAssign() | ast.Assign() if code.home(node) in code.functions:
                if not code.text(node).startswith("elif"):
                    yield Idea(node, "", "Drop a statement")
            case ast.IfExp(body=body, orelse=orelse):
                yield from (Idea(node, code.text(branch), "Drop a case") for branch in (body, orelse))
            case ast.Call(func=func, args=args, keywords=keywords) if keywords:
                for unset in keywords:
                    arguments = [*map(code.text, args), *(ast.unparse(k) for k in keywords if k is not unset)]
                    yield Idea(node, f"{code.text(func)}({', '.join(arguments)})", "Drop an argument")
            case ast.Tuple(elts=items, ctx=ast.Load()) | ast.List(elts=items, ctx=ast.Load()):
                for gone in items:
                    yield Idea(node, sequence(code, node, [item for item in items if item is not gone]), "Drop an item")
        if isinstance(node, ast.expr) and node in trace.values:
            yield from _unwrapped(trace, node)
        if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            yield from _unfiltered(code, node)


def _unfiltered(code: Code, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Iterator[Idea]:
    for test in (test for loop in node.generators for test in loop.ifs):
        (start, end), (first, last) = code.span(node), code.span(test)
        head = code.source[start:first].rstrip().removesuffix("if").rstrip()
        yield Idea(node, head + code.source[last:end], "Drop a filter")


def sequence(code: Code, node: ast.Tuple | ast.List, items: list[ast.expr], extra: str = "") -> str:
    """A tuple or list with other items, laid out as it was."""
    texts = [*map(code.text, items), *([extra] if extra else [])]
    opening, closing = "()" if isinstance(node, ast.Tuple) else "[]"
    if "\n" in code.text(node):
        indent = " " * node.elts[0].col_offset if node.elts else "    "
        return opening + "".join(f"\n{indent}{text}," for text in texts) + f"\n{indent[4:]}{closing}"
    return opening + ", ".join(texts) + ("," if len(texts) == 1 and opening == "(" else "") + closing


def _unwrapped(trace: Trace, node: ast.expr) -> Iterator[Idea]:
    """A slice, a filter, a call or a term that only alters a value, in favour of that value."""
    if not isinstance(node, ast.Subscript | ast.Call | ast.BinOp | ast.UnaryOp | ast.ListComp | ast.GeneratorExp):
        return
    inner = [*ast.iter_child_nodes(node), *(loop.iter for loop in getattr(node, "generators", ()))]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        inner.append(node.func.value)
    for part in inner:
        if (
            isinstance(part, ast.expr)
            and not isinstance(part, ast.Constant)
            and _types(trace, part) & _types(trace, node)
        ):
            yield Idea(node, trace.code.text(part), "Use a value as it is")


def _types(trace: Trace, node: ast.AST) -> set[object]:
    kinds = {type(value) for value in trace.values.get(node, ())}
    return {list if kind is tuple or kind.__name__ == "generator" else int if kind is float else kind for kind in kinds}


def _is_truth(trace: Trace, node: ast.expr) -> bool:
    return isinstance(node, ast.Call | ast.BoolOp) and _types(trace, node) == {bool}


def _infix(code: Code, node: ast.Compare | ast.BinOp, sign: str) -> str:
    right = node.right if isinstance(node, ast.BinOp) else node.comparators[0]
    return f" {sign} ".join(bracketed(code.text(side), node) for side in (node.left, right))
