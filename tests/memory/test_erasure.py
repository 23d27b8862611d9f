import subprocess

import pytest
from support.commands import coachtui, learn_grounds_for_a_patch
from support.keeping import missing, on_disk, only, play, project_store

from coachtui.coach.live import LiveCoach
from coachtui.coach.loop import Coach
from coachtui.events import Action, SessionInfo, UserMessage
from coachtui.manage import editing
from coachtui.memory import erasure
from coachtui.memory.scrub import Scrubber
from coachtui.memory.store import Store
from coachtui.places import project_at

CANARY = "quokkafeather"
RULE = f"From now on never run `terraform apply`, because {CANARY} pays for every machine that it starts up anywhere."
APPLY = ("terraform apply", "", 0)


@pytest.fixture
def store():
    """With a second connection open, as `watch` has: so closing ours would not clear the WAL."""
    with project_store() as store, project_store() as watcher:
        watcher.bank.entries()
        yield store
        assert store._db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        for session in store.journal.sessions():
            assert list(watcher.journal.records(session.info.id))


def test_a_forgotten_rule_leaves_no_copy_and_is_not_learnt_again(store):
    (said,) = play(store, "a", f"{RULE}\nNow fix the build.", APPLY)
    play(store, "b", ("cat hook.log", said, 0), APPLY)
    assert on_disk(CANARY)
    editing.forget(store, only(store, "rule").id)
    assert on_disk(CANARY) == []
    assert "Now fix the build." in next(store.journal.records("a")).event.text
    assert play(store, "c", RULE, APPLY) == []


@pytest.mark.parametrize(
    "message",
    [
        f"Look at the build first, then at all of the rest. Never run `{CANARY} --now` in this repo, whatever else.",
        f"Never:\n- run `{CANARY} sync`\n",
        f"**Never** run `{CANARY}`\nin this repo.",
        f"Früher ging das. Never run `{CANARY}` – größer wird’s nicht.",
    ],
)
def test_cut_and_reformatted_copies_go_too(store, message):
    play(store, "a", message)
    editing.forget(store, only(store, "rule").id)
    assert on_disk(CANARY) == []


def test_every_revision_of_a_note_goes(store):
    for number in range(200):
        editing.add(store, f"Machine {number} is in the cellar.")
    note = editing.add(store, f"The cluster belongs to {CANARY}.", ["kubectl"]).entries[0]
    play(store, "a", ("kubectl get pods", "", 0))
    editing.edit(store, note.id, "The cluster is shared.")
    editing.forget(store, note.id)
    assert on_disk(CANARY) == []
    assert len(store.bank.search("cellar", limit=500)) == 200


def test_a_forgotten_failure_takes_its_error_line_along(store):
    refused = ("mount /mnt/a", f"working\n\x1b[31mmount\x1b[0m: permission denied by {CANARY} on port 17", 1)
    play(store, "a", missing("frob"), refused, ("ls", "", 0), refused)
    editing.forget(store, only(store, "refusal").id)
    assert on_disk(CANARY) == []
    assert only(store, "missing").quote == "bash: frob: command not found"


def test_a_deleted_session_leaves_nothing_and_others_stay(store):
    play(store, "a", missing("frob"))
    script = (f"echo '{CANARY} now' > go.sh", "", 0)
    play(store, "b", RULE, script, ("sh go.sh", "", 0), missing(CANARY), missing("frob"), (f"frab {CANARY}", "", 0))
    play(store, "b/helper", (f"echo {CANARY}", CANARY, 0))
    assert len(play(store, "c", APPLY)) == 1
    deleted = erasure.delete_sessions(store, ["b"])
    assert on_disk(CANARY) == []
    assert deleted.sessions == ("b", "b/helper") and len(deleted.erased) == 2
    assert [session.info.id for session in store.journal.sessions()] == ["a", "c"]
    assert len(play(store, "d", missing("frob"), APPLY)) == 1


def test_rules_from_a_file_survive_the_session_that_first_read_them(store, project):
    (project / "AGENTS.md").write_text("Never run `terraform apply`.")
    for session in ("a", "b"):
        coach = LiveCoach(store, project_at(), SessionInfo(session, cwd=str(project)))
        assert coach.observe(Action("1", "shell", "terraform apply"))
        erasure.delete_sessions(store, [session])


def test_a_reader_that_keeps_old_pages_alive_is_reported(store):
    editing.add(store, f"The cluster belongs to {CANARY}.")
    with Store.open(store.path, wait=0) as hasty, project_store() as reader:
        reader._db.execute("BEGIN")
        reader.bank.entries()
        with pytest.raises(erasure.NotWiped, match="sessions prune"):
            editing.forget(hasty, "k1")
        reader._db.rollback()
        erasure.wipe(hasty)
    assert on_disk(CANARY) == []


@pytest.mark.parametrize("text", ["ImportError: no such name 'b'", "ImportError: no such name 'apple'", "ImportError"])
def test_text_that_only_begins_alike_is_left_alone(text):
    assert Scrubber(["ImportError: no such name 'a'"]).text(text) == text


@pytest.mark.parametrize("how", ["forget", "delete"])
def test_an_erased_entrys_line_leaves_the_briefs_and_the_others_stay(store, how):
    for session, program in (("a", CANARY), ("b", CANARY), ("c", "frob"), ("d", "frob")):
        play(store, session, missing(program))
    coach = Coach(store, SessionInfo("later", cwd=project_at().root), seconds=30)
    coach.observe(UserMessage("Go on."))
    brief = coach.brief()
    (gone,) = [id for id in brief.cites if CANARY in store.bank.get(id).text]
    if how == "forget":
        editing.forget(store, gone)
    else:
        erasure.delete_sessions(store, ["a", "b"])
    kept = next(store.journal.records("later")).decision.brief
    assert CANARY in brief.text and CANARY not in kept.text and "frob" in kept.text and kept.cites == brief.cites


def test_erasing_says_that_patches_keep_their_words_and_how_to_remove_them():
    learn_grounds_for_a_patch()
    assert "patch" not in coachtui("memory", "forget", "--yes", note("Unrelated words.")).out
    coachtui("patch", "propose")
    coachtui("patch", "apply", "--yes")
    advice = coachtui("memory", "forget", "--yes", note("Other words.")).out.partition("again. ")[2].strip()
    assert advice in coachtui("memory", "forget", "--yes", "--json", note("Yet other words.")).err
    sessions = [session["id"] for session in coachtui("sessions", "list", "--json").records]
    assert advice in coachtui("sessions", "delete", "--yes", *sessions).out
    assert on_disk("in your PATH")
    subprocess.run(advice.partition("run: ")[2], shell=True, check=True)
    assert on_disk("in your PATH") == [] and coachtui("patch", "log", "--json").records == []


def note(text):
    with project_store() as store:
        return editing.add(store, text).entries[0].id
