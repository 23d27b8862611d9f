"""The files that the agent has written in a session: which are its own, and what the scripts among them hold."""

import os
from collections.abc import Mapping
from typing import Any

from coachtui import events
from coachtui.coach.cleaning import MAX_TEXT
from coachtui.events import Action
from coachtui.memory.journal import Journal
from coachtui.shell import paths
from coachtui.shell.command import Change
from coachtui.shell.diffs import patch_changes, replacing
from coachtui.steps.step import Step

_MAX_CHANGES = 200
_MAX_READ = 1_000_000


class Files:
    def __init__(self, journal: Journal, session: str) -> None:
        self._journal = journal
        self._session = session

    def _known(self, path: str) -> dict[str, Any]:
        return self._journal.state(self._session, f"file:{path}") or {}

    def text(self, path: str) -> str | None:
        return self._known(path).get("text")

    def is_own(self, path: str) -> bool:
        return bool(self._known(path).get("own"))

    def changes_by_tool(self, action: Action, cwd: str) -> tuple[Change, ...]:
        files = [paths.join(cwd, path) for path in action.paths]
        if action.tool == events.WRITE:
            content = action.args.get("content")
            return tuple(Change(path, "write", content if isinstance(content, str) else None) for path in files)
        if action.tool == events.EDIT:
            patch = action.args.get("patch")
            patched = {change.path: change for change in patch_changes(patch, cwd)} if isinstance(patch, str) else {}
            return tuple(patched.get(path) or _edited(path, self.text(path), action) for path in files)
        return ()

    def remember(self, step: Step) -> None:
        for path, how, content, *_ in step.command.changes[:_MAX_CHANGES]:
            old = self._known(path)
            if not old and how != "write":
                continue
            if how == "append":
                content = old["text"] + content if content is not None and old["text"] is not None else None
            # A file that the agent wrote without ever having named it before is taken to be new.
            own = old["own"] if old else not self._journal.runs(f"path:{path}", step.seq, 1, step.session)
            self._journal.keep(step.session, f"file:{path}", {"own": own, "text": content and content[:MAX_TEXT]})


def _edited(path: str, text: str | None, action: Action) -> Change:
    """A replacing edit, or a list of them, whatever the host calls their arguments. `text` is the file, if known."""
    listed = action.args.get("edits")
    edits = [edit for edit in listed if isinstance(edit, Mapping)] if isinstance(listed, list) else [action.args]
    pairs = [(_argument(edit, "old"), _argument(edit, "new")) for edit in edits]
    for old, new in pairs:
        text = text.replace(old, new) if text is not None and old and old in text else None
    whole = _argument(action.args, "content")
    change = Change(path, "edit", text if pairs else None)
    return replacing(change, "\n".join(old for old, _ in pairs), whole or "\n".join(new for _, new in pairs))


def _argument(arguments: Mapping[str, Any], beginning: str) -> str:
    named = (value for name, value in arguments.items() if name.startswith(beginning))
    return next((value for value in named if isinstance(value, str)), "")


def as_on_disk(change: Change) -> Change:
    """A proposed change, set against this machine's file."""
    if not change.path.startswith("/") or "\0" in change.path:
        return change
    change = change._replace(existed=os.path.lexists(change.path))
    if change.how != "write" or not change.content or not os.path.isfile(change.path):
        return change
    try:
        with open(change.path, encoding="utf-8", errors="replace") as file:
            return replacing(change, file.read(_MAX_READ), change.content)
    except OSError:
        return change
