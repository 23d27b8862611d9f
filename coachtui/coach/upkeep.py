"""What a coach at work does about its patches: it passes on news of them, and has them probed again when that is due.

Only a project that has a providers' repository loads this. The probing is left to a process of its own.
"""

import os
import sys
import time

from coachtui.coach import active
from coachtui.errors import CoachError
from coachtui.text import digest

_VERSION: str = sys.modules["coachtui"].__version__  # an import would count as one of the public API, far above
_RETRY_SECONDS = 3_600
_MOST_NEWS = 3


def attend(folder: str, name: str) -> str:
    """Returns the news for the person, which nobody else then gets."""
    try:
        start_if_behind(folder, name)
        return _take_news(folder)
    except (OSError, CoachError):  # the provider's own loading reports what is wrong, and so does `coachtui patch`
        return ""


def announce(folder: str, line: str) -> None:
    with open(
        os.open(_news_path(folder), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "w", encoding="utf-8"
    ) as news:
        news.write(f"{line}\n")


def is_behind(folder: str, name: str) -> bool:
    """Whether there are patches, and coachtui, the base file or the work tree has changed since they were seen to."""
    probed = active.read_probed(folder, name)
    return probed is not None and bool(probed.patches) and _read(_seen_path(folder, name)) != _standing(folder, name)


def is_upgraded(folder: str, name: str) -> bool:
    return _read(_seen_path(folder, name)).partition(" ")[0] != _VERSION


def note_seen(folder: str, name: str) -> None:
    if _read(_seen_path(folder, name)) != (standing := _standing(folder, name)):
        active.write_whole(_seen_path(folder, name), standing.encode())


def _standing(folder: str, name: str) -> str:
    work_tree = _read(os.path.join(folder, active.file_name(name)))
    return f"{_VERSION} {digest(active.base_source(name))} {digest(work_tree)}"


def start_if_behind(folder: str, name: str) -> None:
    """In the background. A catching-up that fails or is killed is tried again after a while, and not at every event."""
    if not is_behind(folder, name):
        return
    started, standing = os.path.join(active.state_folder(folder), "started"), _standing(folder, name)
    if _read(started) == standing and abs(time.time() - os.path.getmtime(started)) < _RETRY_SECONDS:
        return
    active.write_whole(started, standing.encode())
    import subprocess

    # The shell ends at once, so that a long-lived coach is left with no child to wait for.
    python = [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", "coachtui.repair.catching_up", name]
    nowhere = subprocess.DEVNULL
    command = ["/bin/sh", "-c", '"$@" &', "sh", *python]
    subprocess.run(
        command, cwd=folder, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, check=False
    )


def _take_news(folder: str) -> str:
    taken = f"{_news_path(folder)}.{os.getpid()}"
    try:
        os.rename(_news_path(folder), taken)
    except FileNotFoundError:
        return ""
    lines = _read(taken).splitlines()
    os.unlink(taken)
    return f"coachtui: {'; '.join(lines[-_MOST_NEWS:])} (`coachtui patch log`)" if lines else ""


def _news_path(folder: str) -> str:
    return os.path.join(active.state_folder(folder), "news")


def _seen_path(folder: str, name: str) -> str:
    return f"{active.probed_path(folder, name)}.seen"


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except FileNotFoundError:
        return ""
