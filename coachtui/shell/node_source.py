"""What a piece of JavaScript would load and write, as far as its literals tell."""

import re

from coachtui.shell.command import Change
from coachtui.shell.paths import join

_LONGEST = 100_000
_STRING = r"""(?:'([^'\n\\]{1,300})'|"([^"\n\\]{1,300})"|`([^`\n\\$]{1,300})`)"""
_SKIPPED = r"""//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)|'(?:[^'\n\\]|\\.)*+'?|"(?:[^"\n\\]|\\.)*+"?|`(?:[^`\\]|\\[\s\S])*+`?"""
_LOADS = (
    rf"(?<![\w.])(?:require\(|import\s{{0,9}}\(?|(?:import|export)\b[\w\s{{}},*$]{{1,500}}?\bfrom)\s{{0,9}}{_STRING}"
)
_WRITES = (
    rf"\b(?P<variable>\w{{1,80}}) ?= ?{_STRING}(?= ?[;,\n])"
    rf"|\b(?P<function>writeFile|appendFile|createWriteStream|unlink|rm)(?:Sync)?\( ?(?:{_STRING}|(\w+))(?= ?[,)])"
)


def imports(source: str) -> list[str]:
    """The packages loaded outside any braces, and so outside `try`, conditions and functions."""
    names, depth = [], 0
    for found in re.finditer(f"{_LOADS}|{_SKIPPED}|[{{}}]", source[:_LONGEST]):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found.lastindex and depth <= 0:
            names.append(found[found.lastindex])
    return names


def changes(source: str, cwd: str) -> list[Change]:
    variables: dict[str, str] = {}
    changed = []
    for found in re.finditer(f"{_WRITES}|{_SKIPPED}", source[:_LONGEST]):
        value = found[found.lastindex or 0]
        if found["variable"]:
            variables[found["variable"]] = value
        elif (function := found["function"]) and (path := variables.get(value) if found.groups()[-1] else value):
            removes = function in ("unlink", "rm")
            changed.append(
                Change(join(cwd, path), "delete" if removes else "append" if "append" in function else "write")
            )
    return changed
