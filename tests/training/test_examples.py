import json

import pytest
from support.training import example

from coachtui.errors import CoachError
from coachtui.training import drawing, examples, scores
from coachtui.training.split import split


def test_the_last_projects_of_each_source_are_held_back_whole():
    found = [
        example(f"{source}-{project}{session}", source=source, project=project, session=session)
        for source in examples.SOURCES
        for project in "abcd"
        for session in "12"
    ]
    parts = split(found, 0.25)
    assert {(e.source, e.project) for e in parts.held_back} == {("real", "d"), ("synthetic", "d")}
    assert (len(parts.training), len(parts.held_back)) == (12, 4)


@pytest.mark.parametrize("share", [0.01, 0.99])
def test_one_project_is_split_by_session_and_a_sub_agent_goes_with_its_parent(share):
    parts = split([example(session, session=session) for session in ("a", "b", "b/helper", "a/helper")], share)
    assert [e.session for e in parts.training] == ["a", "a/helper"]
    assert [e.session for e in parts.held_back] == ["b", "b/helper"]


def test_a_held_back_question_is_not_trained_on_under_other_ids():
    held = example("jq", due=True, project="blog")
    copy, _ = drawing.for_training([held._replace(project="shop"), example()], 2, 0)
    assert copy.question != held.question
    assert split([copy, example("yq"), held], 0.5) == ([example("yq")], [held], 1)


@pytest.mark.parametrize(("second", "words"), [("s", "one session"), ("t", "nothing is left")])
def test_too_little_to_split(second, words):
    with pytest.raises(CoachError, match=words):
        split([example(), example(session=second)], 0.25)


def test_rare_reminders_are_drawn_again_under_new_ids_and_marks_come_first():
    found = [example("jq", due=True), *(example(f"p{n}") for n in range(100)), example("marked", basis="mark")]
    drawn = drawing.for_training(found, 30, seed=1)
    due = [e for e in drawn if e.right]
    assert len(due) == 10 and len({e.answer for e in due}) > 5
    assert all(e.question.evidence[1][:2] == (e.answer, "`jq` was not found") for e in due)
    assert len({e.question.action for e in drawn}) == 21 and drawn[1].basis == "mark"
    assert drawn == drawing.for_training(found, 30, seed=1) != drawing.for_training(found, 30, seed=2)


def test_silence_alone_is_not_trained_on():
    with pytest.raises(CoachError, match="calls for a reminder"):
        drawing.for_training([example()], 4, 0)


def test_a_sample_for_scoring_keeps_every_reminder():
    found = [example(f"p{n}", due=n < 5, source=source) for source in examples.SOURCES for n in range(20)]
    chosen = drawing.for_scoring(found, 3, 0)
    assert [sum(not e.right and e.source == source for e in chosen) for source in examples.SOURCES] == [3, 3]
    assert sum(bool(e.right) for e in chosen) == 10
    assert len(drawing.for_scoring(found, None, 0)) == 40


REPLIES = [
    ("k2", True, 1),
    ("none", False, 1),
    ("none", True, -1),
    ("k1", True, -1),
    ("k2", False, -1),
    ("k9", True, -1),
    ("", False, -1),
    ("Stay silent.", False, -1),
]


@pytest.mark.parametrize(("reply", "due", "reward"), REPLIES)
def test_only_a_right_silence_or_a_right_reminder_is_rewarded(reply, due, reward):
    assert scores.reward(reply, example(due=due)) == reward


def test_a_reply_that_cannot_be_used_is_no_silence():
    assert scores.total((reply, example(due=due)) for reply, due, _ in REPLIES) == scores.Scores(
        due=4, right=1, wrong_id=1, silences=4, silent=1, false_triggers=1, malformed=3, reward=-0.5
    )


def test_examples_are_read_as_they_were_written():
    found = [example("größe", due=True), example()]
    examples.write(".", examples.TRAINING, found)
    assert examples.read(".", examples.TRAINING) == found


@pytest.mark.parametrize(
    "change", [{"right": ["k7"]}, {"right": "k2"}, {"question": {}}, {"rules": 3}, {"source": []}, None]
)
def test_a_bad_line_is_named(project, change):
    good = examples.as_data(example())
    (project / examples.TRAINING).write_text(f"{json.dumps(good)}\n\n{json.dumps(change and good | change)}\n")
    with pytest.raises(CoachError, match=r"training\.jsonl, line 3: not an example"):
        examples.read(".", examples.TRAINING)
