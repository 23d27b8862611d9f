"""What the search for any host's logs needs. Only the start of each file is read."""

import glob
import os
import re
from contextlib import suppress
from itertools import islice

from coachtui.errors import CoachError
from coachtui.logs import split_name
from coachtui.logs.source import head
from coachtui.logs.values import embedded, string

HEAD_BYTES = 2**17


def files(folder: str, pattern: str) -> list[str]:
    return list(filter(os.path.isfile, glob.glob(os.path.join(glob.escape(folder), pattern))))


def within(folder: str, root: str) -> bool:
    if not os.path.isabs(folder) or "\0" in folder:
        return False
    return os.path.join(os.path.realpath(folder), "").startswith(os.path.join(os.path.realpath(root), ""))


def field(text: str, key: str) -> str:
    """The first value under a key in JSON text that may be cut off."""
    found = re.search(rf'"{key}": ?"(?:[^"\\]|\\.){{0,4096}}"', text)
    return string(embedded(f"{{{found[0]}}}").get(key)) if found else ""


def spellings(root: str) -> set[str]:
    """Hosts name their folders after the path as they saw it, which may go through a link."""
    return {os.path.realpath(root), os.path.abspath(root)}


def first_records(path: str) -> list[object]:
    file, session = split_name(path)
    if session:
        from coachtui.logs.opencode import stored_sessions

        with suppress(CoachError):
            return list(islice(next(stored_sessions(file, session)), 2))
    text = head(path, HEAD_BYTES)
    if path.endswith(".json"):
        return [{"type": "user", "content": field(text, "content") or field(text, "text")}]
    return [embedded(line) for line in text.split("\n")]
