"""The providers' own git repository. The user's identity, hooks, signing and ignore rules play no part in it."""

import glob
import os
import re
import shlex
import shutil
import sys
import tempfile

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
_POST_COMMIT = """#!/bin/sh
{python} -I -m coachtui.repair.catching_up ||
    echo 'coachtui: this commit is not in force yet; run `coachtui patch log`'
"""
_REMAINS = (".git/*.lock", ".git/refs/heads/*.lock", ".git/reftable/*.lock", "*.part", ".git/coachtui/*.part")


def require_git() -> None:
    if shutil.which("git") is None:
        raise CoachError("patches are kept in git, and there is no `git` on PATH; install it and try again")
    from git import Git

    if Git().version_info < _OLDEST_GIT:
        raise CoachError("patches are kept in git, and need git 2.32 or later; upgrade it and try again")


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
        return self.head()

    def reword(self, message: str) -> str:
        """Give the last commit another message. Returns its new id."""
        self._run(
            "commit", "--quiet", "--amend", "--only", "--allow-empty", "--cleanup=whitespace", "--message", message
        )
        return self.head()

    def head(self) -> str:
        return self._run("rev-parse", "HEAD")

    def committed(self, name: str, commit: str = "HEAD") -> str | None:
        """A file as a commit has it; None if there is no such file or commit."""
        status, text = self._try("cat-file", "blob", f"{commit}:{name}")
        return None if status else text

    def reverted_commits(self) -> set[str]:
        return set(re.findall(r"^This reverts commit (\w+)", self._run("log", "--format=%B"), re.MULTILINE))

    def merged(self, before: str, after: str, source: str) -> str | None:
        """`source` with the lines that differ between `before` and `after`; None if they conflict."""
        with tempfile.TemporaryDirectory() as folder:
            paths = {os.path.join(folder, str(number)): text for number, text in enumerate((source, before, after))}
            for path, text in paths.items():
                write_whole(path, text.encode())
            status, merged = self._try("merge-file", "--stdout", *paths)
        return None if status else merged

    def watch_commits(self) -> None:
        """Have a person's own commits here, such as a revert, taken in at once. Ours run no hook."""
        path = os.path.join(self.folder, ".git", "hooks", "post-commit")
        script = _POST_COMMIT.format(python=shlex.quote(sys.executable))
        if not os.access(path, os.X_OK) or self.read(path) != script:
            self._run("config", "core.hooksPath", ".git/hooks")  # in place of one that the user has set for all
            write_whole(path, script.encode())
            os.chmod(path, 0o700)

    def is_committed(self, name: str) -> bool:
        """Whether the work tree's file is the last commit's."""
        return not self._run("status", "--porcelain", "--ignored", "--untracked-files=all", "--", name)

    def clear_remains(self) -> None:
        """Remove what a killed repair leaves: git's lock files, and files that were half written."""
        for pattern in _REMAINS:
            for name in glob.glob(pattern, root_dir=self.folder):
                os.unlink(os.path.join(self.folder, name))

    def _try(self, *arguments: str) -> tuple[int, str]:
        options = {"with_exceptions": False, "with_extended_output": True, "strip_newline_in_stdout": False}
        status, text, _ = self._git.execute(["git", *arguments], **options)  # type: ignore[call-overload]
        return status, text

    def _run(self, *arguments: str) -> str:
        from git import GitCommandError

        try:
            return str(self._git.execute(["git", *arguments], umask=0o077))
        except GitCommandError as error:
            said = one_line(error.stderr.strip().removeprefix("stderr: "), 200)
            raise CoachError(f"git {arguments[0]} failed in {self.folder}: {said}") from error
