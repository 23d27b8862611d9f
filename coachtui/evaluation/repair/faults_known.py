"""The kinds of fault that were written together with the patch agent, and used while it was developed."""

import ast
import re
from collections.abc import Iterator

from coachtui.evaluation.repair.kinds import Kind, Node
from coachtui.repair.code import Code


def negated_condition(code: Code, node: Node) -> Iterator[str]:
    if isinstance(node, ast.expr) and node is getattr(code.parent[node], "test", None):
        negated = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        yield code.text(node).removeprefix("not ") if negated else f"not ({code.text(node)})"


def wrong_number(code: Code, node: Node) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float) and not isinstance(node.value, bool):
        yield from (repr(number) for number in (0, node.value * 50) if number != node.value)


def lost_pattern(code: Code, node: Node) -> Iterator[str]:
    if code.home(node) not in code.constants:
        return
    if isinstance(node, ast.Tuple) and len(node.elts) > 1:
        for lost in node.elts:
            yield "(\n" + "".join(f"    {code.text(item)},\n" for item in node.elts if item is not lost) + ")"
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        for alternative in re.finditer(r"\|[\w ]+(?=[|)]|$)|(?:^|(?<=\(\?i\)))[\w ]+\|", node.value):
            yield repr(node.value[: alternative.start()] + node.value[alternative.end() :])


def and_for_or(code: Code, node: Node) -> Iterator[str]:
    if isinstance(node, ast.BoolOp):
        yield ast.unparse(ast.BoolOp(ast.Or() if isinstance(node.op, ast.And) else ast.And(), node.values))


def lost_guard(code: Code, node: Node) -> Iterator[str]:
    if isinstance(node, ast.If) and not node.orelse and isinstance(node.body[-1], ast.Return):
        yield ""


KINDS: tuple[Kind, ...] = (negated_condition, wrong_number, lost_pattern, and_for_or, lost_guard)
