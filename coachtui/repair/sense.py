"""Edits that may fit the recorded steps and still make no sense. Nothing is run."""

import ast
import math
import operator
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, get_args

from coachtui.events import Outcome
from coachtui.memory.entry import Scope

MOST_FACTOR = 100
MOST_FROM_ZERO = 100_000  # a day, in seconds, is the largest unit that a provider has use for

_ARITHMETIC: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
}
_CANCELLING = (ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.BitXor)
_WORDS = {"outcome": get_args(Outcome), "scope": get_args(Scope)}  # all that these fields can be
_UNLIKE_TEXTS = ("a", "0", "?")

_Constants = Mapping[str, ast.expr]


def constant_conditions(tree: ast.Module) -> Counter[str]:
    """Each test or sum that comes out the same whatever the step, and each pattern that every text matches."""
    constants = _constants(tree)
    found = [part for node in ast.walk(tree) for part in _constant_parts(node, constants)]
    found += [pattern for pattern in _patterns(tree, constants) if _matches_everything(str(pattern.value))]
    return Counter(ast.unparse(node)[:60] for node in found)


def wild_numbers(old: ast.Module, new: ast.Module) -> Iterator[str]:
    """Numbers that change sign, grow or shrink a hundredfold, or were a share and no longer are."""
    before, after = _constants(old), _constants(new)
    named = [(before[name], after[name]) for name in before.keys() & after.keys()]
    pairs = {(_number(was, before), _number(now, after)) for was, now in (*named, *_counterparts(old, new))}
    for was, now in pairs:
        if was is not None and now is not None and was != now and not _is_in_range(was, now):
            yield f"{was:g} to {now:g}"


def _is_in_range(was: float, now: float) -> bool:
    if not math.isfinite(now) or (now < 0 <= was):
        return False
    if was == 0 or now == 0:
        return now <= MOST_FROM_ZERO
    return now <= 1 if 0 < was < 1 else 1 / MOST_FACTOR <= abs(now / was) <= MOST_FACTOR


def _constants(tree: ast.Module) -> dict[str, ast.expr]:
    assignments = (node for node in tree.body if isinstance(node, ast.Assign))
    return {target.id: node.value for node in assignments for target in node.targets if isinstance(target, ast.Name)}


def _number(node: ast.AST, constants: _Constants) -> float | None:
    """What an expression comes to, if it is made of numbers alone."""
    match node:
        case ast.Constant(value=int(value) | float(value)) if not isinstance(value, bool):
            return float(value) if abs(value) < 1e300 else math.inf
        case ast.Name(id=name) if name in constants:
            return _number(constants[name], {other: value for other, value in constants.items() if other != name})
        case ast.Call(func=ast.Name(id="float"), args=[ast.Constant(value=str())]):
            return math.inf
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            number = _number(operand, constants)
            return None if number is None else -number
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _ARITHMETIC:
            try:
                return float(_ARITHMETIC[type(op)](_number(left, constants), _number(right, constants)))
            except OverflowError:
                return math.inf
            except (TypeError, ZeroDivisionError):
                return None
    return None


def _counterparts(old: ast.AST, new: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Where a literal was changed in place: it, and what now stands there."""
    if isinstance(old, ast.Constant):
        yield old, new
    elif type(old) is type(new):
        olds, news = list(ast.iter_child_nodes(old)), list(ast.iter_child_nodes(new))
        same_shape = len(olds) == len(news) and Counter(map(ast.dump, olds)) != Counter(map(ast.dump, news))
        for was, now in zip(olds, news, strict=True) if same_shape else ():
            yield from _counterparts(was, now)


def _constant_parts(node: ast.AST, constants: _Constants) -> Iterator[ast.AST]:
    match node:
        case ast.If(test=test) | ast.IfExp(test=test) | ast.UnaryOp(op=ast.Not(), operand=test):
            yield from [test] * _is_fixed(test, constants)
        case ast.comprehension(ifs=tests):
            yield from (test for test in tests if _is_fixed(test, constants))
        case ast.BoolOp(values=values):
            # A last value may be a default, as in `name or ""`.
            fixed = any(_is_fixed(value, constants) for value in values[:-1]) or _is_a_truth_value(values[-1])
            negated = {ast.dump(v.operand) for v in values if isinstance(v, ast.UnaryOp) and isinstance(v.op, ast.Not)}
            yield from [node] * (fixed or not negated.isdisjoint(map(ast.dump, values)))
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            yield from [node] * _is_settled(left, op, right, constants)
        case ast.BinOp():
            yield from [node] * _cancels(node)


def _cancels(node: ast.AST) -> bool:
    if not isinstance(node, ast.BinOp):
        return False
    zeroed = isinstance(node.op, ast.Mult) and 0 in (_number(node.left, {}), _number(node.right, {}))
    return zeroed or (isinstance(node.op, _CANCELLING) and ast.dump(node.left) == ast.dump(node.right))


def _is_a_truth_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, bool)


def _is_fixed(node: ast.AST, constants: _Constants) -> bool:
    """Whether an expression rests on nothing but the module's constants."""
    if isinstance(node, ast.Name):
        return node.id in constants
    return _cancels(node) or all(_is_fixed(part, constants) for part in ast.iter_child_nodes(node))


def _is_settled(left: ast.expr, op: ast.cmpop, right: ast.expr, constants: _Constants) -> bool:
    if ast.dump(left) == ast.dump(right) or (_is_fixed(left, constants) and _is_fixed(right, constants)):
        return True
    if isinstance(left, ast.Attribute) and left.attr in _WORDS and isinstance(right, ast.Constant):
        return right.value not in _WORDS[left.attr]
    if isinstance(op, ast.In | ast.NotIn):
        return ast.unparse(right) in ("()", "[]", "{}") or ast.unparse(left) == "''"
    is_a_length = isinstance(left, ast.Call) and ast.unparse(left.func) == "len"
    bound = _number(right, constants)
    return is_a_length and bound is not None and (bound < 0 or (bound == 0 and isinstance(op, ast.Lt | ast.GtE)))


def _patterns(tree: ast.Module, constants: _Constants) -> Iterator[ast.Constant]:
    """The texts among the module's constants, and those that are given to `re`."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args)
    given = (call.args[0] for call in calls if ast.unparse(call.func) in ("re.search", "re.match"))
    for value in (*constants.values(), *given):
        for item in value.elts if isinstance(value, ast.Tuple) else [value]:
            if isinstance(item, ast.Constant) and isinstance(item.value, str):
                yield item


def _matches_everything(pattern: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return all(re.search(pattern, text) for text in _UNLIKE_TEXTS)
    except (re.error, OverflowError, RecursionError):
        return False
