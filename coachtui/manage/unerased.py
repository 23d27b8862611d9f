"""What erasing does not reach, in words for the person who asked for it."""

import os
import shlex

from coachtui.coach.active import work_folder
from coachtui.errors import CoachError
from coachtui.memory.store import Store
from coachtui.repair.patch_list import PatchList


def in_patches(store: Store) -> str:
    """Empty if the project has no patch.

    A patch is code in force, with a git history, and holds a session's words as pieces of patterns. So we can neither
    scrub it nor be sure that it has none.
    """
    folder = os.path.join(os.path.dirname(store.path), "providers")
    if not store.path or not _has_patches(folder):
        return ""
    return (
        "Words that a patch copied stay in the providers' repository. To erase them, with all of this project's "
        f"patches, run: rm -rf {shlex.quote(folder)}"
    )


def _has_patches(folder: str) -> bool:
    """A repair that was killed may have left its copy of the store too."""
    try:
        return bool(PatchList(folder).patches()) or os.path.exists(work_folder(folder))
    except CoachError:
        return True
