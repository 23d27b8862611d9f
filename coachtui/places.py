"""Where state and configuration live, and which project a folder belongs to."""

import os
import sys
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
    if git_dir:
        # So that a folder keeps its memory when it becomes a repository.
        identity = _common_git_dir(git_dir).removesuffix(os.sep + ".git")
    else:
        identity = root = start
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in os.path.basename(identity))[:40]
    return Project(root, os.path.join(data_folder(), "projects", f"{name}-{digest(identity)}"), git_dir)
