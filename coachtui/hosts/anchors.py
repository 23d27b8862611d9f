"""Keeps a session with the project in which it began, wherever its agent goes from there.

The agent may enter a repository inside the project, or a folder outside. So each session's first folder is kept in
a small file beside the projects, where a hook can find it before it knows the project.
"""

import json
import os
import time
from contextlib import suppress
from typing import NamedTuple

from coachtui.hosts.faults import write_privately
from coachtui.hosts.payload import Payload, as_name
from coachtui.memory.redaction import redact
from coachtui.places import Project, data_folder, project_at
from coachtui.text import digest

_KEPT_SECONDS = 60 * 86_400


class _Anchor(NamedTuple):
    session: str
    folder: str


def settle(payload: Payload) -> tuple[Project, Payload]:
    """The payload's project. A sub-agent that has a session id of its own is given its parent's."""
    info, starting = payload.info, payload.event_name == "SessionStart"
    path, parent = _path(info.host, info.id), as_name(payload.fields.get("parent_agent_id"))
    anchor = None if starting and payload.fields.get("source") == "startup" else _read(path)
    if anchor is None:
        anchor = (parent and _read(_path(info.host, parent))) or _Anchor(parent or info.id, redact(info.cwd))
        _write(path, anchor)
    elif starting:
        _write(path, anchor)
    here = project_at(info.cwd)
    began = here if anchor.folder == info.cwd or not os.path.isdir(anchor.folder) else project_at(anchor.folder)
    # Another worktree of the project has the same memory, and a root and a branch of its own.
    return here if here.folder == began.folder else began, payload._replace(info=info._replace(id=anchor.session))


def _path(host: str, session: str) -> str:
    return os.path.join(data_folder(), "anchors", digest(f"{host} {session}"))


def _read(path: str) -> _Anchor | None:
    try:
        with open(path, encoding="utf-8") as file:
            return _Anchor(*map(str, json.load(file)))
    except (OSError, ValueError, TypeError):
        return None


def _write(path: str, anchor: _Anchor) -> None:
    """Without room for it, each event goes by its own folder."""
    with suppress(OSError):
        write_privately(path, json.dumps(anchor))
        for other in os.scandir(os.path.dirname(path)):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                os.remove(other)
