"""Makes a patch's change in a newer source, where the code that it replaced is no longer there word for word."""

import ast
from collections.abc import Iterator
from difflib import SequenceMatcher

from coachtui.repair.code import Code
from coachtui.repair.patch import Edit
from coachtui.repair.replacing import BadEdit, replace

_LEAST_LIKENESS = 0.4


def rebased(before: str, after: str, source: str) -> str | None:
    """`source` with what differs between `before` and `after`; None if that has no one place in it."""
    try:
        old, new, base = Code(before), Code(after), Code(source)
    except (SyntaxError, ValueError):
        return None
    for was, now in _narrowing(old.tree, new.tree):
        if was is old.tree:
            continue
        merged = _in_a_constant(old, new, base, was, now) or _with_a_guard(old, new, base, was, now)
        # A bare number or name could match some other one.
        is_telling = isinstance(was, ast.expr) and not isinstance(was, ast.Name) and len(ast.unparse(was)) > 8
        if merged or (is_telling and (merged := _replaced(source, Edit(ast.unparse(was), ast.unparse(now))))):
            return merged
    return None


def _narrowing(old: ast.AST, new: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The pairs of nodes that hold all of the difference, the outermost first."""
    yield old, new
    olds, news = list(ast.iter_child_nodes(old)), list(ast.iter_child_nodes(new))
    if type(old) is type(new) and len(olds) == len(news):
        differing = [(was, now) for was, now in zip(olds, news, strict=True) if ast.dump(was) != ast.dump(now)]
        if len(differing) == 1:
            yield from _narrowing(*differing[0])


def _replaced(source: str, edit: Edit) -> str | None:
    try:
        return replace(source, edit)
    except BadEdit:
        return None


def _in_a_constant(old: Code, new: Code, base: Code, was: ast.AST, now: ast.AST) -> str | None:
    """Items that were added to a tuple or taken from it, or text that was added to a pattern's end."""
    name = old.home(was)
    match was, now, base.constants.get(name) if old.constants.get(name) is was else None:
        case ast.Tuple(elts=olds), ast.Tuple(elts=news), ast.Tuple(elts=items) as node:
            gone = set(map(ast.dump, olds)) - set(map(ast.dump, news))
            known = set(map(ast.dump, (*olds, *items)))
            if not gone <= set(map(ast.dump, items)):
                return None
            kept = [base.text(item) for item in items if ast.dump(item) not in gone]
            added = [new.text(item) for item in news if ast.dump(item) not in known]
            return base.swapped(node, "(\n" + "".join(f"    {text},\n" for text in (*kept, *added)) + ")")
        case ast.Constant(value=str(head)), ast.Constant(value=str(whole)), ast.Constant(value=str(text)) as node:
            return base.swapped(node, repr(text + whole[len(head) :])) if whole.startswith(f"{head}|") else None
    return None


def _with_a_guard(old: Code, new: Code, base: Code, was: ast.AST, now: ast.AST) -> str | None:
    """One new statement goes before the statement of the same function that is most like the one it stood before."""
    olds, news = getattr(was, "body", None), getattr(now, "body", None)
    function = base.functions.get(old.home(was))
    if not (function and isinstance(olds, list) and isinstance(news, list) and len(news) == len(olds) + 1):
        return None
    dumps = list(map(ast.dump, news))
    place = next((n for n in range(len(olds)) if dumps[:n] + dumps[n + 1 :] == list(map(ast.dump, olds))), None)
    if place is None:
        return None
    follower, guard = olds[place], news[place]

    def likeness(node: ast.AST) -> float:
        return SequenceMatcher(None, ast.unparse(follower), ast.unparse(node), autojunk=False).ratio()

    if follower is old.functions[function.name].body[-1]:
        anchor = function.body[-1]
    else:
        anchor = max((node for node in ast.walk(function) if isinstance(node, ast.stmt)), key=likeness)
        if anchor is function or likeness(anchor) < _LEAST_LIKENESS:
            return None
    return base.swapped(anchor, f"{new.unindented(guard)}\n{base.unindented(anchor)}")
