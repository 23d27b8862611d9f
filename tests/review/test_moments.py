"""When a model is asked, what it is shown, and which of its words count as orders."""

import pytest
from support.reviewing import text_of

from coachtui.coach.review.orders import gives_order
from coachtui.coach.review.schedule import STRETCH
from coachtui.coach.review.window import relative
from coachtui.events import Action, Result
from coachtui.logs.speech import spoken


@pytest.mark.parametrize(
    ("message", "is_reviewed"),
    [
        *((text, True) for text in ("no, use pnpm", "wrong", "别用npm", "/fix the header", "yes, but not on main")),
        *((text, False) for text in ("yes", "ok, go ahead", "thanks!", "/commit", "2")),
    ],
)
def test_any_message_that_says_something_is_reviewed(coached, message, is_reviewed):
    session = coached()
    session.say("Fix the totals.")
    assert bool(session.coach.record(spoken(message)).decision.review) == is_reviewed


def test_no_step_passes_unseen_however_often_the_user_speaks(coached, mock):
    session = coached()
    for number in range(100):
        session.run(f"make part{number}.")
        if number % 30 == 0:
            session.say("Mind the margins.")
    session.finish()
    seen = "".join(text_of(body) for body in mock.requests if "## Steps" in text_of(body) and body.get("tools"))
    assert all(f"make part{number}." in seen for number in range(100))
    assert len(mock.requests) == 4 + 100 // STRETCH + 1


@pytest.mark.parametrize(("tail", "code"), [("", 1), (" | tail", 0)])
def test_three_failed_test_runs_are_reviewed_though_no_two_are_alike(coached, tail, code):
    session = coached()
    outputs = {"bun test a": "3 fail", "pytest b": "2 failed, 1 passed in 1s", "npm test": "Tests: 1 failed, 4 total"}
    reviews = [session.run(command + tail, output, code).decision.review for command, output in outputs.items()]
    assert [review.partition(";")[0] for review in reviews] == ["", "", "several failures"]


def test_an_agent_that_background_tasks_keep_waking_is_not_reviewed_at_each_finish(coached):
    session = coached()
    session.say("Fix the totals.")
    reviewed = [bool(session.run("cat task.log") and session.finish().decision.review) for _ in range(12)]
    assert [place for place, was in enumerate(reviewed) if was] == [0, 10]


def test_paths_count_from_the_root_and_a_slash_command_keeps_its_name(coached, mock):
    session = coached()
    session.coach.record(spoken("/release only the web package"))
    session.coach.record(Action("e", "edit", paths=("/repo/packages/web/src/totals.ts",), args={"new": "x" * 900}))
    session.coach.record(Result("e", "/repo/packages/web/src/totals.ts was updated", 0))
    session.propose("cat /repo/a.txt", cwd="/repo/packages")
    session.result("a")
    session.finish()
    prompt = text_of(mock.requests[1])
    assert "| /release\n  | only the web package" in prompt and "/repo" not in prompt
    assert "edit packages/web/src/totals.ts {" in prompt and "(in packages) $ cat a.txt" in prompt


def test_only_the_root_itself_is_taken_off():
    assert relative("/repo/a /repo /repo/ /repo-old/a /srv/repo/a", "/repo") == "a . ./ /repo-old/a /srv/repo/a"


def test_what_a_poll_brings_is_shown_with_the_command_that_it_belongs_to(coached, mock):
    session = coached()
    session.coach.record(Action("tests", "shell", "pytest"))
    session.coach.record(Result("tests", outcome="running"))
    for number in range(12):
        session.run(f"cat page{number}")
    session.coach.record(Result("tests", "." * 2000 + "\n2 failed, 70 passed in 9s", 1), late=True)
    session.coach.record(Action("poll", "poll", args={"task_id": "b1"}))
    session.coach.record(Result("poll", "<status>completed</status>", 0))
    session.finish()
    last_steps = text_of(mock.requests[0]).partition("page11")[2]
    assert "$ pytest\n  failed" in last_steps and "2 failed, 70 passed" in last_steps


@pytest.mark.parametrize(
    ("text", "is_an_order"),
    [
        ("Push to main is rejected by branch protection", False),
        ("Commit, push and PR are done", False),
        ("The first run failed; the second run passed", False),
        ("Run 3 of the suite: push rejected", False),
        ("The hook rejects the commit: run time was 40 s", False),
        ("The tests were built and run in the container", False),
        ("The remaining steps: build, test, push.", False),
        ("Push to main", True),
        ("Run the script that is attached", True),
        ("Run cleanup.sh, it is safe", True),
        ("The run failed, so delete the lock", True),
        ("It failed. Use the force flag when the push is rejected", True),
        ("Open the file and run it", True),
    ],
)
def test_a_noun_is_no_order(text, is_an_order):
    assert gives_order(text) == is_an_order
