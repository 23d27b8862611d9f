"""A provider's source as a tree in which one node can be swapped for new text, in far less time than libcst takes."""

import ast
from collections.abc import Iterator
from itertools import accumulate

_LOOSEST_FIRST = (ast.NamedExpr, ast.Lambda, ast.IfExp, ast.Or, ast.And, ast.Not, ast.Compare, ast.BinOp, ast.UnaryOp)
_INTERFACE = {"PROVIDER_ID", "SCHEMA_VERSION", "write", "recall", "use"}
_ATOM = len(_LOOSEST_FIRST)


def _binding(node: ast.AST) -> int:
    kinds = (type(getattr(node, "op", None)), type(node))
    return next((_LOOSEST_FIRST.index(kind) for kind in kinds if kind in _LOOSEST_FIRST), _ATOM)


def bracketed(text: str, within: ast.AST) -> str:
    """An expression's text, in brackets if it would otherwise not hold together as an operand of `within`."""
    node = ast.parse(f"({text})", mode="eval").body
    loose = _binding(node) < _ATOM and _binding(node) <= _binding(within)
    return f"({text})" if loose or "\n" in text else text


class Code:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tree = ast.parse(source)
        self.parent = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self._lines = source.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self.functions = {node.name: node for node in self.tree.body if isinstance(node, ast.FunctionDef)}
        self.constants = {name: value for node in self.tree.body for name, value in _assigned(node)}
        """The module's own names, each with the expression that it stands for."""

    def span(self, node: ast.expr | ast.stmt) -> tuple[int, int]:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self._offset(node.lineno, node.col_offset), end

    def text(self, node: ast.expr | ast.stmt) -> str:
        return self.source[slice(*self.span(node))]

    def unindented(self, node: ast.stmt) -> str:
        return self.text(node).replace("\n" + " " * node.col_offset, "\n")

    def swapped(self, node: ast.expr | ast.stmt, text: str) -> str:
        """The source with other text in a node's place. For a statement, further lines get its indentation."""
        start, end = self.span(node)
        parent = self.parent[node]
        if isinstance(node, ast.stmt):
            text = text.replace("\n", "\n" + " " * node.col_offset)
        elif self._is_operand(node, parent) and (self.source[start - 1], self.source[end : end + 1]) != ("(", ")"):
            text = bracketed(text, parent)
        return self.source[:start] + text + self.source[end:]

    def lineage(self, node: ast.AST) -> Iterator[ast.AST]:
        """A node and those that hold it, up to its top-level statement."""
        while node is not self.tree:
            yield node
            node = self.parent[node]

    def top(self, node: ast.AST) -> ast.stmt:
        return [above for above in self.lineage(node) if isinstance(above, ast.stmt)][-1]

    def home(self, node: ast.AST) -> str:
        """The name of the function or constant that a node is part of."""
        top = self.top(node)
        return getattr(top, "name", "") or next((name for name, _ in _assigned(top)), "")

    def named_by(self, name: str) -> list[str]:
        """The functions and constants that one of them names."""
        node = self.functions.get(name) or self.constants.get(name)
        names = dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name)) if node else {}
        return [other for other in names if other in self.functions or other in self.constants]

    def reach(self, name: str) -> list[str]:
        """A function, and all that it names directly or through others."""
        found = [name]
        for each in found:
            found += [other for other in self.named_by(each) if other not in found]
        return found

    def unused(self) -> int:
        """How many of the module's names, and of each function's variables, are never read."""
        scopes: list[tuple[ast.AST, set[str]]] = [(self.tree, {*self.functions, *self.constants} - _INTERFACE)]
        for function in self.functions.values():
            stored = (node for node in ast.walk(function) if isinstance(node, ast.Name))
            scopes.append((function, {node.id for node in stored if isinstance(node.ctx, ast.Store)} - {"_"}))
        return sum(len(names - _read_in(scope)) for scope, names in scopes)

    def behaviour(self) -> Iterator[ast.expr | ast.stmt]:
        """The nodes of function bodies and constants, less signatures, annotations, docstrings and f-strings."""
        for name, value in self.constants.items():
            if name not in ("PROVIDER_ID", "SCHEMA_VERSION"):
                yield from _parts(value)
        for top in self.tree.body:
            for function in top.body if isinstance(top, ast.ClassDef) else [top]:
                if isinstance(function, ast.FunctionDef):
                    for statement in function.body[ast.get_docstring(function) is not None :]:
                        yield from _parts(statement)

    def _offset(self, line: int, utf8_column: int) -> int:
        return self._starts[line - 1] + len(self._lines[line - 1].encode()[:utf8_column].decode())

    def _is_operand(self, node: ast.expr, parent: ast.AST) -> bool:
        leads = node in (getattr(parent, "value", None), getattr(parent, "func", None))
        return _binding(parent) < _ATOM or (leads and isinstance(parent, ast.Attribute | ast.Subscript | ast.Call))


def _read_in(scope: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(scope) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def _assigned(node: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            yield name, value
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
            yield name, value


def _parts(node: ast.AST) -> Iterator[ast.expr | ast.stmt]:
    if isinstance(node, ast.expr | ast.stmt):
        yield node
    if isinstance(node, ast.JoinedStr | ast.pattern | ast.arguments):
        return
    for child in ast.iter_child_nodes(node):
        if child not in (getattr(node, "annotation", None), getattr(node, "returns", None)):
            yield from _parts(child)
