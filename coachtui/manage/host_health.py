"""What `coachtui doctor` says of one host."""

import os
import shlex
import shutil
from collections.abc import Iterator

from coachtui import config, hosts
from coachtui.errors import CoachError
from coachtui.hosts.faults import last_sighting
from coachtui.hosts.host import Host
from coachtui.hosts.json_hooks import finish_wait_in
from coachtui.manage.attachment import has_hooks, obstacles, plugin_of, settings_read
from coachtui.manage.finding import Finding
from coachtui.places import Project, working_trees


class _Broken(Exception):
    """The hooks are there, and their program is not."""


def examine_host(host: Host, project: Project) -> Finding:
    seen = last_sighting(project, host.name)
    last, at = (f"last event: {seen.event}", seen.at) if seen else ("no event yet in this project", None)
    try:
        ways = list(_ways_in(host, project.root))
    except _Broken as error:
        return Finding(host.name, "fail", str(error), at)
    except (CoachError, OSError) as error:
        return Finding(host.name, "warn", f"{error}; {last}", at)
    if not ways:
        return _unattached(host, project.root, last if seen else "")._replace(at=at)
    detail = f"attached in {' and '.join(ways)}; {last}"
    if blocked := obstacles(host, project.root):
        return Finding(host.name, "warn", f"{detail}; but {' '.join(blocked)}", at)
    if seen:
        return Finding(host.name, "ok", detail, at)
    return Finding(host.name, "warn", f"{detail}; start a new session, and trust the hooks or the folder if it asks")


def _ways_in(host: Host, root: str) -> Iterator[str]:
    for path, attach in settings_read(host, root).items():
        for command in host.setup.present(path):
            if os.path.isabs(python := _interpreter_of(command)) and not os.access(python, os.X_OK):
                raise _Broken(f"{path} calls {python}, which is gone; run {attach} again")
            remarks = ["shadow"] if "--shadow" in command else []
            if host.setup.add(path, command, dry_run=True):
                remarks.append(f"{attach} again adds newer events")
            if finish_wait_in(command) < config.load().finish_wait:
                remarks.append(f"{attach} again lets a finish wait as `finish_wait` says")
            yield f"{path} ({'; '.join(remarks)})" if remarks else path
    if plugin := plugin_of(host, root):
        if not shutil.which("coachtui"):
            raise _Broken(f"its plugin is installed ({plugin}), and does nothing until `coachtui` is on PATH")
        yield f"{plugin} (as a plugin)"


def _unattached(host: Host, root: str, last: str) -> Finding:
    lender = hosts.named(host.borrows_from) if host.borrows_from else None
    if last and lender and any(has_hooks(lender, path) for path in settings_read(lender, root)):
        advice = f"`coachtui attach {host.name}` adds its other events"
        return Finding(host.name, "ok", f"coached through the hooks of {lender.title}; {last}; {advice}")
    if tree := next((tree for tree in working_trees(root) if has_hooks(host, host.setup.path(tree))), None):
        advice = f"run `coachtui attach {host.name}` here, or with --user for every worktree"
        return Finding(host.name, "warn", f"attached in {tree}, which does not reach this worktree; {advice}")
    return Finding(host.name, "ok", f"not attached; {last}" if last else "not attached")


def _interpreter_of(command: str) -> str:
    try:
        return shlex.split(command)[0]
    except ValueError:
        return ""
