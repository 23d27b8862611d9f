"""A live coach looks before it holds."""

import pytest
from support.story import Story

from coachtui.events import SessionInfo


def executable(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\ntouch $0.ran\n")
    path.chmod(0o755)


@pytest.fixture
def live(project):
    return Story(info=SessionInfo("", cwd=str(project)), live=True, search_path=str(project / "env/bin"))


def test_a_program_that_has_arrived_ends_the_belief_without_being_run(live, project):
    live.run("tree", "bash: tree: command not found", 127)
    assert live.propose("tree")
    assert live.before.lookups == ("program tree: absent",)
    executable(project / "env/bin/tree")
    live.new_session()
    assert not live.propose("tree")
    assert live.before.lookups == ("program tree: present",)
    assert not live.entries("missing")
    assert not (project / "env/bin/tree.ran").exists()


def test_a_module_is_looked_for_beside_its_interpreter_and_unknown_is_an_answer(live, project):
    executable(project / "env/bin/python3")
    live.run("python3 -m toml", "No module named toml", 1)
    assert live.propose("python3 -m toml")
    assert live.before.lookups == ("module toml: unknown",)
    (project / "env/lib/python3.12/site-packages/toml").mkdir(parents=True)
    live.new_session()
    assert not live.propose("python3 -m toml")


@pytest.mark.parametrize("written", [True, False])
def test_only_a_look_tells_whether_a_script_wrote_the_file(live, project, written):
    replayed = Story()
    if written:
        (project / "found.txt").touch()
    for story in (live, replayed):
        story.user("Save the list to found.txt.")
        story.run("python3 scan.py")
    assert bool(live.finish()) != written
    assert not replayed.finish()
