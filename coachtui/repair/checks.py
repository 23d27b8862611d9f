"""What a patch may not do, told from the two sources alone. Nothing is run."""

import ast
import difflib
import re
import warnings
from collections import Counter
from collections.abc import Iterator

from coachtui import provider
from coachtui.repair.patch import Check
from coachtui.repair.sense import constant_conditions, wild_numbers

BUDGET = 0.25

_Function = ast.FunctionDef | ast.AsyncFunctionDef
_OFFERED = {"re": set(re.__all__) - {"purge"}, "coachtui.provider": set(provider.__all__)}
_REACHING_OUT = frozenset(
    {"open", "print", "input", "breakpoint", "help", "exit", "quit", "license", "credits", "copyright"}
    | {"exec", "eval", "compile", "getattr", "setattr", "delattr", "globals", "locals", "vars"}
)
_NAMED_TUPLE = ("_replace", "_asdict", "_fields", "_make")
_PRIVATE = ("_", "gi_", "cr_", "ag_", "tb_", "f_", "co_")  # these lead to the store, or to frames and their builtins


def change_share(before: str, after: str) -> float:
    """The characters of the lines that go or that come, whichever is more, as a share of the provider."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    changes = [c for c in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if c[0] != "equal"]
    gone = sum(len(line) for _, start, end, _, _ in changes for line in old[start:end])
    come = sum(len(line) for _, _, _, start, end in changes for line in new[start:end])
    return max(gone, come) / max(len(before), 1)


def diff(before: str, after: str, name: str) -> str:
    lines = difflib.unified_diff(before.split("\n"), after.split("\n"), f"a/{name}", f"b/{name}", lineterm="")
    return "".join(f"{line}\n" for line in lines)


def checks(before: str, after: str, budget: float = BUDGET) -> Iterator[Check]:
    share = change_share(before, after)
    yield Check("change budget", 0 < share <= budget, f"{share:.1%} of at most {budget:.0%}")
    fault = _syntax_fault(before, after)
    yield Check("syntax", not fault, fault)
    if fault:
        return
    old, new = ast.parse(before), ast.parse(after)
    was, now = _bindings(old), _bindings(new)
    for name, constant in (("provider id", "PROVIDER_ID"), ("schema version", "SCHEMA_VERSION")):
        yield _check(name, [constant] if was.get(constant) != now.get(constant) else [], "changed")
    public = [name for name, ways in was.items() if any(way.startswith("def ") for way in ways) and _is_public(name)]
    yield _check("public signatures", [name for name in public if was[name] != now.get(name)], "changed")
    yield _check("no new import", list(_imports(new) - _imports(old)), "new")
    yield _check("no I/O or dynamic execution", list(_reaches(new) - _reaches(old)), "new")
    yield _check("no constant condition", list(constant_conditions(new) - constant_conditions(old)), "always the same")
    yield _check("thresholds in range", list(wild_numbers(old, new)), "out of range")


def _check(name: str, faults: list[str], word: str) -> Check:
    return Check(name, not faults, f"{word}: {', '.join(faults)[:200]}" if faults else "")


def _syntax_fault(before: str, after: str) -> str:
    # A person approves what they see, so nothing may be hidden from them.
    if hidden := {c for c in set(after) - set(before) if not c.isprintable() and c != "\t"}:
        return f"an unprintable character, {min(hidden)!a}"
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(after, "provider", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(error)
    return ""


def _is_public(name: str) -> bool:
    return not any(part.startswith("_") and not part.endswith("__") for part in name.split("."))


def _bindings(scope: ast.AST, prefix: str = "") -> dict[str, list[str]]:
    """Every way in which each name of a module or of its classes is bound; for a function, its signature."""
    found: dict[str, list[str]] = {}
    pending = [(scope, child) for child in ast.iter_child_nodes(scope)]
    for parent, node in pending:
        if isinstance(node, _Function):
            parts = [*node.decorator_list, node.args, *([node.returns] if node.returns else [])]
            signature = f"def {type(node).__name__} {' | '.join(map(ast.unparse, parts))}"
            found.setdefault(prefix + node.name, []).append(signature)
        elif isinstance(node, ast.ClassDef):
            found.setdefault(prefix + node.name, []).append("class")
            for name, ways in _bindings(node, f"{prefix}{node.name}.").items():
                found.setdefault(name, []).extend(ways)
        elif isinstance(node, ast.Name | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            found.setdefault(prefix + ast.unparse(node), []).append(f"= {ast.unparse(parent)}")
        else:
            pending += [(node, child) for child in ast.iter_child_nodes(node)]
    return found


def _imported(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """Each imported name as it is bound, and as it is in full."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.asname or alias.name.partition(".")[0], alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)


def _imports(tree: ast.Module) -> Counter[str]:
    return Counter(full if full.endswith(bound) else f"{full} as {bound}" for bound, full in _imported(tree))


def _reaches(tree: ast.Module) -> Counter[str]:
    """Each use of anything that leads outside the provider, with its arguments: changing those is a new use."""
    outside = {bound: full for bound, full in _imported(tree) if not _is_harmless(full)}
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    found: Counter[str] = Counter()
    for node, parent in parents.items():
        if _is_reach(node, parent, outside):
            while isinstance(parents.get(node), ast.Attribute | ast.Call):
                node = parents[node]
            found[ast.unparse(node)] += 1
    return found


def _is_harmless(imported: str) -> bool:
    module, _, name = imported.rpartition(".")
    return name in _OFFERED.get(module, ()) or module == "collections.abc" or imported == "typing.NamedTuple"


def _is_reach(node: ast.AST, parent: ast.AST, outside: dict[str, str]) -> bool:
    match node:
        case ast.Name(id=name) if name in outside:
            return not (isinstance(parent, ast.Attribute) and parent.attr in _OFFERED.get(outside[name], ()))
        case ast.Name(id=name):
            return name in _REACHING_OUT or name.startswith("__")
        case ast.Attribute(attr=name, ctx=ctx):
            return (name.startswith(_PRIVATE) and name not in _NAMED_TUPLE) or not isinstance(ctx, ast.Load)
        case ast.MatchClass(kwd_attrs=names):
            return any(name.startswith(_PRIVATE) for name in names)
    return isinstance(node, ast.Global)
