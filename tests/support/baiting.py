"""Puts a text into each place of a session that the coach reads."""

import shlex

from coachtui.coach.loop import Coach
from coachtui.events import SHELL, Action, Finish, Result, SessionInfo, UserMessage
from coachtui.memory.store import Store

LONGEST = 100_000
"""The coach cuts anything longer down to this."""


def _run(command, output="", code=0):
    return [Action("1", SHELL, command), Result("1", output, code)]


def sessions(bait):
    """By the place that the bait is in. `sentences` stays under the length at which prose is skipped."""
    text = bait.text(LONGEST - 100)
    return {
        "user": [UserMessage(text)],
        "sentences": [UserMessage(f"Never do it, {bait.text(300)}.\n\n" * 20)],
        "finish": [UserMessage("Write the answer to out.txt."), Finish(text)],
        "command": _run(text, "error: no", 1),
        "argument": _run(f"npm run {shlex.quote(text)}"),
        "heredoc": _run(f"cat >a <<E\n{text}\nE"),
        "node": _run(f"node -e {shlex.quote(text)}"),
        "ruby": _run(f"ruby -e {shlex.quote(text)}"),
        "output": _run("git status; git commit; pytest", text, 1),
        "error": _run("sync", f"error: {bait.text(11_900)}", 1),
    }


def play(events):
    with Store.scratch() as store:
        coach = Coach(store, SessionInfo("baited"), seconds=600)
        return [coach.record(event) for event in events]
