"""Check, commit, probe, then activate or revert.

One atomic write of the probed source decides what is active. Git and the patch list follow it, and are put back in line
with it after a kill. So whenever we die, the active provider is a probed one.
"""

import fcntl
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from coachtui import places
from coachtui.coach import active
from coachtui.coach.active import Probed
from coachtui.errors import CoachError
from coachtui.repair import behaviour, checks, messages
from coachtui.repair.patch import Check, Listener, Patch, Phase, Progress
from coachtui.repair.patch_list import PatchList
from coachtui.repair.replacing import BadEdit, replace
from coachtui.repair.repository import Repository

Prober = Callable[[Patch, str, str, bool], Patch]
"""Given a patch, the sources before and after it, and whether it has been in force. Returns it with its probe."""

INTERRUPTED = "its probe was interrupted"
LOCK_GRACE = 2.0
"""Seconds to wait for the lock. A child that a killed repair had just forked shares it until it is dead too."""


class Busy(CoachError):
    pass


class Transaction:
    """Changes to one provider. Every method but `locked` needs the lock."""

    def __init__(self, folder: str, name: str, prober: Prober, listener: Listener) -> None:
        self.name = name
        self.file = active.file_name(name)
        self.repository = Repository(folder)
        self.patch_list = PatchList(folder)
        self.folder = folder
        self._prober = prober
        self._listener = listener

    @contextmanager
    def locked(self, unasked: bool = False) -> Iterator[None]:
        """Keep other repairs out, and finish what a killed one left. One that began `unasked` is waited for."""
        state = active.state_folder(self.folder)
        places.make_private(state)
        with _lock_file(state, "queue") as queue, _lock_file(state, "lock") as lock:
            fcntl.flock(queue, fcntl.LOCK_EX)
            if not _take(lock):
                raise Busy(f"another repair is at work in {self.folder}; try again when it is done")
            if not unasked:
                fcntl.flock(queue, fcntl.LOCK_UN)
            shutil.rmtree(active.work_folder(self.folder), ignore_errors=True)
            self._recover()
            yield

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Leaves a note while git, the patch list and the probed source may disagree."""
        active.write_whole(self._note, os.fsencode(self.name))
        try:
            yield
        except BaseException:
            self._recover()
            raise
        os.unlink(self._note)

    def probed(self) -> Probed:
        probed = active.read_probed(self.folder, self.name)
        if probed is None:
            raise CoachError(f"{active.probed_path(self.folder, self.name)} is missing; try again")
        return probed

    def activate(self, probed: Probed) -> None:
        active.write_probed(self.folder, self.name, probed)

    def check(self, patch: Patch, before: str, after: str | None = None) -> tuple[Patch, str]:
        """The patch with its diff and checks, `refused` if one fails, and the patched source."""
        patch = patch._replace(state="proposed", why="", checks=(), probe=None, commit="", revert="")
        try:
            after = replace(before, patch.edit) if after is None and patch.edit else after or ""
            found = [Check("unique replacement", True), *checks.checks(before, after)]
            patch = patch._replace(
                diff=checks.diff(before, after, self.file), change=checks.change_share(before, after)
            )
            self.tell("diff", patch)
        except BadEdit as error:
            after, found = before, [Check("unique replacement", False, str(error))]
        for check in found:
            patch = self.tell("check", patch._replace(checks=(*patch.checks, check)))
        if failed := [f"{check.name}: {check.detail}" for check in found if not check.passed]:
            patch = patch._replace(state="refused", why="; ".join(failed))
        return patch, after

    def apply(self, patch: Patch, after: str | None = None) -> Patch:
        """`after` is the whole patched source, where a person wrote it."""
        patch, after = self.check(patch, self.probed().source, after)
        return self.patch_list.save(patch) if patch.state == "refused" else self.apply_checked(patch, after)

    def apply_checked(self, patch: Patch, after: str) -> Patch:
        probed = self.probed()
        with self.changing():
            patch = self.try_out(self.patch_list.save(patch._replace(state="probing")), probed.source, after)
            if patch.state == "active":
                self.patch_list.save(patch._replace(state="probing"))
                self.activate(Probed(probed.base, (*probed.patches, patch.id), after))
            return self.patch_list.save(patch)

    def try_out(self, patch: Patch, before: str, after: str, carried: bool = False) -> Patch:
        """Commit and probe a checked patch, and revert it if it fails. Activating it is left to the caller."""
        commit = self.repository.commit({self.file: after}, messages.for_patch(patch))
        patch = self.tell("commit", patch._replace(state="probing", commit=commit))
        patch = self._prober(patch, before, after, carried)
        # Only now is it known what the patch does, and the commit should say so.
        patch = patch._replace(title=behaviour.title(patch.shifts) or patch.title, unconfirmed=False)
        patch = self.tell("probe", patch._replace(commit=self.repository.reword(messages.for_patch(patch))))
        verdict, found = patch.probe[:2] if patch.probe else ("failed", ())
        if verdict == "passed":
            return patch._replace(state="active")
        failed = "; ".join(check.detail for check in found if not check.passed)
        return self.take_back(patch, before, f"{'the probe failed' if verdict == 'failed' else verdict}: {failed}")

    def still_passes(self, patch: Patch, before: str, after: str) -> bool:
        """Check and probe an active patch, and change nothing."""
        if not all(check.passed for check in checks.checks(before, after)):
            return False
        probe = self._prober(patch, before, after, True).probe
        return probe is not None and probe.verdict == "passed"

    def take_back(self, patch: Patch, source: str, why: str) -> Patch:
        revert = self.repository.commit({self.file: source}, messages.for_revert(patch, why))
        return patch._replace(state="reverted", why=why, revert=revert)

    def keep_work_tree(self) -> None:
        """Commit what a person has left in the work tree, before it is overwritten."""
        text = self.repository.read(self.file)
        if text is not None and not self.repository.is_committed(self.file):
            self.repository.commit({self.file: text}, f"Keep what was left in {self.file}\n\nIt was never active.")

    def tell(self, phase: Phase, patch: Patch) -> Patch:
        self._listener(Progress(phase, patch))
        return patch

    @property
    def _note(self) -> str:
        return os.path.join(active.state_folder(self.folder), "changing")

    def _recover(self) -> None:
        if not os.path.exists(self._note):
            return
        with open(self._note, "rb") as note:
            Transaction(self.folder, os.fsdecode(note.read()), self._prober, self._listener)._realign()
        os.unlink(self._note)

    def _realign(self) -> None:
        self.repository.clear_remains()
        self.repository.create()
        probed = active.read_probed(self.folder, self.name)
        if probed is None:
            return
        self.keep_work_tree()
        revert = ""
        if self.repository.read(self.file) != probed.source:
            message = f"Revert {self.file} to what was probed\n\nA repair was interrupted."
            revert = self.repository.commit({self.file: probed.source}, message)
        for patch in self.patch_list.patches():
            if patch.provider != self.name:
                continue
            if patch.id in probed.patches:
                self.patch_list.save(patch._replace(state="active"))
            elif patch.state == "probing":
                self.patch_list.save(patch._replace(state="reverted", why=INTERRUPTED, revert=revert))
            elif patch.state == "active":
                self.patch_list.save(patch._replace(state="dropped", why="an upgrade or a revert was interrupted"))


def _lock_file(folder: str, name: str) -> IO[str]:
    return open(os.open(os.path.join(folder, name), os.O_WRONLY | os.O_CREAT, 0o600), "w")


def _take(lock: IO[str]) -> bool:
    deadline = time.monotonic() + LOCK_GRACE
    while True:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.02)
