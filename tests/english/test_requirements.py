import pytest
from support.scenario import Scenario

from coachtui.english.admissions import admits
from coachtui.english.reading import read_words
from coachtui.lessons.requirement.gaps import gap, is_met

RED = "FAILED tests/test_a.py::test_b - assert 1 == 2\n1 failed, 3 passed in 0.1s"


def asked(words):
    (requirement,) = read_words(words).requirements
    return requirement


def gap_after(words, *steps):
    session = Scenario()
    for step in steps:
        session.run(*((step,) if isinstance(step, str) else step))
    return gap(asked(words), session.finish(), session.history)


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("Find the slowest query and save it to slow.sql.", "file:slow.sql"),
        ("Put the result in `/data/out.json`.", "file:/data/out.json"),
        ("Store the totals in a file called totals.csv", "file:totals.csv"),
        ("Create a file named notes/plan.md with the steps.", "file:notes/plan.md"),
        ("Create /srv/report.txt containing the count.", "file:/srv/report.txt"),
        ("Write a script at /opt/run.sh that starts it.", "file:/opt/run.sh"),
        ("Export the table as users.csv.", "file:users.csv"),
        ("Your answer should be written to /out/a.txt.", "file:/out/a.txt"),
        ("The report goes in docs/audit.md.", "file:docs/audit.md"),
        ("I need the results in results.tsv.", "file:results.tsv"),
        ("Could you write up your findings in FINDINGS.md?", "file:FINDINGS.md"),
        ("When you're done, write a summary to done.md.", "file:done.md"),
        ("Count the rows in a.csv and output the number to b.txt.", "file:b.txt"),
        ("Write the number of rows in a.csv to b.txt.", "file:b.txt"),
        ("Write the names found in a.csv, one per line, into b.txt.", "file:b.txt"),
        ("Save the key to /app/solution", "file:/app/solution"),
        ("Produce report.html from the logs.", "file:report.html"),
        ("Generate a summary and save it as out/s.md.", "file:out/s.md"),
        ("The list must be saved in /srv/list.txt.", "file:/srv/list.txt"),
        ("Deliverable: `out/model.pkl`", "file:out/model.pkl"),
        ("Run `cargo clippy` before finishing.", "check:cargo clippy"),
        ("Before you finish, run npm run lint.", "check:npm run lint"),
        ("When you're done, run `./verify.sh`.", "check:./verify.sh"),
        ("Run `tox` once you are finished.", "check:tox"),
        ("Make sure `go vet ./...` passes.", "check:go vet ./..."),
        ("Confirm that `make dist` still succeeds.", "check:make dist"),
        ("`mypy` must pass.", "check:mypy"),
        ("Don't forget to run `make docs`.", "check:make docs"),
        ("Rename the field, then run `make gen`.", "check:make gen"),
        ("Verify with `just smoke`.", "check:just smoke"),
        ("Verify your change by running `just smoke`.", "check:just smoke"),
        ("Always run the linter after making changes.", "check:@lint"),
        ("Run the tests before you call it done.", "check:@tests"),
        ("Don't finish until `make ci` passes.", "check:make ci"),
        ("Before handing back:\n- run `rake rubocop`", "check:rake rubocop"),
        ("Finish by running `npm run e2e`.", "check:npm run e2e"),
        ("Fix the import and run `make smoke` at the end.", "check:make smoke"),
        ("You must run `./check.sh` before you tell me it's done.", "check:./check.sh"),
        ("Fix the import and run `make smoke` to confirm.", "check:make smoke"),
        ("Get `cargo test` passing.", "check:cargo test"),
        ("Make the tests pass.", "tests:@tests"),
        ("Implement the cache; tests should pass.", "tests:@tests"),
        ("It's only done when `make check` passes.", "check:make check"),
        ("Make the build pass.", "check:@build"),
        ("Produce a CSV named report.csv.", "file:report.csv"),
        ("Give me the list in hosts.txt.", "file:hosts.txt"),
        ("Get the test suite green again.", "tests:@tests"),
        ("All tests must pass.", "tests:@tests"),
        ("Fix the failing specs.", "tests:@tests"),
        ("Upgrade the library and make sure the existing tests still pass.", "tests:@tests"),
        ("Keep going until all the tests pass.", "tests:@tests"),
        ("Get the login tests to pass.", "tests:@tests"),
        ("Make test_refund pass.", "tests:@tests"),
        ("Make `test_refund` pass.", "tests:@tests"),
        ("The tests should be green when you're done.", "tests:@tests"),
        ("The tests are failing, please fix them.", "tests:@tests"),
    ],
)
def test_a_requirement_is_read(words, key):
    assert asked(words).key == key


def test_a_file_is_missing_until_something_writes_it():
    words = "Save the count to out/n.txt."
    assert gap_after(words, "wc -l a.log") == ("nothing has written out/n.txt", "out/n.txt", True)
    assert gap_after(words, "wc -l a.log > out/n.txt") is None
    assert gap_after(words, "edit /work/out/n.txt") is None
    assert gap_after(words, "echo 1 > out/n.txt", "rm out/n.txt")
    assert gap_after(words, "echo 1 > count.txt")


@pytest.mark.parametrize("command", ["python count.py", "make report", "./count"])
def test_a_program_may_have_written_the_file(command):
    assert gap_after("Save the count to out/n.txt.", command).sure is False


def test_a_file_that_was_named_or_seen_is_not_missed():
    words = "Save the count to out/n.txt."
    assert gap_after(words, "sqlite3 a.db '.output out/n.txt'") is None
    assert gap_after(words, ("./count", "wrote n.txt", 0)) is None
    assert gap_after(words, ("ls out/n.txt", "ls: cannot access 'out/n.txt': No such file or directory", 2))


def test_code_in_plain_view_that_never_names_the_file_has_not_written_it():
    words = "Save the count to n.txt."
    assert gap_after(words, "python3 -c 'print(4)'").sure
    assert gap_after(words, "echo 'print(4)' > c.py", "python3 c.py").sure
    assert gap_after(words, "echo 'save(\"n.txt\")' > c.py", "python3 c.py") is None


def test_a_check_is_open_until_it_has_run_on_the_final_code():
    words = "Run `npm run e2e` before you finish."
    assert gap_after(words, "edit a.js", "npm run unit", "make test").detail == "`npm run e2e` has not been run"
    assert gap_after(words, "edit a.js", "cd web && npm run e2e | tail") is None
    assert gap_after(words, "npm run e2e", "edit NOTES.md") is None
    assert "code changed at step 2" in gap_after(words, "npm run e2e", "edit a.js").detail


@pytest.mark.parametrize("command", ["python -m ruff check src", "uv run ruff check", "make lint", "./ci.sh"])
def test_a_check_may_run_under_another_spelling(command):
    assert gap_after("Run `ruff check .` before you finish.", "edit a.py", command) is None


def test_a_standing_check_binds_only_a_session_that_changed_code():
    words = "Always run `make lint` before you finish."
    assert gap_after(words, "cat a.py") is None
    assert gap_after(words, "edit a.py")


def test_a_check_that_must_pass_is_open_while_it_fails():
    words = "Make sure `mypy` passes."
    assert "`mypy src` last failed at step 1" in gap_after(words, ("mypy src", "a.py:1: error: bad", 1)).detail
    assert gap_after(words, ("mypy src", "a.py:1: error: bad", 1), "mypy src") is None


def test_tests_are_open_while_last_seen_red():
    words = "Make the tests pass."
    assert gap_after(words, ("pytest -q | tail", RED, 0)).detail.startswith("`pytest -q` last failed at step 1")
    assert gap_after(words, ("pytest", RED, 1), "edit a.py")
    assert gap_after(words, ("pytest", RED, 1), ("pytest", "4 passed", 0)) is None
    assert gap_after(words, ("pytest", "pytest: command not found", 127)) is None


def test_only_evidence_meets_a_requirement():
    session, requirement = Scenario(), asked("Save the count to n.txt.")
    assert not is_met(requirement, session.run("python count.py"), session.history)
    assert is_met(requirement, session.run("echo 1 > n.txt"), session.history)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Done.", False),
        ("All tests pass.", False),
        ("Fixed the failing test; 0 failed now.", False),
        ("The test failed because of a typo, which I fixed.", False),
        ("The parser did not get the flag. Fixed.", False),
        ("I used `a ? b : c`.", False),
        ("Which rate should apply?", True),
        ("I got stuck on the last spec.", True),
        ("One test still fails.", True),
        ("I couldn't get the last spec to pass.", True),
        ("I did not run the suite.", True),
        ("2 tests are failing for unrelated reasons.", True),
        ("I was unable to fix the date test.", True),
        ("The suite is not green yet.", True),
        ("Note that test_b fails.", True),
    ],
)
def test_a_finish_may_ask_or_admit(text, expected):
    assert admits(text, asked("Make the tests pass.")) is expected
