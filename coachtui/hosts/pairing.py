"""Gives a host's reports to the coach as an orderly session, though they come twice, out of order or without ids."""

import json

from coachtui.coach.cleaning import clean
from coachtui.coach.live import LiveCoach
from coachtui.events import Action, Compact, Event, Finish, Reminder, Result, UserMessage, encode
from coachtui.hosts.report import Report
from coachtui.text import digest


def take(coach: LiveCoach, report: Report, late: bool = False) -> Reminder | None:
    with coach.store.transaction():
        return _Pairing(coach, late).take(report)


class _Pairing:
    def __init__(self, coach: LiveCoach, late: bool) -> None:
        self._coach = coach
        self._journal = coach.store.journal
        self._session = coach.info.id
        self._late = late

    def take(self, report: Report) -> Reminder | None:
        for ending in report.endings:
            self._ending(ending)
        match event := report.event:
            case Action():
                return self._action(event)
            case Result():
                return self._result(event, report.action, report.handle)
            case Finish():
                return self._finish(event, report.insists)
            case UserMessage():
                self._coach.observe(event, self._late)
            case Compact() if not self._just_compacted(event.agent):
                self._coach.observe(event, self._late)
        return None

    def _action(self, action: Action) -> Reminder | None:
        if not action.id:
            action = action._replace(id=self._new_id())
            self._journal.keep(self._session, f"open:{_likeness(action)}", action.id)
        elif self._pop(f"overtaken:{action.id}") == _likeness(action):
            return None
        return self._coach.observe(action, self._late)

    def _result(self, result: Result, action: Action | None, handle: str) -> Reminder | None:
        if action and not action.id:
            result = result._replace(id=self._pop(f"open:{_likeness(action)}") or self._new_id())
        if action and not self._awaits_result(result.id):
            known = self._journal.call(self._session, result.id)
            if known and _likeness(known.event) == _likeness(clean(action)):
                return None  # told twice, as when hooks are set for both the user and the project
            self._coach.observe(action._replace(id=result.id), late=True)
            self._journal.keep(self._session, f"overtaken:{result.id}", _likeness(action))
        if handle:
            self._journal.keep(self._session, f"running:{handle}", result.id)
        return self._coach.observe(result, self._late)

    def _ending(self, ending: Result) -> None:
        call = self._pop(f"running:{ending.id}") or ending.id
        if self._awaits_result(call):
            self._coach.observe(ending._replace(id=call), late=True)

    def _finish(self, finish: Finish, insists: bool) -> Reminder | None:
        if not insists:
            return self._coach.observe(finish, self._late)
        # Where the hold was ours, the coach must see it answered. Where it was another hook's, we add none.
        last = self._journal.call(self._session, "", "finish")
        ours = last and last.decision.reminder and last.event.agent == finish.agent
        self._coach.observe(finish, self._late or not ours)
        return None

    def _awaits_result(self, call: str) -> bool:
        action = self._journal.call(self._session, call)
        result = self._journal.call(self._session, call, "result")
        if action and result and result.seq > action.seq:
            return isinstance(result.event, Result) and result.event.outcome == "running"
        return action is not None

    def _just_compacted(self, agent: str) -> bool:
        """Hosts mark one compaction with several events."""
        last, session = self._journal.call(self._session, "", "compact"), self._journal.session(self._session)
        return bool(last and session and last.number == session.steps and last.event.agent == agent)

    def _new_id(self) -> str:
        return f"call-{self._journal.last_seq() + 1}"

    def _pop(self, key: str) -> str:
        value = self._journal.state(self._session, key)
        if value:
            self._journal.keep(self._session, key, "")
        return str(value or "")


def _likeness(action: Event) -> str:
    """The same before an action has run and after, when the agent may be in another folder."""
    told = {key: value for key, value in encode(action).items() if key in ("agent", "tool", "command", "paths", "args")}
    return digest(json.dumps(told, default=str))
