"""Where state and configuration live, and which project a folder belongs to."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple

from coachtui.errors import CoachError
from coachtui.text import digest


def _platform_folder(variable: str, fallback: str) -> str:
    if home := os.environ.get("COACHTUI_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    base = os.environ.get(variable, "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/Library/Application Support" if sys.platform == "darwin" else fallback)
    return os.path.join(base, "coachtui")


def data_folder() -> str:
    return _platform_folder("XDG_DATA_HOME", "~/.local/share")


def config_file() -> str:
    return os.path.join(_platform_folder("XDG_CONFIG_HOME", "~/.config"), "config.toml")


def make_private(folder: str) -> None:
    """Create a folder and its missing parents, for their owner alone."""
    if folder and not os.path.isdir(folder):
        make_private(os.path.dirname(folder))
        os.makedirs(folder, 0o700, exist_ok=True)


class Project(NamedTuple):
    root: str
    """The top of the working tree that was asked about, or the folder itself outside git."""
    folder: str
    """Its state. The worktrees of one repository share it."""
    git_dir: str = ""

    @property
    def store_path(self) -> str:
        return os.path.join(self.folder, "memory.db")

    @property
    def providers_folder(self) -> str:
        return os.path.join(self.folder, "providers")

    @property
    def branch(self) -> str:
        """Empty when unknown. In git's reftable format, the file holds only a placeholder."""
        head = _first_line(os.path.join(self.git_dir, "HEAD")) if self.git_dir else ""
        name = head.partition("ref: refs/heads/")[2]
        return "" if name == ".invalid" else name


def _first_line(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            return file.readline(4096).strip()
    except OSError:
        return ""


def _git_dir(folder: str) -> str:
    marker = os.path.join(folder, ".git")
    if os.path.isfile(os.path.join(marker, "HEAD")):  # sandboxes leave empty folders of this name
        return marker
    pointer = _first_line(marker).partition("gitdir: ")[2] if os.path.isfile(marker) else ""
    return os.path.realpath(os.path.join(folder, pointer)) if pointer else ""


def _common_git_dir(git_dir: str) -> str:
    return os.path.realpath(os.path.join(git_dir, _first_line(os.path.join(git_dir, "commondir"))))


def main_checkout(root: str) -> str:
    """The working tree that a linked worktree belongs to, or its bare repository. Empty for any other folder."""
    git_dir = _git_dir(root)
    common = git_dir and _common_git_dir(git_dir)
    return "" if common == (git_dir and os.path.realpath(git_dir)) else common.removesuffix(os.sep + ".git")


def working_trees(root: str) -> list[str]:
    """The main checkout and each linked worktree of the repository at `root`. Outside git, only that folder."""
    git_dir = _git_dir(root)
    if not git_dir:
        return [root]
    listing = os.path.join(_common_git_dir(git_dir), "worktrees")
    entries = [os.path.join(listing, name) for name in sorted(os.listdir(listing))] if os.path.isdir(listing) else []
    linked = (os.path.join(entry, _first_line(os.path.join(entry, "gitdir"))) for entry in entries)
    trees = (main_checkout(root) or root, *(os.path.dirname(marker) for marker in linked))
    return [os.path.realpath(tree) for tree in trees if _git_dir(tree)]


def is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


def project_at(cwd: str = ".") -> Project:
    """The project that holds a folder. Reads git's own files, since starting git would double a hook's time."""
    try:
        start = root = os.path.realpath(cwd)
    except FileNotFoundError:
        raise CoachError("the current folder no longer exists; `cd` to one that does") from None
    while not (git_dir := _git_dir(root)) and root != os.path.dirname(root):
        root = os.path.dirname(root)
    root = root if git_dir else start
    identity = _identity(root, git_dir)
    project = Project(root, state_folder(identity), git_dir)
    with suppress(OSError):  # where nothing can be written, there is nothing to follow either
        _follow_renaming(project, identity)
    return project


def state_folder(identity: str) -> str:
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in os.path.basename(identity))[:40]
    return os.path.join(data_folder(), "projects", f"{name}-{digest(identity)}")


def former_name(project: Project) -> str:
    """The path that this project seems to have had, if that is gone and has memory that was not taken over."""
    old = _first_line(_birthmark(project)[0]).partition(" ")[2]
    return old if old and not os.path.lexists(old) and os.path.isdir(state_folder(old)) else ""


def _identity(root: str, git_dir: str) -> str:
    """Without `.git`, so that a folder keeps its memory when it becomes a repository."""
    return _common_git_dir(git_dir).removesuffix(os.sep + ".git") if git_dir else root


def _birthmark(project: Project) -> tuple[str, int]:
    """The file that holds the project's last known path, and a proof that it is the same project, or 0.

    Git writes a repository's description once. A move or a copy keeps its time of writing, which names the file;
    only a renaming keeps its time of change too. A plain folder has just its inode, which a new one may reuse.
    """
    description = project.git_dir and os.path.join(_common_git_dir(project.git_dir), "description")
    try:
        found = os.stat(description if os.path.isfile(description) else _identity(project.root, project.git_dir))
    except OSError:
        return "", 0
    name, proof = (found.st_mtime_ns, found.st_ctime_ns) if os.path.isfile(description) else (found.st_ino, 0)
    return os.path.join(data_folder(), "birthmarks", str(name)), proof


def _follow_renaming(project: Project, identity: str) -> None:
    mark, proof = _birthmark(project)
    known = _first_line(mark)
    if not mark or known == f"{proof} {identity}":
        return
    if old := former_name(project):
        if not proof or known != f"{proof} {old}" or os.path.lexists(project.folder):
            return  # `doctor` tells of it
        os.rename(state_folder(old), project.folder)
    if os.path.isdir(project.folder):
        make_private(os.path.dirname(mark))
        with open(os.open(mark, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "wb") as file:
            file.write(os.fsencode(f"{proof} {identity}"))
