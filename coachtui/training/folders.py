"""Output folders that appear whole or not at all, and never in the place of something else."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from coachtui.errors import CoachError


@contextmanager
def new_folder(path: str) -> Iterator[str]:
    """A place to write, which becomes `path` at the end. Only its owner can read it: it holds a project's commands."""
    target = os.path.realpath(path)
    if os.path.exists(target):
        raise CoachError(f"{path} exists; choose another name, or remove it")
    parent, name = os.path.split(target)
    os.makedirs(parent, exist_ok=True)
    draft = tempfile.mkdtemp(prefix=f".{name[:80]}-", dir=parent)
    try:
        yield draft
        os.rename(draft, target)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
