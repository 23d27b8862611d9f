"""A host's JSON settings: our hooks go in and come out, and everything else stays."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from coachtui import jsonc
from coachtui.hosts import settings_file
from coachtui.hosts.settings_file import refusal
from coachtui.logs.values import listed


class Settings:
    """One file, which need not exist."""

    def __init__(
        self,
        path: str,
        host: str,
        hook: Mapping[str, Any],
        events: tuple[str, ...],
        *,
        grouped: bool,
        allows_comments: bool,
    ) -> None:
        self._path = path
        self._sign = f"coachtui hook {host}"
        self._hook = hook
        self._command_key = next(key for key, value in hook.items() if value == "")
        self._hooked = events
        self._grouped = grouped
        self._text = settings_file.read(path)
        self._plain = jsonc.as_plain_json(self._text) if allows_comments else self._text
        self._values = _parsed(self._plain, path, events)
        self._original = json.dumps(self._values)

    @property
    def changed(self) -> bool:
        return json.dumps(self._values) != self._original

    def commands(self) -> list[str]:
        """Our hooks' command lines, each once."""
        hooks = (hook for items in self._events().values() for _, hook in self._ours(items))
        return list(dict.fromkeys(hook[self._command_key] for hook in hooks))

    def add(self, command: str, preamble: Mapping[str, Any]) -> None:
        hook = {**self._hook, self._command_key: command}
        for key, value in preamble.items():
            self._values.setdefault(key, value)
        for event in self._hooked:
            items = self._values.setdefault("hooks", {}).setdefault(event, [])
            ours = [old for _, old in self._ours(items)]
            # In place, since Codex ties its trust in a hook to the hook's position.
            for old in ours:
                old.update(hook)
            if not ours:
                items.append({"hooks": [dict(hook)]} if self._grouped else dict(hook))
        self._new_text()  # so that a dry run meets a refusal too

    def remove(self) -> None:
        for event, items in self._events().items():
            for siblings, hook in list(self._ours(items)):
                siblings.remove(hook)
                if not siblings and siblings is not items:
                    items[:] = [
                        item for item in items if not (isinstance(item, dict) and item.get("hooks") is siblings)
                    ]
                if not items:
                    del self._values["hooks"][event]
                if not self._values["hooks"]:
                    del self._values["hooks"]

    def save(self, preamble: Mapping[str, Any], usual_place: str) -> None:
        """A file that held nothing but our hooks goes with them."""
        if self._values == preamble and self._plain == self._text and not os.path.islink(self._path):
            settings_file.delete(self._path, usual_place)
        else:
            settings_file.write(self._path, self._new_text())

    def _new_text(self) -> str:
        """In the file's own indentation and line ends. Of a file with comments, only the hooks are written anew."""
        second = next((line for line in self._plain.split("\n")[1:] if line.lstrip().startswith('"')), "")
        indent = second[: len(second) - len(second.lstrip(" \t"))] or "  "
        ending = "\r\n" if "\r\n" in self._text else "\n"
        if self._plain == self._text:
            return (json.dumps(self._values, indent=indent, ensure_ascii=False) + "\n").replace("\n", ending)
        hooks = json.dumps(self._values["hooks"], indent=indent, ensure_ascii=False) if "hooks" in self._values else ""
        try:
            return jsonc.with_member(self._text, "hooks", hooks.replace("\n", ending + indent), ending + indent)
        except ValueError:
            why = "a comment inside `hooks` would be lost; move it out, or install the coachtui extension instead"
            raise refusal(self._path, why) from None

    def _events(self) -> dict[str, list[Any]]:
        return {event: items for event, items in self._values.get("hooks", {}).items() if isinstance(items, list)}

    def _ours(self, items: list[Any]) -> Iterator[tuple[list[Any], dict[str, Any]]]:
        """Our hooks for one event, each with the list that it is in."""
        lists = [item.get("hooks") for item in items if isinstance(item, dict)] if self._grouped else [items]
        for hooks in map(listed, lists):
            for hook in hooks:
                if isinstance(hook, dict) and self._sign in str(hook.get(self._command_key)):
                    yield hooks, hook


def _parsed(text: str, path: str, events: tuple[str, ...]) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, value in pairs:
            if key in values:
                raise refusal(path, f"it has the key {key!r} twice")
            values[key] = value
        return values

    try:
        values = json.loads(text, object_pairs_hook=unique) if text.strip() else {}
    except json.JSONDecodeError as error:
        cause = "a comment, which a rewrite would lose" if text[error.pos :].startswith(("//", "/*")) else error.msg
        raise refusal(path, f"line {error.lineno} is not plain JSON ({cause})") from None
    except (ValueError, RecursionError):
        raise refusal(path, "it is not JSON that can be read") from None
    if not isinstance(values, dict) or not isinstance(values.get("hooks", {}), dict):
        raise refusal(path, "it and its `hooks` must be JSON objects")
    for event in events:
        if not isinstance(values.get("hooks", {}).get(event, []), list):
            raise refusal(path, f"`hooks.{event}` must be a list")
    return values
