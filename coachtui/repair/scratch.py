"""Repairs that belong to no project. Their repositories are kept, so that `git log` can be read afterwards."""

import os
import shutil
import tempfile
import threading
from contextlib import suppress

from coachtui import places
from coachtui.config import Config
from coachtui.repair.child import Stopped
from coachtui.repair.patch import Listener
from coachtui.repair.repairer import Repairer

KEPT = 3
TASK_ROUNDS = 2


def repair_in_scratch(store_path: str, providers_folder: str, listener: Listener, cancel: threading.Event) -> str:
    """Repair a task's own provider, unasked. Returns a copy of its repository that outlasts the task."""
    repairer = Repairer(store_path, providers_folder, on_progress=listener, settings=Config(auto_repair=True))
    repairer.child.stopping = cancel
    with suppress(Stopped):
        repairer.keep_repairing(TASK_ROUNDS)
    return str(shutil.copytree(providers_folder, scratch_folder("task"), dirs_exist_ok=True))


def scratch_folder(label: str) -> str:
    """A new folder. Of those with the same label, only the latest few stay."""
    parent = os.path.join(places.data_folder(), "scratch", label)
    places.make_private(parent)
    older = sorted((entry.path for entry in os.scandir(parent)), key=os.path.getmtime, reverse=True)
    for folder in older[KEPT - 1 :]:
        shutil.rmtree(folder, ignore_errors=True)
    return tempfile.mkdtemp(prefix="", dir=parent)
