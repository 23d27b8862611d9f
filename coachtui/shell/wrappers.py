"""Programs that start other programs: plain wrappers, runners with an environment of their own, and remotes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from coachtui.events import EMPTY
from coachtui.shell.command import Call
from coachtui.shell.options import Arguments, split


class Inner(NamedTuple):
    """What a wrapper starts: a program with its arguments, or else `code` for a shell."""

    words: Sequence[str] = ()
    code: str = ""
    env: Mapping[str, str] = EMPTY
    unset: Sequence[str] = ()
    cwd: str = ""
    runner: str = ""
    remote: str = ""


# The options that take a value, and the number of operands before the command.
_PLAIN = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "gtimeout": ("-s -k --signal --kill-after", 1),
    "time": ("-f -o --format --output", 0),
    "nice": ("-n --adjustment", 0),
    "ionice": ("-c -n", 0),
    "nohup": ("", 0),
    "setsid": ("", 0),
    "stdbuf": ("-i -o -e", 0),
    "unbuffer": ("", 0),
    "caffeinate": ("-t -w", 0),
    "exec": ("-a", 0),
    "command": ("", 0),
    "builtin": ("", 0),
    "xargs": ("-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter --arg-file", 0),
    "watch": ("-n --interval", 0),
    "flock": ("-w -E --timeout", 1),
    "taskset": ("", 1),
    "strace": ("-e -o -p -s -E -u", 0),
    "xvfb-run": ("-n -s -f -e --server-args", 0),
    "cross-env": ("", 0),
}
_UV = (
    "-p --python -w --with --with-editable --with-requirements --from --extra --group --only-group --no-group "
    "--package --project --directory --env-file --index --index-url --extra-index-url --cache-dir"
)
_CONDA = "-n --name -p --prefix --cwd"
_NPX = "-p --package -c --call -w --workspace --prefix"
_PNPM = "-C --dir -F --filter --package"
_RUNNERS = {
    **dict.fromkeys(("uv run", "uv tool run", "uvx"), _UV),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(("npx", "bunx", "npm exec", "yarn exec", "yarn dlx"), _NPX),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "pnpx"), _PNPM),
    **dict.fromkeys(("pipenv run", "hatch run", "rye run", "bundle exec", "pyenv exec", "rbenv exec"), ""),
    "poetry run": "-C --directory -P --project",
    "pdm run": "-p --project --venv",
    "pipx run": "--spec --python",
    "pixi run": "-e --environment --manifest-path",
}
_RUNNER_OF = {runner.split()[0]: valued for runner, valued in _RUNNERS.items()}
_CHOOSES_ENVIRONMENT = "-n --name -p --prefix --python -w --with --from --package --extra --group -e --environment"
_SSH = "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w"
_DOCKER = "-H --host -c --context --config -f --file -p --project-name --profile --env-file --project-directory"
_CONTAINER = (
    "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint "
    "--platform -m --memory --cpus --gpus -l --label -h --hostname --add-host --cap-add --cap-drop --device --pull "
    "--restart --security-opt --shm-size --tmpfs --ulimit --volumes-from --index --ipc --pid --dns --link --runtime"
)
_KUBECTL = "-n --namespace -c --container --context --kubeconfig"


def unwrap(call: Call) -> list[Inner]:
    """What `call` starts. Shells are not among these wrappers: see `interpreters`."""
    name, args = call.tool, call.args
    if name == "find":
        return _find(args)
    if name in _PLAIN:
        inner = _plain(name, args)
    elif name in _RUNNER_OF:
        inner = _runner(name, args)
    elif name in ("docker", "podman", "nerdctl", "docker-compose", "podman-compose"):
        inner = _container(name, args)
    elif name in ("kubectl", "oc"):
        given = split(args, _KUBECTL)
        inner = Inner(given.operands[2:], remote=f"{name} {''.join(given.operands[1:2])}")
        return [inner] if given.verb == "exec" and inner.words else []
    elif name == "ssh":
        inner = _ssh(call)
    elif name == "su":
        inner = Inner(code=split(args, "-c --command -s").value("-c --command"))
    elif name == "nix-shell":
        inner = Inner(code=split(args, "--run --command").value("--run --command"), runner=name)
    elif name in ("nix", "mise"):
        start = next((at for at, arg in enumerate(args, 1) if arg in ("-c", "--command", "--")), len(args))
        starts_one = args[:1] in (("develop",), ("shell",), ("exec",), ("x",))
        inner = Inner(args[start:], runner=f"{name} {args[0]}") if starts_one else Inner()
    else:
        return []
    return [inner] if inner.words or inner.code else []


def _plain(name: str, args: Sequence[str]) -> Inner:
    valued, skipped = _PLAIN[name]
    given = split(args, valued, mixed=False, glued="-i -l -e" if name == "xargs" else "")
    words = given.operands[skipped:]
    if (name == "command" and given.has("-v -V")) or (name == "sudo" and given.has("-l -v -e")):
        return Inner()
    if name == "watch":
        return Inner(code=" ".join(words))
    if name == "flock" and words[:1] == ("-c",):
        return Inner(code=" ".join(words[1:]))
    count = next((at for at, word in enumerate(words) if not _is_assignment(word)), len(words))
    inner = Inner(words[count:], env=_variables(words[:count]))
    return inner._replace(unset=given.values("-u --unset"), cwd=given.value("-C --chdir")) if name == "env" else inner


def _runner(name: str, args: Sequence[str]) -> Inner:
    runner, given = name, split(args, _RUNNER_OF[name], mixed=False)
    options = given.options
    while runner not in _RUNNERS:
        runner += " " + given.verb
        if runner not in _RUNNERS and runner != "uv tool":
            return Inner()
        given = split(given.operands[1:], _RUNNER_OF[name], mixed=False)
        options += given.options
    given = Arguments(options, given.operands)
    chosen = _CHOOSES_ENVIRONMENT.split()
    runner += "".join(f" {option} {value}" for option, value in options if value and option in chosen)
    words = given.operands
    if name == "uv" and (given.has("-m --module") or given.verb.endswith(".py")):
        words = ("python", "-m", *words) if given.has("-m --module") else ("python", *words)
    elif words and (version := words[0].find("@", 1)) > 0:
        words = (words[0][:version], *words[1:])
    return Inner(words, given.value("-c --call"), cwd=given.value("--directory --cwd --dir -C"), runner=runner)


def _container(name: str, args: Sequence[str]) -> Inner:
    given = split(args, _DOCKER, mixed=False)
    if given.verb in ("compose", "container"):
        given = split(given.operands[1:], _DOCKER, mixed=False)
    if given.verb not in ("run", "exec"):
        return Inner()
    given = split(given.operands[1:], _CONTAINER, mixed=False)
    words = (*given.values("--entrypoint"), *given.operands[1:])
    if not words or words[0].startswith("-"):
        return Inner()
    remote = f"{name.removesuffix('-compose')} {given.verb}"
    return Inner(words, env=_variables(given.values("-e --env")), cwd=given.value("-w --workdir"), remote=remote)


def _ssh(call: Call) -> Inner:
    given = split(call.args, _SSH, mixed=False)
    command = split(given.operands[1:], _SSH, mixed=False).operands
    return Inner(code=" ".join(command) or call.stdin, remote="ssh " + given.verb.rpartition("@")[2])


def _find(args: Sequence[str]) -> list[Inner]:
    commands: list[list[str]] = []
    inside = False
    for arg in args:
        if inside and arg not in (";", "+"):
            commands[-1].append(arg)
        elif inside := arg in ("-exec", "-execdir", "-ok", "-okdir"):
            commands.append([])
    found = found_by(args)
    return [Inner([found if word == "{}" else word for word in words]) for words in commands if words]


def found_by(args: Sequence[str]) -> str:
    """A glob that stands for what `find` finds with these arguments."""
    folder = args[0] if args and not args[0].startswith(("-", "(", "!")) else "."
    plain = "-name" in args[:-1] and not {"!", "-not", "-prune"}.intersection(args)
    return f"{folder.rstrip('/')}/**/{args[args.index('-name') + 1] if plain else '*'}"


def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _variables(words: Sequence[str]) -> dict[str, str]:
    return {name: value for name, equals, value in (word.partition("=") for word in words) if equals}
