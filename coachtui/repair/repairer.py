"""What commands, the TUI and runs call. Every method blocks, opens its own connections, and works from any thread."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from coachtui import config
from coachtui.coach import active, loading, upkeep
from coachtui.errors import CoachError
from coachtui.places import Project
from coachtui.repair import messages
from coachtui.repair.attempts import TRIES, TURNED_DOWN, Attempts
from coachtui.repair.child import Child, ChildFailed
from coachtui.repair.labels import labelled
from coachtui.repair.patch import PATCH_AGENT, PERSON, Check, Listener, Patch, Probe, Progress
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
        unasked: bool = False,
    ) -> None:
        self.folder = os.path.abspath(providers_folder)
        self.provider = provider or loading.DEFAULT
        self.carried: list[Patch] = []
        """Patches that the last call took back or probed again, after an upgrade or a revert."""
        self._store_path = store_path
        self.child = Child(store_path, active.work_folder(self.folder))
        self._on_progress = on_progress
        self._settings = settings
        self._unasked = unasked

    @classmethod
    def of_project(cls, project: Project, on_progress: Listener = lambda progress: None) -> "Repairer":
        settings = config.load()
        return cls(project.store_path, project.providers_folder, settings.provider, on_progress, settings)

    def history(self) -> list[Patch]:
        return PatchList(self.folder).patches()

    def with_labels(self, patch: Patch) -> Patch:
        return patch._replace(shifts=labelled(patch.shifts, self._store_path))

    def stop(self) -> None:
        """End the search or probe at work, from any thread. This repairer is of no use afterwards."""
        self.child.stopping.set()

    def prepare(self) -> None:
        """Create the repository, or bring it up to date after an upgrade, a revert in git or a kill."""
        with self._opened(self.provider):
            pass

    def is_behind(self) -> bool:
        """Whether `history` may be out of date until `prepare` is called. Telling needs no git."""
        return upkeep.is_behind(self.folder, self.provider)

    def propose(self, logs: Sequence[str] = (), model: "Model | None" = None) -> Patch:
        """Find one edit and check it. It goes on to the probe only if the user's settings allow that unasked.

        A model whose edit the probe then fails is told why, and tries again.
        """
        with self._opened(self.provider) as transaction:
            start = Patch(self.provider, author=model.name if model else PATCH_AGENT)
            for _ in range(TRIES if model else 1):
                patch = self._attempt(transaction, start._replace(logs=tuple(map(os.path.abspath, logs))), model)
                if patch.state != "reverted" or patch.lacks_evidence:
                    break
            return patch

    def keep_repairing(self, rounds: int, model: "Model | None" = None) -> list[Patch]:
        """Propose until no trouble is left. For settings under which a proposal is applied at once."""
        known = len(self.history())
        for _ in range(rounds):
            patch = self.propose(model=model)
            if patch.state == "no patch" and not patch.troubles:
                break
        return self.history()[known:]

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
            return self._done(transaction, transaction.apply(patch))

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
            return self._done(transaction, transaction.apply(patch, edited))

    def revert(self, patch_id: str) -> Patch:
        """Take an active patch back, or turn a proposed one down. Neither is proposed again."""
        from coachtui.repair import rebuilding

        with self._opened(PatchList(self.folder).get(patch_id).provider) as transaction:
            patch = transaction.patch_list.get(patch_id)
            if patch.state == "proposed":
                patch = transaction.patch_list.save(patch._replace(state="refused", why=TURNED_DOWN))
                return transaction.tell("done", patch)
            if patch.state != "active":
                raise CoachError(f"patch {patch_id} is {patch.state}, so there is nothing to revert")
            return self._tell_of_carrying(transaction, rebuilding.revert(transaction, [patch]))[0]

    @contextmanager
    def _opened(self, provider: str) -> Iterator["Transaction"]:
        from coachtui.repair.rebuilding import catch_up
        from coachtui.repair.transaction import Transaction

        active.base_source(provider)
        if os.path.dirname(os.path.realpath(active.base_path(provider))) == os.path.realpath(self.folder):
            raise CoachError(f"{provider} is in the providers' repository, where patches overwrite it; move it out")
        transaction = Transaction(self.folder, provider, self._probe, self._on_progress)
        with transaction.locked(self._unasked):
            self.carried = []
            for name in [provider] if provider.endswith(".py") else loading.shipped_names():
                self._tell_of_carrying(transaction, catch_up(Transaction(self.folder, name, self._probe, _unheard)))
                upkeep.note_seen(self.folder, name)
            transaction.repository.watch_commits()
            yield transaction
            upkeep.note_seen(self.folder, provider)

    def _tell_of_carrying(self, transaction: "Transaction", patches: list[Patch]) -> list[Patch]:
        self.carried += patches
        if patches:
            upkeep.announce(self.folder, messages.news_of_carrying(patches))
        return [transaction.tell("carried", patch) for patch in patches]

    def _attempt(self, transaction: "Transaction", patch: Patch, model: "Model | None") -> Patch:
        source = transaction.probed().source
        attempts = Attempts(self.folder, self.history(), transaction.tell("evidence", patch), source)
        if model is None:
            patch, after = self._search(transaction, attempts, patch, source)
        else:
            from coachtui.repair.model_agent import ask_model

            patch, after = ask_model(model, self.child, transaction, attempts, patch, source)
        if patch.state == "no patch":
            attempts.decline(patch.troubles)
            return transaction.tell("done", patch)
        same = [
            old for old in self.history() if (old.state == "proposed" or old.lacks_evidence) and _is_same(old, patch)
        ]
        patch = transaction.patch_list.save(patch._replace(id=same[0].id, at=same[0].at) if same else patch)
        trusted = self._settings.trust_model_patches or not patch.by_model
        if patch.state == "proposed" and self._settings.auto_repair and trusted:
            self._require_clean(transaction)
            patch = transaction.apply_checked(patch, after)
        return self._done(transaction, patch)

    def _search(self, transaction: "Transaction", attempts: Attempts, patch: Patch, source: str) -> tuple[Patch, str]:
        given = {"source": source, "tried": attempts.ruled_out(), "set_aside": attempts.set_aside()}
        patch = Patch.from_data(self.child.run("search", patch=patch.as_data(), **given))
        if patch.diagnosis:
            transaction.tell("diagnosis", patch)
        return (patch, source) if patch.state == "no patch" else transaction.check(patch, source)

    def _probe(self, patch: Patch, before: str, after: str, carried: bool) -> Patch:
        try:
            given = {"before": before, "after": after, "carried": carried}
            return Patch.from_data(self.child.run("probe", patch=patch.as_data(), **given))
        except ChildFailed as error:
            return patch._replace(probe=Probe("failed", (Check("limits", False, str(error)),)))

    def _done(self, transaction: "Transaction", patch: Patch) -> Patch:
        if patch.state == "active":
            upkeep.announce(self.folder, messages.news_of(patch, again=False))
        return transaction.tell("done", patch)

    def _require_clean(self, transaction: "Transaction") -> None:
        if transaction.repository.read(transaction.file) not in (None, transaction.probed().source):
            path = os.path.join(self.folder, transaction.file)
            raise CoachError(f"{path} has an edit of yours; undo it, or take it first with `coachtui patch apply`")


def _is_same(one: Patch, other: Patch) -> bool:
    return (one.provider, one.edit, one.author) == (other.provider, other.edit, other.author)


def _unheard(progress: Progress) -> None:
    """Of a patch that is carried over, only the outcome is told."""
