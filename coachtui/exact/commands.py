"""Command patterns: whether a call, as written or as launched, is the one that a pattern names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from coachtui.shell import programs
from coachtui.shell.command import Call
from coachtui.shell.interpreters import invocation

END = "$"
FAMILY = "@"
"""Begins the name of a whole family of commands, such as `@tests`. Only the reader of English writes these."""
NODE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_ONE_DASH_WORDS = ("go", "find", "java", "javac", "terraform", "tofu", "xcodebuild", "gcc", "clang", "ffmpeg", "swift")
_DRY_WITH_N = ("make", "rsync", "git clean", "git push", "git add", "git rm", "git mv")
_NAME_A_PROGRAM = ("man", "tldr", "help", "kill", "pkill", "killall", "cp", "mv", "rm", "mkdir", "touch", "open", "ln")


class Spelling(NamedTuple):
    """One way to read a call: `python -m pytest -q` is also `pytest -q`."""

    program: str
    args: tuple[str, ...]
    guessed: bool = False
    """Its first word is unknown to us, and may be a wrapper of the project's own."""

    @property
    def names(self) -> tuple[str, ...]:
        name = self.program.rpartition("/")[2]
        versioned = re.fullmatch(r"((?:python|pip)3)\.\d+", name)
        return (name, versioned[1]) if versioned else (name,)


class Pattern(NamedTuple):
    program: str
    words: tuple[str, ...]
    flags: tuple[str, ...]
    closed: bool
    """No further plain argument may follow."""


@lru_cache(maxsize=4096)
def parsed(pattern: str) -> Pattern:
    program, *rest = _words_of(pattern) or [""]
    closed = rest[-1:] == [END]
    rest = rest[: len(rest) - closed]
    words = [word for word in rest if not _is_flag(word)]
    if program in NODE_MANAGERS and words[:1] == ["run"] and words[1:]:
        del words[0]
    return Pattern(program, tuple(words), tuple(filter(_is_flag, rest)), closed)


def _words_of(pattern: str) -> list[str]:
    return [quoted or bare for _, quoted, bare in re.findall(r"""(["'])(.+?)\1(?!\S)|(\S+)""", pattern)]


def _is_flag(word: str) -> bool:
    return word.startswith("-") and len(word) > 1


def complaint(pattern: str) -> str:
    words = _words_of(pattern)
    if words[0].startswith(("-", FAMILY)) or words[0] == END:
        return "must begin with a program"
    return "must be one simple command" if {"&&", "||", "|", ";"} & set(words) else ""


def spellings(call: Call) -> tuple[Spelling, ...]:
    return _spellings(call.program, call.args, call.wrapper)


@lru_cache(maxsize=512)
def _spellings(program: str, args: tuple[str, ...], wrapper: bool) -> tuple[Spelling, ...]:
    call = Call(program, args)
    return (Spelling(program, args), *(() if wrapper else _launched(call)))


def _launched(call: Call) -> Iterator[Spelling]:
    """What a call starts, where the parser does not follow it."""
    name, args = call.name, call.args
    if run := invocation(call):
        if run.module or run.file:
            yield from _spellings(run.module or run.file, run.rest, False)
    elif name in ("source", ".") and args:
        yield Spelling(args[0], args[1:])
    elif name == "docker-compose":
        yield Spelling("docker", ("compose", *args))
    elif name == "docker" and args[:1] == ("compose",):
        yield Spelling("docker-compose", args[1:])
    elif name in ("pnpm", "yarn", "bun"):  # these also start a package's programs, and files
        rest = args[args[:1] in (("run",), ("x",)) :]
        if rest and not _is_flag(rest[0]) and not programs.is_builtin(rest[0]):
            yield Spelling(rest[0], rest[1:])
    elif not (programs.is_known(call.tool) or name in _NAME_A_PROGRAM):
        after_a_verb = 1 if args[1:] and args[0].isalpha() and programs.is_known(args[1]) else 0
        for start in sorted({0, after_a_verb, args.index("--") + 1 if "--" in args else 0}):
            if args[start:] and not _is_flag(args[start]):
                inner = Call(args[start], args[start + 1 :])
                yield from (spelling._replace(guessed=True) for spelling in _through(inner))


def _through(call: Call) -> Iterator[Spelling]:
    from coachtui.shell.wrappers import unwrap

    yield Spelling(call.program, call.args)
    if programs.is_known(call.tool) or invocation(call):
        yield from _launched(call)
    for inner in unwrap(call):
        if inner.words:
            yield Spelling(inner.words[0], tuple(inner.words[1:]))


def matches(pattern: str, call: Call, *, sure: bool = False) -> bool:
    """With `sure`, a lone program's name is not looked for behind a word that we do not know to be a wrapper."""
    wanted = parsed(pattern)
    bare = sure and not (wanted.words or wanted.flags)
    return any(_fits(wanted, spelling) for spelling in spellings(call) if not (bare and spelling.guessed))


def _fits(pattern: Pattern, spelling: Spelling) -> bool:
    if not _is_program(pattern.program, spelling):
        return False
    name, args = spelling.names[0], spelling.args
    return all(_has_flag(flag, args, name) for flag in pattern.flags) and _has_words(pattern, args, name)


def _is_program(wanted: str, spelling: Spelling) -> bool:
    if "/" not in wanted:
        return any(is_word(wanted, name) for name in spelling.names)
    if wanted.startswith("/"):
        return is_word(wanted, spelling.program)
    return is_word(f"*/{wanted.removeprefix('./')}", f"/{spelling.program}")


def is_word(wanted: str, word: str) -> bool:
    """A whole word, with `*` and `?` as wildcards."""
    if "*" not in wanted and "?" not in wanted:
        return wanted == word
    from fnmatch import fnmatchcase

    return fnmatchcase(word, wanted.replace("[", "[[]"))


def _has_flag(flag: str, args: Sequence[str], program: str) -> bool:
    name, equals, value = flag.partition("=")
    for place, arg in enumerate(args):
        if is_word(flag, arg) or (not equals and is_word(flag, arg.partition("=")[0])):
            return True
        if equals and arg == name and any(is_word(value, after) for after in args[place + 1 : place + 2]):
            return True
    if not re.fullmatch(r"-[A-Za-z]{1,4}", flag) or program in _ONE_DASH_WORDS:
        return False
    # A value may be glued to the last letter of a cluster, as in -m"Fix it".
    clusters = (re.match(r"-([A-Za-z]{1,6})$|-([A-Za-z])\S", arg) for arg in args)
    letters = "".join(cluster[1] or cluster[2] for cluster in clusters if cluster)
    return set(flag[1:]) <= set(letters)


def first_words(args: Sequence[str], program: str) -> Iterator[tuple[str, int]]:
    """The arguments that may be the first plain one, with their places. What follows an option may be its value."""
    takes_value = programs.valued_options(program)
    for place, arg in enumerate(args):
        if _is_flag(arg) or (arg.startswith("+") and program == "cargo"):
            continue
        before = args[place - 1] if place else ""
        if before in takes_value or (program in NODE_MANAGERS and arg in ("run", "run-script") and args[place + 1 :]):
            continue
        yield arg, place
        if not _is_flag(before) or "=" in before or before == "--":
            return


def _has_words(pattern: Pattern, args: Sequence[str], program: str) -> bool:
    if not pattern.words:
        return not pattern.closed or all(map(_is_flag, args))
    if pattern.words == ("run",) and program in NODE_MANAGERS:
        return "run" in args[:3]
    starts = (place for arg, place in first_words(args, program) if _is_operand(pattern.words[0], arg))
    if any(_has_later_words(pattern, args[place + 1 :]) for place in starts):
        return True
    # `--base main` is also found as `--base=main`.
    values = [arg.partition("=")[2] for arg in args if arg.partition("=")[0] in pattern.flags]
    words = tuple(word for word in pattern.words if not any(is_word(word, value) for value in values))
    return words != pattern.words and _has_words(pattern._replace(words=words), args, program)


def _has_later_words(pattern: Pattern, args: Sequence[str]) -> bool:
    plain = iter([arg for arg in args if not _is_flag(arg)])
    found = all(any(_is_operand(word, arg) for arg in plain) for word in pattern.words[1:])
    return found and not (pattern.closed and next(plain, None) is not None)


def _is_operand(wanted: str, arg: str) -> bool:
    return is_word(wanted, arg) or is_word(plain_path(wanted), plain_path(arg))


def plain_path(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or word[:1]


def only_asks(call: Call, pattern: str = "") -> bool:
    """Whether a call asks for help or a dry run, other than by a flag that the pattern itself names."""
    own = call.args[: call.args.index("--")] if "--" in call.args else call.args
    args = [arg for arg in own if arg not in pattern.split()]
    if {"--help", "--dry-run", "--dryrun", "--dry-run=client", "--dry-run=server", "--dry-run=true"} & set(args):
        return True
    if args[:1] in (["help"], ["--version"]) or (args[-1:] == ["-h"] and not programs.only_looks(call)):
        return True
    is_dry_with_n = call.name in _DRY_WITH_N or programs.head(call) in _DRY_WITH_N
    return is_dry_with_n and _has_flag("-n", args, call.name)
