"""Commit messages. They cite steps by session and number, and quote no log: a commit cannot be forgotten."""

import textwrap

from coachtui.repair.patch import Patch
from coachtui.text import one_line

_MOST_STEPS = 12


def for_patch(patch: Patch) -> str:
    paragraphs = [one_line(patch.title, 100)]
    if patch.diagnosis:
        paragraphs.append(textwrap.fill(f"The {patch.diagnosis.stage} stage: {patch.diagnosis.summary}", 72))
        steps = [f"- {one_line(str(step), 200)}" for step in patch.diagnosis.steps]
        more = [f"- and {len(steps) - _MOST_STEPS} more"] if len(steps) > _MOST_STEPS else []
        paragraphs.append("\n".join(["Evidence:", *steps[:_MOST_STEPS], *more]))
    paragraphs.append(
        f"Patch {patch.id}, by {one_line(patch.author, 80)}. It changes {patch.change:.1%} of the provider."
    )
    return "\n\n".join(paragraphs)


def for_revert(patch: Patch, why: str) -> str:
    body = textwrap.fill(f"Patch {patch.id} is taken back: {why}.", 72)
    return f'Revert "{one_line(patch.title, 100)}"\n\n{body}\n\nThis reverts commit {patch.commit}.'
