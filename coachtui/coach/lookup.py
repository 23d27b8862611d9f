"""Looks on this machine for something believed missing. It reads folders and runs nothing."""

import os
import re
from typing import Literal

from coachtui.provider import Lookup
from coachtui.steps.step import Scene

Answer = Literal["present", "absent", "unknown"]

_TASK_FILES = frozenset({"package.json", "composer.json", "Makefile", "makefile", "justfile", "Justfile"})


def look(lookup: Lookup, scene: Scene, search_path: str = "") -> Answer:
    cwd, search_path = scene.cwd, search_path or os.environ.get("PATH", os.defpath)
    if not os.path.isdir(cwd):  # the agent works somewhere else, such as in a container
        return "unknown"
    if lookup.kind == "file":
        candidates = (os.path.join(folder, os.path.expanduser(lookup.name)) for folder in (cwd, scene.root))
        return "present" if any(map(os.path.exists, candidates)) else "absent"
    if lookup.kind == "script":
        return _script(*os.path.split(os.path.join(cwd, lookup.name)))
    if lookup.kind == "program":
        return "present" if _which(lookup.name, cwd, search_path) else "absent"
    if lookup.kind == "module":
        return _module(lookup.name, _which(lookup.interpreter, cwd, search_path), cwd)
    return "unknown"


def _which(program: str, cwd: str, search_path: str) -> str:
    folders = [cwd] if "/" in program else search_path.split(os.pathsep)
    candidates = (os.path.join(cwd, folder, os.path.expanduser(program)) for folder in folders)
    return next((path for path in candidates if os.path.isfile(path) and os.access(path, os.X_OK)), "")


def _script(folder: str, name: str) -> Answer:
    """Never `absent`: a script may come from a file that these include. A pull or a checkout may have brought it."""
    for file in _TASK_FILES.intersection(_names(folder)):
        try:
            with open(os.path.join(folder, file), encoding="utf-8", errors="replace") as manifest:
                text = manifest.read(1_000_000)
        except OSError:
            continue
        if file.endswith(".json"):
            text = text.partition('"scripts"')[2].partition("\n  }")[0]
        if re.search(rf'"{re.escape(name)}" ?:|^{re.escape(name)}(?: [^:\n]*)?:', text, re.MULTILINE):
            return "present"
    return "unknown"


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _module(module: str, interpreter: str, cwd: str) -> Answer:
    """Never `absent`: an interpreter has more ways to find a module than a look at folders can rule out."""
    name = os.path.basename(interpreter)
    if name.startswith("node"):
        return "present" if os.path.exists(os.path.join(cwd, "node_modules", module)) else "unknown"
    if not name.startswith("python"):
        return "unknown"
    prefix = os.path.dirname(os.path.dirname(interpreter))
    prefixes = [prefix]
    if not os.path.exists(os.path.join(prefix, "pyvenv.cfg")):
        prefixes += [os.path.join(prefix, "local"), os.path.expanduser("~/.local")]
    version = os.path.basename(os.path.realpath(interpreter))
    folders = [
        os.path.join(root, "lib", library, packages)
        for root in prefixes
        for library in _names(os.path.join(root, "lib"))
        if library in (version, "python3") or (library.startswith("python") and "." not in version)
        for packages in ("site-packages", "dist-packages")
    ]
    found = any(entry.partition(".")[0] == module for folder in folders for entry in _names(folder))
    return "present" if found else "unknown"
