"""Commands as people name them: in backticks, or as plain words in a sentence."""

import re

from coachtui.english.clauses import ends_a_name, read_list, starts
from coachtui.english.sentences import SPAN, unmask
from coachtui.steps.commands import family

_PROGRAMS = """
    alembic ansible ansible-playbook apk apt apt-get awk aws az bazel biome black brew bun bundle bunx cabal cargo cdk
    chmod chown clang cmake composer conda crontab ctest curl cypress dart dbt dd deno dnf docker docker-compose dotnet
    dropdb egrep emacs eslint fd firebase flake8 flutter fly flyctl g++ gcc gcloud gem gh git glab gmake gofmt gofumpt
    golangci-lint gradle gradlew grep gsutil hatch helm heroku hg isort javac jest jj jq killall kubectl kustomize mamba
    maven meson micromamba mise mocha mongo mongosh mvn mvnw mypy mysql nano netlify ninja nix node nox npm npx nvm nx
    pacman pdm perl php phpunit pip pipenv pipx pkill playwright pnpm podman poetry pre-commit prettier prisma psql
    pulumi pyenv pylint pyright pytest python rails rake reboot redis-cli rg rm rmdir rspec rsync rubocop ruby ruff
    rustc rustfmt rustup sbt scp sed sqlite3 ssh sudo svn systemctl terraform terragrunt tofu tox tsc turbo twine
    unittest uv uvx vagrant vercel vi vim vite vitest webpack wget xcodebuild yarn yq yum zig
"""
_ALSO_WORDS = """
    cat cd cp date echo env eval exec exit export file find go head just kill less ls make mix more mv open patch print
    printf read service set shutdown sleep sort source stack swift tail tar task tee test time top touch type watch
    which
"""
_NO_PROGRAMS = """
    a across again all an any anything around as assert async await away both class code command commands const def each
    either else entire enum every everything for from full function global heavy if import interface into it its lambda
    large let local long more my new none not nothing null off one other our out over real return same slow some
    something such that the them these things this those through too try unknown unsafe unwrap up var whole with your
"""
_SPOKEN = {"maven": "mvn", "ripgrep": "rg", "homebrew": "brew", "opentofu": "tofu", "mercurial": "hg"}
_GIT_FLAGS = {"--no-verify": ("git commit", "git push"), "--amend": ("git commit",), "--hard": ("git reset",)}
_GIT_FLAGS |= {"--force": ("git push",), "--force-with-lease": ("git push",), "--break-system-packages": ("pip",)}
_GIT_WORDS = ("push", "commit", "reset", "rebase", "stash", "checkout", "clean", "add")
_SCRIPT = (
    r"(?:\.{0,2}/|~/)[\w./-]+|[\w./-]+\.(?:sh|bash|py|js|mjs|ts|rb|pl|ps1)|(?:\S*/)?(?:bin|scripts?|tools)/[\w.-]+"
)
_TOOL = r"(?:the )?(?:({span})|([A-Za-z][\w-]+))( tool| function)?"
_AROUND = r"(?:the |wrapper |script |command |plain |bare |raw |a |any |system |global )*"
_NOUN = r"(?: (?:commands?|scripts?|cli|targets?|task|flag|option|binary|step|check))?"


def is_known(pattern: str) -> bool:
    """Whether the pattern is surely a command, and not a word or a piece of code."""
    program, *words = pattern.split()
    if family(program) in _PROGRAMS.split() or pattern.startswith(("@", "tool:")) or program.endswith("ctl"):
        return True
    return bool(words) or re.fullmatch(_SCRIPT, program) is not None


def is_also_a_word(pattern: str) -> bool:
    return pattern in _ALSO_WORDS.split()


def read_commands(text: str, *, run: bool = False) -> tuple[list[str], str]:
    """The commands listed at the start of the text, and the rest. With `run`, plain unknown words count too."""
    first = True

    def read_one(rest: str) -> tuple[list[str], str]:
        nonlocal first
        found, first = read_command(rest, run=run and first), False
        other = None if found[0] else starts(rf"{SPAN}(?:,? or|,) (?={SPAN})", rest)
        return read_command(rest[other.end() :]) if other else found

    patterns, rest = read_list(text, read_one)
    # In "`terraform apply` or `destroy`", the second is a sub-command too.
    program, space, _ = "".join(patterns[:1]).partition(" ")
    return [f"{program} {each}" if space and not is_known(each) else each for each in patterns], rest


def read_command(text: str, *, run: bool = False) -> tuple[list[str], str]:
    if (tool := starts(_TOOL.format(span=SPAN), text)) and not text[tool.end() :].startswith((".", "/")):
        name = unmask(tool[1][1:-1]) if tool[1] else tool[2]
        if re.fullmatch(r"[A-Za-z]+(?:_+[A-Za-z0-9]+)+", name) or (tool[3] == " tool" and re.fullmatch(r"\w+", name)):
            return [f"tool:{name}"], text[tool.end() :]
    around = starts(_AROUND, text)
    body = text[around.end() :] if around else text
    if span := starts(SPAN, body):
        patterns, rest = _patterns(unmask(span[0][1:-1])), body[span.end() :]
    else:
        patterns, rest = _plain_command(body, run and body == text)
    if not patterns and (
        glossed := starts(rf"the (?:[\w-]+ ){{1,3}}(?:\(({SPAN}|{_SCRIPT})\)|(?:with|via|using) ({SPAN}))", text)
    ):
        # "the dev server (`npm run dev`)"
        patterns = [
            pattern for pattern in _patterns(unmask(glossed[1] or glossed[2]).strip("`\"'")) if is_known(pattern)
        ]
        rest = text[glossed.end() :]
    noun = starts(_NOUN, rest)
    return (patterns, rest[noun.end() :] if noun else rest) if patterns else ([], text)


def _plain_command(text: str, run: bool) -> tuple[list[str], str]:
    word = r"(?:[\w./~*=+@-]|:(?=\w))+"
    first = starts(word, text)
    if first is None:
        return [], text
    program, rest = first[0], text[first.end() :]
    lower = _SPOKEN.get(program.lower(), program.lower())
    unknown_but_run = run and program.islower() and not re.search(r"(?:s|ing|ly|ed|ive|ion|al)$", program)
    with_target = run and lower in ("make", "go", "just", "mix") and starts(r" (?!(?:it|sure|an?|the|any)\b)\w", rest)
    if lower in ("make", "just", "find") and ends_a_name(rest):
        return [lower], rest
    if is_known(lower) and "/" not in program and "." not in program:
        program = lower
    elif not (is_known(program) or program in _GIT_FLAGS or unknown_but_run or with_target):
        return [], text
    words = [program]
    while len(words) < 5 and (more := starts(f" ({word})", rest)):
        if ends_a_name(rest) or starts(
            r" (?:commands?|scripts?|cli|flag|is|are|was|must|should|pass\w*|it|has|needs|you)\b", rest
        ):
            break
        words.append(more[1])
        rest = rest[more.end() :]
    return _patterns(" ".join(words)), rest


def _patterns(code: str) -> list[str]:
    """The commands in a line of shell, without what is plainly only an example: placeholders and quoted values."""
    found: list[str] = []
    for part in re.split(r"&&|;", code.removeprefix("$ ")):
        words = re.sub(r"<[^<>]*>|\[[^][]*\]|\{[^{}]*\}|\"[^\"]*\"|'[^']*'|(?<!/)\.\.\.|…|\$\w+", " ", part).split()
        while words and re.match(r"[A-Z_]+=", words[0]):
            words.pop(0)
        if not words or words[0] == "cd":
            continue
        if words[0] in _GIT_FLAGS and len(words) == 1:
            found += [f"{command} {words[0]}" for command in _GIT_FLAGS[words[0]]]
            continue
        if re.fullmatch(r"/[\w:-]+", words[0]):  # a host's slash command
            return []
        is_word = all(re.fullmatch(r"[\w./~*=:+@,%-]+", word) for word in words)
        is_program = re.fullmatch(rf"[a-z][a-z0-9+-]*|python[\d.]+|{_SCRIPT}", words[0])
        if not is_word or not is_program or words[0] in _NO_PROGRAMS.split() or words[0].endswith("/"):
            return []
        if words[0] in _GIT_WORDS and len(words) > 1 and words[1].startswith("-"):
            words.insert(0, "git")
        found.append(" ".join(word for word in words if word != "--"))
    return found
