"""Where and since when a rule applies, and from where its paths count."""

from collections.abc import Sequence
from typing import NamedTuple

from coachtui.exact import paths
from coachtui.steps.step import Scene, in_project


class Ground(NamedTuple):
    folder: str = ""
    """That of the rule's file, from the project's root. Its paths count from there, and it covers no other files."""
    globs: tuple[str, ...] = ()
    """The only files that the rule's file is about."""
    anywhere: bool = False
    """Said in the chat, so it follows the agent out of the project, and may name a path in full."""
    began: int = 0
    """At a finish: the number of the step at which the request began."""

    def covers(self, patterns: Sequence[str], path: str, scene: Scene) -> bool:
        if not patterns:
            return False
        inside = in_project(path, scene)
        if self.anywhere:
            return self._covers_loosely(patterns, path, inside, scene)
        if inside is None or not f"{inside}/".startswith(f"{self.folder}/".lstrip("/")):
            return False
        if self.globs and not paths.covers(self.globs, inside.removeprefix(f"{self.folder}/")):
            return False
        # A file in a subfolder often names its paths from the root all the same.
        spellings = {inside.removeprefix(f"{self.folder}/"), inside}
        return any(paths.covers(patterns, spelling) for spelling in spellings)

    def _covers_loosely(self, patterns: Sequence[str], path: str, inside: str | None, scene: Scene) -> bool:
        in_full = [pattern for pattern in patterns if pattern.startswith("/")]
        if inside is None:
            at_home = [f"**/{pattern[2:]}" for pattern in patterns if pattern.startswith("~/")]
            # A log that names no root may have the project anywhere.
            return paths.covers([*(in_full if scene.root else patterns), *at_home], path.lstrip("/"))
        if paths.covers(patterns, inside) or (path.startswith("/") and paths.covers(in_full, path[1:])):
            return True
        # Where the root is unknown, it may be any folder above what the pattern names.
        parts = [pattern.strip("/").split("/") for pattern in in_full if not scene.root]
        return paths.covers(["/" + "/".join(each[start:]) for each in parts for start in range(1, len(each))], inside)

    def folder_of(self, folder: str, scene: Scene) -> str | None:
        """A command's folder, from the project's root; None if the rule does not reach there."""
        inside = in_project(folder, scene)
        return folder if inside is None and self.anywhere else inside

    def shown(self, path: str, scene: Scene) -> str:
        return in_project(path, scene) or path
