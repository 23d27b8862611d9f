"""The coached shell's loop: read a line, ask the coach, run it, tell the coach."""

import os
import signal
import sqlite3
import uuid
from contextlib import ExitStack, closing, suppress
from itertools import count

from prompt_toolkit import print_formatted_text
from prompt_toolkit.formatted_text import FormattedText

from coachtui.cli.output import complain
from coachtui.cli.prompt import slash
from coachtui.cli.prompt.bash import Bash
from coachtui.cli.prompt.capture import Capture
from coachtui.cli.prompt.history import HOST
from coachtui.cli.prompt.line import STYLE, LineReader, is_coached
from coachtui.cli.prompt.preview import gist
from coachtui.coach.live import LiveCoach, open_coach
from coachtui.errors import CoachError
from coachtui.events import SHELL, Action, Event, Reminder, Result, SessionInfo
from coachtui.memory import retention
from coachtui.stopping import stopped_by

_WAIT_FOR_STORE = 2.0
_PRUNE_SECONDS = 0.3
_STOPPED_BY_THE_PERSON = (128 + signal.SIGINT, 128 + signal.SIGTSTP, 128 + signal.SIGQUIT)


def run_shell() -> int:
    """Returns bash's last exit status."""
    info = SessionInfo(uuid.uuid4().hex, HOST, "Coached shell")
    signalled: list[int] = []

    def leave(number: int) -> SystemExit:
        signalled.append(128 + number)
        return SystemExit(signalled[0])

    with ExitStack() as stack:
        stack.enter_context(stopped_by((signal.SIGHUP, signal.SIGTERM), leave))
        # Bash first: it is forked, which is safe only before there are threads.
        bash = stack.enter_context(closing(Bash()))
        coach = stack.enter_context(closing(open_coach(".", info, wait=_WAIT_FOR_STORE)))
        reader = stack.enter_context(closing(LineReader(bash, coach, signalled)))
        with suppress(EOFError):
            Shell(bash, coach, reader).loop()
        with suppress(sqlite3.Error):
            retention.prune(coach.store, coach.settings.retention_days, _PRUNE_SECONDS)
        return bash.standing.status


class Shell:
    def __init__(self, bash: Bash, coach: LiveCoach, reader: LineReader) -> None:
        self._bash = bash
        self._coach = coach
        self._reader = reader
        self._calls = map(str, count(1))

    def loop(self) -> None:
        self._settle(self._bash.attend())
        held = last = ""
        while self._bash.alive:
            start, held = held, ""
            with suppress(KeyboardInterrupt):
                line = self._reader.read(start).rstrip("\n")
                # Bash refuses once while jobs are stopped, but our own lines hide from it that this is the second try.
                if line.split()[:1] == last.split()[:1] == ["exit"]:
                    return
                last = line
                if slash.name_in(line):
                    slash.run(line)
                elif is_coached(line):
                    held = "" if self._run_coached(line) else line
                elif line.strip():
                    self._settle(self._bash.run(line))

    def _run_coached(self, command: str) -> bool:
        """False if it was held."""
        call = next(self._calls)
        if reminder := self._tell(Action(call, SHELL, command, cwd=self._bash.standing.cwd)):
            self._tell(Result(call, outcome="refused"))
            _show("Held", reminder, "Enter runs it anyway; Ctrl+C drops it.")
            return False
        capture = self._bash.run(command)
        self._settle(capture)
        status = self._bash.standing.status
        result = Result(
            call, capture.text(), status, "refused" if status in _STOPPED_BY_THE_PERSON else "ran", capture.cut
        )
        if reminder := self._tell(result):
            _show("Coach", reminder)
        return True

    def _settle(self, capture: Capture) -> None:
        if capture.leaves_line_open:  # the prompt would draw over it
            print()
        if self._bash.alive:
            self._reader.type_ahead(self._bash.typed_ahead())
            # The coach looks along our PATH before it says that a program is missing.
            os.environ["PATH"] = self._bash.standing.path

    def _tell(self, event: Event) -> Reminder | None:
        """Trouble with the store costs the coaching of one command, never the command."""
        try:
            return self._coach.observe(event)
        except (CoachError, sqlite3.Error, OSError) as error:
            complain(error)
            return None


def _show(label: str, reminder: Reminder, advice: str = "") -> None:
    parts = [("class:hold", f"{label} ({', '.join(reminder.cites)}): "), ("", gist(reminder))]
    print_formatted_text(FormattedText([*parts, ("class:quiet", advice and f"\n{advice}")]), style=STYLE)
