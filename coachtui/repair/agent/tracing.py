"""What each expression of a provider evaluated to, on the steps that led to a trouble."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from types import CodeType
from typing import Any

from coachtui.coach.loading import Provider
from coachtui.repair.code import Code
from coachtui.repair.rehearsal import Rehearsal
from coachtui.steps.step import Step

_KEPT = 200


def provider_of(names: dict[str, Any]) -> Provider:
    return Provider(names["PROVIDER_ID"], names["write"], names["recall"], names["use"])


class Trace:
    def __init__(self, code: Code, rehearsal: Rehearsal, seqs: Sequence[int]) -> None:
        """Plays the steps. At all but the last, the provider only writes."""
        self.code = code
        self.steps: list[Step] = [rehearsal.steps[seq] for seq in seqs]
        self.values: dict[ast.AST, list[Any]] = defaultdict(list)
        """The latest few of each expression. A name of the module has them where it is used."""
        self.names: dict[str, Any] = {"_seen": self._seen}
        self._first: dict[ast.AST, int] = {}
        self._nodes = list(ast.walk(code.tree))
        self._position = -1
        exec(instrumented(code, code.behaviour()), self.names)
        with rehearsal.trial():
            for position, seq in enumerate(seqs):
                self._position = position
                rehearsal.play(seq, provider_of(self.names), decide=seq == seqs[-1])
        self.uses: dict[str, list[ast.Name]] = defaultdict(list)
        for node in self._nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                self.uses[node.id].append(node)

    def reached(self, node: ast.AST) -> int | None:
        """The position of the first step at which a node had a part."""
        home = self.code.home(node)
        parts: Sequence[ast.AST] = self.uses[home] if home in self.code.constants else ()
        found = [self.reached(use) for use in parts if self.code.home(use) != home]
        found += [self._first.get(part) for part in (ast.walk(node) if isinstance(node, ast.stmt) else [node])]
        return min((position for position in found if position is not None), default=None)

    def covered(self) -> Iterator[ast.expr | ast.stmt]:
        return (node for node in self.code.behaviour() if self.reached(node) is not None)

    def variables(self, node: ast.AST) -> dict[str, list[Any]]:
        """The names of the function around a node, each with the values that it was seen to have, if any."""
        found: dict[str, list[Any]] = {}
        parts = list(ast.walk(self.code.top(node)))
        for part in parts:
            if isinstance(part, ast.arg):
                found[part.arg] = []
            elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                found[part.id] = []
        for part in parts:
            if isinstance(part, ast.Name) and part.id in found:
                found[part.id] += self.values.get(part, ())
        return found

    def _seen(self, number: int, value: Any) -> Any:
        if self._position >= 0:
            node = self._nodes[number]
            self._first.setdefault(node, self._position)
            self.values[node].append(value)
            del self.values[node][:-_KEPT]
        return value


def instrumented(code: Code, nodes: Iterable[ast.AST]) -> CodeType:
    """A copy in which these nodes pass their values through `_seen`, numbered as `ast.walk` meets them."""
    tree = ast.parse(code.source)
    wanted = set(nodes)
    pairs = enumerate(zip(ast.walk(code.tree), ast.walk(tree), strict=True))
    numbers = {copy: number for number, (node, copy) in pairs if node in wanted and _has_value(node)}

    class Wrap(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            self.generic_visit(node)
            if not isinstance(node, ast.expr) or node not in numbers:
                return node
            call = ast.Call(ast.Name("_seen", ast.Load()), [ast.Constant(numbers[node]), node], [])
            return ast.copy_location(call, node)

    Wrap().visit(tree)
    return compile(ast.fix_missing_locations(tree), "<trace>", "exec")


def _has_value(node: ast.AST) -> bool:
    loaded = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return isinstance(node, ast.expr) and loaded and not isinstance(node, ast.Starred | ast.Slice)
