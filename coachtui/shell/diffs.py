"""The files that a patch changes, and the lines that it adds to each."""

from collections import Counter

from coachtui.shell.command import Change
from coachtui.shell.paths import join


def patch_changes(text: str, cwd: str = "", strip: int | None = None) -> list[Change]:
    """The changes of a unified diff, or of a patch in the `*** Begin Patch` form. `strip` is `patch`'s `-p`."""
    lines = text.split("\n")
    return _envelope(lines, cwd) if "*** Begin Patch" in text else _unified(lines, cwd, strip)


def replacing(change: Change, old: str, new: str) -> Change:
    """The change, with the lines by which two texts differ."""
    before, after = old.split("\n"), new.split("\n")
    return change._replace(added=_beyond(after, before), removed=_beyond(before, after))


def _beyond(lines: list[str], others: list[str]) -> str:
    spare, kept = Counter(others), []
    for line in lines:
        spare[line] -= 1
        if spare[line] < 0:
            kept.append(line)
    return "\n".join(kept)


def _with_hunks(change: Change, lines: list[str]) -> Change:
    old, new = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "-+")
    return replacing(change, old, new)


def _envelope(lines: list[str], cwd: str) -> list[Change]:
    sections: list[tuple[str, str, list[str]]] = []
    for line in lines:
        verb, colon, path = line.partition(": ")
        if colon and verb in ("*** Add File", "*** Update File", "*** Delete File", "*** Move to"):
            sections.append((verb.split()[1], join(cwd, path.strip()), []))
        elif sections:
            sections[-1][2].append(line)
    changes: list[Change] = []
    for verb, path, body in sections:
        if verb == "Move" and changes:
            changes[-1] = Change(changes[-1].path, "delete")
        if verb == "Add":
            changes.append(Change(path, "write", "".join(line[1:] + "\n" for line in body if line.startswith("+"))))
        elif verb == "Delete":
            changes.append(Change(path, "delete"))
        else:
            changes.append(_with_hunks(Change(path, "edit" if verb == "Update" else "write"), body))
    return changes


def _unified(lines: list[str], cwd: str, strip: int | None) -> list[Change]:
    rows = enumerate(zip(lines, lines[1:], lines[2:], strict=False))
    heads = [at for at, (old, new, hunk) in rows if old[:4] == "--- " and new[:4] == "+++ " and hunk[:2] == "@@"]
    changes = []
    for start, end in zip(heads, [*heads[1:], len(lines)], strict=False):
        old, new = (line[4:].partition("\t")[0].strip() for line in lines[start : start + 2])
        path = old if new == "/dev/null" else new
        folders = int(path.startswith(("a/", "b/"))) if strip is None else strip
        path = join(cwd, path.split("/", folders)[-1])
        change = Change(path, "delete" if new == "/dev/null" else "write" if old == "/dev/null" else "edit")
        changes.append(_with_hunks(change, lines[start + 2 : end]))
    return changes
