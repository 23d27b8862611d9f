"""Which working tree of the project holds a folder, as far as this machine or a log's paths can tell."""

import os
import re
from collections.abc import Callable, Iterable

from coachtui.places import Project, project_at

Locate = Callable[[str], tuple[str, bool]]
"""From a folder to the top of the tree that holds it, and whether that tree is the project's."""

_MOST_FOLDERS = 40


def on_this_machine(project: Project) -> Locate:
    def locate(folder: str) -> tuple[str, bool]:
        found, real = project_at(folder), os.path.realpath(folder)
        top = found.root if found.git_dir else project.root
        if not f"{real}/".startswith(f"{top.rstrip('/')}/"):
            return folder, False
        # The agent may have come through a link, and its paths are as it spelt them.
        below = real[len(top) :]
        spelt = folder.removesuffix(below) if folder.endswith(below) else top
        return spelt, top == project.root or found.folder == project.folder

    return locate


def by_name(root: str) -> Locate:
    """For a log: a worktree can only be known by lying in a folder that is named for worktrees."""

    def locate(folder: str) -> tuple[str, bool]:
        found = re.match(r".*[/.-]worktrees?/(?:(?:feat|fix|chore|docs|feature|refactor)/)?[^/]+", folder)
        # How deep a worktree lies there is a guess, and where the session began is known.
        is_at_home = f"{folder}/".startswith(f"{root}/")
        return (found[0], True) if found and len(found[0]) > len(root) * is_at_home else (root, True)

    return locate


def trees_of(folders: Iterable[str], locate: Locate, root: str) -> tuple[tuple[str, bool], ...]:
    """For `Scene.trees`, which leaves out the usual case: the session began at the top, and has stayed in that tree."""
    wanted = [folder for folder in dict.fromkeys(folders) if folder.startswith("/") and "\0" not in folder]
    found = dict(map(locate, wanted[:_MOST_FOLDERS]))
    return () if found == {root: True} else tuple(sorted(found.items(), reverse=True))
