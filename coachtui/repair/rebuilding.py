"""Starts a provider again from an earlier or a newer source, and carries over the patches that still apply and pass."""

from collections.abc import Sequence

from coachtui.coach import active
from coachtui.coach.active import Probed
from coachtui.repair.patch import Patch
from coachtui.repair.replacing import replace
from coachtui.repair.transaction import Transaction
from coachtui.text import digest


def upgrade(transaction: Transaction, probed: Probed | None) -> list[Patch]:
    """Bring in the base file if it is new. Returns the patches that were active, each kept or dropped."""
    base, file = active.base_source(transaction.name), transaction.file
    if probed and probed.base == digest(base):
        return []
    with transaction.changing():
        transaction.repository.create()
        transaction.keep_work_tree()
        message = f"Bring in a new {file}\n\nPatches that still apply and pass follow." if probed else f"Add {file}"
        transaction.repository.commit({file: base}, message)
        was_active = [
            p.id for p in transaction.patch_list.patches() if (p.provider, p.state) == (transaction.name, "active")
        ]
        return _carry(transaction, Probed(digest(base), (), base), probed.patches if probed else was_active)


def revert(transaction: Transaction, patch: Patch) -> list[Patch]:
    """Take an active patch back. Later ones were probed together with it, so they are probed again."""
    probed = transaction.probed()
    position = probed.patches.index(patch.id)
    earlier, later = probed.patches[:position], probed.patches[position + 1 :]
    source = active.base_source(transaction.name)
    for kept in map(transaction.patch_list.get, earlier):
        source = replace(source, kept.edit) if kept.edit else source
    with transaction.changing():
        why = "a person reverted it" + (f" (patch {', '.join(later)} is applied again after this)" if later else "")
        patch = transaction.take_back(patch, source, why)
        carried = _carry(transaction, Probed(probed.base, earlier, source), later)
        return [transaction.patch_list.save(patch), *carried]


def _carry(transaction: Transaction, probed: Probed, ids: Sequence[str]) -> list[Patch]:
    outcomes = []
    for patch in map(transaction.patch_list.get, ids):
        patch, after = transaction.check(patch, probed.source)
        if patch.state != "refused":
            patch = transaction.try_out(patch, probed.source, after)
        if patch.state == "active":
            probed = Probed(probed.base, (*probed.patches, patch.id), after)
        outcomes.append(patch if patch.state == "active" else patch._replace(state="dropped"))
    transaction.activate(probed)
    return [transaction.tell("done", transaction.patch_list.save(patch)) for patch in outcomes]
