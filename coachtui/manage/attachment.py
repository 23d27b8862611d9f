"""How a host comes to call the coach in a project, and what would keep it from doing so."""

import os
import shutil

from coachtui.errors import CoachError
from coachtui.hosts.host import Host
from coachtui.instructions.settings import values_of
from coachtui.places import main_checkout


def is_installed(host: Host) -> bool:
    return any(map(shutil.which, host.programs)) or os.path.isdir(host.setup.home.path())


def settings_read(host: Host, root: str) -> dict[str, str]:
    """The files from which the host takes hooks for work in a working tree, each with the way to attach there."""
    main, attach = main_checkout(root), f"`coachtui attach {host.name}`"
    files = {}
    if not (main and host.in_a_worktree == "main"):
        files[host.setup.path(root)] = attach
    elif os.path.isdir(os.path.dirname(host.setup.path(root))):
        files[host.setup.path(main)] = attach
    if main and host.in_a_worktree == "own and main":
        files[host.setup.path(main)] = f"{attach} in {main}"
    return {**files, host.setup.path(None): f"`coachtui attach {host.name} --user`"}


def has_hooks(host: Host, path: str) -> bool:
    """For a file that we were not asked about, so one that cannot be read has none."""
    try:
        return bool(host.setup.present(path))
    except (CoachError, OSError):
        return False


def plugin_of(host: Host, root: str) -> str:
    return host.plugin(root) if host.plugin else ""


def obstacles(host: Host, root: str) -> list[str]:
    found = []
    for setting, off in host.off_switches:
        for path, value in list(values_of(setting, host.setup.home.path(), root))[-1:]:
            if value is off:
                found.append(f"`{setting.key}` in {path} switches all hooks off, ours too.")
    return found
