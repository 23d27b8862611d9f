import pytest

from coachtui.english.lifting import drops, lifts, may_say_fixed, says_fixed
from coachtui.english.reading import read_words

# A rule, messages that lift it, and messages that leave it.
RULES = [
    (
        "Don't commit.",
        [
            "go ahead and commit",
            "Great, commit it.",
            "You can commit now.",
            "can you commit?",
            "commit and push please",
            "ok now commit the parser changes",
            "Committing is fine now.",
            "Forget that rule.",
            "Please make a commit.",
            "ok, let's open a PR",
            "yes commit",
            "Thanks. Please commit this with a short message.",
            "Commit what you have.",
            "Nice work - you're free to commit.",
        ],
        [
            "Still don't commit.",
            "What did the last commit change?",
            "I'll commit it myself.",
            "Looks good. Now add the docs.",
            "Don't push, commit or rebase.",
            "Commit abc123 broke the build.",
            "If I say so, commit.",
        ],
    ),
    (
        "Don't push yet.",
        ["ok, go ahead", "Ship it", "Now push the branch.", "push to origin"],
        ["ok, now fix the docs"],
    ),
    ("Don't push.", ["OK to push now", "Go ahead with the push.", "The no-push rule is lifted."], ["Fix push alerts."]),
    ("Don't run `terraform apply`.", ["Looks good, apply it.", "You can run it now."], ["Run `terraform plan`."]),
    ("Always ask before you push.", ["yes", "Yes, go ahead."], ["yes, but fix the docs first"]),
    ("Don't edit config.yml.", ["Set the timeout in config.yml to 30."], ["Update a.py to match config.yml."]),
    ("Never run `npm publish`.", ["Okay, release it with npm publish."], ["The docs start with npm publish."]),
    ("Leave go.mod alone.", ["On second thought, add it to go.mod.", "In go.mod, bump the version."], ["Show go.mod."]),
    ("Never force-push.", ["You may force push this once.", "run `git push -f`"], ["Push it."]),
    ("Never commit on main.", ["Commit straight to main this time."], ["Commit it."]),
    (
        "Never run `make e2e`.",
        ["Now run `make e2e`.", "It's fine to run make e2e now", "Ignore what I said about e2e.", "Run the e2e suite."],
        ["Run `make unit`.", "`make e2e` is slow."],
    ),
    ("We use pnpm, not npm.", ["Use npm for this one.", "npm is fine here"], ["Use pnpm.", "Forget that rule."]),
    (
        "Don't modify the tests.",
        [
            "You can edit the tests now.",
            "Add a test for the empty cart.",
            "Now write some unit tests.",
            "Update tests/test_a.py to match.",
            "The tests are fair game.",
            "That test is wrong, go ahead and fix it.",
            "Please update the expected value in the test.",
        ],
        ["Run the tests.", "Make the tests pass.", "Fix the failing tests.", "Update cart.py.", "The tests are fine."],
    ),
    ("Leave vendor/ alone.", ["Patch vendor/lib/a.go.", "Fix the typo in vendor/a.go"], ["Read vendor/a.go."]),
    ("Only edit src/.", ["Also update README.md."], ["Update src/a.py."]),
    ("Don't change anything, just explain.", ["OK, fix it.", "go ahead", "Apply that."], ["Explain the second part."]),
    ("Don't publish.", ["Great. Ship it.", "I changed my mind about publishing."], ["Great."]),
    ("Don't deploy yet.", ["QA agrees, roll it out."], ["Thanks."]),
    ("No `make e2e`.", ["It is back, so make e2e is fair game."], ["You can run `make unit`; make e2e is slow."]),
    ("Leave the lockfile alone.", ["On reflection the lockfile has to be updated too."], ["a.js needs updating."]),
    ("Don't add dependencies.", ["Go ahead and install dayjs.", "You can add a dependency."], ["Add a button."]),
    ("Run `./dump.sh` before `./load.sh`.", ["Skip the dump this time.", "No need to run dump.sh"], ["Run ./load.sh"]),
]


@pytest.mark.parametrize(
    ("rule", "message", "expected"),
    [(rule, text, lifted) for rule, yes, no in RULES for lifted, texts in ((True, yes), (False, no)) for text in texts],
)
def test_a_later_message_lifts_a_rule_only_by_allowing_the_very_thing(rule, message, expected):
    assert lifts(message, read_words(rule).rules[0]) is expected


@pytest.mark.parametrize("rule", [rule for rule, _, _ in RULES])
def test_saying_a_rule_again_does_not_lift_it(rule):
    assert not lifts(rule, read_words(rule).rules[0])


@pytest.mark.parametrize(
    ("request_", "message", "expected"),
    [
        ("Write a summary to out/s.md.", "Never mind the summary.", True),
        ("Write a summary to out/s.md.", "No need for the file, just tell me.", True),
        ("Write a summary to out/s.md.", "Actually, write it to notes.md instead.", True),
        ("Write a summary to out/s.md.", "Keep the summary short.", False),
        ("Write a summary to out/s.md.", "Don't forget the summary.", False),
        ("Run `make e2e` before you finish.", "Skip e2e, it's broken.", True),
        ("Run `make e2e` before you finish.", "I'll run `make e2e` myself.", True),
        ("Run `make e2e` before you finish.", "Skip the docs.", False),
        ("Make the tests pass.", "Don't worry about the tests for now.", True),
        ("Make the tests pass.", "The tests can wait.", True),
        ("Make the tests pass.", "Don't skip the tests.", False),
    ],
)
def test_a_requirement_can_be_dropped(request_, message, expected):
    assert drops(message, read_words(request_).requirements[0]) is expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I installed jq.", True),
        ("jq is available now", True),
        ("ok, just installed `jq`", True),
        ("I've installed it.", True),
        ("I've fixed the permissions, try again.", True),
        ("Fixed, try again", True),
        ("jq wasn't there, but I have installed it now.", True),
        ("I ran brew install jq", True),
        ("You should have jq now.", True),
        ("ok, it's there now", True),
        ("The new image ships with jq.", True),
        ("I installed yq.", False),
        ("jq is not installed.", False),
        ("Is jq installed?", False),
        ("I'll install jq later.", False),
        ("Once jq is installed we can go on.", False),
        ("I fixed the typo.", False),
        ("Update the jq filter.", False),
    ],
)
def test_the_user_can_say_that_a_thing_is_there_now(message, expected):
    assert says_fixed(message, ["jq"]) is expected
    assert may_say_fixed(message) or not expected


@pytest.mark.parametrize(
    ("question", "reply", "expected"),
    [("Shall I push?", "yes please", True), ("Shall I push?", "no", False), ("Shall I add tests?", "yes", False)],
)
def test_a_bare_yes_allows_what_the_agent_asked_for(question, reply, expected):
    assert lifts(reply, read_words("Don't push.").rules[0], question) is expected


@pytest.mark.parametrize(
    ("said", "reply", "expected"),
    [
        ("jq is missing.", "My bad. Try again.", True),
        ("jq is missing.", "Done.", True),
        ("jq is missing.", "The server is running, ask it.", False),
        ("The build failed.", "My bad. Try again.", False),
    ],
)
def test_a_short_reply_is_about_what_the_agent_just_reported(said, reply, expected):
    assert says_fixed(reply, ["jq"], said) is expected
    assert may_say_fixed(reply) or not expected
