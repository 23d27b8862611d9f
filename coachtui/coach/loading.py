"""Providers, loaded by path so that they claim no import name."""

import os
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import NamedTuple

from coachtui.coach.deadline import Overdue, within
from coachtui.errors import CoachError
from coachtui.provider import Memory, Operation, Recall, Step, Verdict
from coachtui.shipped import providers_folder

DEFAULT = "default"
SCHEMA_VERSIONS = (1,)
_LOAD_SECONDS = 5.0


class Provider(NamedTuple):
    id: str
    write: Callable[[Step, Memory], list[Operation]]
    recall: Callable[[Step, Memory], Recall]
    use: Callable[[Step, Recall, Memory], list[Verdict]]
    path: str = ""
    diagnose: Callable[[Step], object] | None = None
    """How it reads a failure, if it says. Only explanations ask."""


class BrokenProvider(CoachError):
    pass


def shipped_names() -> list[str]:
    return sorted(name.removesuffix(".py") for name in os.listdir(providers_folder()) if name.endswith(".py"))


def shipped(name: str = DEFAULT) -> Provider:
    """A provider as it came with coachtui."""
    path = os.path.join(providers_folder(), f"{name}.py")
    if not os.path.isfile(path):
        raise BrokenProvider(f"there is no provider {name!r}; the shipped ones are {', '.join(shipped_names())}")
    # Shipped files change only with an upgrade, so Python's own cache of compiled code is safe for them.
    return load(lambda: SourceFileLoader(name, path).get_code(name), path)


def from_file(path: str) -> Provider:
    try:
        with open(path, "rb") as file:
            return from_source(file.read(), path)
    except OSError as error:
        raise BrokenProvider(f"{path}: {error.strerror}") from error


def from_source(source: str | bytes, path: str = "<provider>") -> Provider:
    return load(lambda: compile(source, path, "exec"), path)


def load(compiled: Callable[[], CodeType | None], path: str) -> Provider:
    module = ModuleType("coachtui_provider")
    try:
        within(_LOAD_SECONDS, lambda: exec(compiled() or "", module.__dict__))
    except (Exception, SystemExit, Overdue) as error:
        raise BrokenProvider(f"{path} does not load: {describe(error, path)}") from error
    if not isinstance(getattr(module, "PROVIDER_ID", None), str):
        raise BrokenProvider(f"{path} has no PROVIDER_ID")
    if getattr(module, "SCHEMA_VERSION", None) not in SCHEMA_VERSIONS:
        raise BrokenProvider(f"{path} needs SCHEMA_VERSION = {SCHEMA_VERSIONS[-1]}")
    for stage in ("write", "recall", "use"):
        if not callable(getattr(module, stage, None)):
            raise BrokenProvider(f"{path} has no function `{stage}`")
    return Provider(
        module.PROVIDER_ID, module.write, module.recall, module.use, path, getattr(module, "diagnose", None)
    )


def describe(error: BaseException, path: str) -> str:
    """An error, with the last line of the provider's own file that it passed through."""
    place, trace = "", error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename == path:
            place = f" (line {trace.tb_lineno})"
        trace = trace.tb_next
    return f"{type(error).__name__}: {error}{place}"
