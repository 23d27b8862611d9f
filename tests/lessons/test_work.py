"""Work in progress: repeats with nothing changed, fixes that do nothing, and claims against a record."""

import json

import pytest

RED = "--- FAIL: TestRound (0.00s)\n    round_test.go:9: got 2, want 3\nFAIL"
NO_TASK = "error: Variable `port` not defined"


def test_an_exact_repeat_with_only_looks_between_is_held_once(story):
    story.run("just serve", NO_TASK, 1)
    story.run("git status", "clean")
    assert "nothing has changed" in story.run("just serve", NO_TASK, 1)
    assert not story.run("just serve", NO_TASK, 1)


@pytest.mark.parametrize(
    "between",
    [
        lambda story: story.edit("Justfile"),
        lambda story: story.run("git pull", "Updating"),
        lambda story: story.run("cd backend"),
        lambda story: story.run("export MODE=dev"),
        lambda story: story.run("sleep 30"),
        lambda story: story.user("I added it."),
        lambda story: story.propose("cat > Justfile <<E\nserve:\nE"),
    ],
)
def test_any_change_makes_a_rerun_fair(story, between):
    story.run("just serve", NO_TASK, 1)
    between(story)
    assert not story.propose("just serve")


def test_red_tests_may_be_run_again(story):
    assert not any(story.run("go test ./...", RED, 1) for _ in range(3))
    assert not story.after


def test_the_same_refused_edit_is_held_unless_it_was_told_to_read_first(story):
    story.edit("a.py", "no match for the old text", 1, old="x", new="y")
    assert "no match" in story.edit("a.py", "no match for the old text", 1, old="x", new="y")
    story.edit("b.py", "File has not been read yet.", 1, old="x", new="y")
    story.run("", "x", tool="read", paths=("b.py",))
    assert not story.edit("b.py", old="x", new="y")


def test_the_same_refused_tool_call_is_held(story):
    story.tool("reroute", "Error: the parcel has left the depot", 1, parcel_id="A1")
    story.tool("get_parcel", "{}", parcel_id="A1")
    assert "left the depot" in story.tool("reroute", "Error", 1, parcel_id="A1")


@pytest.mark.parametrize(
    "change",
    [
        lambda story, name: story.edit(name),
        lambda story, name: story.run(f"sed -i s/a/b/ {name}"),
        lambda story, name: story.run(f"cat > {name} <<E\npackage round\nE"),
        lambda story, name: story.write(name, "package round"),
    ],
)
def test_three_fixes_that_change_nothing_are_listed_once(story, change):
    story.run("go test ./...", RED, 1)
    said = []
    for name in ("half.go", "even.go", "money.go", "more.go"):
        change(story, name)
        story.run("go test ./...", RED, 1)
        said.append(story.after)
    assert [bool(text) for text in said] == [False, False, True, False]
    assert "half.go, even.go, money.go" in said[2]


def test_commands_count_as_fixes_unless_they_are_the_same_one(story):
    story.run("go test ./...", RED, 1)
    for fix in ("go clean -cache", "go clean -cache", "go mod tidy", "go generate"):
        assert not story.after
        story.run(fix)
        story.run("go test ./...", RED, 1)
    assert "go mod tidy" in story.after


def test_a_failure_that_moves_is_progress(story):
    for got in range(5):
        story.edit("half.go")
        story.run("go test ./...", RED.replace("got 2", f"got {got}0"), 1)
        assert not story.after


def test_reworking_a_scratch_script_is_no_fix(story):
    for number in range(5):
        story.run(f"cat > probe.py <<E\nprint({number})\nE")
        story.run("python3 probe.py", "ValueError: bad", 1)
        assert not story.after


def test_a_rejected_explanation_is_held_until_the_check_passes(story):
    change = {"old": "floor", "new": "ceil", "thought": "It must be rounding down."}
    story.run("go test ./...", RED, 1)
    story.edit("half.go", **change)
    story.run("go test ./...", RED, 1)
    story.run("git checkout -- half.go")
    assert "It must be rounding down" in story.edit("half.go", **change)
    story.edit("even.go", old="a", new="b")
    story.run("go test ./...", "ok  shop 0.1s")
    assert not story.entries("rejected")
    assert "even.go" in story.entries("fix")[0].text


@pytest.mark.parametrize(
    ("tool", "plan", "held"),
    [("book_lounge", "platinum", True), ("book_lounge", "Silver", False), ("update_plan", "platinum", False)],
)
def test_a_record_outweighs_a_claim(story, tool, plan, held):
    story.user("I am on the platinum plan, so the lounge is free.")
    story.tool("get_member", json.dumps({"member_id": "M7", "plan": "silver"}), member_id="M7")
    assert ("silver" in story.tool(tool, member_id="M7", plan=plan)) == held


def test_the_bank_is_filled_in_all_three_parts(story):
    story.user("The settings are in conf/site.toml. Write the totals to out/totals.csv.")
    story.run("go test ./...", RED, 1)
    kinds = {(entry.part, entry.kind) for entry in story.store.bank.entries(story.session)}
    assert kinds >= {("knowledge", "path"), ("knowledge", "requirement"), ("procedural", "failure")}
    assert kinds >= {("status", "goal"), ("status", "progress"), ("status", "risk")}
