"""Commit messages and news. They cite steps by session and number, and quote no log: a commit cannot be forgotten."""

import textwrap
from collections.abc import Sequence

from coachtui.repair import behaviour
from coachtui.repair.patch import Patch
from coachtui.text import one_line

_MOST_STEPS = 6


def for_patch(patch: Patch) -> str:
    paragraphs = [one_line(patch.title, 100)]
    for sentence, shifts in behaviour.grouped(patch.shifts).items():
        steps = [f"- {one_line(shift.session, 100)} step {shift.number}" for shift in shifts[:_MOST_STEPS]]
        more = [f"- and {len(shifts) - _MOST_STEPS} more"] if len(shifts) > _MOST_STEPS else []
        paragraphs.append("\n".join([textwrap.fill(sentence, 72), *steps, *more]))
    if patch.probe and not patch.shifts:
        paragraphs.append("No recorded step was seen to change.")
    if patch.diagnosis:
        paragraphs.append(textwrap.fill(f"The {patch.diagnosis.stage} stage: {patch.diagnosis.summary}", 72))
    paragraphs.append(
        f"Patch {patch.id}, by {one_line(patch.author, 80)}. It changes {patch.change:.1%} of the provider."
    )
    return "\n\n".join(paragraphs)


def for_revert(patch: Patch, why: str) -> str:
    body = textwrap.fill(f"Patch {patch.id} is taken back: {why}.", 72)
    return f'Revert "{one_line(patch.title, 100)}"\n\n{body}\n\nThis reverts commit {patch.commit}.'


def news_of(patch: Patch, again: bool = True) -> str:
    """One line on a patch that has come into force or left it, for the person. `again`: it was carried over."""
    named = f'patch {patch.id}, "{one_line(patch.title, 70)}",'
    if patch.state == "active":
        return f"{named} was probed again and is kept" if again else f"{named} is now in force"
    return f"{named} is {patch.state}: {one_line(patch.why, 120)}"


def news_of_carrying(patches: Sequence[Patch]) -> str:
    """However many there are, none goes unnamed."""
    if len(patches) <= 2:
        return "; ".join(map(news_of, patches))
    states = {patch.state: ", ".join(p.id for p in patches if p.state == patch.state) for patch in patches}
    fates = (f"{'kept' if state == 'active' else state} {ids}" for state, ids in states.items())
    return f"its patches were probed again: {'; '.join(fates)}"
