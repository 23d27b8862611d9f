"""Starts a provider again from an earlier or a newer source, and carries over the patches that still apply and pass."""

from collections.abc import Sequence
from contextlib import suppress

from coachtui.coach import active, upkeep
from coachtui.coach.active import Probed
from coachtui.repair.attempts import TAKEN_BACK
from coachtui.repair.patch import Patch
from coachtui.repair.rebasing import rebased
from coachtui.repair.replacing import BadEdit, replace
from coachtui.repair.transaction import Transaction
from coachtui.text import digest


def catch_up(transaction: Transaction) -> list[Patch]:
    """Follow a person's reverts in git, and an upgrade. Returns each patch that was taken back, kept or dropped."""
    probed = active.read_probed(transaction.folder, transaction.name)
    gone = _reverted_in_git(transaction, probed) if probed else []
    if probed is None or probed.base != digest(active.base_source(transaction.name)):
        return _upgrade(transaction, probed, gone)
    outcomes = revert(transaction, gone, f"{TAKEN_BACK} in git") if gone else []
    probed = transaction.probed()
    if not (probed.patches and upkeep.is_upgraded(transaction.folder, transaction.name)):
        return outcomes
    # The file is the same, but the package that it calls is not.
    patches = [transaction.patch_list.get(patch_id) for patch_id in probed.patches]
    kept = patches if _all_pass(transaction, patches) else _upgrade(transaction, probed, [])
    return [*(patch for patch in outcomes if patch.state != "active"), *kept]


def revert(transaction: Transaction, gone: Sequence[Patch], why: str = TAKEN_BACK) -> list[Patch]:
    """Take active patches back. Later ones were probed together with them, so they are probed again."""
    probed, repository, ids = transaction.probed(), transaction.repository, [patch.id for patch in gone]
    position = min(map(probed.patches.index, ids))
    earlier, later = probed.patches[:position], [other for other in probed.patches[position:] if other not in ids]
    source = active.base_source(transaction.name)
    for kept in map(transaction.patch_list.get, earlier):
        source = _applied(transaction, kept, source) or source
    with transaction.changing():
        if not later and repository.committed(transaction.file) == source:
            revert_commit = repository.head()
        else:
            transaction.keep_work_tree()
            note = f" (patch {', '.join(later)} is applied again after this)" if later else ""
            revert_commit = transaction.take_back(gone[0], source, why + note).revert
        carried = _carry(transaction, Probed(probed.base, earlier, source), later)
        return [*(_close(transaction, patch, why, revert_commit) for patch in gone), *carried]


def _reverted_in_git(transaction: Transaction, probed: Probed) -> list[Patch]:
    """The active patches that a person's commits have taken back, going by their messages or else by the file."""
    repository, file = transaction.repository, transaction.file
    now = repository.committed(file) if probed.patches else None
    if now in (None, probed.source):
        return []
    patches = [patch for patch in transaction.patch_list.patches() if patch.id in probed.patches]
    patches.sort(key=lambda patch: probed.patches.index(patch.id))
    for position, patch in enumerate(patches):
        if now == repository.committed(file, f"{patch.commit}^"):
            return patches[position:]
    reverted = repository.reverted_commits()
    return [patch for patch in patches if patch.commit in reverted]


def _upgrade(transaction: Transaction, probed: Probed | None, gone: Sequence[Patch]) -> list[Patch]:
    base, file, repository = active.base_source(transaction.name), transaction.file, transaction.repository
    with transaction.changing():
        repository.create()
        taken_back = [_close(transaction, patch, f"{TAKEN_BACK} in git", repository.head()) for patch in gone]
        transaction.keep_work_tree()
        message = f"Bring in a new {file}\n\nPatches that still apply and pass follow." if probed else f"Add {file}"
        repository.commit({file: base}, message)
        listed = transaction.patch_list.patches()
        was_active = [p.id for p in listed if (p.provider, p.state) == (transaction.name, "active")]
        ids = [each for each in probed.patches if each not in (p.id for p in gone)] if probed else was_active
        return [*taken_back, *_carry(transaction, Probed(digest(base), (), base), ids)]


def _close(transaction: Transaction, patch: Patch, why: str, revert_commit: str) -> Patch:
    return transaction.patch_list.save(patch._replace(state="reverted", why=why, revert=revert_commit))


def _all_pass(transaction: Transaction, patches: Sequence[Patch]) -> bool:
    source = active.base_source(transaction.name)
    for patch in patches:
        after = _applied(transaction, patch, source)
        if after is None or not transaction.still_passes(patch, source, after):
            return False
        source = after
    return True


def _applied(transaction: Transaction, patch: Patch, source: str) -> str | None:
    """Where the old code is no longer there word for word, the commit's change may still merge. None if it does not."""
    with suppress(BadEdit):
        if patch.edit:
            return replace(source, patch.edit)
    repository = transaction.repository
    before, after = (repository.committed(transaction.file, patch.commit + side) for side in ("^", ""))
    if not (patch.commit and before and after):
        return None
    return repository.merged(before, after, source) or rebased(before, after, source)


def _carry(transaction: Transaction, probed: Probed, ids: Sequence[str]) -> list[Patch]:
    outcomes = []
    for patch in map(transaction.patch_list.get, ids):
        patch, after = transaction.check(patch, probed.source, _applied(transaction, patch, probed.source))
        if patch.state != "refused":
            patch = transaction.try_out(patch, probed.source, after, carried=True)
        if patch.state == "active":
            probed = Probed(probed.base, (*probed.patches, patch.id), after)
        outcomes.append(patch if patch.state == "active" else patch._replace(state="dropped"))
    transaction.activate(probed)
    return [transaction.patch_list.save(patch) for patch in outcomes]
