"""Putting our hooks into a host's settings, and taking them out."""

import os
import shlex
import subprocess
import sys
from typing import NamedTuple

import coachtui
from coachtui import hosts
from coachtui.errors import CoachError
from coachtui.hosts.host import Host
from coachtui.places import Project

_EXCLUDED = "# coachtui attach\n/{}\n"


class Change(NamedTuple):
    path: str
    changed: bool
    command: str = ""
    notes: tuple[str, ...] = ()
    """What remains to do, or is worth knowing."""


def attach(name: str, project: Project, *, user: bool, shadow: bool, dry_run: bool) -> Change:
    host = hosts.named(name)
    path = host.setup.path(None if user else project.root)
    in_git = bool(project.git_dir) and path != host.setup.path(None)
    if in_git and _git(project, "ls-files", "--error-unmatch", "--", path) is not None:
        raise CoachError(
            f"git tracks {path}, and the hooks name a path on this machine; "
            f"`coachtui attach {name} --user` puts them in your own settings"
        )
    command = hook_command(name, shadow)
    changed = host.setup.add(path, command, dry_run)
    if in_git and not dry_run and _git(project, "check-ignore", "--", path) is None:
        _exclude(project, path, hidden=True)
    twice = _elsewhere(host, path, project, "so it hears some events twice")
    return Change(path, changed, command, (host.after_attach, *host.setup.obstacles(path), *twice))


def detach(name: str, project: Project, *, user: bool, dry_run: bool) -> Change:
    host = hosts.named(name)
    path = host.setup.path(None if user else project.root)
    changed = host.setup.remove(path, dry_run)
    if changed and project.git_dir and not (user or dry_run):
        _exclude(project, path, hidden=False)
    return Change(path, changed, notes=tuple(_elsewhere(host, path, project, "so it still runs")))


def hook_command(name: str, shadow: bool) -> str:
    """A shell line that succeeds and prints nothing even when coachtui or its interpreter is gone."""
    python = os.path.abspath(sys.executable)
    # Neither puts the working folder on the import path. The second is for an install under ~/.local.
    for flags in (["-I"], ["-E", "-P"]):
        probe = [python, *flags, "-c", "import coachtui; print(coachtui.__file__)"]
        found = subprocess.run(probe, capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout.strip()
        if found and os.path.samefile(found, coachtui.__file__):
            words = [python, *flags, "-m", "coachtui", "hook", name, *(["--shadow"] if shadow else [])]
            return f"{shlex.join(words)} 2>/dev/null || true"
    raise CoachError(f"{python} finds this coachtui only through PYTHONPATH or the working folder; install it with pip")


def _elsewhere(host: Host, ours: str, project: Project, consequence: str) -> list[str]:
    for path, flag in ((host.setup.path(None), " --user"), (host.setup.path(project.root), "")):
        try:
            if path != ours and host.setup.present(path):
                return [f"The coach is in {path} too, {consequence}: see `coachtui detach {host.name}{flag}`."]
        except (CoachError, OSError):  # not the file that we were asked to change
            continue
    return []


def _git(project: Project, *arguments: str) -> str | None:
    """What git prints, or None if it says no or is not there."""
    try:
        done = subprocess.run(["git", "-C", project.root, *arguments], capture_output=True, stdin=subprocess.DEVNULL)
    except OSError:
        return None
    return os.fsdecode(done.stdout).strip() if done.returncode == 0 else None


def _exclude(project: Project, path: str, *, hidden: bool) -> None:
    """Keep a file out of commits through git's own list, which is not committed either."""
    found = _git(project, "rev-parse", "--git-path", "info/exclude")
    if found is None:
        return
    listing, old = os.path.join(project.root, found), b""
    if os.path.exists(listing):
        with open(listing, "rb") as file:
            old = file.read()
    entry = os.fsencode(_EXCLUDED.format(os.path.relpath(path, project.root)))
    new = old.replace(entry, b"")
    if hidden:
        new += (b"\n" if new and not new.endswith(b"\n") else b"") + entry
    if new != old:
        os.makedirs(os.path.dirname(listing), exist_ok=True)
        with open(listing, "wb") as file:
            file.write(new)
