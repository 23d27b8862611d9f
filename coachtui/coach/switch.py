"""The person's off switch. It is a file, so that it works whatever state the store is in."""

import os

from coachtui.places import Project, data_folder, make_private


def _marker(project: Project | None) -> str:
    return os.path.join(project.folder if project else data_folder(), "paused")


def set_paused(project: Project | None, paused: bool) -> None:
    """None stands for every project."""
    marker = _marker(project)
    if paused:
        make_private(os.path.dirname(marker))
        os.close(os.open(marker, os.O_CREAT | os.O_WRONLY, 0o600))
    elif os.path.exists(marker):
        os.remove(marker)


def off_by_variable() -> bool:
    return os.environ.get("COACHTUI_OFF", "").lower() not in ("", "0", "false", "no")


def why_off(project: Project) -> str:
    """Why the coach is off here, with the way back. Empty when it is on."""
    if off_by_variable():
        return "COACHTUI_OFF is set"
    if os.path.exists(_marker(None)):
        return "paused in every project; `coachtui resume --all` ends that"
    if os.path.exists(_marker(project)):
        return "paused in this project; `coachtui resume` ends that"
    return ""
