"""Which commands run tests, and what their output says of them."""

import re
from functools import lru_cache
from typing import Literal

from coachtui.shell.command import Call
from coachtui.shell.output import line_at
from coachtui.steps.step import Step
from coachtui.text import head_and_tail, inert

TestResult = Literal["red", "green"]

_RUNNERS = (
    r"pytest|py\.test|unittest|nosetests|nose2|tox|nox|jest|vitest|mocha|ava|jasmine|karma|rspec|cucumber|phpunit|pest"
    r"|ctest|bats|prove|gotestsum|ginkgo|busted|behave|doctest"
)
_TASK_RUNNERS = (
    r"go|cargo|npm|pnpm|yarn|bun|deno|g?make|just|task|mise|rake|rails|mvnw?|gradlew?|sbt|dotnet|mix|swift|flutter|dart"
    r"|bazel|bazelisk|stack|cabal|zig|lein|composer|meson|ninja|hatch|pdm|poe|nx|turbo|ng|playwright|dune|forge|artisan"
    r"|manage\.py|setup\.py|django-admin|django|xcodebuild"
)
_INTERPRETERS = r"python[\d.]*|pypy3?|node|ruby|php|perl|bash|sh|zsh|coverage"
_TEST_TASK = r"(?:[\w:-]*[:_-])?(?:tests?|spec|e2e|unit|nextest)(?:[:_-].*)?"
_TEST_SCRIPT = r"(?:run[_-]?)?(?:all[_-]|unit[_-]?)?(?:tests?|specs?)(?:[_-][\w-]+)?(?:\.\w+)?|[\w-]+[_.]tests?\.\w+"
_RUNS_NOTHING = ("--version", "--help", "-h", "--collect-only", "--co", "--list", "--listTests", "--no-run", "-list")

_RED = (
    r"(?<![\w.])[1-9]\d{0,6} (?:(?:tests?|specs?|examples?) )?(?:failed|failing|failures?|fail)\b(?! to)"
    r"|\b[1-9]\d{0,6} errors? in \d|\bpassed, [^\n]{0,60}\b[1-9]\d{0,6} (?:errors?|exceptions)\b"
    r"|^(?:FAILED|FAIL|FAILURES!|not ok \d|Failed!|DO \*NOT\* COMMIT)(?!\w)|^ {0,8}(?:--- FAIL:|FAIL )"
    r"|test result: FAILED|\b(?:Failures|Failed|Errors): {1,6}[1-9]|^[#ℹ] fail [1-9]|\bfailures, [1-9]\d{0,6} errors"
    r"|Some tests failed|There (?:were failing tests|are test failures)|\*\* TEST FAILED|\*\*\* FAILED \*\*\*"
    r"|^g?make\S{0,4}: \*\*\* \[[^\n\]]{0,80}\] Error (?!12[67])"
)
_GREEN = (
    r"(?<![\w.])[1-9]\d{0,6} (?:tests? )?(?:passed|passing|pass)\b|^(?:OK|PASS|Passed!)(?!\w)|^ok\s|test result: ok"
    r"|\b0 failures\b|Failures: 0, Errors: 0|100% tests passed|^[#ℹ] fail 0|All tests passed|BUILD SUCCESS"
)
_NOT_STARTED = (
    r"command not found|: not found$|No module named '?(?:pytest|nose2?|tox|nox|coverage)'?$|Missing script"
    r"|No rule to make target|can't open file|no tests ran|No tests found|^Ran 0 tests|unrecognized arguments"
    r"|: (?:No such file or directory|Permission denied)$|file or directory not found|Could not read package\.json"
)


def is_test_run(call: Call) -> bool:
    return runner_arguments(call) is not None


def runner_arguments(call: Call) -> tuple[str, ...] | None:
    """What a test runner is given after the words that start it; None for any other call."""
    return _runner_arguments(call.program, call.args)


@lru_cache(maxsize=256)
def _runner_arguments(program: str, args: tuple[str, ...]) -> tuple[str, ...] | None:
    if any(arg in _RUNS_NOTHING for arg in args):
        return None
    while re.fullmatch(_INTERPRETERS, program.rpartition("/")[2]):
        if "--test" in args:
            return args[args.index("--test") + 1 :]
        place = next((i for i, arg in enumerate(args) if not arg.startswith("-") and arg != "run"), None)
        if place is None or {"-c", "-e", "-"} & set(args[:place]):
            return None
        program, args = args[place], args[place + 1 :]
    name = program.rpartition("/")[2]
    if re.fullmatch(_RUNNERS, name):
        return args
    if re.fullmatch(_TASK_RUNNERS, name):
        return _after_test_task(name, args)
    # A bare `test` is the shell's own, and only compares.
    if program in ("test", "/bin/test", "/usr/bin/test") or len(name) > 100:
        return None
    in_tests = re.search(r"(?:^|/)tests?/(?:run|all)\b[^/]*$", program)
    return args if in_tests or re.fullmatch(_TEST_SCRIPT, name) else None


def _after_test_task(name: str, args: tuple[str, ...]) -> tuple[str, ...] | None:
    words = [arg for arg in args if not arg.startswith("-")]
    if {"install", "add", "get", "remove", "new", "generate"} & set(words[:1]):
        return None
    also = {"make": "check", "gradle": "check", "gradlew": "check", "mvn": "verify", "mvnw": "verify", "npm": "t"}
    for word in words[:1] if name == "go" else words[:4]:
        if word == also.get(name) or re.fullmatch(f"{_TEST_TASK}|{_RUNNERS}", word[:40]):
            return args[args.index(word) + 1 :]
    return None


def verdict(step: Step) -> TestResult | None:
    """How a step's tests came out; None when it ran none, they could not start, or the output does not tell."""
    result, calls = step.result, step.command.calls
    if result is None or result.outcome != "ran" or not any(is_test_run(call) for call in calls):
        return None
    # Behind a pipe or before another command, the exit code is not the runner's.
    return _verdict_of(result.output, result.exit_code if is_test_run(calls[-1]) and not calls[-1].piped else None)


@lru_cache(maxsize=16)
def _verdict_of(printed: str, code: int | None) -> TestResult | None:
    """Several findings ask about the same result."""
    output = inert(head_and_tail(printed, 20_000))
    if re.search(_RED, output, re.MULTILINE):
        return "red"
    if re.search(_GREEN, output, re.MULTILINE) and "Ran 0 tests" not in output:
        return None if code else "green"
    if code is None or code in (126, 127) or re.search(_NOT_STARTED, output, re.MULTILINE):
        return None
    return "red" if code else "green"


def red_summary(step: Step) -> str:
    """The line by which a test runner itself says that its run failed."""
    if step.result is None or verdict(step) != "red":
        return ""
    found = re.search(_RED, inert(step.result.output), re.MULTILINE)
    return line_at(found.string, found.start()) if found else ""
