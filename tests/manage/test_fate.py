import pytest
from support.story import Story

from coachtui.coach import loading
from coachtui.manage.fate import fate_of


def fate(story, record=None, provider=None):
    return fate_of(story.store, record or story.last, provider or loading.shipped())


@pytest.mark.parametrize(
    ("command", "output", "code", "said"),
    [
        ("pytest", "E   assert 1 == 2\n1 failed", 1, "Kept for this session only: it reads as a fault in the code"),
        ("curl -f example.org", "curl: (22) error: 503 try again", 22, "Not stored: it reads as trouble that passes"),
        ("tracker show 7", "Error: the flux is low", 1, "Kept for this session only: the coach does not know this"),
        ("grep needle a.txt", "", 1, "Not stored: the coach read exit 1 here as an answer"),
    ],
)
def test_a_failure_that_left_no_lasting_lesson_has_its_reason(command, output, code, said):
    story = Story()
    story.run(command, output, code)
    assert fate(story).why_not.startswith(said)


def test_what_was_stopped_is_no_failure():
    story = Story()
    story.run("make", "Declined.", None, "refused")
    assert "did not run" in fate(story).why_not


def test_a_lesson_or_a_success_needs_no_excuse():
    story = Story()
    story.run("ls", "a.json")
    assert fate(story) == ([], "", "")
    story.run("jq . a.json", "bash: jq: command not found", 127)
    assert fate(story) == (story.entries("missing"), "", "bash: jq: command not found")


def test_a_failure_that_became_a_lesson_later_names_it():
    story = Story()
    story.run("tracker sync", "Error: the flux is low", 1)
    first = story.last
    story.new_session()
    story.run("tracker sync", "Error: the flux is low", 1)
    assert fate(story, first).why_not.endswith(f"Later steps made one of this error: {story.entries('refusal')[0].id}.")


@pytest.mark.parametrize("diagnose", [None, lambda: "another signature", lambda step: "another vocabulary"])
def test_a_provider_that_gives_no_reason_has_none_put_in_its_mouth(diagnose):
    story = Story()
    story.run("pytest", "E   assert 1 == 2\n1 failed", 1)
    assert "gives no reason" in fate(story, provider=loading.shipped()._replace(diagnose=diagnose)).why_not
