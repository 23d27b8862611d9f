"""What a piece of Python would import, write and start, as far as its literals tell."""

import ast
import warnings
from collections.abc import Iterator
from functools import lru_cache

from coachtui.shell.command import Change
from coachtui.shell.paths import join

_LONGEST = 100_000
_STARTERS = ("run", "call", "check_call", "check_output", "Popen", "getoutput", "getstatusoutput", "system", "popen")
_REMOVERS = ("os.remove", "os.unlink", "os.rmdir", "shutil.rmtree")
_MOVERS = ("os.rename", "os.replace", "shutil.move")
_COPIERS = ("shutil.copy", "shutil.copy2", "shutil.copyfile")


def imports(source: str) -> list[str]:
    """The modules that are imported whatever happens."""
    names = []
    for statement in _certain(_tree(source)):
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            names.append(statement.module)
    return names


def changes(source: str, cwd: str) -> list[Change]:
    found: list[Change] = []
    read = set()
    for call, literals in _calls(_tree(source)):
        name, owner = _dotted(call.func), getattr(call.func, "value", None)
        method = getattr(call.func, "attr", "")
        first, second, *_ = [*(literals.text(arg) for arg in call.args[:2]), "", ""]
        if name in ("open", "io.open", "codecs.open") or method == "open":
            path, mode = (
                (first, second) if name in ("open", "io.open", "codecs.open") else (literals.text(owner), first)
            )
            mode = next((literals.text(given.value) for given in call.keywords if given.arg == "mode"), mode)
        elif method in ("read_text", "read_bytes", "write_text", "write_bytes", "unlink") and name not in _REMOVERS:
            path, mode = literals.text(owner), {"r": "r", "w": "w", "u": "delete"}[method[0]]
        elif name in _MOVERS or name in _COPIERS:
            found += [Change(join(cwd, first), "delete")] if first and name in _MOVERS else []
            path, mode = second, "w"
        else:
            path, mode = first if name in _REMOVERS else "", "delete"
        if not path or (mode != "delete" and mode.strip("rwxabt+")):
            continue
        path = join(cwd, path)
        if mode == "delete":
            found.append(Change(path, "delete"))
        elif "a" in mode:
            found.append(Change(path, "append"))
        elif mode.strip("rbt"):
            found.append(Change(path, "edit" if path in read or "r" in mode else "write"))
        else:
            read.add(path)
    return found


def commands(source: str) -> list[tuple[str | list[str], bool]]:
    """What it starts, as shell code or as words, and whether that is certain to be reached."""
    tree = _tree(source)
    simple = [statement for statement in _certain(tree) if isinstance(statement, ast.Expr | ast.Assign)]
    certain = {node for statement in simple for node in ast.walk(statement)}
    started: list[tuple[str | list[str], bool]] = []
    for call, literals in _calls(tree):
        module, _, function = _dotted(call.func).partition(".")
        if module in ("subprocess", "os") and function in _STARTERS and call.args:
            command = literals.resolve(call.args[0])
            if not isinstance(command, ast.List | ast.Tuple):
                started.append((literals.text(command), call in certain))
            elif command.elts and literals.text(command.elts[0]):
                started.append(([literals.text(word) or "$_" for word in command.elts], call in certain))
    return [(command, is_certain) for command, is_certain in started if command]


class _Literals:
    """The values of simple variables, at one point of a program read from top to bottom."""

    def __init__(self) -> None:
        self._values: dict[str, ast.expr] = {}

    def assign(self, name: str, value: ast.expr | None) -> None:
        if value is None:
            self._values.pop(name, None)
        else:
            self._values[name] = value if isinstance(value, ast.List | ast.Tuple) else ast.Constant(self.text(value))

    def resolve(self, node: ast.expr | None) -> ast.expr | None:
        return self._values.get(node.id) if isinstance(node, ast.Name) else node

    def text(self, node: ast.expr | None) -> str:
        """The string or path that an expression stands for, or ""."""
        node = self.resolve(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return node.value
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div | ast.Add):
            return self._joined("/" if isinstance(node.op, ast.Div) else "", [node.left, node.right])
        if isinstance(node, ast.JoinedStr):
            return self._joined(
                "", [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
            )
        if isinstance(node, ast.Call) and _dotted(node.func) in ("Path", "pathlib.Path", "os.path.join", "str"):
            return self._joined("/", node.args)
        return ""

    def _joined(self, separator: str, nodes: list[ast.expr]) -> str:
        parts = [self.text(node) for node in nodes]
        return separator.join(parts) if all(parts) and sum(map(len, parts)) < 4096 else ""


@lru_cache(maxsize=8)
def _tree(source: str) -> ast.Module:
    """Empty for code that cannot be compiled, since none of it would run."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source if len(source) <= _LONGEST else "")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _certain(tree: ast.Module) -> Iterator[ast.stmt]:
    """The statements outside conditions and `try`, with those of the functions that they plainly call."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    pending = tree.body[::-1]
    while pending:
        statement = pending.pop()
        yield statement
        if isinstance(statement, ast.With | ast.ClassDef | ast.If | ast.Try):
            pending += reversed(statement.body) if _is_entered(statement) else []
        elif isinstance(statement, ast.Expr | ast.Assign):
            value = statement.value
            while isinstance(value, ast.Call):
                if function := functions.pop(_dotted(value.func), None):
                    pending += reversed(function.body)
                value = value.args[0] if value.args else value.func


def _is_entered(block: ast.With | ast.ClassDef | ast.If | ast.Try) -> bool:
    if isinstance(block, ast.If):
        return isinstance(block.test, ast.Compare) and _dotted(block.test.left) == "__name__"
    if isinstance(block, ast.With):
        managers = [_dotted(getattr(item.context_expr, "func", item.context_expr)) for item in block.items]
        return not any(manager.endswith(("suppress", "raises")) for manager in managers)
    return isinstance(block, ast.ClassDef) or not block.handlers


def _calls(tree: ast.Module) -> Iterator[tuple[ast.Call, _Literals]]:
    literals = _Literals()
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Call | ast.Assign | ast.arg)]
    # By where they end, so that a value is worked out before it is assigned.
    for node in sorted(
        nodes, key=lambda node: (node.end_lineno or 0, node.end_col_offset or 0, type(node) is ast.Assign)
    ):
        if isinstance(node, ast.Call):
            yield node, literals
        elif isinstance(node, ast.arg):
            literals.assign(node.arg, None)
        elif isinstance(node.targets[0], ast.Name):
            literals.assign(node.targets[0].id, node.value)


def _dotted(node: ast.expr) -> str:
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""
