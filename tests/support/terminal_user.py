"""A person at a terminal: a real pty, keys going in, and waiting for what comes out."""

import fcntl
import os
import re
import select
import subprocess
import sys
import termios

PATIENCE = 60
_PROMPT_BEGINS = "\x1b[?2004h"
_WHERE_IS_THE_CURSOR = "\x1b[6n"


def _visible(text):
    """Spaces go too, since a screen may be drawn by moving the cursor over them."""
    return re.sub(r"\x1b\[[0-?]*[ -/]*[@-~]|\s", "", text)


class TerminalUser:
    def __init__(self, *arguments):
        self.master, self.slave = os.openpty()
        self.resize(24, 100)
        self.modes = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            [sys.executable, "-m", "coachtui", *arguments],
            env={**os.environ, "TERM": "xterm"},
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        self.output = ""
        self._answered = 0

    def resize(self, rows, columns):
        termios.tcsetwinsize(self.master, (rows, columns))

    def press(self, keys):
        """What is waited for from now on must come after these keys."""
        self.output, self._answered = "", 0
        os.write(self.master, keys.encode())

    def sees(self, text):
        self._until(lambda: _visible(text) in _visible(self.output), text)

    def sees_or_ends(self, text):
        self._until(lambda: self.saw(text) or self.process.poll() is not None, text)
        self.drain()

    def drain(self):
        self._until(lambda: not select.select([self.master], [], [], 0)[0], "a pause")

    def saw(self, text):
        return _visible(text) in _visible(self.output)

    def at_prompt(self):
        self._until(lambda: "$" in _visible(self.output.partition(_PROMPT_BEGINS)[2]), "a prompt")

    def enter(self, line):
        self.press(f"{line}\r")
        self.at_prompt()

    def ended(self):
        self._until(lambda: self.process.poll() is not None, "the end")
        return self.process.returncode

    def close(self):
        self.process.terminate()
        self.ended()
        os.close(self.master)
        os.close(self.slave)

    def _until(self, condition, what):
        idle = 0
        while not condition():
            if select.select([self.master], [], [], 0.05)[0]:
                self.output += os.read(self.master, 65_536).decode(errors="replace")
                while self._answered < self.output.count(_WHERE_IS_THE_CURSOR):
                    os.write(self.master, b"\x1b[1;1R")
                    self._answered += 1
            else:
                idle += 0.05
                assert idle < PATIENCE, f"waited for {what} and got {self.output!r}"
