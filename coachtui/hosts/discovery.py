"""Find the logs that the hosts left for a project."""

import os
from typing import NamedTuple

from coachtui import hosts
from coachtui.places import is_within, working_trees


class Found(NamedTuple):
    path: str
    host: str
    modified: float
    title: str


def find(project_root: str) -> list[Found]:
    """Sessions that began in the project, its folders or its worktrees, newest first. Sub-agents' are left out."""
    elsewhere = [tree for tree in working_trees(project_root) if not is_within(tree, os.path.realpath(project_root))]
    found = {
        log.path: Found(log.path, host.name, log.modified, log.title)
        for host in hosts.every()
        for root in (project_root, *elsewhere)
        for log in host.find_logs(root)
    }
    return sorted(found.values(), key=lambda log: (-log.modified, log.path))
