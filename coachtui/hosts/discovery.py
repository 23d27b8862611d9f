"""Find the logs that the hosts left for a project."""

import os
from typing import NamedTuple

from coachtui import hosts
from coachtui.logs.discover import first_records


class Found(NamedTuple):
    path: str
    host: str
    modified: float
    title: str


def find(project_root: str) -> list[Found]:
    """Sessions that began in the project or in a folder under it, newest first. Sub-agents' logs are left out."""
    found = []
    for host in hosts.every():
        for path in host.find_logs(project_root):
            try:
                title = host.read_log(first_records(path)).info.title
                found.append(Found(path, host.name, os.path.getmtime(path), title))
            except OSError:
                continue
    return sorted(found, key=lambda log: (-log.modified, log.path))
