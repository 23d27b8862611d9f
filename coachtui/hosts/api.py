"""The Python API, for any agent that has no hooks. Import it as `coachtui.Session`; `docs/api.md` is its manual."""

import os
import threading
import time
from collections.abc import Mapping
from typing import Any, Literal, get_args

from coachtui.coach.live import LiveCoach, open_coach_in
from coachtui.coach.switch import why_off
from coachtui.events import SHELL, Action, Compact, Event, Finish, Result, SessionInfo, UserMessage
from coachtui.hosts import pairing, spool
from coachtui.hosts.faults import describe, record_fault
from coachtui.hosts.report import Report
from coachtui.logs.tools import to_action
from coachtui.memory.redaction import redact_name
from coachtui.places import project_at

_Outcome = Literal["ran", "timeout", "refused"]
_WAIT_SECONDS = 1.0


class Session:
    """One conversation of an agent. Each method that returns text means it for the agent.

    A fault of the coach never reaches the caller: the method returns None, and `coachtui doctor` shows the fault.
    """

    def __init__(
        self,
        task: str = "",
        *,
        folder: str | os.PathLike[str] = ".",
        state: str | os.PathLike[str] | None = None,
        id: str = "",
        host: str = "api",
        one_shell: bool = False,
        remote: bool = False,
        shadow: bool = False,
    ) -> None:
        self.id = redact_name(id) or os.urandom(8).hex()
        """Give it to a later `Session` to go on with this one."""
        project = project_at(os.fspath(folder))
        self._project = project._replace(folder=os.path.abspath(state)) if state else project
        cwd = "" if remote else os.path.realpath(folder)
        self._info = SessionInfo(self.id, host, cwd=cwd, keeps_cwd=one_shell, keeps_env=one_shell)
        self._shadow = shadow
        self._coach: LiveCoach | None = None
        self._lock = threading.Lock()
        self._proposed: dict[str, Action] = {}
        self._has_read = False
        """The agent has read any hold before its next action, which so belongs to no earlier batch."""
        if task:
            self.user(task)

    def user(self, text: str) -> None:
        """A person's own words."""
        self._tell(UserMessage(_text(text)))

    def brief(self) -> str | None:
        """A few lines to put beside the task, and beside the summary after `compact`. Each context gets them once."""
        if why_off(self._project):
            return None
        with self._lock:
            try:
                brief = self._open().brief()
            except Exception as error:
                record_fault(self._info.host, self._project, describe(error))
                return None
        return brief.text if brief else None

    def before(
        self, action: str, args: Mapping[str, Any] | None = None, *, call: str = "", cwd: str = "", thought: str = ""
    ) -> str | None:
        """A shell command, or a tool's name with its `args`. Text that comes back takes the place of running it."""
        action, call_id = _text(action), os.urandom(6).hex()
        proposed = Action(call_id, SHELL, action) if args is None else to_action(call_id, action, dict(args))
        proposed = proposed._replace(cwd=proposed.cwd or _text(cwd), thought=_text(thought))
        self._proposed[call] = proposed
        self._has_read = self._has_read or not call  # a caller that names no calls sends one at a time
        return self._tell(proposed)

    def after(
        self, result: str, exit_code: int | None = None, *, call: str = "", outcome: _Outcome = "ran", cut: bool = False
    ) -> str | None:
        """The output of the last action, or of the one named `call`. Text that comes back goes along with it."""
        if call not in self._proposed:
            raise ValueError("`after` needs a `before` with the same `call`")
        if outcome not in get_args(_Outcome) or not isinstance(exit_code, int | None):
            raise ValueError(f"`exit_code` must be a number or None, and `outcome` one of {get_args(_Outcome)}")
        action = self._proposed.pop(call)
        return self._tell(Result(action.id, _text(result), exit_code, outcome, cut), action)

    def compact(self) -> None:
        """The agent's context was summarised, so what it was told may be said again."""
        self._tell(Compact())

    def finish(self, text: str = "") -> str | None:
        """The agent wants to end its turn with these words. Text that comes back is for one more step."""
        return self._tell(Finish(_text(text)))

    def close(self) -> None:
        with self._lock:
            if self._coach:
                self._coach.close()
            self._coach = None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tell(self, event: Event, action: Action | None = None) -> str | None:
        if why_off(self._project):
            return None
        now = time.time()
        report = Report(self._info, event._replace(at=now), action and action._replace(at=now))
        with self._lock:
            try:
                coach = self._open()
                if self._has_read and isinstance(event, Action):
                    coach.coach.batch_over()
                    self._has_read = False
                reminder = pairing.take(coach, report).reminder
                if isinstance(event, Finish) and not reminder:
                    reminder = coach.await_review("", coach.settings.finish_wait)
                    coach.tidy()
            except Exception as error:
                spool.rescue(self._project, report, describe(error))
                return None
        return reminder.text if reminder else None

    def _open(self) -> LiveCoach:
        self._coach = self._coach or open_coach_in(
            self._project, self._info, silent=self._shadow, local=bool(self._info.cwd), wait=_WAIT_SECONDS
        )
        spool.drain(self._coach.store, self._project, _WAIT_SECONDS, hurried=True)
        return self._coach


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value
