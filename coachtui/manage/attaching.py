"""Putting our hooks into a host's settings, and taking them out."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

import coachtui
from coachtui import config, hosts
from coachtui.errors import CoachError
from coachtui.hosts.host import Host
from coachtui.hosts.json_hooks import FINISH_WAIT
from coachtui.manage import out_of_git
from coachtui.manage.attachment import has_hooks, is_installed, obstacles, plugin_of, settings_read
from coachtui.places import Project, main_checkout, working_trees


class Change(NamedTuple):
    path: str
    changed: bool
    command: str = ""
    notes: tuple[str, ...] = ()
    """What remains to do, or is worth knowing."""
    also: tuple[str, ...] = ()
    """The same file in other worktrees."""


def to_attach(project: Project) -> tuple[list[str], list[str]]:
    """The installed hosts that need our hooks, and those that have our plugin instead."""
    installed = list(filter(is_installed, hosts.every()))
    if not installed:
        raise CoachError(f"no agent was found on PATH or in your home; name one of {', '.join(hosts.HOOKED)}")
    with_plugin = [host.name for host in installed if plugin_of(host, project.root)]
    return [host.name for host in installed if host.name not in with_plugin], with_plugin


def to_detach(project: Project) -> list[str]:
    def is_attached(host: Host) -> bool:
        paths = (*_files(host, project, user=False), *settings_read(host, project.root))
        return any(has_hooks(host, path) for path in paths) or bool(plugin_of(host, project.root))

    return [host.name for host in filter(is_attached, hosts.every())]


def attach(name: str, project: Project, *, user: bool, shadow: bool, dry_run: bool) -> Change:
    host = hosts.named(name)
    paths = _files(host, project, user)
    in_git = [path for path in paths if project.git_dir and path != host.setup.path(None)]
    command = hook_command(name, shadow)
    # Every file is tried before any is changed.
    if tracked := next(filter(None, map(out_of_git.tracked, in_git)), None):
        raise CoachError(
            f"git tracks {tracked}, and the hooks name a path on this machine; "
            f"`coachtui attach {name} --user` puts them in your own settings"
        )
    changing = [path for path in paths if host.setup.add(path, command, dry_run=True)]
    signs = [] if user else [folder for folder in _signs(host, project) if not os.path.isdir(folder)]
    if not dry_run:
        for path in changing:
            host.setup.add(path, command, dry_run=False)
        for path in in_git:
            out_of_git.hide(path)
        for folder in signs:
            os.makedirs(folder, exist_ok=True)
    notes = (host.after_attach, *obstacles(host, project.root), *_elsewhere(host, paths, project, "one is enough"))
    return Change(paths[0], bool(changing or signs), command, notes, tuple(paths[1:]))


def detach(name: str, project: Project, *, user: bool, dry_run: bool) -> Change:
    host = hosts.named(name)
    paths = _files(host, project, user)
    changing = [path for path in paths if host.setup.remove(path, dry_run=True)]
    for path in [] if dry_run else changing:
        host.setup.remove(path, dry_run=False)
    if changing and project.git_dir and not (user or dry_run):
        _tidy_up(host, project, changing)
    notes = _elsewhere(host, paths, project, "it still runs from there")
    return Change(paths[0], bool(changing), "", tuple(notes), tuple(path for path in changing if path != paths[0]))


def hook_command(name: str, shadow: bool) -> str:
    """A shell line that succeeds and prints nothing even when coachtui or its interpreter is gone."""
    python, wait = os.path.abspath(sys.executable), config.load().finish_wait
    # Neither puts the working folder on the import path. The second is for an install under ~/.local.
    for flags in (["-I"], ["-E", "-P"]):
        probe = [python, *flags, "-c", "import coachtui; print(coachtui.__file__)"]
        found = subprocess.run(probe, capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout.strip()
        if found and os.path.samefile(found, coachtui.__file__):
            words = [python, *flags, "-m", "coachtui", "hook", name, *(["--shadow"] if shadow else [])]
            words += [f"{FINISH_WAIT}{wait}"] if wait else []
            return f"{shlex.join(words)} 2>/dev/null || true"
    raise CoachError(f"{python} finds this coachtui only through PYTHONPATH or the working folder; install it with pip")


def _files(host: Host, project: Project, user: bool) -> list[str]:
    """From the main checkout, they are as many as it takes to reach every worktree."""
    main = main_checkout(project.root)
    if user:
        return [host.setup.path(None)]
    if host.in_a_worktree == "main":
        return [host.setup.path(main or project.root)]
    others = working_trees(project.root) if host.in_a_worktree == "own" and not main else []
    return [host.setup.path(tree) for tree in dict.fromkeys((project.root, *others))]


def _signs(host: Host, project: Project) -> list[str]:
    """A host that reads the main checkout's file does so only in a worktree that has its folder, even an empty one."""
    linked = filter(main_checkout, working_trees(project.root)) if host.in_a_worktree == "main" else ()
    return [os.path.dirname(host.setup.path(tree)) for tree in linked]


def _tidy_up(host: Host, project: Project, detached: list[str]) -> None:
    for path in detached:
        out_of_git.unhide(path)
    for path in map(host.setup.path, working_trees(project.root)):
        if has_hooks(host, path):
            out_of_git.hide(path)
    for folder in _signs(host, project):
        with suppress(OSError):  # it has more in it
            os.rmdir(folder)


def _elsewhere(host: Host, ours: list[str], project: Project, remark: str) -> list[str]:
    notes = [
        f"The coach is in {path} too, and {remark}: see {attach.replace('attach', 'detach', 1)}."
        for path, attach in settings_read(host, project.root).items()
        if path not in ours and has_hooks(host, path)
    ]
    if plugin := plugin_of(host, project.root):
        notes.append(f"The coach is a plugin too ({plugin}), and {remark}: {host.title} can uninstall it.")
    return notes
