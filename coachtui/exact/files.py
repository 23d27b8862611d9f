"""The TOML of exact rules, read strictly and written plainly."""

import json
import os
import tomllib
from collections.abc import Iterable
from typing import Any

from coachtui.errors import CoachError
from coachtui.exact import commands, expressions, paths
from coachtui.exact.rule import KEYS, MAX_SAYS, TRIGGERS, Exact
from coachtui.text import one_line
from coachtui.tomlfile import Table, read_table

_EXPRESSIONS = ("text", "lacks", "asked")
_COMMANDS = ("run", "unless", "needs")
_PATHS = ("edit", "create", "modify", "read", "except", "changed", "needs_edit")
_MOST_PATTERNS = 200


def read_file(path: str) -> list[Exact]:
    """All of a file's rules, or an error that names the first bad one."""
    return _rules_in(read_table(path), path)


def read_text(text: str, name: str) -> list[Exact]:
    try:
        return _rules_in(Table(tomllib.loads(text), name), name)
    except (ValueError, RecursionError) as error:
        raise CoachError(f"{name}: not valid TOML: {error}") from None


def _rules_in(table: Table, name: str) -> list[Exact]:
    table.allow(["rule"])
    rules = enumerate(table.tables("rule"), 1)
    return [checked(rule.values, f"{name}: rule {number}") for number, rule in rules]


def checked(values: Any, place: str) -> Exact:
    """One rule from its keys. A complaint begins with `place` and the rule's own words."""
    says = values.get("says")
    table = Table(values, f'{place} ("{one_line(says, 50)}")' if isinstance(says, str) and says.strip() else place)
    table.allow(KEYS)
    data: dict[str, Any] = {}
    for key in ("says", *values):
        default = Exact._field_defaults.get(key if key != "except" else "except_", "")
        if isinstance(default, tuple):
            data[key] = _patterns(table, key)
        else:
            data[key] = table.get(key, bool) if key == "finish" else table.text(key)
    data["says"] = data["says"].strip()
    if len(data["says"]) > MAX_SAYS or len(data["says"].splitlines()) > 1:
        table.fail("says", f"must be one line of at most {MAX_SAYS} characters")
    for key in _EXPRESSIONS:
        if complaint := expressions.complaint(data.get(key, "")):
            table.fail(key, f"not a regular expression: {complaint}")
    if not any(map(data.get, TRIGGERS)):
        table.fail("", f"it needs a trigger: {', '.join(TRIGGERS)}")
    if data.get("finish") and not data.get("changed"):
        table.fail("finish", "needs `changed`")
    return Exact.from_data(data)


def _patterns(table: Table, key: str) -> list[str]:
    patterns = [pattern.strip() for pattern in table.texts(key)]
    if len(patterns) > _MOST_PATTERNS:
        table.fail(key, f"has {len(patterns)} patterns, and a rule takes {_MOST_PATTERNS}; split the rule")
    for pattern in patterns:
        complaint = commands.complaint(pattern) if key in _COMMANDS else ""
        if complaint := complaint or (paths.complaint(pattern) if key in _PATHS else ""):
            table.fail(key, f"{pattern!r} {complaint}")
    return patterns


def keys_explained() -> str:
    """The triggers and conditions, for a model that is to write them."""
    with open(os.path.join(os.path.dirname(__file__), "keys.md"), encoding="utf-8") as file:
        return file.read().strip()


def as_toml(rules: Iterable[Exact]) -> str:
    tables = (
        "".join(["[[rule]]\n", *(f"{key} = {_value(value)}\n" for key, value in rule.as_data().items() if key in KEYS)])
        for rule in rules
    )
    return "\n".join(tables)


def _value(value: object) -> str:
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    # JSON's strings, lists and truth values are TOML's too, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
