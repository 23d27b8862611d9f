"""What made the difference between a failure and the success that followed it."""

import re
from typing import NamedTuple

from coachtui.shell import programs
from coachtui.shell.command import Call
from coachtui.shell.installs import installs
from coachtui.shell.interpreters import through_python
from coachtui.steps import checks, effects, entities
from coachtui.steps.quoting import is_evasion
from coachtui.steps.step import Past, Step
from coachtui.text import one_line

_RIGHTS = ("sudo", "doas")
_REACH = 8
CHATTER = frozenset({"--", "-v", "-q", "--verbose", "--quiet", "--silent", "--debug", "--yes", "--no-color"})
_STEERS = (
    r"(?i)dir|file|path|home|root|prefix|conf|setting|env|project|package|workspace|filter|context|profile|user|host"
    r"|url|cache|python|java|target|^-\w$"
)


class Cure(NamedTuple):
    failed: Step
    call: Call
    """The failed step's call."""
    text: str
    """Such as "with LC_ALL=C.UTF-8"."""
    flags: tuple[str, ...]
    """The flags that it consists of, if it is nothing but flags."""
    exact: bool
    """Nothing else differed: no operand, and no file changed in between."""
    suspects: tuple[str, ...] = ()
    """The traits that a cure of this kind points at, beyond the call itself."""


def _setting(step: Step, call: Call) -> dict[str, str]:
    """All that bears on a call besides its arguments, each with the words for it."""
    found = {f"program in {call.program.rpartition('/')[0] or 'PATH'}": f"as `{call.program}`"}
    for name, value in call.env.items():
        words = "in an activated environment" if name == "PATH" else f"with {name}={one_line(value, 40)}"
        found[f"variable {name}={value[:200]}"] = words
    for wrapper in (*(name for name in call.wrappers if name in _RIGHTS), call.runner, call.remote):
        if wrapper:
            found[f"under {wrapper}"] = f"under `{wrapper}`"
    for name, value in step.action.args.items() if step.action else ():
        if isinstance(value, str | bool) and value and len(str(value)) < 40:
            found[f"option {name}={value}"] = f"with {name}={value}"
    return found


def marks(step: Step, call: Call) -> set[str]:
    """A call's setting, folder and long options: any that no failure had may be what cures it."""
    folder = call.cwd.removeprefix(step.scene.root).strip("/.")
    options = {arg.partition("=")[0] for arg in call.args[:24] if arg.startswith("--")} - CHATTER
    return {*_setting(step, call), *options, *([f"folder {folder}"] if folder else [])}


def is_idle(mark: str) -> bool:
    """Whether a mark is an option that does not choose where a call works, or with what, and so stands in for no
    variable or folder."""
    return mark.startswith("-") and not re.search(_STEERS, mark)


def varies(step: Step, failed: Step) -> bool:
    """Whether an action goes at the same work as a failed one, with other flags, shape, setting or preparation."""
    call, before = effects.blamed_call(step), effects.blamed_call(failed)
    if call is None or before is None:
        return False
    if entities.exactly(call) != entities.exactly(before):
        return bool(effects.operands(call) & effects.operands(before))
    prepared = bool(step.ahead.calls) or len(effects.working_calls(step)) > len(effects.working_calls(failed))
    return prepared or marks(step, call) != marks(failed, before) or not failed.command.shapes <= step.command.shapes


def cure_in(step: Step, past: Past) -> Cure | None:
    """How a step that worked differs from the failure of the same program just before it."""
    calls = [call for call in step.command.calls if not (call.wrapper or programs.is_builtin(call.tool))]
    for call in reversed([call for call in calls if not programs.shows_text(call)][-6:]):
        trait = f"run:{programs.head(call)}"
        earlier = [run for run in past.runs(trait, 2) if run.seq < step.seq][:1]
        if not earlier or not earlier[0].signature or earlier[0].session != step.session:
            continue
        failed = past.step(earlier[0].seq)
        before = effects.blamed_call(failed) if failed else None
        if failed and before and programs.head(before) == programs.head(call) and step.number - failed.number <= _REACH:
            return _difference(failed, before, step, call, past) if effects.worked(step, call) else None
    return None


def _difference(failed: Step, before: Call, step: Step, call: Call, past: Past) -> Cure | None:
    between = any(failed.seq < run.seq < step.seq for run in past.runs(entities.CHANGE, 2))
    changed = between or not {c.path for c in step.command.changes} <= {c.path for c in failed.command.changes}
    exact = not changed and effects.operands(before) == effects.operands(call) - {""}
    old = _setting(failed, before)
    if added := [words for mark, words in _setting(step, call).items() if mark not in old]:
        # When the work differs too, there is no telling which of several differences helped.
        # What needs a runner, or needs more rights merely to look, needs them for everything.
        always = (call.runner and not before.runner) or (
            programs.only_looks(call) and set(_RIGHTS) & set(call.wrappers)
        )
        whole = (f"program:{call.name}",) if always else ()
        return Cure(failed, before, " and ".join(added[:3]), (), exact, whole) if exact or len(added) == 1 else None
    if exact and "" in call.args[1:] and "" not in before.args:  # an option that needs a value here, as BSD sed's -i
        option = call.args[call.args.index("") - 1]
        return Cure(failed, before, f"with `{option} ''`", ("",), True, (f"flag:{call.name} {option}",))
    flags = tuple(arg for arg in call.args if arg.startswith("-") and arg not in (*before.args, *CHATTER))
    # File tools and git take flags for the state of the moment, and test runners to choose other tests.
    of_the_moment = call.tool in effects.FILE_HANDLING or call.name == "git" or checks.verdict(failed) == "red"
    if flags and set(before.args) <= set(call.args) and not of_the_moment and not any(map(is_evasion, flags)):
        added_words = one_line(" ".join(arg for arg in call.args if arg not in before.args), 60)
        same_work = not changed and len(call.args) - len(before.args) <= 2 * len(flags)
        return Cure(failed, before, f"with `{added_words}`", tuple(flag.partition("=")[0] for flag in flags), same_work)
    return None


def substitute(step: Step, failed: Step, wanted: Call) -> str:
    """The other program by which a step did what a failed call was for; empty if it did something else."""
    if step.number - failed.number > _REACH:
        return ""
    for call in step.command.calls:
        if call.wrapper or programs.is_builtin(call.tool) or not effects.worked(step, call):
            continue
        if (call.program, programs.head(call), call.runner) == (wanted.program, programs.head(wanted), wanted.runner):
            continue
        if wanted.entry and not call.source and _starts_the_same(call, wanted):
            return one_line(" ".join([call.runner, *programs.head(call).split()]), 60)
        # Another session has neither this one's scripts nor any use for the file that it was working on.
        one_off = bool(call.entry) and call.args != wanted.args and (bool(call.source) or not effects.operands(call))
        if not one_off and (wanted.fed_by or not call.fed_by) and _does_the_same(call, wanted):
            same_arguments = _ends_alike(call, wanted)
            rest = list(call.args[: -len(wanted.args)]) if same_arguments else programs.head(call).split()[1:]
            return one_line(" ".join([call.runner, call.program, *rest]), 60)
    return ""


def _starts_the_same(call: Call, wanted: Call) -> bool:
    """`bash ci.sh` does what `./ci.sh` was to do."""
    return call.entry == wanted.entry and "/" in wanted.program and call.args[1:] == wanted.args


def _ends_alike(call: Call, wanted: Call) -> bool:
    return bool(wanted.args) and call.args[-len(wanted.args) :] == wanted.args


def _does_the_same(call: Call, wanted: Call) -> bool:
    """That two calls name the same file is not enough: one may test it, and the other only compile or stage it."""
    for_tests = checks.is_test_run(wanted) or through_python(wanted).name == "nose"
    if for_tests or checks.is_test_run(call):
        return for_tests and checks.is_test_run(call)
    if bool(installs(call)) != bool(installs(wanted)) or call.tool in effects.FILE_HANDLING:
        return False
    same_objects = bool(effects.operands(wanted)) and effects.operands(wanted) <= effects.operands(call)
    if wanted.name in call.name and wanted.args and call.args == wanted.args:  # `gsed`, `python3`, `fdfind`
        return True
    if wanted.name in call.args[:2] and _ends_alike(call, wanted):  # `pnpm tsc`
        return not programs.only_looks(call)
    if programs.only_looks(wanted):
        merely_shows = programs.shows_text(call) and len(effects.operands(wanted)) < 2
        return programs.only_looks(call) and not merely_shows and (same_objects or _ends_alike(call, wanted))
    if installs(wanted) or (wanted.entry and call.entry == wanted.entry):
        return same_objects or _ends_alike(call, wanted)
    if programs.only_looks(call) and not _ends_alike(call, wanted):
        return False
    name, other = (through_python(each).name.rstrip("0123456789.") for each in (wanted, call))
    if name == other or name == f"{other}-{''.join(call.args[:1])}":
        return programs.head(through_python(wanted)).split()[1:] == _verbs(call, name) or _ends_alike(call, wanted)
    says_more_than_files = any("." not in arg and "/" not in arg and not arg.startswith("-") for arg in wanted.args)
    return _ends_alike(call, wanted) and says_more_than_files and len(call.args) - len(wanted.args) < 2


def _verbs(call: Call, name: str) -> list[str]:
    """Its subcommands, less one that is part of the name, as in `docker compose` for `docker-compose`."""
    return [word for word in programs.head(through_python(call)).split()[1:] if not name.endswith(f"-{word}")]
