"""Applies a unique old→new replacement with libcst. It matches nodes, so comments and layout neither match nor move."""

import ast
import dataclasses
import textwrap
from collections.abc import Sequence

import libcst as cst

from coachtui.errors import CoachError
from coachtui.repair.patch import Edit
from coachtui.text import one_line

_Body = Sequence[cst.BaseStatement]
_LAYOUT = ("whitespace", "leading_lines", "trailing_whitespace", "lines_after_decorators", "header", "footer", "indent")
_PUNCTUATION = ("lpar", "rpar", "comma", "semicolon", "lbracket", "rbracket", "lbrace", "rbrace")


class BadEdit(CoachError):
    """An edit that does not parse, or does not match exactly once."""


def replace(source: str, edit: Edit) -> str:
    """`old` and `new` are both expressions, or else both runs of whole statements."""
    try:
        module = cst.parse_module(source)
        old, new = _expression(edit.old), _expression(edit.new)
        if old is not None and new is not None:
            return _swap_expression(module, old, new)
        margin = source[: max(source.find(edit.old), 0)].rpartition("\n")[2]
        before, after = _statements(edit.old, margin), _statements(edit.new, margin)
        if not before:
            raise BadEdit("the old text holds no code")
        return _swapped(module, _StatementSwap(before, after))
    except (cst.ParserSyntaxError, cst.CSTValidationError, SyntaxError, ValueError, RecursionError) as error:
        raise BadEdit(f"the edit is not valid Python: {one_line(str(error), 120)}") from error


def _expression(text: str) -> cst.BaseExpression | None:
    for attempt in (text.strip(), f"({text.strip()})"):
        try:
            return cst.parse_expression(attempt) if text.strip() else None
        except cst.ParserSyntaxError:
            continue
    return None


def _statements(text: str, margin: str = "") -> _Body:
    """Text that was copied from its first word on lacks the `margin` on that line alone."""
    try:
        return cst.parse_module(textwrap.dedent(text).strip("\n") + "\n").body
    except cst.ParserSyntaxError:
        if not margin.isspace():
            raise
        return _statements(margin + text)


def _swap_expression(module: cst.Module, old: cst.BaseExpression, new: cst.BaseExpression) -> str:
    """Brackets are added only where the new expression would otherwise bind to its neighbours."""
    bracketed = new if new.lpar else new.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    bare = _swapped(module, _ExpressionSwap(old, new))
    try:
        safe = _swapped(module, _ExpressionSwap(old, bracketed))
        meant = ast.dump(ast.parse(safe))
    except (SyntaxError, cst.CSTValidationError):  # a name where no brackets may stand
        return bare
    try:
        return bare if ast.dump(ast.parse(bare)) == meant else safe
    except SyntaxError:
        return safe


def _swapped(module: cst.Module, swap: "_Swap") -> str:
    result = module.visit(swap)
    if swap.matches != 1:
        raise BadEdit("the old code is not in the provider" if not swap.matches else "the old code is not unique")
    return result.code


def _same(one: object, other: object) -> bool:
    if isinstance(one, cst.SimpleString) and isinstance(other, cst.SimpleString):
        return one.evaluated_value == other.evaluated_value
    if isinstance(one, cst.CSTNode):
        names = (field.name for field in dataclasses.fields(one))
        meaningful = (name for name in names if name not in _PUNCTUATION and not name.startswith(_LAYOUT))
        return type(one) is type(other) and all(_same(getattr(one, n), getattr(other, n)) for n in meaningful)
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return one == other


class _Swap(cst.CSTTransformer):
    def __init__(self) -> None:
        super().__init__()
        self.matches = 0

    # libcst looks up a method for each field of each node, which is most of the time of a visit. None is needed.
    def on_visit_attribute(self, node: cst.CSTNode, attribute: str) -> None: ...
    def on_leave_attribute(self, original_node: cst.CSTNode, attribute: str) -> None: ...


class _ExpressionSwap(_Swap):
    def __init__(self, old: cst.BaseExpression, new: cst.BaseExpression) -> None:
        super().__init__()
        self._old, self._new = old, new

    def on_leave(self, original_node: cst.CSTNode, updated_node: cst.CSTNode) -> cst.CSTNode:  # type: ignore[override]
        if not (isinstance(original_node, cst.BaseExpression) and _same(original_node, self._old)):
            return updated_node
        self.matches += 1
        if original_node.lpar and not self._new.lpar:
            return self._new.with_changes(lpar=original_node.lpar, rpar=original_node.rpar)
        return self._new


class _StatementSwap(_Swap):
    def __init__(self, old: _Body, new: _Body) -> None:
        super().__init__()
        self._old, self._new = old, new

    def visit_SimpleStatementLine(self, node: cst.SimpleStatementLine) -> bool:
        return False

    def leave_Module(self, original_node: cst.Module, updated_node: cst.Module) -> cst.Module:
        return updated_node.with_changes(body=self._swap(original_node.body, updated_node.body))

    def leave_IndentedBlock(self, original_node: cst.IndentedBlock, updated_node: cst.IndentedBlock) -> cst.BaseSuite:
        return updated_node.with_changes(body=self._swap(original_node.body, updated_node.body))

    def _swap(self, original: _Body, updated: _Body) -> _Body:
        size = len(self._old)
        starts = [start for start in range(len(original)) if _same(original[start : start + size], self._old)]
        self.matches += len(starts)
        if not starts:
            return updated
        start, end = starts[0], starts[0] + size
        return [*updated[:start], *_with_comments_of(original[start:end], list(self._new)), *updated[end:]]


def _with_comments_of(old: _Body, new: list[cst.BaseStatement]) -> list[cst.BaseStatement]:
    """The lines above the old statements stay, and so does a comment after them unless the new ones bring one."""
    if not new:
        return new
    new[0] = new[0].with_changes(leading_lines=getattr(old[0], "leading_lines", ()))
    last, was = new[-1], old[-1]
    simple = cst.SimpleStatementLine
    if isinstance(last, simple) and isinstance(was, simple) and last.trailing_whitespace.comment is None:
        new[-1] = last.with_changes(trailing_whitespace=was.trailing_whitespace)
    return new
