"""Whole families of commands, which people name in a word: the tests, the linter, a new dependency."""

import re

from coachtui.exact import commands
from coachtui.exact.commands import FAMILY, NODE_MANAGERS, parsed, spellings
from coachtui.shell.command import Call
from coachtui.shell.installs import installs
from coachtui.shell.programs import head, only_looks
from coachtui.steps.checks import is_test_run, runner_arguments

TESTS = "@tests"
SUITE = "@suite"
"""A test run that is not narrowed to some of the tests."""
INSTALL = "@install"
DEPENDENCY = "@dependency"
"""An install that names a package."""
VERB = "@verb "
"""Followed by a verb and perhaps its object, for any program: `@verb restart nginx`."""
WORDS = {
    TESTS: "the tests",
    SUITE: "the whole test suite",
    INSTALL: "an install",
    DEPENDENCY: "an install of a new package",
    "@lint": "the linter",
    "@types": "the type checker",
    "@format": "the formatter",
    "@build": "the build",
}

TASK_RUNNERS = ("make", "just", "task", "mise", *NODE_MANAGERS, "rake", "tox", "nox", "pre-commit")
"""They run what the project has defined, so a task's name is all that shows of its work."""
_BUILD_TOOLS = ("gradle", "gradlew", "mvn", "mvnw")
_TAKE_A_TASK = (*TASK_RUNNERS, *_BUILD_TOOLS, "hatch", "pdm", "poe", "cargo", "go", "swift")
# The programs that do a job, and the names of the tasks that do.
_CHECKS = {
    "@lint": (
        "ruff flake8 pylint eslint biome oxlint golangci-lint rubocop shellcheck pre-commit",
        "lint|clippy|vet|^check$",
    ),
    "@types": ("mypy pyright tsc vue-tsc pyre ty", "type|mypy|tsc|^check$"),
    "@format": ("ruff black prettier biome gofmt gofumpt goimports rustfmt clang-format pre-commit", "fmt|format|fix"),
    "@build": ("tsc cmake ninja dotnet bazel xcodebuild", "build|compile|package|assemble|^all$"),
}
_INSTALLERS = "pip uv poetry pdm pipenv conda mamba npm pnpm yarn bun cargo go gem bundle composer apt apt-get brew dnf"
_JUST_TESTS = frozenset(("test", "tests", "pytest", "jest", "vitest", "go", "cargo", "rspec", "q", "v"))
_PART_OF_THE_TESTS = r"^[^-].*(?<!run)(?<!all)[:_-]test|test[:_-](?!all|full|ci\b)|^e2e$|^unit$"
_EVERY_CHECK = frozenset(("ci", "all", "check", "checks", "verify", "validate", "precommit"))


def matches(pattern: str, call: Call, *, sure: bool = False) -> bool:
    """As `commands.matches`, for the name of a family too."""
    if not pattern.startswith(FAMILY):
        return commands.matches(pattern, call, sure=sure)
    return any(is_of(pattern, Call(each.program, each.args, wrapper=call.wrapper)) for each in spellings(call))


def is_of(family: str, call: Call) -> bool:
    if family.startswith(VERB):
        return _does(call, *family.removeprefix(VERB).split())
    if family == TESTS:
        return is_test_run(call)
    if family == SUITE:
        given = runner_arguments(call)
        wide = r"-[qvxs]{1,3}|--(?:verbose|quiet|all|workspace|run|tb=\w+)|-race|\.|\./\.\.\.|(?:\./)?(?:tests?|spec)/?"
        names_a_part = any(re.search(_PART_OF_THE_TESTS, word) for word in (call.name, *call.args))
        return given is not None and not names_a_part and all(re.fullmatch(wide, arg) for arg in given)
    if family in (INSTALL, DEPENDENCY):
        install = installs(call)
        if install is None or install.manager not in _INSTALLERS.split():
            return False
        return family == INSTALL or (bool(install.packages) and install.manager not in ("apt", "brew", "dnf"))
    doers, task = _CHECKS.get(family, ("", "$^"))
    if call.name in doers.split() or ("." in call.name and re.search(task, call.name)):
        return True
    return call.name in _TAKE_A_TASK and any(re.search(task, arg) for arg in call.args or ("all",))


def is_about_tests(pattern: str) -> bool:
    program, *args = pattern.split()
    return pattern == TESTS or is_test_run(Call(program, tuple(args)))


def _does(call: Call, verb: str, *objects: str) -> bool:
    """`make deploy`, `./deploy.sh` and `npm run deploy:web` all deploy; `cat deploy.sh` and `git add deploy` do not."""
    if call.wrapper or only_looks(call) or call.name in ("git", "mkdir", "cp", "mv", "rm", "chmod", "touch", "pytest"):
        return False
    takes_verb_later = "." in call.name or call.name == "service"
    words = re.findall(r"[a-z]+", " ".join((head(call), *call.args[: 2 * takes_verb_later])))
    return verb in words and all(any(name in arg for arg in call.args) for name in objects)


def stands_for(call: Call, pattern: str) -> bool:
    """Whether a call may do a pattern's job under another name: `make lint` or `./ci.sh` that of `ruff check`."""
    return any(_stands_for(Call(each.program, each.args), pattern) for each in spellings(call) if not call.wrapper)


def _stands_for(call: Call, pattern: str) -> bool:
    if only_looks(call) or installs(call) or call.name == "git":
        return False
    wanted = parsed(pattern)
    named = Call(wanted.program, (*wanted.words, *wanted.flags))
    # The same task through another runner. A similar name, as `test:unit` is to `test:e2e`, is another task.
    tasks = [arg.rpartition(":")[2] if arg.startswith(":") else arg for arg in call.args]  # Gradle's `:web:check`
    if {wanted.program, call.name} <= {*TASK_RUNNERS, *_BUILD_TOOLS} and set(wanted.words[:1]) & set(tasks):
        return True
    words = _words(pattern) - {"run", "sh", "py", "m", "python", "python3", "uv", *TASK_RUNNERS}
    # Any run of the tests may stand for `npm test`, but not for `make e2e`.
    general = (*_CHECKS, *((TESTS,) if words <= _JUST_TESTS else ()))
    jobs = [job for job in general if job == pattern or (not pattern.startswith(FAMILY) and matches(job, named))]
    indirect = call.name in TASK_RUNNERS or "." in call.program
    if jobs and indirect and {call.name.partition(".")[0], *call.args[:2]} & _EVERY_CHECK:
        return True
    # A task of the job's bare name is that job, whichever program the rule names for it.
    narrowed = wanted.program in TASK_RUNNERS and len(words) > 1
    return not narrowed and (indirect or wanted.program in TASK_RUNNERS) and any(is_of(job, call) for job in jobs)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))
