"""Standing instructions to agents: which files a host loads, and what they say.

`conventions` has each host's habits as data, `search` follows such a record, and `document` reads one file.
"""

import os
from collections.abc import Callable, Iterator, Sequence

from coachtui.events import Instructions
from coachtui.instructions.conventions import ANY_HOST, EVERY_HOST, NAMES, Conventions
from coachtui.instructions.search import Search, is_dependency
from coachtui.places import main_checkout

Loader = Callable[[str, str, Sequence[str]], list[Instructions]]
"""The files that an agent has loaded, given the project's root, the folder that it began in and those it has been in.

A file's `path` counts from the root, unless it lies outside.
"""


def loader(conventions: Conventions) -> Loader:
    def load(root: str, start: str, visited: Sequence[str] = ()) -> list[Instructions]:
        return Search(conventions, root).everything(start, visited).files

    return load


def of_any_host(root: str, start: str, visited: Sequence[str] = ()) -> list[Instructions]:
    """For an agent whose habits are unknown."""
    return loader(ANY_HOST)(root, start, visited)


def of_project(root: str) -> list[Instructions]:
    """Every file in the project that some host may load for work somewhere in it. This walks the whole tree."""
    found: dict[str, Instructions] = {}
    for search in _searches(root):
        for file in search.files:
            if not os.path.isabs(file.path):
                found.setdefault(os.path.realpath(os.path.join(root, file.path)), file)
    return list(found.values())


def passed_over(root: str) -> dict[str, str]:
    """The files that some host would load here and that we do not read, each with the reason."""
    return {path: why for search in _searches(root) for path, why in search.passed_over.items()}


def instruction_files(root: str, folder: str, names: Sequence[str] = NAMES) -> dict[str, str]:
    """The text of each such file from the project's root down to the folder, by its path from the root."""
    named = Conventions(files=tuple((name,) for name in names))
    return {file.path: file.text for file in loader(named)(root, folder, ())}


def _searches(root: str) -> Iterator[Search]:
    searches = [Search(conventions, root).everything(root, ()) for conventions in EVERY_HOST]
    for folder, names in _own_folders(os.path.realpath(root)):
        for search in searches:
            if search.may_find_among(names):
                search.in_project(folder)
    return iter(searches)


def _own_folders(root: str) -> Iterator[tuple[str, list[str]]]:
    """Each with the names in it. Dependencies, what git ignores and the project's other worktrees are left out."""
    from pathspec import GitIgnoreSpec

    try:
        with open(os.path.join(root, ".gitignore"), encoding="utf-8-sig", errors="replace") as file:
            ignored = GitIgnoreSpec.from_lines(file)
    except (OSError, ValueError):
        ignored = GitIgnoreSpec([])

    def is_own(folder: str) -> bool:
        relative = os.path.relpath(folder, root)
        hidden = os.path.basename(folder).startswith(".")
        return not (hidden or is_dependency(relative) or ignored.match_file(relative + "/") or main_checkout(folder))

    for folder, folders, files in os.walk(root):
        yield folder, folders + files
        folders[:] = sorted(name for name in folders if is_own(os.path.join(folder, name)))
