"""The provider in force for a project: its last probed patch, or else its base file.

The base is the shipped file, or a file of the user's own that their configuration names. The git work tree is never
loaded: a patch is committed there before it is probed.
"""

import marshal
import os
import sys
from types import CodeType
from typing import NamedTuple

from coachtui import places, shipped
from coachtui.coach import loading
from coachtui.coach.loading import DEFAULT, BrokenProvider, Provider
from coachtui.places import Project
from coachtui.text import digest

_loaded: dict[tuple[str, str], tuple[object, Provider]] = {}


class Probed(NamedTuple):
    """A base file with the patches that passed their probes."""

    base: str
    """The digest of the base file that it was made from."""
    patches: tuple[str, ...]
    source: str


def active_provider(project: Project, name: str = DEFAULT) -> Provider:
    """`name` is a shipped provider's, or the path of a `.py` file. Two stats when nothing has changed."""
    return active_in(project.providers_folder, name)


def active_in(folder: str, name: str = DEFAULT) -> Provider:
    name = name or DEFAULT
    stamp = _stamp(base_path(name)), _stamp(probed_path(folder, name))
    kept = _loaded.get((folder, name))
    if kept is None or kept[0] != stamp:
        kept = _loaded[folder, name] = stamp, _load(folder, name)
    return kept[1]


def awaits_upgrade(folder: str, name: str = DEFAULT) -> bool:
    """Whether patches are set aside because the base file has changed under them."""
    probed = read_probed(folder, name or DEFAULT)
    return probed is not None and bool(probed.patches) and probed.base != digest(base_source(name or DEFAULT))


def base_path(name: str) -> str:
    if name.endswith(".py"):
        return os.path.join(os.path.dirname(places.config_file()), os.path.expanduser(name))
    return os.path.join(shipped.providers_folder(), f"{name}.py")


def base_source(name: str) -> str:
    try:
        with open(base_path(name), encoding="utf-8") as file:
            return file.read()
    except (OSError, UnicodeError) as error:
        if not name.endswith(".py"):
            loading.shipped(name)  # its error lists the names
        raise BrokenProvider(f"{base_path(name)}: {getattr(error, 'strerror', 'not UTF-8')}") from error


def file_name(name: str) -> str:
    """A provider's file in the providers' repository."""
    return f"own-{os.path.basename(name)}" if name.endswith(".py") else f"{name}.py"


def state_folder(folder: str) -> str:
    """Inside `.git`, where no checkout, stash or clean reaches it."""
    return os.path.join(folder, ".git", "coachtui")


def work_folder(folder: str) -> str:
    """Holds a repair's copy of memory. It is removed after each use, and after a kill by the next repair."""
    return os.path.join(state_folder(folder), "work")


def probed_path(folder: str, name: str) -> str:
    return os.path.join(state_folder(folder), f"{file_name(name)}.active")


def read_probed(folder: str, name: str) -> Probed | None:
    """None if there is none, or if its text is not the one that was probed."""
    try:
        with open(probed_path(folder, name), encoding="utf-8", newline="") as file:
            base, checksum, *patches = file.readline().split()
            source = file.read()
    except (OSError, ValueError):
        return None
    return Probed(base, tuple(patches), source) if digest(source) == checksum else None


def write_probed(folder: str, name: str, probed: Probed) -> None:
    """The one step that makes a patch active."""
    header = " ".join((probed.base, digest(probed.source), *probed.patches))
    write_whole(probed_path(folder, name), f"{header}\n{probed.source}".encode())


def write_whole(path: str, data: bytes) -> None:
    """Readers see the old content or the new, whenever we are killed."""
    places.make_private(os.path.dirname(path))
    draft = f"{path}.{os.getpid()}.part"
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        if os.path.exists(draft):
            os.unlink(draft)
        raise OSError(error.errno, error.strerror, path) from error


def _stamp(path: str) -> object:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns


def _load(folder: str, name: str) -> Provider:
    probed = read_probed(folder, name)
    if probed and probed.patches and probed.base == digest(base_source(name)):
        source, path, cache = probed.source, file_name(name), f"{probed_path(folder, name)}.code"
    elif name.endswith(".py"):
        source, path = base_source(name), base_path(name)
        cache = os.path.join(places.data_folder(), "compiled", digest(path))
    else:
        return loading.shipped(name)
    return loading.load(lambda: _compiled(source, path, cache), path)


def _compiled(source: str, path: str, cache: str) -> CodeType:
    """Python's own cache goes by size and whole seconds, which two quick patches can share. This one holds the text."""
    key = f"{sys.version}\0{source}\0".encode()
    try:
        with open(cache, "rb") as file:
            kept = file.read()
        if kept.startswith(key) and isinstance(code := marshal.loads(kept[len(key) :]), CodeType):
            return code
    except (OSError, ValueError, EOFError, TypeError):
        pass
    code = compile(source, path, "exec")
    try:  # noqa: SIM105 (a hook does not load contextlib)
        write_whole(cache, key + marshal.dumps(code))
    except OSError:
        pass
    return code
