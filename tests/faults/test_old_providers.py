"""A providers' repository that an earlier version left opens whole, and its patches stay in force."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support.commands import coachtui, git
from support.hooks import ClaudeCode, configure
from support.repair_world import wait_for
from support.story import Story

from coachtui import config, places
from coachtui.coach import loading, upkeep
from coachtui.repair.patch_list import PatchList

OLD = Path(__file__).parents[1] / "fixtures/v1"
LEDGER = json.loads((OLD / "providers/state/patches.json").read_text())


@pytest.fixture(autouse=True)
def repository():
    """Git cannot hold a `.git` folder, so the history is kept as an export, and our own files in it apart."""
    project = places.project_at()
    folder = project.providers_folder
    places.make_private(folder)
    shutil.copyfile(OLD / "memory.db", project.store_path)
    git(folder, "init", "--quiet", "--initial-branch=main", "--object-format=sha1")
    with (OLD / "providers/history.git-export").open() as history:
        subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], stdin=history, check=True)
    git(folder, "reset", "--quiet", "--hard")
    shutil.copytree(OLD / "providers/state", Path(folder, ".git/coachtui"))
    configure('provider = "mine.py"')
    shutil.copy(OLD / "providers/mine.py", Path(places.config_file()).parent)
    return folder


def reminder_after(error, program):
    host = ClaudeCode(program)
    host.run(f"{program} one", error, 127)
    answer = host.before(f"{program} two")
    return host.denial(answer) if answer else ""


def test_the_ledger_and_the_history_have_all_that_they_had(repository):
    patches = coachtui("patch", "log", "--json").records
    kept = [patch.as_data() for patch in PatchList(repository).patches()]
    assert [{key: new[key] for key in old} for new, old in zip(kept, LEDGER, strict=True)] == LEDGER
    assert set(patches[0]["diagnosis"]["steps"][0]) == {"session", "step", "trouble"} and "logs" not in patches[0]
    assert [patch["state"] for patch in patches] == ["active", "active", "reverted", "reverted"]
    for patch in patches:
        assert patch["title"] in coachtui("patch", "show", patch["id"]).out
        assert patch["title"] in git(repository, "log", "-1", "--format=%s", patch["commit"])
        assert not patch["revert"] or "taken back" in git(repository, "log", "-1", "--format=%b", patch["revert"])


def test_the_active_patch_is_in_force_and_the_reverted_ones_are_not():
    assert "`render` is barred" in reminder_after("render: the quota is used up", "render")
    assert "mine, patches: 1" in coachtui("doctor").out


def test_an_old_patch_can_be_reverted_and_another_tried_again(repository):
    coachtui("patch", "revert", "2")
    coachtui("patch", "apply", "4", "--yes")
    assert reminder_after("render: the quota is used up", "render") == ""
    assert "`plot` is out of bounds" in reminder_after("plot: the licence has expired", "plot")
    assert git(repository, "status", "--porcelain") == ""


def test_a_patch_of_the_shipped_provider_is_merged_into_the_new_one(repository):
    configure("")
    assert coachtui("patch", "path").out.strip() == repository
    (patch,) = coachtui("patch", "show", "1", "--json").records
    assert (patch["edit"], patch["state"]) == (LEDGER[0]["edit"], "active")
    assert "`shrink`" in reminder_after("The program 'shrink' is not in your PATH.", "shrink")


@pytest.mark.parametrize(("settings", "patch"), [("", "1"), ('provider = "mine.py"', "2")])
def test_a_hook_has_the_old_patches_probed_again_and_a_later_one_tells_the_user(repository, settings, patch):
    configure(settings)
    host = ClaudeCode("upgraded")
    host.run("ls")
    wait_for(lambda: not upkeep.is_behind(repository, config.load().provider or "default"))
    host.run("pwd")
    assert f"patch {patch}" in host.notice and "probed again and is kept" in host.notice


def test_the_released_default_provider_still_learns_and_todays_holds_on_its_entries():
    released = loading.from_source((OLD / "providers/state/default.py.active").read_text().partition("\n")[2])
    for later in (released, loading.shipped()):
        first = Story(provider=released)
        first.run("date -d yesterday", "date: illegal option -- d", 1)
        first.run("git commit -m a", "fatal: Unable to create '.git/index.lock': Operation not permitted", 128)
        story = Story(first.store, later)
        story.new_session()
        assert not story.run("date -u", "noon")
        assert "illegal option" in story.propose("date -d tomorrow")
        story.wander()
        assert "not permitted" in story.propose("git commit -m b")


def test_entries_of_a_providers_own_kind_stay_text_though_we_took_its_name():
    reminder_after("render: the quota is used up", "render")
    assert "`render` is barred" in coachtui("memory", "export", "--format", "markdown").out
    assert "`render` is barred" in coachtui("brief").out
