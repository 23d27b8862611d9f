"""How a later command did the job of one that had a wrong part."""

import re

from coachtui.lessons import cures, traps
from coachtui.lessons.operand.parts import Part, has
from coachtui.lessons.operand.places import addressed, as_written
from coachtui.shell import programs
from coachtui.shell.command import Call
from coachtui.steps import checks, effects
from coachtui.steps.quoting import is_evasion
from coachtui.steps.step import Step
from coachtui.text import one_line

# The usual names of a job: those of scripts, and those of the programs that do it.
_JOBS = (
    {"typecheck", "typechecks", "checktypes", "checktype", "types", "tsc", "tsccheck", "vuetsc", "mypy", "pyright"},
    {"lint", "eslint", "oxlint", "biome", "ruff", "clippy", "golangcilint"},
    {"format", "fmt", "prettier", "gofmt"},
    {"test", "tests"},
    {"dev", "start", "serve"},
)
_ANOTHER_JOB = r"fix|watch|write|clean|install|setup"


def replacement(part: Part, wanted: Call, failed: Step, step: Step) -> str:
    """Words to follow "it worked"; empty unless the step did the same job without the part."""
    for call in step.command.calls[:60]:
        is_beside_the_point = programs.is_builtin(call.tool) or call.wrapper != wanted.wrapper
        if is_beside_the_point or has(call, part, step) or not effects.worked(step, call):
            continue
        added = [arg for arg in call.args if arg not in wanted.args]
        if not any(is_evasion(arg) for arg in added if len(arg) > 2 or call.name == "git") and (
            words := _compare(part, wanted, call, failed, step)
        ):
            return one_line(words, 120)
    other = cures.substitute(step, failed, wanted) if part.role in ("word", "command") else ""
    return other and f"as `{other}`"


def _compare(part: Part, wanted: Call, call: Call, failed: Step, step: Step) -> str:
    if part.role == "script":
        return _other_script(part, wanted, call, step)
    if part.role == "file":
        return f"as `{call.entry}`" if call.entry.endswith(f"/{part.name.rpartition('/')[2]}") else ""
    if part.role == "word":
        return _other_word(part, wanted, call)
    is_interpreted = (addressed(wanted), addressed(call)) != (wanted, call)
    if is_interpreted and addressed(call).name == addressed(wanted).name:
        if call.program != wanted.program and "/" in call.program:
            return f"as `{call.program}`"
        return as_written(_other_options(part, addressed(wanted), addressed(call), failed, step), call)
    if call.name != wanted.name and call.name != f"g{wanted.name}":
        return ""
    if part.role == "command":  # a client's way to any endpoint
        objects = [word for word in effects.operands(wanted) if word.isdigit()]
        reached = call.args[:1] == ("api",) and any(traps.mentions(" ".join(call.args), word) for word in objects)
        return f"as `{call.name} api`" if reached and ("-X" in call.args) != programs.only_looks(wanted) else ""
    if part.role == "ignored":
        return f"without `{part.name}`" if "add" in call.args[:4] and set(call.args) < set(wanted.args) else ""
    return _other_options(part, wanted, call, failed, step)


def _other_options(part: Part, wanted: Call, call: Call, failed: Step, step: Step) -> str:
    verbs, others_verbs = (programs.head(each).split()[1:] for each in (wanted, call))
    if verbs != others_verbs:
        # The flag belongs to a narrower task, as `--tests` does to `testDebugUnitTest`.
        is_narrower = part.name in call.args and bool(verbs) and "".join(others_verbs).startswith("".join(verbs))
        return f"as `{programs.head(call)} {part.name}`" if part.role == "flag" and is_narrower else ""
    files, others = ({name for name in each.entities if name.startswith("path:")} for each in (failed, step))
    if files and files.isdisjoint(others):
        return ""
    if call.program not in (wanted.program, wanted.name):
        return f"as `{call.program}`"
    if call.runner != wanted.runner:
        return f"under `{call.runner}`" if call.runner else ""
    chatter = () if programs.only_looks(call) else cures.CHATTER
    added = [arg or "''" for arg in call.args if arg not in wanted.args]
    dropped = [arg for arg in wanted.args if arg not in call.args]
    if part.role == "flag" and part.name in call.args and (escapes := {"--", "-e"}.intersection(added)):
        return f"as `{part.subject} {min(escapes)} {part.name}`"
    added = [arg for arg in added if arg not in chatter or part.name.lstrip("-").startswith(arg.lstrip("-"))]
    if part.role in ("value", "name"):
        return _other_value(part, added, dropped)
    flags = [arg.partition("=")[0] for arg in added if re.match(r"--?[A-Za-z]|''", arg)]
    if "''" in flags:
        return f"as `{part.subject} {part.name} ''`"
    if part.role == "text":
        return f"with `{flags[0]}`" if len(added) == len(flags) == 1 and not dropped else ""
    if flags and len(flags) <= 2 and sum(arg.startswith("-") for arg in dropped) == 1:
        return f"as `{' '.join((programs.head(call), *flags))}`"
    # To a program that shows a file, the flag was the point.
    only_dropped = not added and len(dropped) <= 2 and not programs.shows_text(call)
    return f"without `{part.name}`" if only_dropped else ""


def _other_value(part: Part, added: list[str], dropped: list[str]) -> str:
    old, new = ({item for arg in args for item in re.split(r"[,=]", arg)} - {part.option} for args in (dropped, added))
    if old - new != {part.name} or len(new - old) > 1:
        return ""
    if new - old:
        return f"with `{f'{part.option} {(new - old).pop()}'.strip()}`"
    return f"without `{part.name}`" if part.role == "value" else ""


def _other_word(part: Part, wanted: Call, call: Call) -> str:
    index = wanted.args.index(part.name)
    words, rest = (call.program, *call.args), wanted.args[index + 1 :]
    if words[: len(rest) + 1] == (part.name, *rest):
        return f"as `{programs.head(call)}`, without `{wanted.name}`"
    if rest and call.args[-len(rest) :] == rest and not rest[-1].startswith("-"):
        same_program = call.name in (wanted.name, f"{wanted.name}-{part.name}")
        if same_program and part.name not in call.args and programs.only_looks(call) == programs.only_looks(wanted):
            return f"as `{' '.join(words[: -len(rest)])}`"
    return ""


def _other_script(part: Part, wanted: Call, call: Call, step: Step) -> str:
    folder = traps.folder_of(call, step)
    where = "" if call.cwd == wanted.cwd else f" in `{folder}`" if folder else " in the project's root"
    if call.name == wanted.name:
        index = next((i for i, arg in enumerate(call.args[:8]) if _is_same_job(part.name, arg)), None)
        if index is not None:
            chosen = call.args if call.args[index] == part.name else call.args[: index + 1]
            return f"as `{' '.join((call.program, *chosen))}`{where}"
    tests = _squashed(part.name) in _JOBS[3] and checks.is_test_run(call)
    if tests or _is_same_job(part.name, call.name):
        flags = [arg for arg in call.args if arg.startswith("--")][:2]
        return f"as `{' '.join(filter(None, (call.runner, programs.head(call), *flags)))}`{where}"
    return ""


def _squashed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def _is_same_job(missing: str, name: str) -> bool:
    """`lint:js` may do the job of `lint`, and `tsc` that of `typecheck`. `test:unit` does not do that of `test:e2e`."""
    old, new = (set(re.split(r"[:_.-]", each)) for each in (missing, name))
    if name.startswith("-") or any(re.fullmatch(_ANOTHER_JOB, word) for word in old ^ new):
        return False
    names = {_squashed(name), *new}
    synonym = any(_squashed(missing) in job and not names.isdisjoint(job) for job in _JOBS)
    return old <= new or _squashed(missing) == _squashed(name) or synonym or (new < old and missing.startswith(name))
