"""Brings the providers' repository in the current folder up to date, unasked.

A coach starts it in the background with its provider's name, after an upgrade. Git's post-commit hook starts it with
none, so that a person's `git revert` takes effect at once.
"""

import os
import sys

from coachtui import config
from coachtui.coach import active, upkeep
from coachtui.errors import CoachError
from coachtui.repair import messages
from coachtui.repair.patch_list import PatchList
from coachtui.repair.repairer import Repairer
from coachtui.repair.transaction import Busy
from coachtui.text import inert, one_line

_GIT_AT_WORK = ("sequencer", "rebase-merge", "rebase-apply")


def in_the_background(folder: str, name: str) -> None:
    os.nice(10)
    try:
        _catch_up(folder, name, announce=True)
    except Busy:
        return
    except CoachError as error:
        upkeep.announce(folder, f"its patches could not be probed again: {one_line(str(error), 200)}")


def after_a_commit(folder: str) -> None:
    if any(os.path.exists(os.path.join(folder, ".git", name)) for name in _GIT_AT_WORK):
        print("coachtui: this is not in force yet; when git is done, run `coachtui patch log`")
        return
    try:
        names = [patch.provider for patch in PatchList(folder).patches()] or [config.load().provider]
        lines = [line for name in dict.fromkeys(names) for line in _catch_up(folder, name, announce=False)]
    except CoachError as error:
        lines = [f"this commit is not in force: {error}"]
    for line in lines:
        print(f"coachtui: {inert(line)}")


def _catch_up(folder: str, name: str, announce: bool) -> list[str]:
    repairer = Repairer(os.path.join(os.path.dirname(folder), "memory.db"), folder, name, unasked=announce)
    is_edited = bool(repairer.hand_edit())
    file = active.file_name(repairer.provider)
    pending = [f"your edit of {file} is not in force; `coachtui patch apply` probes it"] * is_edited
    for line in pending if announce else ():
        upkeep.announce(folder, line)
    return [*map(messages.news_of, repairer.carried), *pending]


if __name__ == "__main__":
    if sys.argv[1:]:
        in_the_background(os.getcwd(), sys.argv[1])
    else:
        after_a_commit(os.getcwd())
