"""To whom a call's words are addressed, and where. A part that fails there may work for another, or elsewhere."""

import re
from collections.abc import Iterator

from coachtui.lessons import traps
from coachtui.shell.command import Call
from coachtui.shell.interpreters import invocation
from coachtui.steps.step import Step
from coachtui.text import digest

RUN = ("run", "run-script")
MANY_TARGETS = ("make", "gmake", "gradle", "gradlew", "rake")

_SELECTS = (
    r"-[wrCFfp]|--?(?:workspaces?|ws|filter|recursive|prefix|cwd|dir|directory|file|if-present|package|project"
    r"|manifest-path|profile)"
)


def addressed(call: Call) -> Call:
    """`python3 -m pytest -x` as `pytest -x`, and `node cli.js a` as `cli.js a`, in the interpreter's place."""
    run = invocation(call) if call.entry or "-m" in call.args[:2] else None
    if (
        run is None
        or not (run.module or run.file)
        or any(name not in ("-m", "-u") for name, _ in run.arguments.options)
    ):
        return call
    return call._replace(program=run.module or run.file.removeprefix("./"), args=run.rest)


def as_written(words: str, written: Call) -> str:
    """Words about the `addressed` call, with its interpreter put back so that they can be run."""
    call = addressed(written)
    start = " ".join((written.program, *written.args[: len(written.args) - len(call.args)]))
    return words.replace(f"`{call.program}", f"`{start}", 1)


def place_of(role: str, name: str, call: Call, step: Step) -> str:
    """Stands for the runner, machine and search path, and for the project's own names also the folder and packages."""
    if role == "ignored":
        return ""
    found = [call.remote, call.runner, call.env.get("PATH", "")]
    if role != "file" and "/bin/" in call.program and not call.program.startswith(("/bin/", "/usr/bin/")):
        found.append(call.program.rpartition("/")[0])
    if role in ("script", "file", "name"):
        found.append(traps.folder_of(call, step))
    if role in ("script", "name"):
        call = addressed(call)
        before = call.args[: call.args.index(name)] if role == "script" and call.name not in MANY_TARGETS else ()
        found += sorted({*_selected(call, name), *(arg for arg in before if arg[:1] != "-" and arg not in RUN)})
    return digest(repr(found)) if any(found) else ""


def _selected(call: Call, name: str) -> Iterator[str]:
    """The packages, folders and files that options choose, however those are spelt."""
    args = call.args[: (*call.args[:40], "--").index("--")]
    for arg, following in zip(args, (*args[1:], ""), strict=False):
        option, equals, value = arg.partition("=")
        value = value if equals else "" if following.startswith("-") or following in RUN else following
        if re.fullmatch(_SELECTS, option) and (value != name or option in ("-r", "-w", "--recursive")):
            yield option if value in ("", name) else value
