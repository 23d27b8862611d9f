import fcntl
import os
import threading
from pathlib import Path

import pytest
from support.repair_world import AGAIN, CANARY, HARMLESS, KNOWN, MISS, SOURCE, World, session, twice

from coachtui.coach import active
from coachtui.coach.loop import Coach
from coachtui.errors import CoachError
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store
from coachtui.repair import transaction
from coachtui.repair.child import Stopped
from coachtui.repair.patch import Edit

GATE = "step.at - entry.at > MAX_AGE"


def test_a_patch_waits_for_approval_then_takes_effect_in_a_running_session():
    world, phases = World(KNOWN, MISS, AGAIN), []
    memory, repairer = world.memory(), world.repairer(lambda progress: phases.append(progress.phase))
    running = twice("running", "pow", f"pow: {CANARY}")
    with Store.scratch() as store:
        coach = Coach(store, running.info, lambda: active.active_provider(world.project, "tiny.py"))
        coach.observe(running.events[2])
        proposed = repairer.propose()
        assert proposed.state == "proposed" and CANARY not in world.in_force("ERRORS")
        patch = repairer.apply(proposed.id)
        assert [bool(coach.observe(event)) for event in running.events] == [False] * 4 + [True, False]
    assert (patch.state, patch.probe.motivating, patch.probe.others) == ("active", (1, 0), (1, 0))
    assert list(dict.fromkeys(phases)) == ["evidence", "diagnosis", "diff", "check", "done", "commit", "probe"]
    message = world.git("log", "-1", "--format=%B")
    assert message.startswith("Hold more repeats of a failed command\n") and "2 steps" in message
    assert "miss step 3" in message and "again step 3" in message and "ERRORS" not in message
    assert not any(word in message for word in (CANARY, "zap", "bop"))
    assert world.memory() == memory and [repairer.with_labels(kept) for kept in repairer.history()] == [patch]
    assert "zap two" not in Path(active.state_folder(world.folder), "patches.json").read_text()
    assert not os.path.exists(active.work_folder(world.folder))


def test_a_patch_that_harms_another_session_is_reverted_by_a_commit_that_says_why():
    world = World(session("other", ("pow a", f"pow: {CANARY}"), "pow b"), MISS)
    memory, repairer = world.memory(), world.repairer(auto_repair=True)
    patch = repairer.propose()
    assert (patch.state, patch.probe.others) == ("reverted", (0, 1))
    assert "other step 2" in " ".join(world.git("log", "-1", "--format=%B").split())
    assert world.work_tree_file.read_text() == SOURCE and world.in_force("ERRORS") == "command not found"
    assert world.memory() == memory and repairer.propose().state == "no patch"


def test_with_no_other_session_the_evidence_is_insufficient_until_there_is_one():
    world = World(MISS, MISS._replace(info=MISS.info._replace(id="the same log again")))
    patch = world.repairer(auto_repair=True).propose()
    assert (patch.state, patch.probe.verdict) == ("reverted", "insufficient evidence")
    world.record(KNOWN)
    assert world.repairer().apply(patch.id).lacks_evidence  # it does no harm there, and no good
    assert "tried already" in world.repairer().propose().why
    world.record(AGAIN)
    assert world.repairer().apply(patch.id).state == "active"


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (Edit("memory.recall(step.seeds)", "memory.recall(())"), "no longer recalls the old entry k1"),
        (Edit(GATE, 'entry.data["new field"]'), "raises on the old entry k1"),
        (Edit(GATE, "step.at > 0"), "makes known step 3 worse"),
        (Edit(GATE, "len(bytearray(2**32)) < 1"), "raises"),
        (Edit("MAX_AGE = 1000", "MAX_AGE = 1 // 0"), "does not load"),
    ],
)
def test_the_probe_fails_a_patch_that_loses_something(edit, why):
    world = World(KNOWN)
    patch = world.apply(edit)
    assert patch.state == "reverted" and why in patch.why
    assert world.work_tree_file.read_text() == SOURCE


def test_a_probe_that_never_ends_is_cut_off_or_stopped():
    world = World(KNOWN)
    endless = world.offer(Edit("MAX_AGE = 1000", "MAX_AGE = sum(range(10**15))"))
    stopped = world.repairer(lambda progress: progress.phase == "commit" and stopped.stop())
    with pytest.raises(Stopped):
        stopped.apply(endless)
    assert world.work_tree_file.read_text() == SOURCE and "interrupted" in stopped.history()[0].why
    limited = world.repairer()
    limited.child.seconds = 0.5
    assert "took more than 0.5 s" in limited.apply(endless).why


def test_the_probe_sees_none_of_our_environment(monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "secret")
    world = World(KNOWN, source=f"{SOURCE}\nimport os\n\nassert MAX_AGE == 1000 or 'SOME_TOKEN' not in os.environ\n")
    assert world.apply(HARMLESS).state == "active"


def test_a_damaged_store_is_named_and_does_not_count_against_a_patch():
    world = World(KNOWN)
    with Store.open(world.project.store_path) as store:
        store._db.execute("UPDATE steps SET event = '{' WHERE seq = 2")
    with pytest.raises(CoachError, match="is damaged"):
        world.apply(HARMLESS)
    assert world.repairer().history()[0].probe is None


def test_a_refused_edit_is_never_committed():
    world = World(KNOWN)
    patch = world.apply(Edit(GATE, "open('ran', 'w')"))
    assert patch.state == "refused" and world.subjects() == ["Add own-tiny.py"]


def test_a_hand_edit_is_inactive_until_it_has_passed_and_blocks_other_patches():
    world = World(KNOWN)
    other = world.offer(HARMLESS)
    edited = SOURCE.replace("\nMAX_AGE = 1000", "\n# Longer.\nMAX_AGE = 3000")
    world.work_tree_file.write_text(edited)
    assert world.in_force("MAX_AGE") == 1000
    with pytest.raises(CoachError, match="an edit of yours"):
        world.repairer().apply(other)
    assert world.repairer().apply_hand_edit().state == "active"
    assert world.in_force("MAX_AGE") == 3000 and world.git("show", "HEAD:own-tiny.py") == edited


def test_reverting_an_earlier_patch_probes_the_later_ones_again():
    world = World(KNOWN)
    first = world.apply(HARMLESS)
    world.apply(Edit('"too old"', '"stale"'))
    world.apply(Edit("MAX_AGE = 2000", "MAX_AGE = 4000"))
    world.repairer().revert(first.id)
    assert [patch.state for patch in world.repairer().history()] == ["reverted", "active", "dropped"]
    assert world.work_tree_file.read_text() == SOURCE.replace("too old", "stale") and world.in_force("MAX_AGE") == 1000


def test_an_upgrade_keeps_the_patches_that_still_merge_and_pass():
    world = World(KNOWN, MISS, AGAIN)
    world.repairer(auto_repair=True).propose()
    world.apply(HARMLESS)
    world.apply(Edit('"too old"', '"stale"'))
    # The new version has changed the first patch's line, and no longer has the third one's code.
    world.file.write_text(SOURCE.replace("too old", "ancient").replace('not found"', 'not found|no such program"'))
    assert active.awaits_upgrade(world.folder, "tiny.py") and world.in_force("MAX_AGE") == 1000
    repairer = world.repairer()
    repairer.prepare()
    assert [patch.state for patch in repairer.carried] == ["active", "active", "dropped"]
    assert "not in the provider" in repairer.carried[2].why
    assert world.in_force("ERRORS") == f"command not found|no such program|{CANARY}"
    assert world.in_force("MAX_AGE") == 2000 and "ancient" in world.work_tree_file.read_text()
    assert repairer.revert("2").state == "reverted" and CANARY in world.in_force("ERRORS")


def test_the_users_git_set_up_plays_no_part(monkeypatch, project):
    home, ran = Path.home(), project / "ran"
    for hook in ("pre-commit", "commit-msg", "post-commit", "reference-transaction"):
        (home / "hooks").mkdir(exist_ok=True)
        (home / "hooks" / hook).write_text(f"#!/bin/sh\ntouch {ran}\nexit 1\n")
        (home / "hooks" / hook).chmod(0o755)
    settings = f"[core]\nhooksPath = {home}/hooks\n[commit]\ngpgSign = true\n[gpg]\nprogram = false\n"
    (home / ".gitconfig").write_text(f"{settings}[user]\nuseConfigOnly = true\n")
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("*.py\n")
    world = World(KNOWN)
    with monkeypatch.context() as inside_a_git_hook:
        for name in ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"):
            inside_a_git_hook.setenv(name, str(project / "theirs"))
        inside_a_git_hook.setenv("GIT_CONFIG_PARAMETERS", f"'core.hooksPath'='{home}/hooks'")
        patch_id = world.offer(HARMLESS)
        with Path(world.folder, ".git/config").open("a") as local:
            local.write(settings)
        assert world.repairer().apply(patch_id).state == "active"
    assert list(project.iterdir()) == [] and world.subjects() == ["Add own-tiny.py", "Try an edit"]


def test_a_lock_that_outlasts_its_killed_holder_for_a_moment_is_waited_for():
    world = World(KNOWN)
    patch_id = world.offer(HARMLESS)
    with Path(active.state_folder(world.folder), "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        threading.Timer(0.3, lock.close).start()
        assert world.repairer().apply(patch_id).state == "active"


def test_a_second_repair_is_turned_away_while_one_is_at_work(monkeypatch):
    monkeypatch.setattr(transaction, "LOCK_GRACE", 0.05)
    world, turned_away = World(KNOWN), []
    first, second = world.offer(HARMLESS), world.offer(Edit("MAX_AGE = 1000", "MAX_AGE = 3000"))

    def meanwhile(progress):
        with pytest.raises(CoachError, match="another repair"):
            world.repairer().apply(second)
        turned_away.append((progress.phase, world.in_force("MAX_AGE")))

    world.repairer(meanwhile).apply(first)
    assert turned_away[-3:] == [("commit", 1000), ("probe", 1000), ("done", 2000)]
    assert world.repairer().apply(second).state == "refused"


def test_a_clear_net_gain_outweighs_a_needless_hold():
    many = [
        twice(f"miss{number}", f"zap{letter}", f"zap{letter}: {CANARY}") for number, letter in enumerate("abcdefghijkl")
    ]
    unlucky = session("unlucky", ("pow a", f"pow: {CANARY}"), "pow b")
    patch = World(*many[:2], unlucky, *many[2:]).repairer(auto_repair=True).propose()
    assert patch.state == "active" and "unlucky" not in patch.chosen_on
    assert [shift.session for shift in patch.shifts if shift.outcome == "worse"] == ["unlucky"]


def test_a_mark_has_a_veto_whatever_the_gain():
    world = World(KNOWN, MISS, AGAIN)
    with Store.open(world.project.store_path) as store:
        set_mark(store, 5, "useful")
    patch = world.apply(Edit('r"command not found"', f'r"{CANARY}"'))
    assert patch.state == "reverted" and "against the mark on known step 3" in patch.why


def test_a_reference_scene_has_a_veto_though_no_session_shows_the_harm():
    world = World(session("quiet", "ls"), source=active.base_source("default"))
    patch = world.apply(Edit('kit.tests_verdict(failed) == "red"', 'kit.tests_verdict(failed) == "green"'))
    assert patch.state == "reverted" and "lets red tests run again" in patch.why and patch.shifts == ()
