"""The list of a repository's patches, whatever became of them. Reading it needs neither git nor libcst."""

import json
import os
import time

from coachtui.coach.active import state_folder, write_whole
from coachtui.errors import CoachError
from coachtui.repair.patch import Patch


class PatchList:
    """Anyone may read. Writers hold the transaction's lock."""

    def __init__(self, providers_folder: str) -> None:
        self._folder = state_folder(providers_folder)
        self._path = os.path.join(self._folder, "patches.json")

    def patches(self) -> list[Patch]:
        """Oldest first."""
        try:
            with open(self._path, encoding="utf-8") as file:
                return [Patch.from_data(data) for data in json.load(file)]
        except FileNotFoundError:
            return []
        except (ValueError, KeyError, TypeError) as error:
            raise CoachError(f"{self._path} is damaged ({error}); move it away to start a new list") from error

    def get(self, patch_id: str) -> Patch:
        for patch in self.patches():
            if patch.id == patch_id:
                return patch
        raise CoachError(f"there is no patch {patch_id}; `coachtui patch log` lists them")

    def save(self, patch: Patch) -> Patch:
        """A patch without an id gets the next one."""
        patches = {old.id: old for old in self.patches()}
        if not patch.id:
            patch = patch._replace(id=str(max(map(int, patches), default=0) + 1), at=time.time())
        patches[patch.id] = patch._replace(shifts=tuple(shift._replace(label="") for shift in patch.shifts))
        write_whole(self._path, json.dumps([kept.as_data() for kept in patches.values()]).encode())
        return patch
