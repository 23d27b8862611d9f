"""Rules of the layout that import-linter cannot see."""

import ast
import re
from pathlib import Path

import coachtui
from coachtui.hosts import HOOKED

PACKAGE = Path(coachtui.__file__).parent


def nodes_outside(*folders):
    for path in sorted(PACKAGE.rglob("*.py")):
        place = path.relative_to(PACKAGE).as_posix()
        if not place.startswith(folders):
            yield from (
                (f"{place}:{getattr(node, 'lineno', 0)}", node) for node in ast.walk(ast.parse(path.read_text()))
            )


def texts_in(node):
    return {part.value for part in ast.walk(node) if isinstance(part, ast.Constant) and isinstance(part.value, str)}


def test_only_memory_speaks_sql_to_the_store():
    statement = r"\s*(?:SELECT .* FROM|INSERT (?:OR \w+ )?INTO|DELETE FROM|UPDATE \w+ SET|PRAGMA \w|SAVEPOINT \w)"
    found = [
        place
        for place, node in nodes_outside("memory/", "logs/opencode.py")  # which reads a database that is not ours
        if (isinstance(node, ast.Attribute) and node.attr == "_db")
        or (isinstance(node, ast.Constant) and re.match(statement, str(node.value), re.DOTALL))
    ]
    assert found == []


def test_shared_code_never_compares_a_hosts_name():
    own = [f"{folder}/{name.replace('-', '_')}" for name in HOOKED for folder in ("hosts", "logs")]
    comparisons = (
        (place, node) for place, node in nodes_outside(*own) if isinstance(node, ast.Compare | ast.MatchValue)
    )
    assert [place for place, node in comparisons if texts_in(node) & set(HOOKED)] == []


def test_shared_code_asks_a_kind_and_never_branches_on_one():
    def of_an_entry(node, field):
        return (
            isinstance(node, ast.Attribute)
            and node.attr == field
            and ast.unparse(node.value).endswith(("entry", "old"))
        )

    found = [
        place
        for place, node in nodes_outside("lessons/", "memory/")
        if (isinstance(node, ast.Compare) and of_an_entry(node.left, "kind") and texts_in(node))
        or (isinstance(node, ast.Subscript | ast.Attribute) and of_an_entry(node.value, "data"))
    ]
    assert found == []
