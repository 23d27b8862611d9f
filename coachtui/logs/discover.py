"""Find the logs that Claude Code, Codex and Gemini CLI left for a project. Only the start of each file is read."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from coachtui.logs import claude_code, codex, gemini
from coachtui.logs.homes import user_folder
from coachtui.logs.source import head
from coachtui.logs.values import embedded, string

_HEAD_BYTES = 2**17
_READERS = {"claude-code": claude_code.read, "codex": codex.read, "gemini": gemini.read}


class Found(NamedTuple):
    path: str
    host: str
    modified: float
    title: str


def find(project_root: str) -> list[Found]:
    """Sessions that began in the project or in a folder under it, newest first. Sub-agents' logs are left out."""
    root = os.path.realpath(project_root)
    # Hosts name their folders after the path as they saw it, which may go through a link.
    spellings = {root, os.path.abspath(project_root)}
    found = []
    for host, paths in (
        ("claude-code", _claude_code(root, spellings)),
        ("codex", _codex(root)),
        ("gemini", _gemini(root, spellings)),
    ):
        for path in paths:
            try:
                found.append(Found(path, host, os.path.getmtime(path), _title(path, host)))
            except OSError:
                continue
    return sorted(found, key=lambda log: (-log.modified, log.path))


def _files(folder: str, pattern: str) -> list[str]:
    return list(filter(os.path.isfile, glob.glob(os.path.join(glob.escape(folder), pattern))))


def _claude_code(root: str, spellings: set[str]) -> Iterator[str]:
    # Very long names are cut and given a hash.
    names = tuple(re.sub(r"[^A-Za-z0-9]", "-", spelling)[:200] for spelling in spellings)
    for path in _files(user_folder("claude-code"), "projects/*/*.jsonl"):
        folder = os.path.basename(os.path.dirname(path))
        if folder.startswith(names) and not os.path.basename(path).startswith("agent-"):
            text = head(path, _HEAD_BYTES)
            cwd = _field(text, "cwd")
            if _within(cwd, root) if cwd else (folder in names and re.search(r'"type": ?"user"', text)):
                yield path


def _codex(root: str) -> Iterator[str]:
    home = user_folder("codex")
    for pattern in ("sessions/*/*/*/rollout-*.jsonl", "sessions/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl"):
        for path in _files(home, pattern):
            first = head(path, 2**13).partition("\n")[0]
            if _within(_field(first, "cwd"), root) and not re.search(r'"source": ?\{"subagent"', first):
                yield path


def _gemini(root: str, spellings: set[str]) -> Iterator[str]:
    digests = {hashlib.sha256(os.fsencode(spelling)).hexdigest() for spelling in spellings}
    for path in _files(user_folder("gemini"), "tmp/*/chats/session-*.json*"):
        folder = os.path.dirname(os.path.dirname(path))
        marked = head(os.path.join(folder, ".project_root"), 2**12).strip()
        ours = _within(marked, root) or os.path.basename(folder) in digests
        if ours and path.endswith((".json", ".jsonl")) and _field(head(path, 2**10), "kind") != "subagent":
            yield path


def _within(folder: str, root: str) -> bool:
    if not os.path.isabs(folder) or "\0" in folder:
        return False
    return os.path.join(os.path.realpath(folder), "").startswith(os.path.join(root, ""))


def _field(text: str, key: str) -> str:
    """The first value under a key in JSON text that may be cut off."""
    found = re.search(rf'"{key}": ?"(?:[^"\\]|\\.){{0,4096}}"', text)
    return string(embedded(f"{{{found[0]}}}").get(key)) if found else ""


def _title(path: str, host: str) -> str:
    text = head(path, _HEAD_BYTES)
    if path.endswith(".json"):
        records: list[object] = [{"type": "user", "content": _field(text, "content") or _field(text, "text")}]
    else:
        records = [embedded(line) for line in text.split("\n")]
    return _READERS[host](records).info.title
