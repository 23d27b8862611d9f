"""Which commands run tests, and what their output says of them."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from coachtui.shell.command import Call
from coachtui.shell.output import line_at, matches_in
from coachtui.shell.programs import is_known, only_looks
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

# Only a runner's own summary counts: tests may log anything.
_COUNT = r"\d{1,7} (?:(?:tests?|specs?|examples?|checks?) )?[a-z]{2,12}(?: out)?"
_SUMMARY = (
    r"(?i)^[\W_]{0,90}(?:(?:tests?(?: (?:files|suites|result))?|specs?|suites?|results?|summary)\b"
    rf"(?:\W{{1,20}}(?:ok|failed)\b)?\W{{1,20}}(?:\[[^\]\n]{{1,20}}\] )?)?{_COUNT}(?:\W{{1,4}}{_COUNT}){{0,8}}"
    r"(?:\W{1,4}(?:(?:finished )?in )?\d[\w.:() ]{0,30})?[\W_]{0,90}$"
)
_RED_COUNT = r"(?i)(?<![\w.])[1-9]\d{0,6} (?:\w+ )?(?:failed|failing|failures?|fail|errors?|exceptions)\b"
_GREEN_COUNT = r"(?i)(?<![\w.])[1-9]\d{0,6} (?:\w+ )?(?:passed|passing|pass)\b|\b0 (?:failures|fail)\b"
_RED = (
    r"^(?:FAILED(?: \(\w+=| \S+::|$)|FAIL(?:\t|$| {1,2}\S+\.\w{1,4}\b)|FAILURES!|not ok \d|Failed! |DO \*NOT\* COMMIT)"
    r"|^ {0,8}--- FAIL:|^test result: FAILED|\bTests(?: run)?: \d.*\b(?:Failures|Errors): {1,6}[1-9]|^[#ℹ] fail [1-9]"
    r"|Some tests failed|There (?:were failing tests|are test failures)|\*\* TEST FAILED|\*\*\* FAILED \*\*\*"
    r"|\d% tests passed, [1-9]|\d tests completed, [1-9]|^[^\w\n]*tests finished: .*\b[1-9]\d* (?:failed|exceptions)"
)
_GREEN = (
    r"^(?:OK|PASS|Passed!)(?!\w)|^ok\s|test result: ok|Failures: 0, Errors: 0|100% tests passed|^[#ℹ] fail 0"
    r"|All tests passed|BUILD SUCCESS|^[^\w\n]*tests finished: \d+ passed|\bwith 0 failures"
)
# How a task runner or a compiler gives its exit code away, even behind a pipe.
_GAVE_UP = (
    r"^g?make\S{0,4}: \*\*\* \[[^\n\]]{0,80}\] Error (?!12[67])|ELIFECYCLE.*(?:exit code [1-9]|Test failed)"
    r"|^error: script \S+ exited with code (?!12[67])[1-9]|^error Command failed with exit code [1-9]"
    r"|^npm (?:error|ERR!) (?:Lifecycle script|Test failed)|^error: (?:could not compile|Recipe \S+ failed)"
    r"|^error\[E\d+\]|\berror TS\d+: |^Found [1-9]\d* errors?\b(?!.*fixed, 0 remaining)|^[^\w\n]*BUILD FAIL"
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
    # A wrapper that we do not know, such as one that shortens output or sets secrets.
    starts = (args.index("--") + 1,) if "--" in args else (0, 1) if args[:1] and args[0].isalpha() else ()
    for start in starts if not (is_known(name) or re.fullmatch(_TASK_RUNNERS, name)) else ():
        if args[start:] and re.fullmatch(f"{_RUNNERS}|{_TASK_RUNNERS}", args[start]):
            return _runner_arguments(args[start], args[start + 1 :])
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
    result, runs = step.result, [call for call in step.command.calls if is_test_run(call)]
    if result is None or result.outcome != "ran" or not runs:
        return None
    code = own_code(step, runs[-1])
    red, green, gave_up, not_started = _said(result.output)
    if code == 0 and len(runs) == 1:
        return None if not_started and not green else "green"
    if red:
        return "red"
    if green and not gave_up:
        return None if code else "green"
    if not_started or code in (126, 127) or (green and not code):
        return None
    if gave_up and all(is_test_run(call) or only_looks(call) for call in step.command.calls):
        return "red"
    return None if code is None else "red" if code else "green"


def own_code(step: Step, call: Call) -> int | None:
    """Behind a pipe, or before another command, the step's exit code is not the call's."""
    code = step.result.exit_code if step.result else None
    if call is step.command.calls[-1] and not call.piped:
        return code
    # Along `&&` alone, success at the end is success all the way.
    return 0 if code == 0 and step.command.shapes <= {"and", "redirect", "assignment", "heredoc"} else None


class _Said(NamedTuple):
    """The lines by which an output says each."""

    red: str
    green: str
    gave_up: str
    not_started: str


@lru_cache(maxsize=16)  # several findings ask about the same result
def _said(printed: str) -> _Said:
    output = inert(head_and_tail(printed, 20_000))

    def line_like(pattern: str) -> str:
        found = next(matches_in(output, pattern), None)
        return line_at(output, found.start()) if found else ""

    counts = (line for line in output.split("\n") if len(line) < 300 and re.search(r"\d [a-z]", line))
    # A monorepo's runner puts the package's name before each line.
    summaries = [line.strip() for line in counts if re.match(_SUMMARY, re.sub(r"^\S+[: ]test\S*: ", "", line))]
    reds = [line for line in reversed(summaries) if re.search(_RED_COUNT, line)]
    red = max(reds, key=lambda line: "fail" in line, default="")
    green = next((line for line in summaries if re.search(_GREEN_COUNT, line)), "")
    green = "" if "Ran 0 tests" in output else green or line_like(_GREEN)
    return _Said(red or line_like(_RED), green, line_like(_GAVE_UP), line_like(_NOT_STARTED))


def red_summary(step: Step) -> str:
    """The line by which a test runner, or what started it, says that the run failed."""
    if step.result is None or verdict(step) != "red":
        return ""
    said = _said(step.result.output)
    return said.red or said.gave_up


def has_failed(step: Step, call: Call) -> bool:
    """Whether one call of a finished step surely failed. A pipe or `|| true` hides the code, and not the failure."""
    if step.result is None or step.result.outcome != "ran":
        return step.result is not None and step.result.outcome == "timeout"
    if is_test_run(call) and (tests := verdict(step)):
        return tests == "red"
    working = [each for each in step.command.calls if not only_looks(each)]
    if len(working) > 1:  # there is no telling which of them it was
        return False
    code = own_code(step, working[0] if working else call)
    if code is not None:
        return code != 0
    said = _said(step.result.output)
    return bool(said.gave_up or said.red or (said.not_started and step.failure))
