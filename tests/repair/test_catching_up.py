"""A person's own git commands in the providers' repository, and upgrades."""

import subprocess
from pathlib import Path

import pytest
from support.hooks import ClaudeCode
from support.repair_world import HARMLESS, KNOWN, SOURCE, World, wait_for

from coachtui.coach import active, upkeep
from coachtui.repair.patch import Edit

SECOND = Edit('"too old"', '"stale"')


def as_a_person(world, *arguments):
    command = ["git", "-C", world.folder, "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout


def states(world):
    return [patch.state for patch in world.repairer().history()]


def test_a_git_revert_takes_effect_at_once_and_says_so(monkeypatch):
    Path.home().joinpath(".gitconfig").write_text("[core]\nhooksPath = /nowhere\n")
    world = World(KNOWN)
    world.apply(HARMLESS)
    assert "patch 1" in as_a_person(world, "revert", "--no-edit", "HEAD")
    assert world.in_force("MAX_AGE") == 1000 and states(world) == ["reverted"]
    assert world.subjects() == ["Add own-tiny.py", "Try an edit", 'Revert "Try an edit"']


def test_a_git_revert_of_an_earlier_patch_has_the_later_ones_probed_again():
    world = World(KNOWN)
    first = world.apply(HARMLESS)
    world.apply(SECOND)
    assert "probed again and is kept" in as_a_person(world, "revert", "--no-edit", first.commit)
    assert states(world) == ["reverted", "active"] and world.git("status", "--porcelain") == ""
    assert active.read_probed(world.folder, "tiny.py").source == SOURCE.replace("too old", "stale")


@pytest.mark.parametrize("command", [("reset", "--hard", "HEAD~2"), ("revert", "--no-edit", "HEAD", "HEAD~1")])
def test_what_git_cannot_tell_us_at_once_is_taken_in_at_the_next_step(command):
    world = World(KNOWN)
    world.apply(HARMLESS)
    world.apply(SECOND)
    assert "not in force yet" in as_a_person(world, *command) or command[0] == "reset"
    ClaudeCode("later").before("ls")
    wait_for(lambda: states(world) == ["reverted", "reverted"])
    assert world.in_force("MAX_AGE") == 1000


def test_a_commit_of_a_persons_own_is_reported_as_not_in_force():
    world = World(KNOWN)
    world.apply(HARMLESS)
    world.work_tree_file.write_text(SOURCE.replace("\nMAX_AGE = 1000", "\nMAX_AGE = 3000"))
    assert "is not in force" in as_a_person(world, "commit", "-am", "Wait longer")
    assert world.in_force("MAX_AGE") == 2000 and world.repairer().apply_hand_edit().state == "active"


def test_a_new_version_drops_a_patch_that_no_longer_passes_though_the_provider_is_the_same(monkeypatch):
    world = World(KNOWN)
    with monkeypatch.context() as older:
        older.setattr(upkeep, "_VERSION", "0.0.1")
        older.setattr("coachtui.repair.checks.wild_numbers", lambda old, new: ())
        world.apply(SECOND)
        world.apply(Edit("MAX_AGE = 1000", "MAX_AGE = 3100000"))
    repairer = world.repairer()
    assert repairer.is_behind()
    repairer.prepare()
    assert states(world) == ["active", "dropped"] and world.in_force("MAX_AGE") == 1000 and not repairer.is_behind()
    assert "out of range" in upkeep.attend(world.folder, "tiny.py") and upkeep.attend(world.folder, "tiny.py") == ""


def test_a_catching_up_that_cannot_be_done_is_reported_and_not_started_at_every_step(monkeypatch):
    world = World(KNOWN)
    world.apply(HARMLESS)
    upkeep.attend(world.folder, "tiny.py")
    world.file.write_text(f"{SOURCE}\nNEWER = 1\n")
    monkeypatch.setenv("PATH", "/nowhere")
    upkeep.start_if_behind(world.folder, "tiny.py")
    news = Path(active.state_folder(world.folder), "news")
    wait_for(lambda: news.exists() and news.read_text())
    monkeypatch.setattr(subprocess, "run", lambda *given, **named: pytest.fail("it was started again"))
    assert "no `git` on PATH" in upkeep.attend(world.folder, "tiny.py")
