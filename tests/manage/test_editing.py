import pytest
from support.keeping import missing, only, play, project_store

from coachtui.coach.loop import Coach
from coachtui.errors import CoachError
from coachtui.events import Instructions, SessionInfo
from coachtui.manage import editing
from coachtui.places import project_at


@pytest.fixture
def store():
    with project_store() as store:
        yield store


def ran(command):
    return command, "", 0


def test_an_added_rule_is_enforced_in_every_session_and_keeps_its_reason(store):
    edit = editing.add(store, "Never run `terraform apply`. It needs a second pair of eyes.")
    assert edit.message.startswith("k1 is a rule")
    for session in ("a", "b"):
        (said,) = play(store, session, ran("terraform plan"), ran("terraform apply"))
        assert "The user said earlier" in said and "second pair of eyes" in said


def test_a_second_rule_leaves_the_first_standing(store):
    editing.add(store, "Never run `terraform apply`.")
    editing.add(store, "Do not edit anything under vendor/.")
    assert len(play(store, "a", ran("terraform apply"), ran("echo x > vendor/lib.c"))) == 2


def test_an_added_requirement_holds_a_finish(store):
    assert "is a requirement" in editing.add(store, "Always run `make lint` before you finish.").message
    (said,) = play(store, "a", "Tidy up.", ran("echo x > main.c"), None)
    assert "make lint" in said


@pytest.mark.parametrize(
    ("text", "about", "command", "other"),
    [
        ("`git push` starts a deployment.", (), "git push origin main", "git status"),
        ("The cluster is shared.", ("kubectl",), "kubectl get pods", "helm list"),
        ("`db/schema.sql` is large.", (), "cat db/schema.sql", "cat db/seed.sql"),
        ("The first target is slow.", ("path:build.mk",), "less build.mk", "less README.md"),
    ],
)
def test_a_note_is_said_once_when_its_subject_comes_up(store, text, about, command, other):
    assert "is a note: it is said once" in editing.add(store, text, about, root=project_at().root).message
    assert play(store, "a", ran(other)) == []
    (said,) = play(store, "b", ran(command), ran(command), ran(command))
    assert text in said


def test_a_note_about_nothing_admits_that_it_is_never_said(store):
    assert "never said" in editing.add(store, "The team meets on Mondays.").message


def test_editing_a_rule_changes_what_is_enforced_and_undo_changes_it_back(store):
    editing.add(store, "Never run `terraform apply`.")
    editing.edit(store, "k1", "Never run `terraform destroy`.")
    (said,) = play(store, "a", ran("terraform apply"), ran("terraform destroy"))
    assert "destroy" in said
    editing.undo(store)
    (said,) = play(store, "b", ran("terraform apply"), ran("terraform destroy"))
    assert "apply" in said


def test_an_edited_note_keeps_its_id_and_its_subject(store):
    editing.add(store, "The cluster is shared.", ["kubectl"])
    (entry,) = editing.edit(store, "k1", "The cluster is ours.").entries
    assert (entry.id, entry.entities) == ("k1", ("program:kubectl",))
    assert editing.add(store, "The cluster is shared.").entries[0].id == "k2"


def test_a_rule_from_a_file_is_edited_in_that_file(store):
    Coach(store, SessionInfo("a")).observe(Instructions("AGENTS.md", "Never run `terraform apply`."))
    with pytest.raises(CoachError, match=r"follows AGENTS\.md"):
        editing.edit(store, "k1", "Never run `terraform destroy`.")


@pytest.mark.parametrize("silence", [editing.mute, editing.retire])
def test_muting_and_retiring_silence_an_entry_until_undone(store, silence):
    editing.add(store, "Never run `terraform apply`.")
    silence(store, "K1")
    assert play(store, "a", ran("terraform apply")) == []
    editing.undo(store, "k1")
    assert len(play(store, "b", ran("terraform apply"))) == 1


def test_undo_keeps_what_was_learnt_since(store):
    play(store, "a", missing("frob"))
    editing.pin(store, only(store, "missing").id)
    play(store, "b", missing("frob"))
    (entry,) = editing.undo(store).entries
    assert (entry.pinned, entry.support) == (False, 2)
    with pytest.raises(CoachError, match="no edit to undo"):
        editing.undo(store)


@pytest.mark.parametrize("text", [" \n", "x" * 5000])
def test_an_empty_or_overlong_text_is_refused(store, text):
    with pytest.raises(CoachError, match="the text"):
        editing.add(store, text)
    assert store.bank.entries() == []
