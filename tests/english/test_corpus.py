"""Plays corpus.txt to a whole coach."""

from pathlib import Path

import pytest
from support.story import Story

from coachtui.events import SessionInfo, UserMessage

TEXT = Path(__file__).with_name("corpus.txt").read_text(encoding="utf-8")
CASES = [case.strip("\n") for case in TEXT[TEXT.index("\n== ") :].split("\n\n") if not case.lstrip().startswith("==")]


def act(story, action, runs):
    verb, _, rest = action.partition(" ")
    path, _, added = rest.partition(" ")
    play = (lambda **fields: story.run("", **fields)) if runs else story.propose
    if verb == "finish":
        return story.finish()
    if verb == "red":
        return story.run(rest, "1 failed, 3 passed in 0.1s", 1)
    if verb == "tool":
        return play(tool=rest)
    if verb in ("edit", "read"):
        return play(tool=verb, paths=(path,), args={"old_string": "", "new_string": added} if added else {})
    return story.run(action) if runs else story.propose(action)


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(case.split())[:150])
def test_the_corpus(case):
    story = Story(info=SessionInfo("", cwd="/repo"))
    for line in case.split("\n"):
        sign, text = line[0], line[2:].replace("\\n", "\n").replace("\\\\", "\\")
        if sign in "-+":
            with story.store.trial():
                assert bool(act(story, text, runs=False)) == (sign == "-"), line
        elif sign == "=":
            assert [entry.data for entry in story.entries("rule") + story.entries("requirement")] == []
        elif sign in "$@":
            act(story, text if sign == "$" else f"git switch {text}", runs=True)
        elif sign == "~":
            story.new_session()
            story.user("On to the next thing.")
        elif sign == "%":
            story.tell(UserMessage(text, plan=True))
        else:
            (story.user if sign == ">" else story.instructions)(text)
