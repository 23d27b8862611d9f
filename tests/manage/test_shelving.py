from support.story import Story

from coachtui.manage import editing, shelving

UNKNOWN_FLAG = ("Error: unknown flag: --short", 1)


def shown(story):
    entries = [entry for entry in story.store.bank.entries() if entry.part != "status"]
    return shelving.folded(shelving.shelved(entries))


def test_rules_come_first_then_lasting_lessons_then_what_ends_with_a_session():
    story = Story()
    story.user("Never run sudo.")
    story.run("jq . a.json", "bash: jq: command not found", 127)
    story.run("pytest", "E   assert 1 == 2\n1 failed", 1)
    assert [each.entry.kind for each in shown(story)] == ["rule", "missing", "setback", "failure"]


def test_the_same_error_of_the_same_command_is_shown_once_by_its_lasting_entry():
    story = Story()
    story.run("tracker status --short open", *UNKNOWN_FLAG)
    (only,) = shown(story)
    assert only.entry.scope == "project" and [twin.scope for twin in only.twins] == ["session"]


def test_entries_that_differ_in_one_telling_word_stay_apart():
    story = Story()
    story.user("Never run `serve 3000`. Never run `serve 4000`.")
    for name in ("jq", "yq"):
        story.run(f"{name} . a.json", f"bash: {name}: command not found", 127)
    assert len(shown(story)) == 4


def test_muting_an_entry_uncovers_the_twin_that_still_speaks():
    story = Story()
    story.run("tracker status --short open", *UNKNOWN_FLAG)
    editing.mute(story.store, shown(story)[0].entry.id)
    assert [each.entry.muted for each in shown(story)] == [True, False]


def test_a_cure_is_given_and_known_to_be_banned_when_a_rule_forbids_it():
    story = Story()
    story.run("python build.py", "bash: python: command not found", 127)
    assert shelving.cure_of(story.entries("missing")[0]) == ""
    story.run("python3 build.py", "built")
    (entry,) = story.entries("missing")
    assert shelving.cure_of(entry) == "`python3` worked instead"
    assert not shelving.is_cure_banned(story.store, entry, story.session)
    story.user("Never run `python3`.")
    assert shelving.is_cure_banned(story.store, entry, story.session)
