"""What the person has had to ask for in more than one session."""

import pytest

from coachtui.events import UserMessage


def told_after(story, *messages):
    """Each message is a follow-up in a session of its own."""
    for message in messages:
        story.user("Fix the paging.")
        story.user(message)
        story.new_session()
    story.user("Fix the sorting.")
    brief = story.coach.brief()
    return brief.text.partition("\n")[2] if brief else ""


@pytest.mark.parametrize(
    ("first", "second", "quote"),
    [
        ("you forgot to update the docs", "Update the docs too, please", "update the docs"),
        ("commit and update @CHANGELOG.md", "and the changelog", "update @CHANGELOG.md"),
        ("can you add tests?", "Looks good. Also add a test for that", "add tests"),
        ("you forgot the changelog", "changelog entry too, please", "and the changelog"),
        ("rebuild", "build again", "build"),
        ("do it in a worktree", "no, work in a worktree", "in a worktree"),
        ("run the review loop before you commit", "did you run review-loop?", "run review-loop"),
        ("No backward compatibility.", "no need for backward compatibility", "No backward compatibility"),
        ("don't add comments", "Stop adding comments!", "don't add comments"),
    ],
)
def test_a_request_in_two_sessions_is_quoted(story, first, second, quote):
    said = told_after(story, first, second)
    assert quote.lower() in said.lower() and "2 sessions" in said and "commit" not in said


@pytest.mark.parametrize(
    "message",
    [
        "commit this",
        "ok, push it and open a PR",
        "run git push",
        "yes",
        "continue",
        "keep going",
        "no thanks",
        "it is still broken, fix it",
        "add a button",
        "and the tests fail",
        "do we have tests?",
        "don't change the tests yet",
        "don't worry about lint",
    ],
)
def test_approvals_tasks_and_small_talk_are_not(story, message):
    assert told_after(story, message, message, message) == ""


def test_other_things_are_other_requests(story):
    assert told_after(story, "update the header", "update the footer", "run the tests", "add tests") == ""


def test_one_session_is_not_enough_and_neither_is_its_task_or_a_plan(story):
    for _ in range(2):
        story.user("Update the dependencies.")
        story.tell(UserMessage("Steps:\n- update the docs", plan=True))
        story.new_session()
    story.user("Fix it.")
    story.user("bump the version")
    assert told_after(story, "bump the version") == "" and not story.entries("asked")


def test_sessions_are_counted_and_the_opposite_ends_it(story):
    assert "3 sessions" in told_after(story, *["bump the version"] * 3)
    assert told_after(story, "stop bumping the version") == ""
    assert told_after(story, "bump the version") == ""
