"""Attached hooks name a path on this machine, so the file that has them must stay out of commits."""

import os
import re
import subprocess

_ENTRY = "# coachtui attach\n/{}\n"


def tracked(path: str) -> str:
    """The file, or the one that it is a link to, if git tracks that. Else nothing."""
    for place in _places(path):
        if _git(place, "ls-files", "--error-unmatch", "--", place, literal=True) is not None:
            return place
    return ""


def hide(path: str) -> None:
    """Through git's own list, which is not committed either. All the worktrees of a repository share it."""
    for place in _places(path):
        if _git(place, "check-ignore", "--", place) is None:
            _list(place, hidden=True)


def unhide(path: str) -> None:
    for place in _places(path):
        _list(place, hidden=False)


def _places(path: str) -> list[str]:
    """The file as git sees it, which is never through a linked folder, and where it leads."""
    itself = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    return list(dict.fromkeys((itself, os.path.realpath(path))))


def _folder_near(place: str) -> str:
    folder = os.path.dirname(place)
    return folder if os.path.isdir(folder) else _folder_near(folder)


def _git(place: str, *arguments: str, literal: bool = False) -> str | None:
    """What git prints in the repository that holds a file, or None if it says no or is not there."""
    command = ["git", "-C", _folder_near(place), *(["--literal-pathspecs"] if literal else []), *arguments]
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return os.fsdecode(done.stdout).removesuffix("\n") if done.returncode == 0 else None


def _list(place: str, *, hidden: bool) -> None:
    top, found = _git(place, "rev-parse", "--show-toplevel"), _git(place, "rev-parse", "--git-path", "info/exclude")
    if not (top and found):
        return
    listing, old = os.path.join(_folder_near(place), found), b""
    if os.path.exists(listing):
        with open(listing, "rb") as file:
            old = file.read()
    entry = os.fsencode(_ENTRY.format(re.sub(r"[][*?\\]", r"\\\g<0>", os.path.relpath(place, top))))
    new = old.replace(entry, b"")
    if hidden:
        new += (b"\n" if new and not new.endswith(b"\n") else b"") + entry
    if new != old:
        os.makedirs(os.path.dirname(listing), exist_ok=True)
        with open(listing, "wb") as file:
            file.write(new)
