"""What is kept in the process, to spare reading it again, must never outlive what the store says."""

from support.story import Story

from coachtui.lessons.view import Memory
from coachtui.memory.entry import Origin, Revise, SaveKnowledge
from coachtui.memory.store import Store
from coachtui.steps.step import Step

ORIGIN = Origin("provider", 1, 100.0)
NOTE = SaveKnowledge("note", "key", "first", ("program:jq",), {"names": ["jq"]})


def memory_of(story):
    last = story.last
    return Memory(story.store, Step(last.seq, last.session, last.number, last.at, last.event))


def test_a_step_that_was_taken_back_leaves_its_place_to_another():
    story, seen = Story(), []
    for command in ("make one", "make two"):
        with story.store.trial():
            story.now = 100.0
            story.run(command)
            step = memory_of(story).step(story.last.seq)
            seen.append((step.seq, step.action.command, step.command.calls[0].args))
    assert seen == [(2, "make one", ("one",)), (2, "make two", ("two",))]


def test_each_step_sees_what_another_process_has_written(tmp_path):
    path = str(tmp_path / "store.db")
    with Store.open(path) as ours, Store.open(path) as theirs:
        story = Story(ours)

        def seen():
            story.run("ls")
            memory = memory_of(story)
            found = (*memory.entries("note"), *memory.at_hand("note", ["program:jq"]))
            return len(memory.history("program:ls")), [entry.text for entry in found]

        assert seen() == (1, [])
        (entry,) = theirs.bank.apply([NOTE], ORIGIN)
        assert seen() == (2, ["first", "first"])
        theirs.bank.apply([Revise(entry.id, "second")], ORIGIN)
        assert seen() == (3, ["second", "second"])


def test_changing_an_entry_that_was_read_changes_no_later_reading():
    with Store.scratch() as store:
        (entry,) = store.bank.apply([NOTE], ORIGIN)
        store.bank.get(entry.id).data["names"].append("yq")
        assert store.bank.get(entry.id).data == {"names": ["jq"]}


def test_an_entry_is_at_hand_for_as_many_steps_as_are_asked_for():
    story = Story()
    story.run("jq .", "bash: jq: command not found", 127)
    story.wander(25)
    memory = memory_of(story)
    assert [len(memory.at_hand("missing", [], steps)) for steps in (4, 24, 25)] == [0, 0, 1]
    assert memory.at_hand("missing", ["program:jq"])
