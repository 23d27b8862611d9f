"""A host's JSON settings: our hooks go in and come out, and everything else stays."""

import json
import os
import shlex
import stat
from collections.abc import Sequence
from typing import Any

from coachtui.errors import CoachError

_SIZE_LIMIT = 4_000_000


class Settings:
    """One file, which need not exist."""

    def __init__(self, host: str, events: Sequence[str], path: str) -> None:
        self._host = host
        self._hooked = events
        self.path = path
        self._text = _read(path)
        self.values = _parsed(self._text, path, events)
        self._original = json.dumps(self.values)

    @property
    def changed(self) -> bool:
        return json.dumps(self.values) != self._original

    def commands(self) -> list[str]:
        """Our hooks' command lines, each once."""
        groups = (group for groups in self._events().values() for group in groups)
        return list(dict.fromkeys(hook["command"] for group in groups for hook in self._ours(group)))

    def add(self, command: str, timeout: int) -> None:
        hook = {"type": "command", "command": command, "timeout": timeout}
        for event in self._hooked:
            groups = self.values.setdefault("hooks", {}).setdefault(event, [])
            ours = [old for group in groups for old in self._ours(group)]
            # In place, since Codex ties its trust in a hook to the hook's position.
            for old in ours:
                old.update(hook)
            if not ours:
                groups.append({"hooks": [dict(hook)]})

    def remove(self) -> None:
        for event, groups in self._events().items():
            for group in list(groups):
                for hook in self._ours(group):
                    group["hooks"].remove(hook)
                    if not group["hooks"]:
                        groups.remove(group)
                    if not groups:
                        del self.values["hooks"][event]
                    if not self.values["hooks"]:
                        del self.values["hooks"]

    def text(self) -> str:
        """In the file's own indentation and line ends."""
        second = self._text.partition("\n")[2]
        indent = second[: len(second) - len(second.lstrip(" \t"))] or "  "
        text = json.dumps(self.values, indent=indent, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n") if "\r\n" in self._text else text

    def save(self) -> None:
        """All or nothing. A file that held nothing but our hooks goes with them."""
        path = os.path.realpath(self.path)
        if not self.values and not os.path.islink(self.path):
            os.remove(path)
            if not os.listdir(os.path.dirname(path)) and not os.path.islink(os.path.dirname(self.path)):
                os.rmdir(os.path.dirname(path))
            return
        os.makedirs(os.path.dirname(path), exist_ok=True)
        mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else 0o600
        draft = f"{path}.{os.getpid()}.part"
        try:
            with open(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600), "wb") as file:
                file.write(self.text().encode("utf-8", "backslashreplace"))
                file.flush()
                os.fchmod(file.fileno(), mode)
                os.fsync(file.fileno())
            os.replace(draft, path)
        except OSError as error:
            if os.path.exists(draft):
                os.remove(draft)
            raise CoachError(f"cannot write {self.path}: {error.strerror}; it is unchanged") from error

    def _events(self) -> dict[str, list[Any]]:
        return {event: groups for event, groups in self.values.get("hooks", {}).items() if isinstance(groups, list)}

    def _ours(self, group: object) -> list[dict[str, Any]]:
        hooks = group.get("hooks") if isinstance(group, dict) else None
        sign = f"coachtui hook {self._host}"
        found = hooks if isinstance(hooks, list) else []
        return [hook for hook in found if isinstance(hook, dict) and sign in str(hook.get("command"))]


def interpreter_of(command: str) -> str:
    try:
        return shlex.split(command)[0]
    except ValueError:
        return ""


def _read(path: str) -> str:
    if not os.path.exists(path):
        return ""
    if not os.path.isfile(path) or os.path.getsize(path) > _SIZE_LIMIT:
        raise _refusal(path, "it is not a file of a settings file's size")
    with open(path, encoding="utf-8-sig", newline="") as file:
        try:
            return file.read()
        except UnicodeError:
            raise _refusal(path, "it is not UTF-8") from None


def _parsed(text: str, path: str, events: Sequence[str]) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, value in pairs:
            if key in values:
                raise _refusal(path, f"it has the key {key!r} twice")
            values[key] = value
        return values

    try:
        values = json.loads(text, object_pairs_hook=unique) if text.strip() else {}
    except json.JSONDecodeError as error:
        cause = "a comment, which a rewrite would lose" if text[error.pos :].startswith(("//", "/*")) else error.msg
        raise _refusal(path, f"line {error.lineno} is not plain JSON ({cause})") from None
    except (ValueError, RecursionError):
        raise _refusal(path, "it is not JSON that can be read") from None
    if not isinstance(values, dict) or not isinstance(values.get("hooks", {}), dict):
        raise _refusal(path, "it and its `hooks` must be JSON objects")
    for event in events:
        if not isinstance(values.get("hooks", {}).get(event, []), list):
            raise _refusal(path, f"`hooks.{event}` must be a list")
    return values


def _refusal(path: str, why: str) -> CoachError:
    return CoachError(f"{path} was left as it is: {why}")
