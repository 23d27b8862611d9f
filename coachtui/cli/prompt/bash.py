"""One interactive bash on a terminal of its own, to which the person's terminal is joined while a command runs."""

import fcntl
import os
import select
import shutil
import signal
import subprocess
import tempfile
import termios
import tty
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from coachtui.cli.prompt.capture import Capture
from coachtui.errors import CoachError
from coachtui.memory.redaction import redact

KEYBOARD, SCREEN = 0, 1

_STARTUP = os.path.join(os.path.dirname(__file__), "startup.bash")
_CHUNK = 65_536
_REPORT_FIELDS = 5
_EXPAND = (
    """HISTSIZE=1000000; while IFS= read -rd '' line; do history -s -- "$line"; done; set -H; history -p -- "$1" """
)
_UNFINISHED = ("unexpected end of file", "unexpected EOF", "delimited by end-of-file")


class Standing(NamedTuple):
    """What bash reports after each command."""

    status: int
    cwd: str
    path: str = ""
    environment: str = ""
    """The active virtual environment."""
    names: tuple[str, ...] = ()
    """Aliases, builtins, keywords and functions."""


class Bash:
    def __init__(self) -> None:
        program = shutil.which("bash")
        if program is None:
            raise CoachError("bash is not on the PATH, and the coached shell needs it")
        self._program = program
        self._unsent = b""
        self.standing = Standing(0, os.getcwd())
        self.master, self._slave = os.openpty()
        os.set_blocking(self.master, False)
        termios.tcsetattr(self._slave, termios.TCSANOW, termios.tcgetattr(KEYBOARD))
        # A named pipe, since every program would inherit a descriptor.
        self._folder = tempfile.mkdtemp(prefix="coachtui-shell-")
        fifo = os.path.join(self._folder, "reports")
        os.mkfifo(fifo, 0o600)
        self._reports = os.open(fifo, os.O_RDWR | os.O_NONBLOCK)
        self._history = os.path.join(self._folder, "history")
        self.remember(())
        self._resize()
        self._process = subprocess.Popen(
            ["bash", "--noediting", "--rcfile", _STARTUP, "-i", "+H"],
            executable=program,
            env={
                **os.environ,
                "COACHTUI_SHELL_TTY": os.ttyname(self._slave),
                "COACHTUI_SHELL_FIFO": fifo,
                "COACHTUI_SHELL_HISTORY": self._history,
            },
            stdin=subprocess.PIPE,
            stdout=self._slave,
            stderr=self._slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(SCREEN, termios.TIOCSCTTY, 0),
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def is_unfinished(self, command: str) -> bool:
        """Whether bash would ask for another line."""
        checked = subprocess.run(
            [self._program, "-n"], input=os.fsencode(command), capture_output=True, env={"LC_ALL": "C"}, check=False
        )
        backslashes = len(command) - len(command.rstrip("\\"))
        return backslashes % 2 == 1 or any(words.encode() in checked.stderr for words in _UNFINISHED)

    def remember(self, commands: Iterable[str]) -> None:
        """Add to what `history` prints."""
        with suppress(OSError), open(self._history, "ab") as file:  # a full disk must not cost the command
            file.write(_records(map(redact, commands)))

    def expanded(self, line: str, history: Sequence[str]) -> str:
        """With `!!`, `!$`, `^old^new` and the like as bash reads them. Where they match nothing, the line as it is."""
        if "\n" in line or "\0" in line or not ("!" in line or line.startswith("^")):
            return line
        done = subprocess.run(
            [self._program, "-c", _EXPAND, "bash", line], input=_records(history), capture_output=True, env={}
        )
        return line if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def run(self, command: str) -> Capture:
        self._resize()
        _read(self._reports)  # of a Ctrl+C that came just as the last command ended
        # `eval`, so that a syntax error cannot leave bash waiting for more.
        quoted = command.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\0", "")
        line = f"builtin eval -- $'{quoted}' <\"$__coach_tty\"; {{ __coach_arm; }} 2>/dev/null\n"
        assert self._process.stdin is not None
        with suppress(BrokenPipeError):
            self._process.stdin.write(os.fsencode(line))
            self._process.stdin.flush()
        return self.attend()

    def attend(self) -> Capture:
        """Join the two terminals until bash is ready for a command, or has ended."""
        capture, report, keys = Capture(), b"", b""
        with self._joined():
            while report.count(b"\0") < _REPORT_FIELDS and self.alive:
                waiting = [self.master] if keys else []
                readable, writable, _ = select.select([KEYBOARD, self.master, self._reports], waiting, [], 0.1)
                if KEYBOARD in readable:
                    typed = os.read(KEYBOARD, _CHUNK)
                    if not typed:
                        raise EOFError
                    keys += typed
                if writable:
                    with suppress(BlockingIOError):
                        keys = keys[os.write(self.master, keys) :]
                if self.master in readable:
                    capture.add(self.show_output())
                if self._reports in readable:
                    report += _read(self._reports)
            for _ in range(64):  # bounded, since a background job may never stop printing
                capture.add(self.show_output())
        self._unsent = keys
        if report.count(b"\0") >= _REPORT_FIELDS:
            status, cwd, path, environment, names, *_ = os.fsdecode(report).split("\0")
            self.standing = Standing(int(status), cwd, path, environment, tuple(names.split()))
        else:
            code = self._process.wait()
            self.standing = self.standing._replace(status=code if code >= 0 else 128 - code)
        return capture

    def show_output(self) -> bytes:
        rest = output = _read(self.master)
        while rest:
            select.select([], [SCREEN], [])
            with suppress(BlockingIOError):
                rest = rest[os.write(SCREEN, rest) :]
        return output

    def typed_ahead(self) -> str:
        """The keys that the last command left unread. They are meant for the prompt."""
        modes = termios.tcgetattr(self._slave)
        # Out of line mode, an unfinished line can be read too.
        unlined = [*modes[:3], modes[3] & ~termios.ICANON, *modes[4:6], list(modes[6])]
        unlined[6][termios.VMIN] = unlined[6][termios.VTIME] = 0
        termios.tcsetattr(self._slave, termios.TCSANOW, unlined)
        keys = os.read(self._slave, _CHUNK) + self._unsent
        termios.tcsetattr(self._slave, termios.TCSANOW, modes)
        return keys.decode(errors="replace").replace("\n", "\r").replace("\0", "")

    def close(self) -> None:
        """Hang up, as closing a terminal does. A bash that is still there passes that on to its jobs."""
        self._process.send_signal(signal.SIGHUP)
        for descriptor in (self.master, self._slave, self._reports):
            os.close(descriptor)
        try:
            self._process.communicate(timeout=2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _resize(self, *_: object) -> None:
        termios.tcsetwinsize(self.master, termios.tcgetwinsize(SCREEN))

    @contextmanager
    def _joined(self) -> Iterator[None]:
        modes = termios.tcgetattr(KEYBOARD)
        handler = signal.signal(signal.SIGWINCH, self._resize)
        try:
            tty.setraw(KEYBOARD, termios.TCSANOW)
            yield
        finally:
            signal.signal(signal.SIGWINCH, handler or signal.SIG_DFL)
            with suppress(termios.error):  # the terminal may have been closed
                termios.tcsetattr(KEYBOARD, termios.TCSADRAIN, modes)


def _records(commands: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(command.replace("\0", "")) + b"\0" for command in commands)


def _read(descriptor: int) -> bytes:
    """What is there now. A terminal whose shell has ended answers with an error."""
    try:
        return os.read(descriptor, _CHUNK)
    except OSError:
        return b""
