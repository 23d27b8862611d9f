"""What well-known programs are for."""

from functools import lru_cache

from coachtui.shell import git
from coachtui.shell.changes import sed_targets
from coachtui.shell.command import Call
from coachtui.shell.interpreters import invocation
from coachtui.shell.options import split


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BUILTINS = _names(
    ". : [ [[ alias bg break builtin cd command continue declare dirs disown echo eval exec exit export false fg "
    "getopts hash help history jobs kill let local mapfile popd printf pushd pwd read readarray readonly return set "
    "shift shopt source test time times trap true type typeset ulimit umask unalias unset wait"
)
_SHOW_TEXT = _names(
    "ack ag awk bat cat column comm cut diff dmesg echo egrep fgrep fold gawk grep head hexdump history journalctl jq "
    "less man more nl od paste printf rev rg sed sort strings tac tail tr uniq xxd yq zcat zgrep"
)
_LOOK = (_SHOW_TEXT | _BUILTINS) - _names(". source kill eval exec") | _names(
    "basename cksum cmp date df dig dirname du env fd file find free getent groups hostname id locale ls lsblk lscpu "
    "lsof md5sum netstat nm nproc nslookup objdump pgrep printenv ps readelf readlink realpath seq sha1sum sha256sum "
    "shasum sleep ss stat tree uname uptime wc whereis which who whoami"
)
_GIT_SHOWS = _names("blame cat-file diff grep log reflog shortlog show")
_GIT_LOOKS = _GIT_SHOWS | _names(
    "check-ignore describe diff-tree for-each-ref help ls-files ls-remote ls-tree merge-base name-rev rev-list "
    "rev-parse show-ref status version"
)
_GIT_GROUPS = _names("stash remote worktree submodule bisect lfs")
_LOOKING_VERBS = _names(
    "list ls show view info status get describe inspect logs log ps images freeze search diff checks"
)
# Programs with subcommands, with the options that take a value before them.
_SUBCOMMANDS = {
    **dict.fromkeys(("docker", "podman", "docker-compose"), "-H --context -f --file -p --project-name --profile"),
    **dict.fromkeys(("kubectl", "helm", "oc"), "-n --namespace --context --kubeconfig -o -f"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), "--prefix -C --dir --cwd -F --filter --workspace"),
    **dict.fromkeys(("make", "gmake", "just", "ninja"), "-C -f -I --directory --file"),
    **dict.fromkeys(("pip", "pip3", "uv", "poetry", "conda", "apt", "apt-get", "brew"), "--python --directory -o"),
    **dict.fromkeys(("go", "cargo", "systemctl", "terraform", "mvn", "gradle", "gradlew"), "-C -p -f -pl"),
    "gh": "-R --repo",
    "aws": "--profile --region",
}
_GROUPS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _names("run run-script")),
    **dict.fromkeys(("docker", "podman"), _names("compose container image volume network system buildx")),
    "uv": _names("pip tool python"),
    "go": _names("mod tool"),
    "conda": _names("env"),
}
_NO_SUBCOMMAND = (
    _LOOK
    | _BUILTINS
    | _names(
        "cc chmod chown clang code cp curl g++ gcc gzip killall ln mkdir mv mypy nano open patch ping pkill py.test "
        "pytest rm rmdir rsync scp ssh tar tee touch unittest unzip venv vi vim wget zip"
    )
)


def is_builtin(name: str) -> bool:
    """Whether the shell has it itself, so that it cannot be missing."""
    return name in _BUILTINS


def is_known(name: str) -> bool:
    """Whether we know what its first argument means."""
    return name == "git" or name in _NO_SUBCOMMAND or name in _SUBCOMMANDS


def valued_options(name: str) -> list[str]:
    """Those of a program's own options that are known to take a value."""
    return ("-C -c --git-dir --work-tree" if name == "git" else _SUBCOMMANDS.get(name, "")).split()


def only_looks(call: Call) -> bool:
    """Whether the call itself changes nothing. Redirections are not its own, nor is what a wrapper starts."""
    return call.wrapper or _only_looks(call.program, call.args)


@lru_cache(maxsize=256)  # every finding about a step asks again
def _only_looks(program: str, args: tuple[str, ...]) -> bool:
    call = Call(program, args)
    name = call.tool
    if args in (("--version",), ("--help",), ("-version",), ("-V",)):
        return True
    if name == "git":
        return _git_only_looks(*git.subcommand(call)[:2])
    if name == "sed":
        return not sed_targets(args)
    if name in _LOOK:
        writing = {"find": "-delete", "sort": "-o", "yq": "-i", "awk": "inplace", "gawk": "inplace", "fd": "-x"}
        return writing.get(name) not in args
    words = head(call).split() or [""]
    is_known = (name in _SUBCOMMANDS and not name.endswith(("make", "just", "ninja"))) or words[1:3] == ["-m", "pip"]
    return is_known and words[-1] in _LOOKING_VERBS and not _runs_script(words)


def shows_text(call: Call) -> bool:
    """Whether it prints files, logs or its own arguments, so that an error in its output may be somebody else's."""
    if call.name == "git":
        verb, args, _ = git.subcommand(call)
        return verb in _GIT_SHOWS or (verb, *args[:1]) == ("stash", "show")
    if call.name in _SUBCOMMANDS:
        words = head(call).split()
        shown = ("view", "diff", "logs", "log", "describe") + (("status",) if call.name == "systemctl" else ())
        return words[-1] in shown and only_looks(call) and not call.wrapper
    return call.tool in _SHOW_TEXT and only_looks(call)


def head(call: Call) -> str:
    """What is being run, without its operands: `git commit`, `python3 -m pytest`, `npm run build`, `ls`."""
    return _head(call.program, call.args)


@lru_cache(maxsize=256)
def _head(program: str, args: tuple[str, ...]) -> str:
    call = Call(program, args)
    if run := invocation(call):
        if run.module:
            return f"{call.name} -m {head(Call(run.module, run.rest))}"
        flag = next((name for name, _ in run.arguments.options if name in ("-c", "-e")), "")
        return f"{call.name} {run.file.removeprefix('./') or flag}".rstrip()
    return " ".join([call.tool or call.program, *_subcommand(call)])


def _subcommand(call: Call) -> list[str]:
    name = call.name
    if name == "git":
        verb, args, _ = git.subcommand(call)
        words = [verb, *args[: verb in _GIT_GROUPS]]
    elif name in _SUBCOMMANDS:
        operands = split(call.args, _SUBCOMMANDS[name]).operands
        words = [word for word in operands if "=" not in word and not word.isdigit() and not word.startswith("+")]
        is_group = name in ("gh", "aws") or "".join(words[:1]) in _GROUPS.get(name, ())
        return words[: 1 + is_group]
    else:
        words = [] if call.tool in _NO_SUBCOMMAND else list(call.args[:1])
    return [word for word in words if _is_word(word)]


def _is_word(word: str) -> bool:
    return word[:1].islower() and len(word) <= 30 and word.replace("-", "").replace(":", "").isalnum()


def _runs_script(words: list[str]) -> bool:
    return (words[0] in _GROUPS and words[1].startswith("run")) or words[:2] == ["go", "get"]


def _git_only_looks(verb: str, args: tuple[str, ...]) -> bool:
    given = split(args, "--contains --merged --no-merged --sort --format --points-at")
    if verb in ("branch", "tag"):
        changes = given.has("-d -D -m -M -u --delete --move --set-upstream-to --unset-upstream")
        return not changes and (not given.operands or given.has("-l --list"))
    if verb == "config":
        reads_one = len(given.operands) == 1 and not given.has("--unset --unset-all --remove-section")
        return reads_one or given.verb in ("get", "list") or given.has("-l --list --get --get-all --get-regexp")
    if verb in _GIT_GROUPS:
        return given.verb in ("list", "show", "status", "get-url") or (verb == "remote" and not given.operands)
    return verb in _GIT_LOOKS
