"""Whether a call is the command that a person named.

A pattern is a command's leading words and flags (`git push --force`), where a word may hold `*`. `tool:NAME` names a
tool or a program, and the patterns that start with `@` stand for whole families of commands.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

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
LINT = "@lint"
TYPES = "@types"
FORMAT = "@format"
BUILD = "@build"
VERB = "@verb "
"""Followed by a verb and perhaps its object, for any program: `@verb restart nginx`."""

NODE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
TASK_RUNNERS = ("make", "just", "task", "mise", *NODE_MANAGERS, "rake", "tox", "nox", "pre-commit")
"""They run what the project has defined, so a task's name is all that shows of its work."""

_TAKE_A_TASK = (*TASK_RUNNERS, "hatch", "pdm", "poe", "gradle", "gradlew", "mvn", "mvnw", "cargo", "go")
_CHECKS = {
    LINT: (
        "ruff flake8 pylint eslint biome oxlint golangci-lint rubocop shellcheck pre-commit",
        "lint|clippy|vet|^check$",
    ),
    TYPES: ("mypy pyright tsc vue-tsc pyre ty", "type|mypy|tsc|^check$"),
    FORMAT: ("ruff black prettier biome gofmt gofumpt goimports rustfmt clang-format pre-commit", "fmt|format|fix"),
    BUILD: ("tsc cmake ninja dotnet bazel xcodebuild", "build|compile|package|assemble|^all$"),
}
_INSTALLERS = "pip uv poetry pdm pipenv conda mamba npm pnpm yarn bun cargo go gem bundle composer apt apt-get brew dnf"
_INTERPRETERS = ("python", "bash", "sh", "zsh", "node", "ruby", "php", "perl", "source", ".")
_RUN_BY = {"py": "python python3", "rb": "ruby", "php": "php", "pl": "perl", "js": "node", "mjs": "node"}
_RUN_BY |= dict.fromkeys(("sh", "bash"), "sh bash zsh source .")
_HARMLESS = ("--help", "--version", "--dry-run")
_SAME_FLAG = (
    ("--force", "-f"),
    ("--recursive", "-r", "-R"),
    ("--all", "-A"),
    ("--global", "-g"),
    ("--in-place", "-i"),
    ("--delete", "-d"),
)


def family(name: str) -> str:
    """`python3.12` is `python`, and `pip3` is `pip`."""
    bare = name.rstrip("0123456789.")
    return bare if bare in ("python", "pip") else name


def matches(pattern: str, call: Call, *, literally: bool = False) -> bool:
    """`literally` tells `python` from `python3`, and `pytest` from `python -m pytest`."""
    if any(arg in _HARMLESS and arg not in pattern for arg in call.args):
        return False
    if call.name == "make" and "-n" in call.args:
        return False
    if pattern.startswith("@"):
        return _is_of_family(pattern, call)
    program, *wanted = pattern.removeprefix("tool:").split()
    name = program.rpartition("/")[2]
    by_path = "/" in program and (literally or program.startswith("/"))
    if by_path and not any(word.endswith(program.removeprefix("./")) for word in (call.program, *call.args[:1])):
        return False
    return any(
        (name == called or (not literally and family(name) == family(called))) and _has(name, wanted, args)
        for called, args in _spellings(call, literally)
    )


def is_of_kind(pattern: str, kind: str) -> bool:
    """Whether running the pattern as it is spelled would be a case of the other, wider one."""
    program, *args = pattern.split()
    return matches(kind, Call(program, tuple(args)))


def entities_of(patterns: Sequence[str]) -> tuple[str, ...]:
    """What a step that runs one of the patterns is sure to be filed under."""
    found: list[str] = []
    for pattern in patterns:
        if pattern.startswith("tool:"):
            found += [pattern, pattern.replace("tool:", "program:")]
        elif pattern in (TESTS, SUITE):
            found.append("act:test")
        elif pattern in (INSTALL, DEPENDENCY):
            found += entities_of(_INSTALLERS.split())
        elif pattern.startswith("@"):
            found.append("act:run")
        else:
            found += _program_entities(pattern.split()[0].rpartition("/")[2])
    return tuple(dict.fromkeys(found))


def _program_entities(name: str) -> list[str]:
    found = [f"program:{name}"]
    if name in ("docker", "docker-compose"):
        found += ["program:docker", "program:docker-compose"]
    if family(name) in ("python", "pip"):
        found += [f"program:{family(name)}", f"program:{family(name)}3"]
    if family(name) in ("pip", "pytest", "unittest", "mypy", "ruff", "black", "flake8", "tox", "venv", "alembic"):
        found.append(f"module:{family(name)}")
    # A script may be handed to its interpreter, which is then the program.
    interpreters = _RUN_BY.get(name.rpartition(".")[2], "") if "." in name else ""
    return found + [f"program:{interpreter}" for interpreter in interpreters.split()]


def _spellings(call: Call, literally: bool) -> Iterator[tuple[str, tuple[str, ...]]]:
    yield call.name, call.args
    if call.runner:
        name, *words = call.runner.split()
        yield name, (*words, call.program, *call.args)
    for wrapper in call.wrappers:
        yield wrapper, (call.program, *call.args)
    if literally:
        return
    if call.name == "docker" and call.args[:1] == ("compose",):
        yield "docker-compose", call.args[1:]
    elif call.name == "docker-compose":
        yield "docker", ("compose", *call.args)
    elif family(call.name) in _INTERPRETERS and not {"-c", "-e", "-n"} & set(call.args[:1]):
        place = next((i for i, arg in enumerate(call.args) if not arg.startswith("-")), None)
        if place is not None:
            yield call.args[place].rpartition("/")[2], call.args[place + 1 :]


def _has(name: str, wanted: Sequence[str], args: Sequence[str]) -> bool:
    if not all(_has_flag(flag, args) for flag in wanted if flag.startswith("-")):
        return False
    words = _plain(name, [word for word in wanted if not word.startswith("-")])
    operands = _plain(name, [arg for arg in args if not arg.startswith("-")])
    if name == "git" and _only_asks_git(words, operands, args):
        return False
    if not words:
        return True
    # The first word is a sub-command, so only the values of options may stand before it: `git stash push` is no push.
    values = {arg for flag, arg in pairwise(args) if flag.startswith("-") and "=" not in flag}
    anywhere = name in ("make", "rm", "mvn", "gradle", "gradlew") or "*" in words[0]
    for place, operand in enumerate(operands):
        if _is_word(words[0], operand):
            rest = iter(operands[place + 1 :])
            return all(any(_is_word(word, later) for later in rest) for word in words[1:])
        if not anywhere and operand not in values:
            break
    return False


def _plain(name: str, words: list[str]) -> list[str]:
    words = [word.removeprefix("./").rstrip("/") or word for word in words]
    if name in NODE_MANAGERS and len(words) > 1 and words[0] == "run":
        # `bun test` and `bun build` are bun's own, and not the project's scripts of those names.
        return words if name == "bun" and words[1] in ("test", "build") else words[1:]
    return ["install", *words[1:]] if name in NODE_MANAGERS and words[:1] == ["i"] else words


def _only_asks_git(words: Sequence[str], operands: Sequence[str], args: Sequence[str]) -> bool:
    if len(words) != 1:
        return False
    lists = words[0] in ("stash", "worktree", "remote") and bool({"list", "show", "get-url"} & set(operands))
    bare = words[0] in ("tag", "branch", "remote") and len(operands) == 1
    return lists or bare or bool({"--abort", "--list", "--get"} & set(args))


def _is_word(word: str, operand: str) -> bool:
    if "*" not in word or word == "*":
        return word == operand
    from fnmatch import fnmatchcase

    return fnmatchcase(operand, word)


def _has_flag(flag: str, args: Sequence[str]) -> bool:
    if any(arg == flag or arg.startswith((f"{flag}=", f"{flag}.")) for arg in args):
        return True
    if not flag.startswith("--") and 2 < len(flag) <= 4:
        return all(_has_flag("-" + letter, args) for letter in flag[1:])
    letters = "".join(arg[1:] for arg in args if arg.startswith("-") and arg[1:].isalpha() and len(arg) <= 5)
    spellings = next((same for same in _SAME_FLAG if flag in same), (flag,))
    return any(spelling in args or (len(spelling) == 2 and spelling[1] in letters) for spelling in spellings)


def _is_of_family(pattern: str, call: Call) -> bool:
    if pattern.startswith(VERB):
        return _does(call, *pattern.removeprefix(VERB).split())
    if pattern == TESTS:
        return is_test_run(call)
    if pattern == SUITE:
        given = runner_arguments(call)
        wide = r"-[qvxs]{1,3}|--(?:verbose|quiet|all|workspace|run|tb=\w+)|-race|\.|\./\.\.\.|(?:\./)?(?:tests?|spec)/?"
        return given is not None and "_" not in call.name and all(re.fullmatch(wide, arg) for arg in given)
    if pattern in (INSTALL, DEPENDENCY):
        install = installs(call)
        if install is None or install.manager not in _INSTALLERS.split():
            return False
        return pattern == INSTALL or (bool(install.packages) and install.manager not in ("apt", "brew", "dnf"))
    programs, task = _CHECKS[pattern]
    for name, args in _spellings(call, False):
        if name in programs.split() or ("." in name and re.search(task, name)):
            return True
        if name in _TAKE_A_TASK and any(re.search(task, arg) for arg in args or ("all",)):
            return True
    return False


def _does(call: Call, verb: str, *objects: str) -> bool:
    """`make deploy`, `./deploy.sh` and `npm run deploy:web` all deploy; `cat deploy.sh` and `git add deploy` do not."""
    if call.wrapper or only_looks(call) or call.name in ("git", "mkdir", "cp", "mv", "rm", "chmod", "touch", "pytest"):
        return False
    words = re.findall(
        r"[a-z]+", " ".join((head(call), *(call.args[1:2] if call.entry or call.name == "service" else ())))
    )
    return verb in words and all(any(name in arg for arg in call.args) for name in objects)
