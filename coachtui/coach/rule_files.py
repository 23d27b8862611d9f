"""The files whose rules a live session follows: what its agent has loaded, and the two files of exact rules."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from coachtui import places
from coachtui.errors import CoachError
from coachtui.events import READ, Action, Event, Instructions
from coachtui.instructions import Loader
from coachtui.lessons.view import LOADED
from coachtui.memory.journal import Journal
from coachtui.text import decoded, digest, with_newlines

TEAM_FILE = ".coachtui/rules.toml"
MAX_BYTES = 1_000_000

_FOLLOWED = "instructions"
_MOST_VISITED = 200


def user_file() -> str:
    return os.path.join(os.path.dirname(places.config_file()), "rules.toml")


def exact_files(root: str) -> Iterator[Instructions]:
    """Those of the two that exist."""
    for name in (user_file(), TEAM_FILE):
        path = os.path.join(root, name)
        # A link in a cloned repository must not bring in one of the user's other files.
        is_ours = name != TEAM_FILE or os.path.realpath(path).startswith(os.path.join(root, ""))
        if is_ours and os.path.isfile(path) and os.access(path, os.R_OK):
            with open(path, "rb") as file:
                text = decoded(file.read(MAX_BYTES + 1), errors="replace")
            yield Instructions(name, with_newlines(text))


def complaint_about(file: Instructions) -> str:
    """Why a file of exact rules cannot be used; empty if it can."""
    from coachtui.exact.files import read_text

    if len(file.text.encode(errors="replace")) > MAX_BYTES:
        return f"{file.path} is larger than {MAX_BYTES // 1_000_000} MB, so it is not read"
    if "\ufffd" in file.text:
        return f"{file.path} is not valid UTF-8; save it as that"
    try:
        read_text(file.text, file.path)
    except CoachError as error:
        return str(error)
    return ""


class Follower:
    """A session keeps to the working tree in which it began, as its agent's context does."""

    def __init__(self, journal: Journal, session: str, root: str, cwd: str, loads: Loader) -> None:
        self._journal = journal
        self._session = session
        self._root = root
        self._cwd = cwd
        self._loads = loads

    def catch_up(self, event: Event, tell: Callable[[Instructions], bool]) -> str:
        """Tell each file that has changed, until `tell` says that it was taken in. Returns a notice for the person."""
        before: dict[str, Any] = self._journal.state(self._session, _FOLLOWED) or {}
        if "files" not in before:
            self._journal.keep(self._session, LOADED, {})
        root, start = before.get("root", self._root), before.get("start", os.path.realpath(self._cwd))
        visited = list(dict.fromkeys([*before.get("visited", ()), *self._folders(event, root, start)]))[-_MOST_VISITED:]
        exact = list(exact_files(root))
        present = {file.path: file for file in (*self._loads(root, start, visited), *exact)}
        known, notices = dict(before.get("files", {})), []
        for path in [*present, *known.keys() - present.keys()]:
            file = present.get(path, Instructions(path, ""))
            version = digest(file.text) if path in present else None
            if known.get(path) == version:
                continue
            if complaint := file in exact and complaint_about(file):
                notices.append(f"coachtui keeps the earlier rules of a file that it cannot use: {complaint}")
            if tell(file._replace(at=event.at)):
                known[path] = version
        files = {path: version for path, version in known.items() if version}
        after = {"root": root, "start": start, "visited": visited, "files": files}
        if after != before:
            self._journal.keep(self._session, _FOLLOWED, after)
        return "; ".join(notices)

    def _folders(self, event: Event, root: str, start: str) -> Iterator[str]:
        read = event.paths if isinstance(event, Action) and event.tool == READ else ()
        for folder in (
            self._cwd,
            *(os.path.dirname(os.path.join(self._cwd, path)) for path in read if "\0" not in path),
        ):
            real = os.path.realpath(folder)
            if real != start and real.startswith(os.path.join(root, "")):
                yield real
