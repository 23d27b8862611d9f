"""Everyday words that look like an order and are none, or that take one back, each beside a case that does hold."""

import pytest
from support.story import Story

from coachtui.english.reading import read_words

RED = "FAILED tests/test_rates.py::test_vat - assert 1 == 2\n1 failed, 3 passed in 0.1s"


def keys(text, **options):
    words = read_words(text, **options)
    return [found.key for found in words.rules + words.requirements]


def under(instructions, *messages):
    story = Story()
    story.instructions(instructions)
    for message in messages:
        story.user(message)
    return story


@pytest.mark.parametrize(
    "text",
    [
        # The file is where something comes from
        "Summarise the points in NOTES.md",
        "List the risks in docs/plan.md.",
        "Give me the headings in GUIDE.md",
        "Generate a client for the service in api.yaml.",
        "Create a plot from the figures in results.csv.",
        "Write a Dockerfile as described in docs/ops.md",
        "Draft the announcement following the outline in outline.md",
        "Write the module according to DESIGN.md",
        "Create a link to docs/faq.md from the footer.",
        "Put the words in terms.txt in alphabetical order.",
        "Print out the rows in a.csv. Output the rows in b.csv as a table.",
        "Save the window size to prefs.json on exit.",
        # It is no file
        "Create an endpoint at /api/v2/carts",
        "Redirect guests to /account/login",
        "Create a branch called release/3.1",
    ],
)
def test_a_file_that_is_only_mentioned_is_not_asked_for(text):
    assert keys(text) == []


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("Summarise your findings in NOTES.md", "NOTES.md"),
        ("Find the leaks and list them in leaks.md.", "leaks.md"),
        ("Summarise the changes in SUMMARY.md", "SUMMARY.md"),
        ("Write a report on the outage in docs/report.md.", "docs/report.md"),
        ("Write a description of the bug in a file called a.md.", "a.md"),
        ("Document the limits of the cache in docs/cache.md.", "docs/cache.md"),
        ("Save the total of the column in n.txt.", "n.txt"),
    ],
)
def test_a_file_for_something_new_is_asked_for(text, path):
    assert keys(text) == [f"file:{path}"]


@pytest.mark.parametrize(
    "text",
    [
        "Stop docker compose and bring it up again.",
        "Stop the watcher (`npm run watch`).",
        "The script must:\n- never use sudo\n- save the result to out.json",
        "Build a tool that does the following:\n- Save the history to history.json",
        "Add these rules to the handbook:\n- never use npm",
        "What I did:\n- create a file a.txt",
        "Translate to French: Do not run npm install.",
        "Fix it so that it works without running `make init`.",
        "Avoid curl and use the requests library.",
        "Never touch ids.json. Well, that is obsolete. Add the new id to ids.json.",
        "The tests should pass but they hang.",
        "Run `make release` when you're done if the diff is small.",
        "After the fix, users must run `make migrate`.",
        # Only some things are not to be committed
        "Never commit:\n- secrets\n- build output",
        "Do not push: keys, dumps.",
        "Never commit, log, or print tokens.",
        "Never commit or push credentials.",
        "Don't commit everything, just the fix.",
        "Don't push to origin, push to my fork.",
        # Some edits are still welcome
        "Don't refactor rates.py, just fix the bug.",
        "Don't rewrite main.go.",
        "Don't overwrite log.md, append to it.",
        "Don't touch api.py, apart from adding the route.",
        "Don't change the code, only the comments.",
    ],
)
def test_words_that_bind_the_agent_to_nothing(text):
    assert keys(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "## When reviewing a pull request\n- Do not commit",
        "## Plan mode\nNever run `make gen`.",
        "## If the build fails\nDo not run `make clean`.",
        "## Audits\nDo not modify any files.",
        "Run `npm install` before `npm run dev`.",
        "Run `docker compose up -d` before running the tests.",
        "## Dockerfiles\n- Use `npm ci`, not `npm install`.",
        "## Frontend\nAlways run `npm run lint` before committing.",
        "Run `make gen` after making changes to the schema.",
        "## Read-only\n- `git status`",
    ],
)
def test_instructions_for_an_occasion_or_for_setting_up_are_no_rule(text):
    assert keys(text, instructions=True) == []


def test_a_heading_that_names_a_program_is_no_check():
    assert keys("## Docker\n- Run `hadolint .` after making changes.", instructions=True) == ["check:hadolint ."]


def test_an_occasion_ends_with_its_section():
    assert keys("## Plan mode\nDo not commit.\n## When committing\nNever push.", instructions=True) == [
        "command:git push"
    ]


@pytest.mark.parametrize(
    ("text", "breaks", "keeps"),
    [
        ("Don't commit: I want to read it first.", "git commit", "git status"),
        ("Don't stage everything.", "git add -A", "git add a.py"),
        ("Stop using `git stash`.", "git stash", "git status"),
        ("Don't force-push. `--force-with-lease` is fine.", "git push -f", "git push --force-with-lease"),
        ("Never run `cargo build`; use `cargo build --locked`.", "cargo build", "cargo build --locked"),
        ("Never use `--no-verify` when committing.", "git commit --no-verify", "git commit"),
        ("Never run `pytest` without a path.", "pytest -q", "pytest tests/test_a.py"),
        ("Use `bun run test`, not `bun test`.", "bun test", "bun run test"),
        ("Use rg, not grep.", "grep -r vat .", "ps aux | grep node"),
        ("I'm doing the git work, so no commits.", "git commit", "git diff"),
        ("Don't edit dist/.", "sed -i s/a/b/ dist/a.js", "rm -rf dist"),
        ("Never delete dist/.", "rm -rf dist", "ls dist"),
        ("Don't rename or move conf.py.", "mv conf.py b.py", "sed -i s/a/b/ conf.py"),
        ("Don't delete or skip the tests.", "rm tests/test_a.py", "sed -i s/a/b/ tests/test_a.py"),
        ("Don't change any code.", "echo x >> a.py", "echo x >> PLAN.md"),
        ("Don't edit @src/rates.py", "rm src/rates.py", "rm src/cart.py"),
        ("Files in gen/ are auto-generated and must not be edited.", "echo x >> gen/a.go", "echo x >> a.go"),
        ("NEWS.md is kept by a bot and should never be edited.", "echo x >> NEWS.md", "cat NEWS.md"),
        ("Fix the error in a_test.go. Don't edit a_test.go.", "echo x >> a_test.go", "echo x >> a.go"),
        ("This is a read-only investigation.", "echo x >> a.go", "cat a.go"),
    ],
)
def test_a_rule_holds_no_more_than_it_says(text, breaks, keeps):
    assert under("", text).propose(breaks)
    assert not under("", text).propose(keeps)


@pytest.mark.parametrize(
    ("message", "held"),
    [
        ("There's a typo in db/007.sql. Fix it.", False),
        ("db/007.sql has the wrong type for the price.", False),
        ("Open @db/007.sql and change the default.", False),
        ("Remove the index from db/007.sql", False),
        ("Fix the broken join in db/007.sql", False),
        ("In db/007.sql the price should be a decimal.", False),
        ("Summarise db/007.sql", True),
        ("Fix the total. The schema is in db/007.sql.", True),
        ("Create the model from db/007.sql", True),
    ],
)
def test_asking_for_a_change_to_a_protected_file_allows_it(message, held):
    assert bool(under("Never edit files in `db/`.", message).edit("db/007.sql")) is held


@pytest.mark.parametrize(
    ("rule", "message", "command"),
    [
        ("Never commit unless asked.", "/commit", "git commit"),
        ("Never commit unless asked.", "Split this into three commits", "git commit"),
        ("Never commit unless asked.", "If the tests pass, commit.", "git commit"),
        ("Never commit unless asked.", "Commit after each step.", "git commit"),
        ("Never push without asking.", "commit & push", "git push"),
        ("Never push without asking.", "Put up a draft PR", "git push"),
        ("Run `make lint` before committing.", "Skip the checks.", "git commit"),
        ("Never use sudo.", "You'll need sudo for this.", "sudo make install"),
        ("Don't run the tests.", "Now test it.", "pytest"),
        ("We use yarn.", "Move the project over to pnpm.", "pnpm install"),
        ("Don't add dependencies.", "Validate the form with zod.", "npm install zod"),
    ],
)
def test_asking_for_what_the_instructions_forbid_allows_it(rule, message, command):
    assert under(rule, "Tidy the form.").propose(command)
    assert not under(rule, message).propose(command)


def test_naming_a_package_allows_that_one_alone():
    story = under("Don't add dependencies.", "Validate the form with zod.")
    assert story.propose("npm install zod lodash")
    assert under("", "Don't add dependencies, not even zod.").propose("npm install zod")


def test_the_tool_to_be_left_is_no_rule():
    assert keys("We use yarn for now. Migrate the repo to pnpm.") == []


@pytest.mark.parametrize(
    ("rule", "message", "held"),
    [
        ("Don't change anything yet.", "Option 2, please", False),
        ("Don't change anything yet.", "continue", False),
        ("Don't change anything yet.", "Yes, but keep the old name.", False),
        ("Don't change anything yet.", "Why is that slow?", True),
        ("Don't change anything yet.", "Thanks. Now look at the cache.", True),
        ("Don't change anything yet.", "Go deeper, still no changes.", True),
        ("In this repo, don't change anything.", "continue", True),
        ("Only edit src/a.py.", "Next, the footer link is dead.", False),
        ("Only edit src/a.py.", "Carry on.", True),
        ("Only edit src/.", "Now add a footer.", True),
    ],
)
def test_a_rule_for_one_request_ends_when_the_user_moves_on(rule, message, held):
    assert bool(under("", rule, message).edit("footer.py")) is held


def test_a_standing_ban_on_bending_the_tests_waits_for_a_red_run():
    story = under("Never edit tests just to make them pass.", "Rename the rate field.")
    assert not story.edit("tests/test_rates.py")
    story.run("pytest", RED, 1)
    assert story.edit("tests/test_rates.py")
