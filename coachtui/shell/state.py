"""What a shell remembers from one call to the next: its directory and its variables."""

import posixpath
from collections.abc import Mapping, Sequence

from coachtui.shell.options import split
from coachtui.shell.paths import join

_LONGEST_VALUE = 20_000
_LONGEST_PATH = 4096
_ALWAYS_EXPORTED = ("PATH", "HOME", "LANG")
_VERSION_MANAGERS = ("nvm", "fnm", "rvm", "sdk", "pyenv", "rbenv", "asdf", "mise", "module")
_CONDAS = ("conda", "mamba", "micromamba")


class State:
    """`env` is replaced, never changed, so that calls can share it.

    What we cannot see of an activation stands in `PATH` as a name in angle brackets, such as `<conda test>`.
    """

    def __init__(self, cwd: str, env: Mapping[str, str]) -> None:
        self.cwd = cwd
        self.env = env
        self.variables: dict[str, str] = {}
        self._previous = cwd
        self._stack: list[str] = []

    def subshell(self) -> "State":
        copy = State(self.cwd, self.env)
        copy.variables, copy._previous, copy._stack = dict(self.variables), self._previous, list(self._stack)
        return copy

    def value(self, name: str) -> str | None:
        if name == "PWD":
            return self.cwd if self.cwd.startswith(("/", "~")) else "."
        return self.variables.get(name, self.env.get(name))

    def assign(self, name: str, value: str, export: bool = False) -> None:
        if len(value) > _LONGEST_VALUE:
            value = "$" + name
        if name.endswith("PATH"):
            value = ":".join(dict.fromkeys(value.split(":")))
        if export or name in self.env or name in _ALWAYS_EXPORTED:
            self.env = {**self.env, name: value}
            self.variables.pop(name, None)
        else:
            self.variables[name] = value

    def unset(self, name: str) -> None:
        self.variables.pop(name, None)
        self.env = {key: value for key, value in self.env.items() if key != name}

    def set_arguments(self, args: Sequence[str]) -> None:
        self.variables = {name: value for name, value in self.variables.items() if not name.isdigit()}
        self.variables.update({str(number): arg for number, arg in enumerate(args[:9], 1)})
        self.variables["@"] = " ".join(args)[:_LONGEST_VALUE]

    def apply(self, name: str, args: Sequence[str]) -> None:
        """Take in a call that changes the shell itself. Any other is ignored."""
        verb = args[0] if args else ""
        if name in ("cd", "pushd"):
            if name == "pushd":
                self._stack.append(self.cwd)
            self._enter(split(args).verb or "~")
        elif name == "popd" and self._stack:
            self.cwd = self._stack.pop()
        elif name in ("unset", "read") and "-f" not in args:
            for variable in split(args).operands[:50]:
                self.unset(variable)
        elif name == "deactivate":
            self._leave_venv()
        elif name in _CONDAS and verb in ("activate", "deactivate"):
            self._switch("conda", (split(args[1:]).verb or "base") if verb == "activate" else "")
        elif name in _VERSION_MANAGERS and verb in ("use", "shell", "activate", "load", "deactivate"):
            self._switch(name, "" if verb == "deactivate" else " ".join(args[1:]) or "default")
        elif name == "workon" and verb:
            self._enter_venv(join("~/.virtualenvs", verb))

    def source_unseen(self, path: str, args: Sequence[str]) -> None:
        """Take in the sourcing of a file whose text we do not have."""
        folder, name = posixpath.split(path)
        if name == "activate" and (args or "conda" in posixpath.basename(posixpath.dirname(folder))):
            self._switch("conda", args[0] if args else "base")
        elif name.startswith("activate") and folder:
            self._enter_venv(posixpath.dirname(folder))
        elif not name.endswith(".env") and not name.startswith(".env"):
            self.extend_path(f"<{path}>")

    def extend_path(self, entry: str) -> None:
        self.assign("PATH", f"{entry}:{self.env.get('PATH', '$PATH')}")

    def _enter(self, folder: str) -> None:
        if "--show-toplevel" in folder or ("dirname" in folder and folder.startswith(("$", "`"))):
            return  # Somewhere in the project; staying is the best guess.
        target = self._previous if folder == "-" else join(self.cwd, folder)
        if len(target) <= _LONGEST_PATH:
            self._previous, self.cwd = self.cwd, target

    def _enter_venv(self, folder: str) -> None:
        self._leave_venv()
        self.assign("VIRTUAL_ENV", folder, export=True)
        self.extend_path(join(folder, "bin"))

    def _leave_venv(self) -> None:
        if "VIRTUAL_ENV" in self.env:
            self._shorten_path(join(self.env["VIRTUAL_ENV"], "bin"))
            self.unset("VIRTUAL_ENV")

    def _switch(self, manager: str, environment: str) -> None:
        self._shorten_path(f"<{manager} ")
        if environment:
            self.extend_path(f"<{manager} {environment}>")

    def _shorten_path(self, prefix: str) -> None:
        entries = [entry for entry in self.env.get("PATH", "$PATH").split(":") if not entry.startswith(prefix)]
        if entries == ["$PATH"]:
            self.unset("PATH")
        else:
            self.assign("PATH", ":".join(entries))
