"""The other files that an ATIF trajectory names: its continuation, and its sub-agents' trajectories."""

import os
import re

from coachtui.logs.source import head
from coachtui.logs.values import embedded, string

_LINK = r'"(?:continued_trajectory_ref|trajectory_path)":\s*("(?:[^"\\]|\\.){1,4096}")'


def linked_file(path: str, reference: str) -> str:
    """The file that the log at `path` means, or nothing. A log may be a stranger's, so it must lie beside or below."""
    if not reference or "\0" in reference or not os.path.isfile(path):
        return ""
    folder = os.path.dirname(os.path.realpath(path))
    # A run that was copied out of its container still names its old folder.
    for name in (reference, f"{reference}.gz", os.path.basename(reference)):
        file = os.path.realpath(os.path.join(folder, name))
        if file.startswith(os.path.join(folder, "")) and os.path.isfile(file):
            return file
    return ""


def without_linked(paths: list[str]) -> list[str]:
    """The paths less those that will be read as part of another."""
    if len(paths) < 2:
        return paths
    links = {os.path.realpath(path): _links(path) for path in paths}
    linked = set().union(*links.values())
    included: set[str] = set()
    # Files that only name each other have no first one, and the earliest of them stands in.
    for start in sorted(links, key=linked.__contains__):
        waiting = [] if start in included else list(links[start])
        while waiting:
            if (file := waiting.pop()) != start and file not in included:
                included.add(file)
                waiting += links[file] if file in links else _links(file)
    return [path for path in paths if os.path.realpath(path) not in included]


def _links(path: str) -> set[str]:
    if not os.path.isfile(path) or not re.search(r'"ATIF|"step_id"', head(path, 2**12)):
        return set()
    names = (string(embedded(f'{{"name": {name}}}').get("name")) for name in re.findall(_LINK, head(path, -1)))
    return {file for name in names if (file := linked_file(path, name))}
