"""Kind `missing`: programs and modules that are not there, and what shows that they are after all."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coachtui.lessons import cures
from coachtui.lessons.kind import Kind, Match, decode, encode
from coachtui.lessons.verdicts import Lookup
from coachtui.lessons.view import Memory, just_now
from coachtui.memory.entry import Entry, Operation, Retire, Revise, SaveKnowledge
from coachtui.shell import modules, programs
from coachtui.shell.command import Call, Change
from coachtui.shell.installs import Install, installs, may_provide
from coachtui.shell.output import hides_exit_codes, is_shown, line_at, matches_in
from coachtui.shell.pitfalls import PATH
from coachtui.steps import effects
from coachtui.steps.checks import is_test_run
from coachtui.steps.entities import particular
from coachtui.steps.step import Past, Step
from coachtui.text import digest

_INSTALLED = "installed"
_PROBES = ("which", "command", "type")
# Package managers that serve one language. The others may bring anything.
_LANGUAGES = {
    **dict.fromkeys(("pip", "uv", "pipx", "poetry", "pdm", "pipenv"), "python"),
    **dict.fromkeys(("npm", "yarn", "pnpm", "bun"), "node"),
    **dict.fromkeys(("gem", "bundle"), "ruby"),
    **{manager: manager for manager in ("go", "cargo", "composer")},
}
_NOTHING_NEW = r"already satisfied|already the newest|already installed|^up to date|Nothing to do"
_WHAT_CAME = r"^(?:Successfully installed|Setting up|Installed|\s*\+) .*"


class Absence(NamedTuple):
    kind: str
    """`program` or `module`."""
    name: str
    interpreter: str
    """As it was called: `/usr/bin/python3` may lack what `python3` has."""
    place: str
    """Stands for the search paths, runner and remote machine in force; empty for the plain shell."""
    machine: str
    line: str
    through: str = ""
    """The module whose own import of it failed."""
    direct: bool = True
    """The command itself called for it, and not a project's script or build."""

    @property
    def key(self) -> str:
        parts = (self.kind, self.name, self.interpreter, self.place, self.machine)
        return " ".join(["missing", *filter(None, parts)])

    @property
    def entities(self) -> tuple[str, ...]:
        if self.kind == "program":
            return (f"program:{self.name.rpartition('/')[2]}",)
        return tuple(f"module:{name}" for name in (self.name, self.through) if name)


class Data(NamedTuple):
    absence: Absence
    names: tuple[str, ...]
    returns: int
    """How often it has gone missing again after an install."""
    installed_in: str
    """The one session for which an install counts."""
    instead: str
    substitutes: tuple[str, ...] = ()
    """The latest commands that did its job. `instead` is the usual one."""
    answered: int = 0
    """The failure for which a substitute has been noted."""


def _absence(entry: Entry) -> Absence:
    return decode(Data, entry.data).absence


def _place(call: Call, kind: str) -> str:
    variables = ("PATH",) if kind == "program" else ("PATH", "PYTHONPATH", "NODE_PATH", "PERL5LIB", "RUBYLIB")
    parts = [call.remote, call.runner, *(call.env.get(name, "") for name in variables)]
    return digest(repr(parts)) if any(parts) else ""


def _named(patterns: Sequence[str], text: str) -> dict[str, str]:
    """What each pattern's first group finds, with the line that it stands in."""
    found = (match for pattern in patterns for match in matches_in(text, pattern))
    return {match[1]: line_at(text, match.start(1)) for match, _ in zip(found, range(40), strict=False)}


def absences_in(step: Step, no_program: Sequence[str], no_module: Sequence[str]) -> list[Absence]:
    """What a result shows to be missing. Error text counts only where the command could have produced it."""
    calls, text = step.command.calls, step.diagnostics
    if len(calls) == 1 and step.result and step.result.exit_code == 1 and len(names := _probed(calls[0])) == 1:
        return [Absence("program", names[0], "", _place(calls[0], "program"), step.scene.machine, "")]
    if not text:
        return []
    found = [_missing_program(step, name, line) for name, line in _named(no_program, text).items()]
    found += [_missing_module(step, name, line) for name, line in _named(no_module, text).items()]
    return [absence for absence in found if absence and not is_shown(absence.line, step.command)]


def _missing_program(step: Step, name: str, line: str) -> Absence | None:
    # A relative path that is not found is a matter of the directory.
    if ("/" in name and not name.startswith("/")) or _is_markdown(name, step):
        return None
    # zsh does not split `$command` into words, and its `path` is the search path.
    if f"not found: {name} " in line or (f"not found: {name}" in line and f"pitfall:{PATH}" in step.entities):
        return None
    if call := next((call for call in step.command.calls if call.program == name), None):
        absence = Absence("program", name, "", _place(call, "program"), step.scene.machine, line)
        return None if effects.is_cleared(step, call) or _is_only_displayed(step, call) else absence
    call = effects.blamed_call(step)
    if call is None or not _is_the_failure(step, line) or is_test_run(call) or programs.shows_text(call):
        return None
    if "No such file" in line and ("." in name or name in call.args):
        return None  # more likely a file that was to be read
    return Absence("program", name, "", _place(call, "program"), step.scene.machine, line, direct=False)


def _missing_module(step: Step, name: str, line: str) -> Absence | None:
    if call := next((call for call in step.command.calls if name in modules.imports(call)), None):
        return Absence("module", name, call.program, _place(call, "module"), step.scene.machine, line)
    call = effects.blamed_call(step)
    if call is None or not modules.interpreter(call) or not _is_the_failure(step, line):
        return None
    # A part of a package, or a name that the agent itself gave, is a slip in the work.
    if not re.fullmatch(r"[\w-]+", name) or name in call.source or effects.about_an_operand(step):
        return None
    through = next((m for m in modules.imports(call) if f"/{m}/" in step.diagnostics and not is_test_run(call)), "")
    return Absence("module", name, call.program, _place(call, "module"), step.scene.machine, line, through, False)


def _is_only_displayed(step: Step, call: Call) -> bool:
    """A missing program ends a chain of `&&` with 127. With another code, the words may be from a file before it."""
    earlier = step.command.calls[: step.command.calls.index(call)]
    is_shown_before = any(programs.shows_text(each) and not programs.is_builtin(each.tool) for each in earlier)
    has_own_code = step.result is not None and step.result.exit_code not in (None, 127)
    return is_shown_before and has_own_code and not hides_exit_codes(step.command)


def _is_the_failure(step: Step, line: str) -> bool:
    return step.failure is not None and step.failure.line == line


def _is_markdown(name: str, step: Step) -> bool:
    """Whether the shell took a word in backticks, in a message or a document, for a command."""
    command = step.action.command if step.action else ""
    return f"`{name}`" in command or (f"`{name} " in command and "\n" in command)


def _probed(call: Call) -> list[str]:
    return [arg for arg in call.args if not arg.startswith("-")] if call.name in _PROBES else []


def _calls_for(step: Step, absence: Absence, any_interpreter: bool = False) -> list[Call]:
    if absence.machine and step.scene.machine and absence.machine != step.scene.machine:
        return []
    calls = [call for call in step.command.calls if _place(call, absence.kind) == absence.place]
    if absence.kind == "program":
        return [call for call in calls if call.program == absence.name]
    return [
        call
        for call in calls
        if (call.program == absence.interpreter or (any_interpreter and "/" not in call.program))
        and not {absence.name, absence.through}.isdisjoint(modules.imports(call))
    ]


def call_for(failed: Step, absence: Absence) -> Call | None:
    """The call of an earlier step that ran into an absence."""
    program = absence.interpreter or absence.name
    return next((call for call in failed.command.calls if call.program == program and absence.direct), None)


def call_that_needs(
    step: Step, absence: Absence, just_missed: bool = False, any_interpreter: bool = False
) -> Call | None:
    """The call that would run into an absence, unless the command expects it or sees to it first."""
    calls = step.command.calls
    for call in _calls_for(step, absence, any_interpreter):
        coming = filter(None, map(installs, step.ahead.calls + calls[: calls.index(call)]))
        installed = any(
            _could_bring(each, absence) and (just_missed or may_provide(each, absence.name)) for each in coming
        )
        made = any(_makes(change, absence) for change in step.ahead.changes + step.command.changes)
        return None if call.guarded or call.conditional or installed or made else call
    return None


def _makes(change: Change, absence: Absence) -> bool:
    name = absence.name.rpartition("/")[2] if absence.kind == "program" else absence.name
    return f"{absence.kind}:{name}" in _could_be(change)


def _could_be(change: Change) -> list[str]:
    """The program and the modules that a file may stand for, once it is written."""
    if change.how == "delete":
        return []
    *folders, name = change.path.split("/")
    return [f"program:{name}", *(f"module:{module}" for module in (*folders[-1:], name.partition(".")[0]))]


def shows_present(step: Step, absence: Absence) -> bool:
    """Whether a result that does not complain of an absence proves it over."""
    if (
        step.result is None
        or step.result.outcome != "ran"
        or (step.result.exit_code is None and not step.result.output)
    ):
        return False
    for call in step.command.calls:
        if absence.kind == "program" and absence.name in _probed(call) and _place(call, "program") == absence.place:
            return bool(re.search(rf"/{re.escape(absence.name)}$", step.result.output.strip(), re.MULTILINE))
    first = next((call for call in step.command.calls if not (call.wrapper or programs.is_builtin(call.tool))), None)
    for call in _calls_for(step, absence):
        # After a failure only the first program has surely started, and it may have stopped before an import.
        started = call is first and absence.kind == "program" and step.result.exit_code not in (None, 126, 127)
        ran = not step.failure or started or ("-m" in call.args and call is first and absence.name in call.args)
        if ran and not (call.guarded or call.conditional or call.silenced):
            return True
    return False


def _could_bring(install: Install, absence: Absence) -> bool:
    language = _LANGUAGES.get(install.manager)
    if absence.kind == "module":
        return language in (None, modules.interpreter(Call(absence.interpreter)))
    # A project's own dependencies put no program on the PATH, except in Python.
    return language in (None, "python") or bool(install.packages)


def made_or_sought(step: Step) -> list[str]:
    """The programs and modules that a step's files could be, or that it looks for."""
    made = [entity for change in step.command.changes for entity in _could_be(change)]
    return made + [f"program:{name.rpartition('/')[2]}" for call in step.command.calls for name in _probed(call)]


def may_supply(step: Step, absence: Absence, just_missed: bool) -> bool:
    """Whether a step may have put the thing in place. Right after a miss, any install is taken to be its remedy."""
    if step.result is None or step.result.outcome == "refused":
        return False
    if any(_makes(change, absence) for change in step.command.changes) and not step.failure:
        return True
    if not effects.installs_something(step):
        return False
    output = step.result.output
    arrivals = " ".join(re.findall(_WHAT_CAME, output, re.MULTILINE))
    if not arrivals and (step.failure or re.search(_NOTHING_NEW, output, re.MULTILINE)):
        return False
    for call in step.command.calls:
        install = installs(call)
        if install is None or not _could_bring(install, absence) or _installs_elsewhere(call, install, absence):
            continue
        if just_missed or may_provide(install._replace(unnamed=False), absence.name):
            return True
        listed = Install(install.manager, tuple(re.findall(r"[A-Za-z][\w.+-]*", arrivals)[:400]))
        if may_provide(listed, absence.name) if arrivals and not step.result.cut else install.unnamed:
            return True
    return False


def _installs_elsewhere(call: Call, install: Install, absence: Absence) -> bool:
    if install.manager != "pip":
        return bool(call.remote) and _place(call, absence.kind) != absence.place
    folder = call.program.rpartition("/")[0]
    own_environment = folder not in ("", "/usr/bin", absence.interpreter.rpartition("/")[0])
    return own_environment or _place(call, absence.kind) != absence.place


def never_worked(name: str, past: Past) -> bool:
    """Whether every recent use of a name, as a program or as a module, has failed."""
    return all(run.signature for kind in ("program", "module") for run in past.runs(f"{kind}:{name}"))


def learn_absences(step: Step, absent: Sequence[Absence], memory: Memory, returns: int = 2) -> list[Operation]:
    """Save what a result shows to be missing, and retire what it shows or makes present.

    Once something has gone missing again after `returns` installs, the machine is taken to be made anew for each
    session, and an install counts for that session alone.
    """
    operations: list[Operation] = [_save(absence, memory) for absence in absent]
    if absent:  # the command went no further, so it proves nothing else
        return operations
    for entry in _at_stake(step, memory):
        data = decode(Data, entry.data)
        absence = data.absence
        if data.installed_in == step.session:
            continue
        if shows_present(step, absence):
            operations.append(Revise(entry.id, against=1, retired="it worked"))
        elif may_supply(step, absence, just_now(entry, step)):
            passing = Revise(entry.id, data={"installed_in": step.session})
            operations.append(Retire(entry.id, _INSTALLED) if data.returns < returns else passing)
        elif just_now(entry, step):
            operations += _note_substitute(entry, data, step, memory)
    return operations


def _at_stake(step: Step, memory: Memory) -> list[Entry]:
    if effects.installs_something(step):
        return memory.entries("missing")
    return memory.at_hand("missing", particular(step.entities) + made_or_sought(step))


def _save(absence: Absence, memory: Memory) -> SaveKnowledge:
    old = memory.find(absence.key)
    kept = decode(Data, old.data) if old else Data(absence, (), 0, "", "")
    returns = kept.returns + bool(old and old.retired == _INSTALLED)
    data = encode(kept._replace(absence=absence, names=(absence.name,), returns=returns, installed_in=""))
    lacks = f"`{absence.interpreter}` had no module `{absence.name}`"
    lacks += f", which `{absence.through}` needs," if absence.through else ""
    text = lacks if absence.kind == "module" else f"`{absence.name}` was not found"
    return SaveKnowledge("missing", absence.key, text, absence.entities, data, quote=absence.line)


def _note_substitute(entry: Entry, data: Data, step: Step, memory: Memory) -> Iterator[Operation]:
    failed = memory.step(entry.seq) if data.answered != entry.seq else None
    wanted = call_for(failed, data.absence) if failed else None
    if failed and wanted and (instead := cures.substitute(step, failed, wanted)):
        recent = [*data.substitutes, instead][-5:]
        usual = max(reversed(recent), key=recent.count)
        yield Revise(entry.id, data={"instead": usual, "substitutes": recent, "answered": entry.seq})


def missing_for(entry: Entry, step: Step, memory: Memory) -> Lookup | None:
    """What an action would find missing, going by a `missing` entry; None if it does not need that, or not there."""
    data = decode(Data, entry.data)
    absence = data.absence
    if data.installed_in == step.session:
        return None
    call = call_that_needs(step, absence, just_now(entry, step))
    if call is None and absence.kind == "module" and not just_now(entry, step):
        other = call_that_needs(step, absence, any_interpreter=True)
        call = other if other and _lacks_it_too(other.program, absence, step, memory) else None
    return call and Lookup(absence.kind, absence.name, call.program)


def _lacks_it_too(interpreter: str, absence: Absence, step: Step, memory: Memory) -> bool:
    """For a module that has never been seen to work: `python` is as `python3`, and two misses foretell a third."""
    about = memory.about([f"program:{absence.name}", f"module:{absence.name}"])
    ways = [entry for entry in about if entry.kind == "missing"]
    if any(just_now(entry, step) or call_that_needs(step, _absence(entry)) for entry in ways):
        return False
    twins = {interpreter, absence.interpreter} == {"python", "python3"}
    return (twins or len(ways) > 1) and never_worked(absence.name, memory)


def tries_another_way(entry: Entry, step: Step, memory: Memory) -> bool:
    """Whether an action, soon after the failure that an entry rests on, looks like an attempt at a cure."""
    failed = memory.step(entry.seq) if just_now(entry, step, 8) else None
    if failed is None:
        return False
    if entry.kind != "missing":
        return cures.varies(step, failed)
    call, before = effects.blamed_call(step), effects.blamed_call(failed)
    # A module may be the project's own, and then the folder and the search path decide.
    moved = call and before and (call.cwd != before.cwd or "sys.path" in call.source)
    return _absence(entry).kind == "module" and bool(moved)


def learn(step: Step, memory: Memory, no_program: Sequence[str], no_module: Sequence[str]) -> list[Operation]:
    return learn_absences(step, absences_in(step, no_program, no_module), memory)


def match(entry: Entry, data: Data, step: Step, memory: Memory) -> Match | None:
    needed = missing_for(entry, step, memory)
    if needed is None:
        return None
    from coachtui.lessons.offers import permitted

    instead = permitted(entry, step, memory).data["instead"]
    return Match(False, needed.name, unless=needed, cure=instead and f"`{instead}` worked instead")


def line(entry: Entry, data: Data) -> str:
    return f"{entry.text}; `{data.instead}` worked instead" if data.instead else entry.text


KIND = Kind("missing", Data, learn, match, line, reason="failure")
