"""The providers' own git repository. The user's identity, hooks, signing and ignore rules play no part in it."""

import glob
import os
import shutil

from coachtui import places
from coachtui.coach.active import write_whole
from coachtui.errors import CoachError
from coachtui.text import one_line

_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.attributesFile": os.devnull,
    "core.fsmonitor": "false",
    "core.autocrlf": "false",
    "commit.gpgSign": "false",
    "maintenance.auto": "false",
    "gc.auto": "0",
}
_OLDEST_GIT = (2, 32)  # the first that can be told to ignore the user's settings
_REMAINS = (".git/*.lock", ".git/refs/heads/*.lock", ".git/reftable/*.lock", "*.part", ".git/coachtui/*.part")


def require_git() -> None:
    if shutil.which("git") is None:
        raise CoachError("patches are kept in git, and there is no `git` on PATH; install it and try again")


def _environment(folder: str) -> dict[str, str]:
    """GitPython can set variables but not unset them, so those that a surrounding git hook exports are overridden."""
    git_dir = os.path.join(folder, ".git")
    return {
        "GIT_DIR": git_dir,
        "GIT_COMMON_DIR": git_dir,
        "GIT_WORK_TREE": folder,
        "GIT_INDEX_FILE": os.path.join(git_dir, "index"),
        "GIT_OBJECT_DIRECTORY": os.path.join(git_dir, "objects"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_PARAMETERS": "",
        "GIT_CONFIG_COUNT": str(len(_SETTINGS)),
        **{f"GIT_CONFIG_KEY_{number}": key for number, key in enumerate(_SETTINGS)},
        **{f"GIT_CONFIG_VALUE_{number}": value for number, value in enumerate(_SETTINGS.values())},
        **{f"GIT_{role}_NAME": "coachtui" for role in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{role}_EMAIL": "coachtui@localhost" for role in ("AUTHOR", "COMMITTER")},
    }


class Repository:
    def __init__(self, folder: str) -> None:
        require_git()
        from git import Git

        self.folder = os.path.abspath(folder)
        places.make_private(self.folder)
        self._git = Git(self.folder)
        self._git.update_environment(**_environment(self.folder))

    def create(self) -> None:
        """Harmless on one that exists, and completes one that was half made."""
        if self._git.version_info < _OLDEST_GIT:
            raise CoachError("patches are kept in git, and need git 2.32 or later; upgrade it and try again")
        self._run("init", "--quiet", "--template=", "--initial-branch=main")

    def read(self, name: str) -> str | None:
        """A file of the work tree."""
        path = os.path.join(self.folder, name)
        try:
            with open(path, encoding="utf-8") as file:
                return file.read()
        except FileNotFoundError:
            return None
        except UnicodeError as error:
            raise CoachError(f"{path} is not UTF-8") from error

    def commit(self, files: dict[str, str], message: str) -> str:
        """Commit these files alone, whatever else is staged. Returns the commit's id."""
        for name, text in files.items():
            write_whole(os.path.join(self.folder, name), text.encode())
        self._run("add", "--force", "--", *files)
        self._run("commit", "--quiet", "--allow-empty", "--cleanup=whitespace", "--message", message, "--", *files)
        return self._run("rev-parse", "HEAD")

    def is_committed(self, name: str) -> bool:
        """Whether the work tree's file is the last commit's."""
        return not self._run("status", "--porcelain", "--ignored", "--untracked-files=all", "--", name)

    def clear_remains(self) -> None:
        """Remove what a killed repair leaves: git's lock files, and files that were half written."""
        for pattern in _REMAINS:
            for name in glob.glob(pattern, root_dir=self.folder):
                os.unlink(os.path.join(self.folder, name))

    def _run(self, *arguments: str) -> str:
        from git import GitCommandError

        try:
            return str(self._git.execute(["git", *arguments], umask=0o077))
        except GitCommandError as error:
            said = one_line(error.stderr.strip().removeprefix("stderr: "), 200)
            raise CoachError(f"git {arguments[0]} failed in {self.folder}: {said}") from error
