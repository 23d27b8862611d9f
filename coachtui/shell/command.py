"""What a command would do, as far as its text tells."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from coachtui.events import EMPTY


class Call(NamedTuple):
    """One program that a command runs, with wrappers peeled off and quotes removed."""

    program: str
    """As written: `python3`, `./build.sh`, `/usr/bin/env`'s operand."""
    args: tuple[str, ...] = ()
    env: Mapping[str, str] = EMPTY
    """Variables set for it by the agent: earlier exports, `A=b` prefixes, `env A=b`.

    Activating an environment (a venv, conda, nvm, sourcing a profile) shows as a changed `PATH`.
    """
    cwd: str = ""
    """After any `cd`. Relative to the session's start when that is unknown."""
    wrappers: tuple[str, ...] = ()
    """The programs that it runs under, outermost first: `sudo`, `timeout`, `xargs`, `bash`, `uv`, `ssh`."""
    runner: str = ""
    """A wrapper that brings its own programs and modules: `uv run`, `npx`, `poetry run`, `conda run -n x`."""
    remote: str = ""
    """Where it runs if not here: `ssh build-host`, `docker web`."""
    stdin: str = ""
    """The text of a here-document or here-string, or of an `echo` piped in."""
    guarded: bool = False
    """The command expects that it may be missing: it looks for it first, or offers another way after `||`."""
    conditional: bool = False
    """It may never be reached: it stands after `||`, or in a branch."""
    script: str = ""
    """The path of the agent's own script through which it is reached."""
    wrapper: bool = False
    """It only starts other calls, which follow it: `sudo`, `timeout`, `uv run`, `bash -c`, `ssh host command`."""
    source: str = ""
    """The code that an interpreter or a shell runs, where known: from `-c`, from stdin or from the agent's own file."""
    entry: str = ""
    """The normalised path of the script that it runs, or of the program itself if that is named by a path."""
    piped: bool = False
    """Its output goes into a pipe, so the command's exit code is not its own."""
    fed_by: str = ""
    """The name of the program whose output is piped into it."""
    silenced: bool = False
    """Its error stream goes to a file or to nowhere, so a lack of complaint proves nothing."""

    @property
    def name(self) -> str:
        return self.program.rpartition("/")[2]

    @property
    def tool(self) -> str:
        """The name, unless the program is a project's own that may merely share it: `bin/test`, `./install`."""
        folder = self.program.rpartition("/")[0]
        is_installed = folder.endswith(("/bin", "/sbin", "/.bin")) and folder not in ("./bin", "../bin")
        return self.name if not folder or is_installed else ""


class Change(NamedTuple):
    """A file or folder that is written or removed."""

    path: str
    """Normalised and joined to the call's directory."""
    how: Literal["write", "append", "edit", "delete", "restore"]
    """`restore` puts back what version control has."""
    content: str | None = None
    """The text written or appended, where the command holds it."""
    added: str | None = None
    """The lines that an edit brings, where they are known and are not the whole `content`."""
    removed: str = ""
    """The lines that these replace."""
    existed: bool | None = None
    """Whether the file is there before the step; None where nobody can look."""


class Command(NamedTuple):
    calls: tuple[Call, ...] = ()
    changes: tuple[Change, ...] = ()
    shapes: frozenset[str] = frozenset()
    """Its own syntax, not that of scripts or quoted commands: sequence, and, or, pipe, lines, heredoc, substitution,
    redirect, background, loop, branch, subshell, function, assignment."""
    cwd: str = ""
    """The shell's directory afterwards."""
    env: Mapping[str, str] = EMPTY
    """The variables exported afterwards."""
    cut: bool = False
    """It is too large to be followed to its end."""
