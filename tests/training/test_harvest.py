import json

import pytest
from support.keeping import missing, recording
from support.mock_model import MockModel
from support.reviewing import MODEL
from support.story import Story

from coachtui.coach import loading
from coachtui.coach.advisers import waiting_adviser
from coachtui.coach.replay import replay
from coachtui.coach.setup import Setup
from coachtui.config import Config
from coachtui.evaluation.histories.generate import generate
from coachtui.manage import editing
from coachtui.memory.entry import Origin, SaveKnowledge, UpdateStatus
from coachtui.memory.marks import set_mark
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.training import harvest
from coachtui.training.examples import as_data, chat


@pytest.fixture
def story():
    """A second session, after one in which jq was missing."""
    story = Story()
    story.user("Sum the figures.")
    story.run(*missing("jq"))
    story.new_session()
    return story


def harvested(story, provider=None):
    return harvest.from_store("shop", story.store, provider or loading.shipped())


def last(story, provider=None):
    return harvested(story, provider).examples[-1]


def kept_text(example):
    return next(item.text for item in example.question.evidence if item.id == example.answer)


def written(story):
    return json.dumps([as_data(example) for example in harvested(story).examples])


def mute_gate():
    return loading.shipped()._replace(use=lambda step, recalled, memory: [])


def test_an_example_is_word_for_word_what_the_coach_sends(monkeypatch):
    sessions = [
        recording("one", "Sum the figures. Never edit anything under tests/.", missing("jq"), missing("yq")),
        recording("two", ("ls", "a.json", 0), ("jq . a.json | yq -P", "bash: jq: command not found", 127)),
    ]
    (example,) = [e for e in harvest.from_logs("shop", sessions, loading.shipped()).examples if e.session == "two"]
    with MockModel() as mock, Store.scratch() as store:
        mock.fallback = "none"
        monkeypatch.setenv("OPENAI_BASE_URL", mock.environment["OPENAI_BASE_URL"])
        adviser = waiting_adviser(Setup(gate_model=MODEL), Config(), Meter())
        for session in sessions:
            list(replay(store, session, adviser=adviser))
    assert chat(example.question) == mock.requests[-1]["messages"]
    assert len(example.question.evidence) == 2
    assert [kept_text(example)] == ["`jq` was not found"] and len(example.right) == 1


def test_a_failure_that_came_back_calls_for_its_entry_whatever_the_rules_said(story):
    story.run(*missing("jq"))
    assert last(story).rules == last(story).answer
    missed = last(story, mute_gate())
    assert (kept_text(missed), missed.rules, missed.basis) == ("`jq` was not found", "none", "hindsight")


def test_an_action_that_worked_calls_for_silence_even_if_it_was_held(story):
    assert story.run("jq --all", "3")
    example = last(story)
    assert example.answer == "none" != example.rules


def test_a_hold_that_was_obeyed_tells_nothing(story):
    assert story.propose("jq --all")
    assert harvested(story) == ([], 1, 0)


def test_a_useful_mark_answers_where_hindsight_cannot(story):
    story.propose("jq --all")
    set_mark(story.store, story.last.seq, "useful")
    assert (kept_text(last(story)), last(story).basis) == ("`jq` was not found", "mark")


def test_a_wrong_mark_overrules_hindsight_and_the_entry_is_not_shown_again(story):
    story.run(*missing("jq"))
    set_mark(story.store, story.last.seq - 1, "wrong")
    story.new_session()
    story.run(*missing("jq"))
    assert [(example.answer, example.basis) for example in harvested(story).examples] == [("none", "mark")]


def test_a_missed_mark_counts_only_if_an_entry_tells_of_the_failure():
    story = Story(provider=mute_gate())
    for output, code in (missing("jq")[1:], missing("jq")[1:], ("3", 0)):
        story.new_session()
        story.run("jq --all", output, code)
        set_mark(story.store, story.last.seq - 1, "missed")
    found = harvested(story)
    assert [(kept_text(example), example.basis) for example in found.examples] == [("`jq` was not found", "mark")]
    assert found.unused_marks == 2


def test_a_persons_note_is_shown_from_the_step_at_which_it_was_added(story):
    story.run("terraform plan", "No changes.")
    editing.add(story.store, "The staging state is shared.", about=["terraform"])
    story.propose("terraform apply")
    set_mark(story.store, story.last.seq, "useful")
    (example,) = harvested(story).examples
    assert (example.question.action, kept_text(example)) == ("$ terraform apply", "The staging state is shared.")


def test_a_models_entry_is_shown_and_status_never_is(story):
    story.user("Carry on.")
    fact = SaveKnowledge("fact", "slow", "make takes an hour", ("program:make",), {"by": "model"})
    with story.store.transaction():
        origin = Origin("model", story.last.seq, story.now, story.session, 1)
        story.store.bank.apply([fact, UpdateStatus("risk", "make the canary sing")], origin)
    story.user("The provider notes this heron as the request.")
    story.run("make", "done")
    assert (
        sum(
            word in entry.text
            for entry in story.entries("risk") + story.entries("request")
            for word in ("canary", "heron")
        )
        == 2
    )
    assert "takes an hour" in written(story)
    assert "canary" not in written(story) and "heron" not in written(story)


def test_what_was_forgotten_is_not_learnt_again(story):
    story.run(*missing("jq"))
    assert "was not found" in written(story)
    editing.forget(story.store, story.entries("missing")[0].id)
    for _ in range(2):
        story.new_session()
        story.run(*missing("jq"))
    assert "was not found" not in written(story)


def test_secrets_in_a_log_are_redacted():
    secret = "ghp_" + "a1B2c3D4e5" * 4
    step = f"GITHUB_TOKEN={secret} gh pr list", "bash: gh: command not found", 127
    sessions = [recording("one", step), recording("two", (f"echo {secret}", "", 0), step)]
    text = json.dumps([as_data(e) for e in harvest.from_logs("shop", sessions, loading.shipped()).examples])
    assert "gh pr list" in text and "echo" in text and secret[:12] not in text


def test_a_generated_history_is_answered_by_its_labels_and_not_by_the_rules(monkeypatch):
    monkeypatch.setattr(harvest, "HISTORY_TOKENS", 60_000)
    found = harvest.from_generator(0, mute_gate()).examples
    due = {(example.session, example.step): example for example in found if example.right}
    needs = {(s.session, s.need.last): s.need for s in generate(harvest.FIRST_SEED, 60_000).segments if s.need}
    assert due and due.keys() <= needs.keys() and len(due) < len(found)
    assert {(example.source, example.rules) for example in found} == {("synthetic", "none")}
