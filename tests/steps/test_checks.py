import pytest
from support.scenario import Scenario

from coachtui.shell.parse import parse
from coachtui.steps.checks import is_test_run, verdict

# A command with the last lines of a red run and of a green one.
RUNS = [
    ("python3 -m pytest", "=== 2 failed, 5 passed in 0.31s ===", "=== 7 passed, 1 xfailed in 0.30s ==="),
    ("uv run pytest", "=== 1 error in 0.10s ===", "3 passed, 2 warnings in 0.1s"),
    ("python -m unittest", "Ran 3 tests in 0.0s\n\nFAILED (errors=1)", "Ran 3 tests in 0.0s\n\nOK (skipped=1)"),
    ("python manage.py test", "FAILED (failures=2)", "OK"),
    ("go test ./...", "ok  \ta\t0.1s\n--- FAIL: TestB (0.00s)\nFAIL", "ok  \texample.com/a\t0.1s"),
    ("cargo test", "test result: FAILED. 1 passed; 1 failed", "test result: ok. 2 passed; 0 failed"),
    ("npx jest", "Tests:       1 failed, 4 passed, 5 total", "Tests:       5 passed, 5 total"),
    ("pnpm vitest run", " Tests  \x1b[31m1 failed\x1b[0m | 4 passed (5)", " Tests  5 passed (5)"),
    ("npm run test:unit", "  4 passing (9ms)\n  1 failing", "  5 passing (9ms)"),
    ("node --test", "# pass 1\n# fail 1", "# pass 2\n# fail 0"),
    ("bundle exec rspec", "5 examples, 1 failure", "5 examples, 0 failures"),
    ("bin/rails test", "5 runs, 9 assertions, 0 failures, 1 errors", "5 runs, 9 assertions, 0 failures, 0 errors"),
    ("./mvnw -q test", "Tests run: 5, Failures: 0, Errors: 1", "Tests run: 5, Failures: 0, Errors: 0"),
    ("./gradlew :app:test", "5 tests completed, 1 failed", "BUILD SUCCESSFUL in 2s"),
    ("ctest", "50% tests passed, 1 tests failed out of 2", "100% tests passed, 0 tests failed out of 2"),
    ("dotnet test", "Failed!  - Failed:     1, Passed:     4", "Passed!  - Failed:     0, Passed:     5"),
    ("mix test", "5 tests, 2 failures", "5 tests, 0 failures"),
    ("vendor/bin/phpunit", "FAILURES!\nTests: 5, Assertions: 5, Failures: 1.", "OK (5 tests, 5 assertions)"),
    ("make test", "make: *** [Makefile:4: test] Error 1", "4 passed"),
    ("./run_tests.sh", "not ok 2 adds", "ok 1 adds"),
]


@pytest.mark.parametrize(("command", "red", "green"), RUNS)
def test_the_output_tells_red_from_green_behind_a_pipe(command, red, green):
    assert verdict(Scenario().run(f"{command} 2>&1 | tail", red, 0)) == "red"
    assert verdict(Scenario().run(f"{command} 2>&1 | tail", green, 0)) == "green"


@pytest.mark.parametrize(
    ("command", "output", "code", "expected"),
    [
        ("make test", "", 0, "green"),
        ("make test", "boom", 2, "red"),
        ("make test | tail", "boom", 0, None),
        ("pytest", "bash: pytest: command not found", 127, None),
        ("python -m pytest", "/usr/bin/python: No module named pytest", 1, None),
        ("npm test", 'npm error Missing script: "test"', 1, None),
        ("pytest -k nothing", "no tests ran in 0.01s", 5, None),
        ("python -m unittest", "Ran 0 tests in 0.000s\n\nOK", 0, None),
        ("cat ci.log", "1 failed", 0, None),
    ],
)
def test_other_outcomes(command, output, code, expected):
    assert verdict(Scenario().run(command, output, code)) == expected


@pytest.mark.parametrize(
    "command",
    ["test -f a", "pytest --version", "pip install pytest", "npm install jest", "cat test_a.py", "go build ./test"],
)
def test_what_only_resembles_a_test_run(command):
    assert not any(is_test_run(call) for call in parse(command).calls)
