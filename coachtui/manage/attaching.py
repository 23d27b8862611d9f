"""Putting our hooks into a host's settings, and taking them out."""

import os
import shlex
import subprocess
import sys
from typing import NamedTuple

import coachtui
from coachtui.errors import CoachError
from coachtui.hosts.settings import HOSTS, Settings
from coachtui.places import Project

_EXCLUDED = "# coachtui attach\n/{}\n"
_TRUST = {
    "claude-code": "Start a new Claude Code session. It runs hooks only in a folder that you have trusted.",
    "codex": "One step remains: start `codex` here and trust the new hooks when it asks, or under /hooks. "
    "Until then `codex exec` skips them without a word.",
    "gemini": "Start a new Gemini CLI session. It runs hooks only in a folder that you have trusted.",
}


class Change(NamedTuple):
    path: str
    changed: bool
    command: str = ""
    notes: tuple[str, ...] = ()
    """What remains to do, or is worth knowing."""


def attach(name: str, project: Project, *, user: bool, shadow: bool, dry_run: bool) -> Change:
    host = HOSTS[name]
    settings = Settings(host, host.path(None if user else project.root))
    in_git = bool(project.git_dir) and settings.path != host.path(None)
    if in_git and _git(project, "ls-files", "--error-unmatch", "--", settings.path) is not None:
        raise CoachError(
            f"git tracks {settings.path}, and the hooks name a path on this machine; "
            f"`coachtui attach {name} --user` puts them in your own settings"
        )
    command = hook_command(name, shadow)
    settings.add(command)
    if not dry_run:
        if settings.changed:
            settings.save()
        if in_git and _git(project, "check-ignore", "--", settings.path) is None:
            _exclude(project, settings.path, hidden=True)
    notes = [_TRUST[name], *_obstacles(settings), *_elsewhere(settings, project, "so it hears some events twice")]
    return Change(settings.path, settings.changed, command, tuple(notes))


def detach(name: str, project: Project, *, user: bool, dry_run: bool) -> Change:
    settings = Settings(HOSTS[name], HOSTS[name].path(None if user else project.root))
    settings.remove()
    if settings.changed and not dry_run:
        settings.save()
        if project.git_dir and not user:
            _exclude(project, settings.path, hidden=False)
    return Change(settings.path, settings.changed, notes=tuple(_elsewhere(settings, project, "so it still runs")))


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


def _obstacles(settings: Settings) -> list[str]:
    switch = settings.values.get("hooksConfig")
    if settings.values.get("disableAllHooks") or (isinstance(switch, dict) and switch.get("enabled") is False):
        return [f"{settings.path} switches all hooks off, ours too."]
    return []


def _elsewhere(settings: Settings, project: Project, consequence: str) -> list[str]:
    host = settings.host
    for path, flag in ((host.path(None), " --user"), (host.path(project.root), "")):
        try:
            if path != settings.path and Settings(host, path).commands():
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
