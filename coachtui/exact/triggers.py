"""The entities under which rules are filed and steps look for them, so that a step recalls few rules."""

import re
from collections.abc import Iterable

from coachtui.events import READ, SHELL, Action
from coachtui.exact import commands
from coachtui.exact.rule import Exact
from coachtui.shell import programs
from coachtui.shell.command import Call, Command
from coachtui.steps.entities import FINISH, RUN

PREFIX = "trigger:"
_ANY = "*"
_MOST = 13
_KEYWORD = r"[A-Za-z][\w:-]{0,40}"


def of_rule(rule: Exact) -> tuple[str, ...]:
    found = [
        *_fewer("run", map(_of_command_pattern, rule.run)),
        *_fewer("edit", (name for path in rule.paths for name in _of_path_pattern(path))),
    ]
    found += [f"{PREFIX}read"] * bool(rule.read) + [f"{PREFIX}tool"] * bool(rule.tool) + [FINISH] * rule.finish
    return tuple(found)


def _fewer(verb: str, names: Iterable[str]) -> list[str]:
    """An entry has room for only so many entities, so the names are made wider until they fit."""
    kept = list(dict.fromkeys(names))
    if len(kept) > _MOST:
        kept = list(dict.fromkeys(name.partition(" ")[0] for name in kept))
    return [f"{PREFIX}{verb} {name}" for name in (kept if len(kept) <= _MOST and _ANY not in kept else [_ANY])]


def _of_command_pattern(pattern: str) -> str:
    program, words, *_ = commands.parsed(pattern)
    name = program.rpartition("/")[2]
    if re.search(r"[*?]", name) or pattern.startswith(commands.FAMILY):
        return _ANY
    # With a flag in the pattern, its first word may be that flag's value.
    keyed = words and re.fullmatch(_KEYWORD, words[0]) and words[0] != "run" and pattern.split()[1] in (words[0], "run")
    return f"{name} {words[0]}" if keyed else name


def _of_path_pattern(pattern: str) -> list[str]:
    """Its outermost and its innermost plain name, or else its ending."""
    parts = (part for part in pattern.removeprefix("!").split("/") if not re.search(r"[*?]|(?<!\\)\[", part))
    names = [part.replace("\\", "") for part in parts if part not in ("", ".", "~")]
    ending = re.search(r"\*[^/]*(\.\w{1,10})$", pattern)
    return [_filed(names[0]), _filed(names[-1])] if names else [ending[1] if ending else _ANY]


def _filed(name: str) -> str:
    return name.replace(" ", "_")[:80]


def of_step(action: Action, command: Command) -> tuple[str, ...]:
    found = [f"run {_ANY}"] * bool(command.calls)
    for change in command.changes:
        endings = re.findall(r"\.\w{1,10}(?=/|$)", change.path)  # a pattern covers what is in a folder of its name
        found += [f"edit {name}" for name in (_ANY, *endings, *map(_filed, filter(None, change.path.split("/"))))]
    if action.tool == READ or any(map(programs.shows_text, command.calls)):
        found.append("read")
    if action.tool != SHELL:
        found.append("tool")
    return (*of_runs(command), *(PREFIX + name for name in dict.fromkeys(found)))


def of_runs(command: Command) -> list[str]:
    """A finished step is counted under these too, so that a rule finds the runs that it needs."""
    return list(dict.fromkeys(f"{PREFIX}run {name}" for call in command.calls for name in _of_call(call)))


def in_history(patterns: Iterable[str]) -> list[str]:
    """Under which the earlier runs of some patterns are counted."""
    names = dict.fromkeys(map(_of_command_pattern, patterns))
    return [RUN] if _ANY in names else [f"{PREFIX}run {name}" for name in names]


def _of_call(call: Call) -> list[str]:
    found = []
    for spelling in commands.spellings(call):
        firsts = [commands.plain_path(word) for word, _ in commands.first_words(spelling.args, spelling.names[0])]
        for name in spelling.names:
            found += [name[:80], *(f"{name[:80]} {word}" for word in firsts if re.fullmatch(_KEYWORD, word))]
    return found
