"""The files that a patch changes."""

from coachtui.shell.command import Change
from coachtui.shell.paths import join


def patch_changes(text: str, cwd: str = "", strip: int | None = None) -> list[Change]:
    """The changes of a unified diff, or of a patch in the `*** Begin Patch` form. `strip` is `patch`'s `-p`."""
    lines = text.split("\n")
    return _envelope(lines, cwd) if "*** Begin Patch" in text else _unified(lines, cwd, strip)


def _envelope(lines: list[str], cwd: str) -> list[Change]:
    sections: list[tuple[str, str, list[str]]] = []
    for line in lines:
        verb, colon, path = line.partition(": ")
        if colon and verb in ("*** Add File", "*** Update File", "*** Delete File", "*** Move to"):
            sections.append((verb.split()[1], join(cwd, path.strip()), []))
        elif sections and line.startswith("+"):
            sections[-1][2].append(line[1:] + "\n")
    changes: list[Change] = []
    for verb, path, added in sections:
        if verb == "Move" and changes:
            changes[-1] = Change(changes[-1].path, "delete")
        if verb in ("Add", "Move"):
            changes.append(Change(path, "write", "".join(added) if verb == "Add" else None))
        else:
            changes.append(Change(path, "edit" if verb == "Update" else "delete"))
    return changes


def _unified(lines: list[str], cwd: str, strip: int | None) -> list[Change]:
    changes = []
    for before, after, hunk in zip(lines, lines[1:], lines[2:], strict=False):
        if before.startswith("--- ") and after.startswith("+++ ") and hunk.startswith("@@"):
            old, new = (line[4:].partition("\t")[0].strip() for line in (before, after))
            path = old if new == "/dev/null" else new
            folders = int(path.startswith(("a/", "b/"))) if strip is None else strip
            path = join(cwd, path.split("/", folders)[-1])
            changes.append(Change(path, "delete" if new == "/dev/null" else "write" if old == "/dev/null" else "edit"))
    return changes
