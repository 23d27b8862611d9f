"""A real bash that keeps its directory, variables and functions from one command to the next.

Each command gets a bash and a session of its own, and hands its state on as it exits. So `exit`, `set -e`, an open
quote or a time-out costs one command, never the terminal, and never a server that an earlier command started.
"""

import fcntl
import os
import selectors
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple, Self

from coachtui import processes
from coachtui.errors import CoachError
from coachtui.events import Outcome
from coachtui.text import whole_lines

TIMEOUT = 120.0
OUTPUT_LIMIT = 16_000

# Nobody can answer a pager, an editor or a password prompt here.
_UNATTENDED = {"PAGER": "cat", "GIT_PAGER": "cat", "GIT_EDITOR": "true", "GIT_TERMINAL_PROMPT": "0", "TERM": "dumb"}
_MODEL_VARIABLES = ("OPENAI_", "ANTHROPIC_", "AZURE_OPENAI_", "OPENROUTER_")

# Joined into one line, so that bash's messages count lines from the command's first. It waits for a word from us,
# since Ctrl+C may strike after bash has started and before we know its id.
_DRIVER = r"""
read -r __term_go || exit; exec </dev/null;
__term_save() {
    set +euxv; IFS=$' \t\n'; printf '\0%s\0' "$PWD";
    for __term_name in $(compgen -v); do case $__term_name in
        __term_*|BASH*|COMP_*|DIRSTACK|EPOCH*|EUID|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|PWD) ;;
        RANDOM|SRANDOM|SECONDS|SHELLOPTS|SHLVL|UID|_) ;;
        *) declare -p "$__term_name";;
    esac; done;
    for __term_name in $(compgen -A function); do
        [ "$__term_name" = __term_save ] || declare -f "$__term_name";
    done;
    umask -p; printf '\0.';
} >&CHANNEL 2>/dev/null;
IFS= read -r -d '' __term_state <&CHANNEL; IFS= read -r -d '' __term_command <&CHANNEL;
eval "$__term_state" 2>/dev/null;
trap '{ __term_save; } 2>/dev/null' EXIT;
eval "$__term_command";
{ __term_status=$?; __term_save; } 2>/dev/null; exit $__term_status
"""


class Ran(NamedTuple):
    output: str
    exit_code: int | None
    outcome: Outcome = "ran"
    cut: bool = False


class Terminal:
    def __init__(self, folder: str, environment: Mapping[str, str], wrapper: Sequence[str] = ()) -> None:
        """`wrapper` is a command line that bash runs under, such as a sandbox."""
        bash = shutil.which("bash")
        if bash is None:
            raise CoachError("bash is not on the PATH, and the agent's terminal needs it")
        self.root = self.cwd = os.path.realpath(folder)
        self._argv = [*wrapper, bash, "--noprofile", "--norc", "-c"]
        self._environment = {
            name: value
            for name, value in {**environment, **_UNATTENDED}.items()
            if not name.startswith(_MODEL_VARIABLES)
        }
        self._state = b""
        self._sessions: set[int] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End whatever commands left running in the background."""
        processes.end(self._sessions)
        self._sessions.clear()

    def run(self, command: str, timeout: float = TIMEOUT, cancel: threading.Event | None = None) -> Ran:
        if "\0" in command:
            return Ran("bash: a command cannot contain a NUL character", 2)
        if not os.path.isdir(self.cwd):
            if not os.path.isdir(self.root):
                raise CoachError(f"{self.root}: the agent's folder is gone")
            gone, self.cwd = self.cwd, self.root
            return Ran(f"Nothing ran: {gone} no longer exists. The terminal is now in {self.root}.", 1)
        output = _HeadAndTail(OUTPUT_LIMIT)
        with _channel(self._state + b"\0" + command.encode(errors="replace") + b"\0") as channel:
            sent = os.fstat(channel).st_size
            process = self._start(channel)
            assert process.stdin is not None and process.stdout is not None
            outcome: Outcome = "refused"
            try:
                with suppress(BrokenPipeError), process.stdin:
                    process.stdin.write(b"go\n")
                outcome = _collect(process, process.stdout, output, timeout, cancel)
            finally:
                if outcome != "ran":
                    processes.end([process.pid])
                code = process.wait()
                self._release(process.stdout)
            self._keep(os.pread(channel, os.fstat(channel).st_size, sent))
        if outcome == "ran":
            return Ran(output.text(), code if code >= 0 else 128 - code, cut=output.cut)
        note = f"Timed out after {timeout:g} seconds." if outcome == "timeout" else "Stopped by the user."
        return Ran(f"{output.text()}\n[{note}]".lstrip("\n"), None, outcome, output.cut)

    def _start(self, channel: int) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [*self._argv, " ".join(_DRIVER.split()).replace("CHANNEL", str(channel)), "bash"],
            cwd=self.cwd,
            # Once there is a state it holds every variable, and one that was unset must not come back.
            env={**({} if self._state else self._environment), "PWD": self.cwd},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[channel],
            start_new_session=True,
        )
        self._sessions.add(process.pid)
        return process

    def _release(self, pipe: IO[bytes]) -> None:
        # An empty session's number may be given to a stranger, so it is forgotten at once.
        self._sessions = {session for session in self._sessions if processes.started_by([session])}
        if self._sessions:
            threading.Thread(target=_discard, args=(pipe,), daemon=True).start()
        else:
            pipe.close()

    def _keep(self, saved: bytes) -> None:
        parts = saved.split(b"\0")
        if len(parts) >= 4 and parts[-1] == b".":
            self.cwd, self._state = os.fsdecode(parts[-3]) or self.cwd, parts[-2]


class _HeadAndTail:
    """The two ends of a stream, in memory that does not grow with it."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._head = self._tail = b""
        self._size = 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail = (self._tail + data[room:])[-self._half :]

    @property
    def cut(self) -> bool:
        return self._size > 2 * self._half

    def text(self) -> str:
        if not self.cut:
            return _decoded(self._head + self._tail)
        head, tail = whole_lines(_decoded(self._head), _decoded(self._tail))
        return f"{head}\n[… about {self._size - len(head) - len(tail)} bytes cut …]\n{tail}"


def _decoded(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")


@contextmanager
def _channel(data: bytes) -> Iterator[int]:
    """A nameless file that takes the state to bash and back, at a number that scripts leave alone."""
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.flush()
        file.seek(0)
        descriptor = fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, 211)
        try:
            yield descriptor
        finally:
            os.close(descriptor)


def _collect(
    process: "subprocess.Popen[bytes]",
    pipe: IO[bytes],
    output: _HeadAndTail,
    timeout: float,
    cancel: threading.Event | None,
) -> Outcome:
    """Read until bash exits. The end of the pipe will not do, since a background job may hold it open."""
    deadline = time.monotonic() + timeout
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while True:
            exited = process.poll() is not None
            if selector.select(0 if exited else 0.05):
                data = os.read(pipe.fileno(), 1 << 20)
                output.add(data)
                if not data and not exited:
                    time.sleep(0.005)
            if exited:
                return "ran"
            if cancel is not None and cancel.is_set():
                return "refused"
            if time.monotonic() > deadline:
                return "timeout"


def _discard(pipe: IO[bytes]) -> None:
    """Keep a background job from blocking, or dying, when it next prints."""
    with pipe:
        while os.read(pipe.fileno(), 1 << 16):
            pass
