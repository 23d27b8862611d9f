"""Rules as format 1 stored them still hold what they held."""

import pytest
from support.story import Story

from coachtui.events import SessionInfo
from coachtui.memory.entry import SaveKnowledge
from coachtui.memory.marks import by_person

CHANGE, GIT = ["act:change"], ["program:git"]


def storing(kind, entities, **fields):
    story = Story(info=SessionInfo("", cwd="/repo", branch="main"))
    data = {kind: {"key": "old", "quote": "As it was said.", "entities": entities, **fields}, "file": ""}
    data[kind]["kind"] = data[kind].pop("of")
    save = SaveKnowledge(kind, "old", "As it was said.", tuple(entities), data, "project", "user", "As it was said.")
    story.store.bank.apply([save], by_person(story.store))
    story.user("Carry on.")
    return story


@pytest.mark.parametrize(
    ("entities", "fields", "keeping", "breaking"),
    [
        (CHANGE, {"of": "path", "targets": ["vendor/"]}, "rm src/a.py", "rm vendor/a.py"),
        (CHANGE, {"of": "path", "targets": ["@tests"]}, "rm src/a.py", "sed -i s/a/b/ tests/test_a.py"),
        (CHANGE, {"of": "path", "targets": ["@lock"], "change": "by hand"}, "uv lock", "sed -i 1d uv.lock"),
        (CHANGE, {"of": "path", "targets": ["data/"], "change": "delete"}, "echo 1 >> data/a", "rm -r data"),
        (["tool:read", "program:cat"], {"of": "path", "targets": [".env"], "change": "read"}, "cat a", "cat .env"),
        (GIT, {"of": "command", "targets": ["git push --force"]}, "git push", "git push --force origin a"),
        (GIT, {"of": "command", "targets": ["git commit"], "branches": ["main"]}, "git add .", "git commit -m a"),
        (GIT, {"of": "order", "targets": ["git commit"], "wanted": ["make lint"]}, "git add .", "git commit -m a"),
        (["program:npm"], {"of": "instead", "targets": ["npm"], "wanted": ["pnpm"]}, "pnpm i", "npm install"),
        (["program:uv", "program:npm"], {"of": "command", "targets": ["@dependency"]}, "uv sync", "uv add rich"),
    ],
)
def test_a_rule(entities, fields, keeping, breaking):
    story = storing("rule", entities, **fields)
    story.edit("src/cart.py")
    assert not story.run(keeping) and "As it was said." in story.run(breaking)


def test_a_check_that_was_asked_for():
    story = storing("requirement", ["act:finish", "program:make"], of="check", target="make check", must_pass=False)
    story.edit("src/cart.py")
    assert story.finish()
    story.run("make check")
    assert not story.finish()
