"""The drafts as an edit of the project's instruction file. Nothing that the file has is changed."""

import difflib
import json
import os
import re
from collections.abc import Sequence

from coachtui.errors import CoachError
from coachtui.hosts import settings_file
from coachtui.instructions.conventions import NAMES
from coachtui.manage.report.model import Change, Draft
from coachtui.memory.redaction import redact
from coachtui.places import is_within
from coachtui.text import inert, undecodable

HEADING = "## From past sessions"
_MARK = "\ufeff"


def change_for(root: str, drafts: Sequence[Draft]) -> Change:
    """To AGENTS.md. A project that has only another such file uses that one, since its agent may read no other."""
    shared = [name for name in NAMES if ".local." not in name]
    name = next((name for name in shared if os.path.lexists(os.path.join(root, name))), shared[0])
    if not drafts:
        return Change(name, "", "", "")
    before = _read(root, name)[0]
    after = _with_lines(before, [draft.line for draft in drafts])
    return Change(name, before, after, _diff(name, before, after, os.path.exists(os.path.join(root, name))))


def apply(root: str, change: Change) -> None:
    """All or nothing, in the file's own encoding and line ends."""
    text, encoding = _read(root, change.file)
    if text != change.before:
        raise CoachError(f"{change.file} has changed since the report was made, and is left as it is; report again")
    path = os.path.join(root, change.file)
    settings_file.write(path, change.after, encoding, mode=0o644)


def _read(root: str, name: str) -> tuple[str, str]:
    """The text with any byte order mark, and the encoding that gives the same bytes again."""
    path = os.path.join(root, name)
    if not is_within(os.path.realpath(path), os.path.realpath(root)):
        raise CoachError(f"{name} is a link that leads out of the project, so no lines are drafted for it")
    if not os.path.exists(path):
        return "", "utf-8"
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        raise CoachError(f"{name} is not a file that can be read, so no lines are drafted for it")
    with open(path, "rb") as file:
        data = file.read()
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(b"\xff") else "-be"
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError as error:
        raise CoachError(f"no lines are drafted for {name}: {undecodable(error)}") from None


def _with_lines(text: str, bullets: Sequence[str]) -> str:
    """At the end of the list under our heading, which is added to the file's end if it has none."""
    end = "\r\n" if "\r\n" in text else "\n"
    lines = "".join(bullet + end for bullet in bullets)
    whole = text + end if text.lstrip(_MARK) and not text.endswith("\n") else text
    if ours := re.search(rf"(?m)^{_MARK}?{HEADING}[ \t]*\r?\n(?:\r?\n)?(?:[-* ] .*\n)*", whole):
        return whole[: ours.end()] + lines + whole[ours.end() :]
    gap = end if whole.lstrip(_MARK) and not whole.endswith(end * 2) else ""
    return f"{whole}{gap}{HEADING}{end}{end}{lines}"


def _diff(name: str, before: str, after: str, exists: bool) -> str:
    old, new = (re.findall(r".*\n|.+", text.replace("\r\n", "\n").lstrip(_MARK)) for text in (before, after))
    lines = difflib.unified_diff(old, new, f"a/{name}" if exists else "/dev/null", f"b/{name}", n=1)
    ended = (line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    return inert(redact("".join(ended)))
