"""The setup of the hosts that load JavaScript: a file of ours, which passes their events on to `coachtui hook`."""

import json
import os
from typing import Any, NamedTuple

from coachtui.errors import CoachError
from coachtui.hosts.payload import Payload, Say
from coachtui.hosts.report import Report
from coachtui.instructions.conventions import Home

_HEADING = (
    "// Written by `coachtui attach`, which overwrites any change. `coachtui detach` removes it.\nconst COMMAND = "
)


class Shim(NamedTuple):
    source: str
    """Its name in `shims/`."""
    project_file: str
    home: Home
    user_file: str

    def path(self, root: str | None) -> str:
        return os.path.join(root, self.project_file) if root else os.path.join(self.home.path(), self.user_file)

    def present(self, path: str) -> list[str]:
        text = _ours(path)
        try:
            return [str(json.JSONDecoder().raw_decode(text, len(_HEADING))[0])] if text else []
        except ValueError:
            raise CoachError(f"{path} has been changed; delete it, and attach again") from None

    def add(self, path: str, command: str, dry_run: bool) -> bool:
        from coachtui.hosts.settings_file import read, write

        sources = (read(os.path.join(os.path.dirname(__file__), "shims", name)) for name in ("tell.js", self.source))
        text = "\n".join((f"{_HEADING}{json.dumps(command)};\n", *sources))
        changed = text != _ours(path)
        if changed and not dry_run:
            write(path, text)
        return changed

    def remove(self, path: str, dry_run: bool) -> bool:
        from coachtui.hosts.settings_file import delete

        changed = bool(_ours(path))
        if changed and not dry_run:
            delete(path, self.project_file)
        return changed


def answer(payload: Payload, report: Report, say: Say) -> dict[str, Any]:
    return {key: text for key, text in say._asdict().items() if text}


def _ours(path: str) -> str:
    from coachtui.hosts.settings_file import read, refusal

    text = read(path)
    if text and not text.startswith(_HEADING):
        raise refusal(path, "coachtui did not write it")
    return text
