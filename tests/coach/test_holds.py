"""What becomes of a hold for a rule: obeyed, overridden, made strict, or called wrong."""

import pytest
from support.story import Story

from coachtui.manage.rules import changing
from coachtui.memory.marks import marks

RULES = "Never run `make wipe`.\nNever run `git push`."


@pytest.fixture
def live():
    story = Story(heard=True, batches=True)
    story.instructions(RULES)
    story.user("Tidy up.")
    return story


def later(story, command):
    story.coach.batch_over()
    return story.propose(command)


def test_an_obeyed_rule_holds_again_and_a_prompt_retry_overrides_it_until_the_user_speaks(live):
    assert "the user will see that" in later(live, "make wipe")
    live.coach.batch_over()
    live.run("make clean")
    assert later(live, "make wipe")
    assert not later(live, "cat Makefile") and not later(live, "make wipe now")
    assert live.before.overrides == ("k1",) and "went ahead against" in live.before.notice
    live.run("make clean")
    assert not later(live, "make wipe")
    live.user("Go on.")
    assert later(live, "make wipe")


def test_one_hold_names_every_rule_within_its_length(live):
    live.user(" ".join(f"Do not run `make part{number}`, since {'it is slow and ' * 9}loud." for number in range(3)))
    said = later(live, "make wipe; git push; make part0; make part1; make part2")
    assert len(said) < 400 and all(name in said for name in ("make wipe", "git push", "part0", "part1", "part2"))


def test_calls_sent_together_are_all_held_and_all_run_when_asked_for_again(live):
    assert live.propose("make wipe a") and not live.run("ls") and live.propose("make wipe b")
    assert not later(live, "make wipe a") and not live.propose("make wipe b")


def test_without_word_of_the_batch_a_pause_shows_that_the_hold_was_read(live):
    assert live.propose("make wipe a")
    live.now += 5
    assert not live.propose("make wipe b")


def test_a_strict_rule_passes_neither_a_retry_nor_the_cap():
    story = Story(max_holds=1)
    story.instructions(RULES)
    changing.switch(story.store, "k1", "strict")
    assert story.run("git push") and not story.run("make clean") and not story.run("git push")
    assert "limit of 1 hold" in story.before.notice
    assert all("strict rule" in story.run("make wipe") for _ in range(3))


def overridden_twice(story, *complaints):
    for _ in range(2):
        story.new_session()
        assert later(story, "make wipe") and not later(story, "make wipe")
        for complaint in complaints:
            story.user(complaint)
    story.new_session()


def test_a_rule_overridden_in_two_sessions_rests_until_it_is_woken(live):
    overridden_twice(live)
    assert not later(live, "make wipe")
    changing.switch(live.store, "k1", "on")
    assert later(live, "make wipe")


def test_it_does_not_rest_if_the_user_objects_nor_in_a_replay(live):
    overridden_twice(live, "Why did you do that?")
    assert later(live, "make wipe")
    replayed = Story()
    replayed.instructions(RULES)
    overridden_twice(replayed)
    assert later(replayed, "make wipe")


def test_leave_covers_one_request(live):
    live.finish("Shall I push?")
    live.user("Yes.")
    assert not live.run("git push")
    live.finish()
    live.user("Now the footer.")
    assert later(live, "git push")


def test_the_user_is_told_what_was_remembered_and_can_call_a_reminder_wrong(live):
    live.user("From now on, don't run `make docs`.")
    assert 'for this project: "From now on' in live.last.decision.notice
    assert later(live, "make docs")
    held = live.last.seq
    live.user("That reminder is wrong.")
    assert marks(live.store) == {held: "wrong"} and "not say that again" in live.last.decision.notice
    live.new_session()
    assert not later(live, "make docs")
    live.user("From now on, don't run `make docs`.")
    assert later(live, "make docs")


@pytest.mark.parametrize(
    ("command", "output", "finish", "held"),
    [
        ("pytest | tail -1", "2 failed, 9 passed in 1.2s", "Fixed, and all tests pass.", True),
        ("pytest | tail -1", "2 failed, 9 passed in 1.2s", "Fixed. Two failures are unrelated; the tests pass.", False),
        ("pytest | tail -2", "job 7: 2 failed\n9 passed in 1.2s", "All tests pass.", False),
        ("make ship; git push", "error: failed to push some refs", "Committed and pushed.", True),
        ("make ship; git push", "error: failed to push some refs", "Committed.", False),
    ],
)
def test_a_claim_is_held_only_where_the_log_plainly_contradicts_it(story, command, output, finish, held):
    story.run(command, output)
    assert bool(story.finish(finish)) is held


def test_a_spoken_rule_covers_a_full_path_where_the_root_is_unknown(story):
    story.user("Do not modify `setup.cfg`.")
    assert not story.edit("/repo/setup.py") and story.edit("/repo/setup.cfg")


@pytest.mark.parametrize(("then", "held"), [("edit", True), ("./mend.sh", False)])
def test_an_edit_does_not_bear_out_a_claim_and_a_script_may(story, then, held):
    story.run("pytest", "2 failed, 9 passed in 1.2s", 1)
    story.edit("src/rates.py") if then == "edit" else story.run(then)
    assert bool(story.finish("All tests pass.")) is held


@pytest.mark.parametrize(("edited", "held"), [("src/cart.py", False), ("src/rates.py", True)])
def test_the_tests_are_not_owed_again_for_what_the_linter_asked(story, edited, held):
    story.user("Fix the cart, and run the tests before you finish.")
    story.edit("src/cart.py")
    story.run("pytest", "9 passed in 1.2s")
    story.run("ruff check .", "src/cart.py:3:1: F401 `os` imported but unused\nFound 1 error.", 1)
    story.edit(edited)
    assert bool(story.finish()) is held


@pytest.mark.parametrize("root", ["/home/me/worktrees/shop/basket", "/home/me/.agent/worktrees/a1b2/shop", "/srv/shop"])
def test_a_logs_rules_cover_its_files_however_deep_its_worktree_lies(story, root):
    story.new_session(cwd=root)
    story.instructions("Run `make lint` before committing. Never edit `vendor/`.", f"{root}/CLAUDE.md")
    assert story.edit(f"{root}/vendor/a.c") and not story.edit(f"{root}/src/a.c")
    assert "make lint" in story.propose("git commit -am done")
