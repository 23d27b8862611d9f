"""Rules and requirements as format 1 stored them, in today's exact form."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from coachtui.english import things
from coachtui.english.endings import files_of, on_branches, sparing_new_files
from coachtui.english.preferences import sparing
from coachtui.english.words import listed
from coachtui.exact.paths import literal
from coachtui.exact.rule import Exact, Only

_KINDS_OF_FILE = {
    "@lock": "lock files",
    "@config": "config files",
    "@generated": "generated files",
    "@vendored": "vendored code",
}
_ONLY: dict[str, Only] = {"delete": "removal", "by hand": "by hand", "to pass": "while red", "read": "whole"}
_TRIGGERS = {"read": "read", "new": "create", "existing": "modify"}


def of_rule(stored: Mapping[str, Any]) -> Iterator[Exact]:
    rule = Exact(stored["quote"], loose=True)
    targets, wanted, exceptions = (stored.get(name, ()) for name in ("targets", "wanted", "exceptions"))
    if stored["kind"] == "path":
        change = stored.get("change", "")
        spared = _files(exceptions) + listed("prose_files") * (change == "code")
        trigger: dict[str, Any] = {_TRIGGERS.get(change, "edit"): _files(targets)}
        yield sparing_new_files(rule._replace(**trigger, except_=spared, only=_ONLY.get(change, "")))
        return
    tools = tuple(target.removeprefix("tool:") for target in targets if target.startswith("tool:"))
    rule = rule._replace(run=_commands(targets), tool=tools, unless=_commands(exceptions))
    if stored["kind"] == "order":
        yield from (rule._replace(needs=_commands([need])) for need in wanted)
    elif branches := tuple(stored.get("branches", ())):
        for push in (True, False):
            run = tuple(pattern for pattern in rule.run if pattern.startswith("git push") == push)
            yield from on_branches(rule._replace(run=run), branches) if run else ()
    else:
        yield sparing(rule._replace(only="unfed" if "grep" in targets and wanted else ""), wanted)


def of_requirement(stored: Mapping[str, Any]) -> Iterator[Exact]:
    """Nothing for a file that was asked for, whose layout has not changed."""
    if stored["kind"] != "file":
        needs = _commands([stored["target"]])
        yield Exact(stored["quote"], finish=True, changed=listed("code_files"), needs=needs, loose=True)


def _commands(patterns: Sequence[str]) -> tuple[str, ...]:
    return tuple(each for pattern in patterns for each in things.spellings(pattern.removeprefix("tool:")))


def _files(patterns: Sequence[str]) -> tuple[str, ...]:
    found: list[str] = []
    for pattern in patterns:
        if pattern.startswith("@"):
            found += files_of(_KINDS_OF_FILE.get(pattern, pattern[1:]))
        else:
            found.append(literal(pattern if pattern.startswith(("/", "~", "*")) else f"**/{pattern}"))
    return tuple(found)
