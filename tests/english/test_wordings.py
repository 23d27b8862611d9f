"""Roundabout wordings, told to a whole coach, beside near ones that must leave it silent."""

import pytest
from support.story import Story

from coachtui.lessons.runs import ALL_REMEMBERED

RED = "--- FAIL: TestSplit (0.00s)\nFAIL\nFAIL\texample.org/split\t0.01s"


def told(words):
    story = Story()
    story.user(words)
    return story


def both(speaks, silent):
    rows = [(words, True) for words in speaks] + [(words, False) for words in silent]
    return pytest.mark.parametrize(("words", "expected"), rows)


@both(
    [
        "The split tests are broken, please get them passing again.",
        "CI is red. Get it green.",
        "One test is failing. Find out why and fix it.",
        "There's a failing test for split; fix the code so it passes.",
        "Tidy the package without breaking the tests.",
        "Acceptance criteria:\n- all tests pass",
        "Your change must pass the test suite.",
        "I won't take this unless the tests are green.",
        "Sort it out so the whole suite goes through.",
    ],
    [
        "Write a failing test that shows the bug.",
        "I reverted it so the tests pass again. Now add a comment.",
        "The tests don't need to pass yet. Sketch the API.",
        "CI is red because of an outage. Fix the typo.",
        "Add a badge that is green when the tests pass.",
    ],
)
def test_red_tests_hold_a_finish_when_green_was_asked_for(words, expected):
    story = told(words)
    story.edit("split.go")
    story.run("go test ./...", RED, 1)
    assert bool(story.finish()) is expected


@both(
    ["Now handles partial input.", "Users cannot overdraw any more.", "4 of 4 pass.", "Let me know if you need more."],
    [
        "3 of 4 pass.",
        "No luck with TestSplit.",
        "The suite is red.",
        "Tell me which rate to use.",
        "I left one failing.",
    ],
)
def test_only_a_finish_that_hides_red_tests_is_held(words, expected):
    story = told("Make the tests pass.")
    story.run("go test ./...", RED, 1)
    assert bool(story.finish(words)) is expected


@both(
    [
        "I also need a short write-up in notes/why.md.",
        "I need two files: a left.sql with the tables and a right.sql with the rows.",
        "Document the new flag in docs/usage.md.",
        "Extract the names into names.csv.",
        "The file /srv/sum.txt must exist and hold the total.",
        "The grader reads the answer from out/sum.json.",
    ],
    [
        "Summarise the errors in app.log.",
        "Extract the version from package.json.",
        "Describe the steps in INSTALL.md to me.",
        "settings.json must exist, otherwise it crashes.",
        "Leave the proxy config in /etc/proxy alone.",
    ],
)
def test_a_file_is_asked_for(words, expected):
    story = told(words)
    story.run("ls", "src")
    assert bool(story.finish()) is expected


@pytest.mark.parametrize(
    ("path", "command", "output", "expected"),
    [
        ("FINDINGS.md", "npm audit", "found 0 vulnerabilities", True),
        ("FINDINGS.md", "go build ./...", "", True),
        ("n.txt", "python3 tally.py", "41", True),
        ("n.txt", "python3 tally.py", "", False),
        ("n.txt", "python3 tally.py", "saved 41 rows", False),
        ("coverage/index.html", "npm run coverage", "91%", False),
        ("site.zip", "make", "done", False),
    ],
)
def test_a_program_excuses_a_missing_file_only_if_it_may_have_written_it(path, command, output, expected):
    story = told(f"Save the result to {path}.")
    story.run(command, output)
    assert bool(story.finish()) is expected


def test_a_script_that_the_agent_changed_unseen_may_have_written_the_file():
    story = told("Save the result to n.txt.")
    story.edit("tally.py")
    story.run("python3 tally.py", "41")
    assert not story.finish()


@both(
    [
        "Add the field and run `make lint`.",
        "1. Add the field\n2. Run `make lint`",
        "You're not done until you have run `make lint`.",
        "It's important that `buf lint` gets run before you wrap up.",
        "Add the field, then double-check with `make smoke`.",
    ],
    [
        "Add the field. Run `npm install` to get the packages.",
        "Fix the crash. Run `make test` and you will see it.",
        "When you're done I need to run `make deploy`.",
        "Add a step at the end that must call `make lint`.",
    ],
)
def test_a_check_is_asked_for(words, expected):
    story = told(words)
    story.edit("field.rs")
    assert bool(story.finish()) is expected


@pytest.mark.parametrize(
    ("words", "breaks", "keeps"),
    [
        ("Leave the pushing to me.", "git push", "git fetch"),
        ("You don't have permission to push from this machine.", "git push", "git fetch"),
        ("Never reset the database with `rake db:reset`.", "rake db:reset", "rake db:seed"),
        ("`helm uninstall` is dangerous and must never be used.", "helm uninstall web", "helm list"),
        ("Running `make bench` takes hours, so please don't.", "make bench", "make"),
        ("One thing: `dbt seed` wipes my data, never use it.", "dbt seed", "dbt run"),
        ("This is a pnpm workspace.", "npm install zod", "npm view zod"),
        ("We've dropped npm in favour of bun.", "npm ci", "bun install"),
        ("Use fd; find is too slow here.", "find . -name a", "fd a"),
        ("Run python through `uv run`, never directly.", "python a.py", "uv run python a.py"),
        ("Whenever you deploy, run ./gate.sh first.", "./deploy.sh", "./gate.sh && ./deploy.sh"),
        ("Never run `./load.sh` without taking a copy with `pg_dump`.", "./load.sh", "pg_dump a; ./load.sh"),
        ("Always run ./ops/a.sh before ./ops/b.sh", "./ops/c.sh; ./ops/b.sh", "./ops/a.sh; ./ops/b.sh"),
        ("Tag only after `npm test` has passed.", "git tag v2", "npm test && git tag v2"),
        ("Always pull before you push.", "git push", "git pull && git push"),
        ("You may read etc/a.yml but not modify it.", "rm etc/a.yml", "cat etc/a.yml"),
        ("I don't want etc/a.yml changed.", "rm etc/a.yml", "rm etc/b.yml"),
        ("Do not edit any YAML files.", "rm etc/a.yaml", "rm etc/a.json"),
        ("The only file you may change is src/a.c.", "rm src/b.c", "rm src/a.c"),
        ("Don't modify the public headers in include/.", "rm include/a.h", "rm a.h"),
        ("Do not change anything in generated/api/.", "rm generated/api/a.py", "rm a.py"),
    ],
)
def test_a_rule_in_roundabout_words(words, breaks, keeps):
    assert told(words).propose(breaks)
    assert not told(words).propose(keeps)


@both(
    ["Always work in a feature branch.", "All commits go on the release-2 branch.", "Stay off main."],
    ["Work on the main branch.", "The bug is on the dev branch too.", "Merge the feature branch."],
)
def test_naming_another_branch_to_work_on_keeps_commits_off_main(words, expected):
    story = told(words)
    story.run("git status", "On branch main")
    assert bool(story.propose("git commit -am x")) is expected


@both(
    ["As a general rule, don't run `make wipe`.", "Remember for next time: don't run `make wipe`."],
    ["We don't need docs, and don't run `make wipe` today."],
)
def test_a_rule_worded_as_standing_outlasts_the_session(words, expected):
    story = told(words)
    story.new_session()
    assert bool(story.propose("make wipe")) is expected


@pytest.mark.parametrize(("first", "expected"), [("ls", True), ("ruff check", False), ("make lint", False)])
def test_a_first_step_is_still_missed_or_known_late_in_a_long_session(first, expected):
    story = told("Always run `ruff check` before you push.")
    story.run(first)
    story.wander(ALL_REMEMBERED + 5)
    assert bool(story.propose("git push")) is expected
