"""The files that the agent has written in a session: which are its own, and what the scripts among them hold."""

from typing import Any

from coachtui import events
from coachtui.coach.cleaning import MAX_TEXT
from coachtui.events import Action
from coachtui.memory.journal import Journal
from coachtui.shell import paths
from coachtui.shell.command import Change
from coachtui.steps.step import Step

_MAX_CHANGES = 200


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
            return tuple(Change(path, "edit", _edited(self.text(path), action)) for path in files)
        return ()

    def remember(self, step: Step) -> None:
        for path, how, content in step.command.changes[:_MAX_CHANGES]:
            old = self._known(path)
            if not old and how != "write":
                continue
            if how == "append":
                content = old["text"] + content if content is not None and old["text"] is not None else None
            # A file that the agent wrote without ever having named it before is taken to be new.
            own = old["own"] if old else not self._journal.runs(f"path:{path}", step.seq, 1, step.session)
            self._journal.keep(step.session, f"file:{path}", {"own": own, "text": content and content[:MAX_TEXT]})


def _edited(text: str | None, action: Action) -> str | None:
    """A known file's text after a replacing edit, whatever the host calls the two arguments."""
    old = next((value for name, value in action.args.items() if name.startswith("old")), None)
    new = next((value for name, value in action.args.items() if name.startswith("new")), None)
    if text is not None and isinstance(old, str) and isinstance(new, str) and old in text:
        return text.replace(old, new)
    return None
