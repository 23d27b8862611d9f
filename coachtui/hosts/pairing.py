"""Gives a host's reports to the coach as an orderly session, though they come twice, out of order or without ids."""

from typing import NamedTuple

from coachtui.coach.cleaning import clean
from coachtui.coach.live import LiveCoach
from coachtui.events import Action, Compact, Finish, Reminder, Result, UserMessage
from coachtui.hosts.repeats import is_repeat, likeness
from coachtui.hosts.report import Report

_DELEGATES = "delegates"
_LAST_WORDS = "last words"


class Taken(NamedTuple):
    reminder: Reminder | None = None
    notices: tuple[str, ...] = ()
    agent: str = ""
    """Whose event it was."""


def take(coach: LiveCoach, report: Report, late: bool = False) -> Taken:
    """Of a `late` report, nothing can be said to the agent."""
    with coach.store.transaction():
        return (
            Taken(agent=report.agent) if is_repeat(coach.store.journal, report) else _Pairing(coach, late).take(report)
        )


class _Pairing:
    def __init__(self, coach: LiveCoach, late: bool) -> None:
        self._coach = coach
        self._journal = coach.store.journal
        self._session = coach.info.id
        self._late = late
        self._notices: list[str] = []

    def take(self, report: Report) -> Taken:
        self._note(report)
        report, reminder = self._attributed(report), None
        match event := report.event:
            case Action():
                reminder = self._action(event, report.delegates)
            case Result():
                reminder = self._result(event, report)
            case Finish():
                reminder = self._finish(event, report)
            case UserMessage() if not self._journal.state(self._session, f"scheduled:{report.prompt_mark}"):
                reminder = self._tell(event)
            case Compact() if not self._just_compacted(event.agent):
                self._tell(event)
        return Taken(reminder, tuple(self._notices), report.agent)

    def _tell(self, event: Action | Result | Finish | UserMessage | Compact, late: bool = False) -> Reminder | None:
        decision = self._coach.decide(event, self._late or late)
        self._notices += filter(None, [decision.notice])
        return decision.reminder

    def _note(self, report: Report) -> None:
        """All that comes beside the event."""
        if report.forked_from or report.forked_at:
            from coachtui.hosts.forks import inherit

            inherit(self._coach, report)
        for ending in report.endings:
            call = self._pop(f"running:{ending.id}") or ending.id
            if self._awaits_result(call):
                self._tell(ending._replace(id=call), late=True)
        for mark in report.scheduled:
            self._journal.keep(self._session, f"scheduled:{mark}", True)
        if report.last_words:
            self._journal.keep(self._session, _LAST_WORDS, getattr(clean(report.last_words), "text", ""))
        if report.batch_over:
            self._coach.coach.batch_over(report.agent)

    def _attributed(self, report: Report) -> Report:
        """For a host that does not say which calls are a sub-agent's. The call that started it stands for its id."""
        event, running = report.event, self._journal.state(self._session, _DELEGATES)
        if not running or event is None or report.agent or report.delegates:
            return report
        if not isinstance(event, Action | Result):  # its parent has moved on, even if no result came
            self._journal.drop(self._session, _DELEGATES)
            return report
        agent = running[-1]
        action = report.action and report.action._replace(agent=agent)
        # The parent may have sent this call together with the one that started the sub-agent.
        if action and report.action and self._is_open(report.action) and not self._is_open(action):
            return report
        return report._replace(event=event._replace(agent=agent), action=action, agent=agent)

    def _action(self, action: Action, delegates: bool) -> Reminder | None:
        if not action.id:
            action = action._replace(id=self._new_id())
            self._journal.keep(self._session, f"open:{likeness(action)}", action.id)
        elif self._pop(f"overtaken:{action.id}") == likeness(action):
            return None
        reminder = self._tell(action)
        if delegates and not reminder:
            self._journal.keep(self._session, _DELEGATES, [*self._delegates(), action.id])
        return reminder

    def _result(self, result: Result, report: Report) -> Reminder | None:
        action = report.action
        if action and not action.id:
            result = result._replace(id=self._pop(f"open:{likeness(action)}") or self._new_id())
        if report.delegates:
            self._journal.keep(self._session, _DELEGATES, [call for call in self._delegates() if call != result.id])
        if action and not self._awaits_result(result.id):
            known = self._journal.call(self._session, result.id)
            if known and likeness(known.event) == likeness(clean(action)):
                return None
            self._tell(action._replace(id=result.id), late=True)
            self._journal.keep(self._session, f"overtaken:{result.id}", likeness(action))
        if report.handle:
            self._journal.keep(self._session, f"running:{report.handle}", result.id)
        reminder = self._tell(result)
        with_the_answer = self._tell(report.answer) if report.answer else None
        return reminder or with_the_answer

    def _finish(self, finish: Finish, report: Report) -> Reminder | None:
        if report.wordless:
            finish = finish._replace(text=self._pop(_LAST_WORDS))
        if not report.insists:
            return self._tell(finish, late=report.wordless and not finish.text)
        # Where the hold was ours, the coach must see it answered. Where it was another hook's, we add none.
        last = self._journal.call(self._session, "", "finish")
        ours = last and last.decision.reminder and last.event.agent == finish.agent
        self._tell(finish, late=not ours)
        return None

    def _delegates(self) -> list[str]:
        return list(self._journal.state(self._session, _DELEGATES) or ())

    def _is_open(self, action: Action) -> bool:
        return bool(self._journal.state(self._session, f"open:{likeness(action)}"))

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
            self._journal.drop(self._session, key)
        return str(value or "")
