"""The files in a folder that may be logs."""

import os
import re

from coachtui.errors import CoachError
from coachtui.logs.source import head
from coachtui.logs.values import moment

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".traj", "opencode.db")
_STARTED = r'"(?:timestamp|startTime|started|created)": ?(?:"([^"]{10,40})"|(\d{9,13}))'


def walk(folder: str) -> list[str]:
    """In the order in which the sessions began. Where logs do not say, by name, with 2 before 10."""
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in (".git", ".venv", "node_modules")]
        paths += [os.path.join(parent, name) for name in names if _may_be_log(name)]
    paths = [path for path in paths if os.path.isfile(path)]
    if not paths:
        raise CoachError(f"{folder}: no logs in this folder (looked for {', '.join(_SUFFIXES)}, also as .gz or .zst)")
    return sorted(paths, key=lambda path: (_started(path), _natural(path)))


def _may_be_log(name: str) -> bool:
    # macOS leaves a "._" file beside each one that it copies to a foreign disk.
    return name.lower().removesuffix(".gz").removesuffix(".zst").endswith(_SUFFIXES) and not name.startswith("._")


def _started(path: str) -> float:
    found = re.search(_STARTED, head(path, 2**16))
    return (moment(found[1] or int(found[2])) if found else None) or 0.0


def _natural(path: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path), path
