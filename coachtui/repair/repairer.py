"""What commands, the TUI and runs call. Every method blocks, opens its own connections, and works from any thread."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from coachtui import config
from coachtui.coach import active, loading
from coachtui.errors import CoachError
from coachtui.places import Project
from coachtui.repair.child import Child, ChildFailed
from coachtui.repair.patch import PERSON, Check, Listener, Patch, Probe, probe_from
from coachtui.repair.patch_list import PatchList

if TYPE_CHECKING:
    from coachtui.models.model import Model
    from coachtui.repair.transaction import Transaction


class Repairer:
    def __init__(
        self,
        store_path: str,
        providers_folder: str,
        provider: str = "",
        on_progress: Listener = lambda progress: None,
        settings: config.Config = config.Config(),  # noqa: B008 (a named tuple)
    ) -> None:
        self.folder = os.path.abspath(providers_folder)
        self.provider = provider or loading.DEFAULT
        self.carried: list[Patch] = []
        """Patches that the last call had to apply again, after an upgrade or a revert: each `active` or `dropped`."""
        self.child = Child(store_path, active.work_folder(self.folder))
        self._on_progress = on_progress
        self._settings = settings

    @classmethod
    def of_project(cls, project: Project, on_progress: Listener = lambda progress: None) -> "Repairer":
        settings = config.load()
        return cls(project.store_path, project.providers_folder, settings.provider, on_progress, settings)

    def history(self) -> list[Patch]:
        return PatchList(self.folder).patches()

    def stop(self) -> None:
        """End the search or probe at work, from any thread. This repairer is of no use afterwards."""
        self.child.stopping.set()

    def prepare(self) -> None:
        """Create the repository, or bring it up to date after an upgrade or a kill."""
        with self._opened(self.provider):
            pass

    def propose(self, logs: Sequence[str] = (), model: "Model | None" = None) -> Patch:
        """Find one edit and check it. It goes on to the probe only if the user's settings allow that unasked."""
        with self._opened(self.provider) as transaction:
            patch = transaction.tell("evidence", Patch(self.provider, logs=tuple(map(os.path.abspath, logs))))
            source = transaction.probed().source
            if model is None:
                patch, after = self._search(transaction, patch, source)
            else:
                from coachtui.repair.model_agent import ask_model

                patch, after = ask_model(model, self.child, transaction, patch, source)
            if patch.state == "no patch":
                return transaction.tell("done", patch)
            same = [old for old in self.history() if old.state == "proposed" and _is_same(old, patch)]
            patch = transaction.patch_list.save(patch._replace(id=same[0].id, at=same[0].at) if same else patch)
            trusted = self._settings.trust_model_patches or not patch.by_model
            if patch.state == "proposed" and self._settings.auto_repair and trusted:
                self._require_clean(transaction)
                patch = transaction.apply_checked(patch, after)
            return transaction.tell("done", patch)

    def keep_repairing(self, rounds: int) -> list[Patch]:
        """Propose until no patch is found. For settings under which a proposal is applied at once."""
        patches: list[Patch] = []
        while len(patches) < rounds and (patch := self.propose()).state != "no patch":
            patches.append(patch)
        return patches

    def apply(self, patch_id: str) -> Patch:
        """A person approves a patch. One that was reverted may be tried again, as when there are more sessions."""
        with self._opened(PatchList(self.folder).get(patch_id).provider) as transaction:
            patch = transaction.patch_list.get(patch_id)
            if patch.state == "active":
                raise CoachError(f"patch {patch_id} is active already")
            for name in patch.logs:
                if patch.state == "proposed" and not os.path.exists(name):
                    raise CoachError(f"{name} is gone, and patch {patch_id} rests on it; propose again")
            self._require_clean(transaction)
            return transaction.tell("done", transaction.apply(patch))

    def hand_edit(self) -> str:
        """The diff of what a person has changed in the work tree; empty if nothing."""
        from coachtui.repair.checks import diff

        with self._opened(self.provider) as transaction:
            source = transaction.probed().source
            return diff(source, transaction.repository.read(transaction.file) or source, transaction.file)

    def apply_hand_edit(self, logs: Sequence[str] = ()) -> Patch:
        """Take a person's edit in the work tree through the same checks and probe."""
        from coachtui.repair.deriving import edit_between

        with self._opened(self.provider) as transaction:
            source = transaction.probed().source
            edited = transaction.repository.read(transaction.file) or source
            patch = Patch(self.provider, title=f"Edit {transaction.file} by hand", author=PERSON)
            patch = patch._replace(edit=edit_between(source, edited), logs=tuple(map(os.path.abspath, logs)))
            return transaction.tell("done", transaction.apply(patch, edited))

    def revert(self, patch_id: str) -> Patch:
        """Take an active patch back, or turn a proposed one down. Neither is proposed again."""
        from coachtui.repair import rebuilding

        with self._opened(PatchList(self.folder).get(patch_id).provider) as transaction:
            patch = transaction.patch_list.get(patch_id)
            if patch.state == "proposed":
                patch = transaction.patch_list.save(patch._replace(state="refused", why="a person turned it down"))
            elif patch.state == "active":
                transaction.keep_work_tree()
                patch, *carried = rebuilding.revert(transaction, patch)
                self.carried += carried
            else:
                raise CoachError(f"patch {patch_id} is {patch.state}, so there is nothing to revert")
            return transaction.tell("done", patch)

    @contextmanager
    def _opened(self, provider: str) -> Iterator["Transaction"]:
        from coachtui.repair.rebuilding import upgrade
        from coachtui.repair.transaction import Transaction

        active.base_source(provider)
        if os.path.dirname(os.path.realpath(active.base_path(provider))) == os.path.realpath(self.folder):
            raise CoachError(f"{provider} is in the providers' repository, where patches overwrite it; move it out")
        transaction = Transaction(self.folder, provider, self._probe, self._on_progress)
        with transaction.locked():
            self.carried = []
            for name in dict.fromkeys([provider] if provider.endswith(".py") else loading.shipped_names()):
                each = Transaction(self.folder, name, self._probe, self._on_progress)
                self.carried += upgrade(each, active.read_probed(self.folder, name))
            yield transaction

    def _search(self, transaction: "Transaction", patch: Patch, source: str) -> tuple[Patch, str]:
        tried = [old.edit for old in self.history() if old.provider == self.provider and _is_ruled_out(old)]
        patch = Patch.from_data(self.child.run("search", patch=patch.as_data(), source=source, tried=tried))
        if patch.diagnosis:
            transaction.tell("diagnosis", patch)
        return (patch, source) if patch.state == "no patch" else transaction.check(patch, source)

    def _probe(self, patch: Patch, before: str, after: str) -> Probe:
        try:
            return probe_from(self.child.run("probe", patch=patch.as_data(), before=before, after=after))
        except ChildFailed as error:
            return Probe("failed", (Check("limits", False, str(error)),))

    def _require_clean(self, transaction: "Transaction") -> None:
        if transaction.repository.read(transaction.file) not in (None, transaction.probed().source):
            path = os.path.join(self.folder, transaction.file)
            raise CoachError(f"{path} has an edit of yours; undo it, or take it first with `coachtui patch apply`")


def _is_same(one: Patch, other: Patch) -> bool:
    return (one.provider, one.edit, one.author) == (other.provider, other.edit, other.author)


def _is_ruled_out(patch: Patch) -> bool:
    """By a check, a failed probe or a person. An interruption or a lack of sessions says nothing of the edit."""
    undecided = patch.probe is None or patch.probe.verdict == "insufficient evidence"
    return patch.state == "refused" or (patch.state == "reverted" and not undecided)
