"""The names under which a step is counted, linked and recalled."""

import json
import re
from collections.abc import Iterable, Iterator

from coachtui.events import READ, SHELL, Action
from coachtui.shell import modules, paths, programs
from coachtui.shell.command import Call, Command
from coachtui.shell.installs import installs
from coachtui.shell.pitfalls import pitfalls_in
from coachtui.steps.checks import is_test_run
from coachtui.steps.step import Scene, in_project
from coachtui.text import digest

ANY = "act:any"
CHANGE = "act:change"
FINISH = "act:finish"
RUN = "act:run"
TEST = "act:test"
USER = "act:user"

_MAX_CALLS = 60
_MAX_PATHS = 12


def identity(action: Action, scene: Scene) -> str:
    """Equal for the very same action in the very same place."""
    parts = [action.tool, action.command.split(), action.paths, dict(action.args), scene.cwd, dict(scene.env)]
    return "same:" + digest(json.dumps(parts, sort_keys=True))


def uses(call: Call) -> list[str]:
    """What a call needs in order to run, not counting what a script file that it runs needs."""
    found = [f"program:{name}" for name in (call.name, *call.wrappers)] + [f"run:{programs.head(call)}"]
    if install := installs(call):  # `pip`, `pip3` and `python -m pip` meet the same refusals
        found.append(f"install:{install.manager}")
    if call.entry:
        return [*found, f"path:{call.entry}"]
    return found + [f"module:{module}" for module in modules.imports(call)]


def exactly(call: Call) -> str:
    """Equal for a program with the same arguments, whatever stands around it."""
    return "call:" + digest(repr((call.name, call.args)))


def form(command: Command) -> str:
    return "form:" + ",".join(sorted(command.shapes))


def flags(call: Call) -> list[str]:
    given = (arg.partition("=")[0] for arg in call.args[:24] if re.match(r"--?[A-Za-z][\w-]{0,40}(?:=|$)", arg))
    found = []
    for flag in given:
        bundled = 2 < len(flag) < 5 and flag[1:].isalpha()  # `-oP` may be `-o -P`
        found += [flag, *(f"-{letter}" for letter in flag[1:] if bundled)]
    return [f"flag:{call.name} {flag}" for flag in found]


def objects(call: Call) -> list[str]:
    """The first word or host that a subcommand is aimed at, as in `kubectl get secrets` or `curl example.org`."""
    head = programs.head(call)
    for arg in call.args[:6]:
        if "://" in arg[:10]:
            return [f"object:{head} {arg.split('/')[2].rpartition('@')[2][:80]}"]
        if " " in head and arg.isalpha() and arg not in head.split() and not programs.shows_text(call):
            return [f"object:{head} {arg[:40]}"]
    return []


def script_links(command: Command) -> Iterator[tuple[str, list[str]]]:
    """For each of the agent's own scripts that a command runs: its path, and what it uses."""
    for call in command.calls[:_MAX_CALLS]:
        if call.script:
            yield f"path:{call.script}", [entity for entity in uses(call) if not programs.is_builtin(call.tool)]
        if call.entry and call.source:
            yield f"path:{call.entry}", [f"module:{module}" for module in modules.imports(call)]


def in_view(action: Action, command: Command, scene: Scene) -> tuple[str, ...]:
    """The entities that the action itself names."""
    found = [] if action.tool == SHELL else [f"tool:{action.tool}", *(f"id:{value}" for value in ids_in(action))]
    named = [paths.join(scene.cwd, path) for path in action.paths]
    if action.tool == READ:  # the same in every worktree
        found += [f"read:{in_project(path, scene) or path}" for path in named[:1]]
    for call in command.calls[:_MAX_CALLS]:
        if call.script:
            named.append(call.script)
            found.append(f"program:{call.script.rpartition('/')[2]}")
        else:
            found += uses(call) + flags(call) + objects(call) + ([] if programs.only_looks(call) else [exactly(call)])
            named += [paths.join(call.cwd, arg) for arg in call.args[:24] if _is_path(arg)][:_MAX_PATHS]
    named = [change.path for change in command.changes] + named
    found += [f"path:{path}" for path in list(dict.fromkeys(named))[: _MAX_PATHS * 4]]
    found += [f"shape:{shape}" for shape in sorted(command.shapes)] + ([form(command)] if command.shapes else [])
    found += [f"pitfall:{pitfall}" for pitfall in pitfalls_in(action.command)]
    return tuple(dict.fromkeys([identity(action, scene), *_acts(command), *found]))


def particular(entities: Iterable[str]) -> list[str]:
    """Without the kinds of act, which every rule about files shares and no failure has."""
    return [entity for entity in entities if not entity.startswith("act:")]


def behind_scripts(command: Command) -> list[str]:
    return [entity for _, used in script_links(command) for entity in used]


def _acts(command: Command) -> list[str]:
    tests = any(is_test_run(call) for call in command.calls[:_MAX_CALLS])
    return [act for act, holds in ((CHANGE, command.changes), (RUN, command.calls), (TEST, tests)) if holds]


def ids_in(action: Action) -> list[str]:
    """The arguments of a tool call that name a record."""
    values = ((name, value) for name, value in action.args.items() if type(value) in (str, int))
    return [str(value)[:80] for name, value in values if is_id_field(name)][:8]


def is_id_field(name: str) -> bool:
    return name.endswith(("_id", "Id", "_number")) or name.lower() in ("id", "customer", "account", "order", "user")


def _is_path(arg: str) -> bool:
    return len(arg) < 240 and bool(re.fullmatch(r"[\w.~/][\w.@+/-]*", arg)) and ("/" in arg or "." in arg.strip("."))
