"""What the agent did after each hold that it really got. Where the journal cannot tell, the answer is "unknown"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from coachtui.coach.hindsight import kind_of
from coachtui.events import Action, Compact, Finish, Reminder, Result, UserMessage
from coachtui.lessons.view import Memory
from coachtui.manage.report.model import Hold, Outcome, Place
from coachtui.memory.journal import Journalled, label_of
from coachtui.memory.marks import marks
from coachtui.memory.store import Store
from coachtui.steps import effects
from coachtui.steps.step import Step

Verdict = tuple[Outcome, str]
# The speaker's reasons for keeping silent at a step to which the entry does apply.
_APPLIES = ("already said", "the agent has overridden it")


def holds_in(store: Store, sessions: Sequence[str], since: float) -> list[Hold]:
    """Newest first. Calls that were held together, or one straight after the other, are one hold."""
    marked = marks(store)
    with_holds = {record.session for record in store.journal.spoken("before")}
    found = [
        Hold(_label(held), reminder.text, *verdict, marked.get(held.seq, ""), Place(session, held.number, held.at))
        for session in sessions
        if session in with_holds
        for held, reminder, verdict in _Session(store, session).holds()
        if held.at >= since
    ]
    return sorted(found, key=lambda hold: hold.place.at)[::-1]


def _label(record: Journalled) -> str:
    return "a finish" if isinstance(record.event, Finish) else f"`{label_of(record.event).partition(' {')[0]}`"


def _hold_of(record: Journalled) -> Reminder | None:
    reminder = record.decision.reminder
    return reminder if reminder and reminder.when == "before" and not record.decision.shadow else None


def _is_the_same(one: Journalled, other: Journalled) -> bool:
    a, b = one.event, other.event
    if isinstance(a, Action) and isinstance(b, Action):
        return (a.tool, a.command, a.paths, a.args, a.cwd) == (b.tool, b.command, b.paths, b.args, b.cwd)
    return isinstance(a, Finish) and isinstance(b, Finish)


class _Session:
    def __init__(self, store: Store, session: str) -> None:
        self._store = store
        self._records = list(store.journal.records(session))
        self._results = {each.number: each for each in self._records if isinstance(each.event, Result)}
        self._merged: set[int] = set()

    def holds(self) -> Iterator[tuple[Journalled, Reminder, Verdict]]:
        for place, record in enumerate(self._records):
            if (reminder := _hold_of(record)) and record.seq not in self._merged:
                yield record, reminder, self._judge(record, reminder, self._answers(place))

    def _answers(self, place: int) -> list[Journalled]:
        """What the agent proposed once it could have read a hold, until the person spoke or its context was new."""
        held = self._records[place]
        own = (record for record in self._records[place + 1 :] if record.event.agent == held.event.agent)
        turn = takewhile(lambda record: not isinstance(record.event, UserMessage | Compact), own)
        proposals = (record for record in turn if isinstance(record.event, Action | Finish))
        return [record for record in proposals if _hold_of(record) or not record.decision.unread]

    def _judge(self, held: Journalled, reminder: Reminder, answers: Sequence[Journalled]) -> Verdict:
        other_way: Journalled | None = None
        for answer in answers:
            again, ran = _hold_of(answer), self._ran(answer)
            if again and not set(again.cites).isdisjoint(reminder.cites):
                if other_way:
                    break
                self._merged.add(answer.seq)
            elif self._overrides(answer, held, reminder, promptly=not other_way):
                outcome, then = self._overridden(answer, held, reminder)
                if outcome == "right" and other_way:
                    return "unknown", f"it worked after {_label(other_way)}, which may or may not have helped"
                return outcome, then
            elif not other_way and not again and ran and not effects.only_looked(ran):
                other_way = answer
        if other_way:
            return "changed", f"went on with {_label(other_way)}"
        if answers and isinstance(answers[-1].event, Finish) and isinstance(held.event, Action):
            return "changed", "finished without it"
        return "unknown", "the record shows no answer to it"

    def _overrides(self, answer: Journalled, held: Journalled, reminder: Reminder, promptly: bool) -> bool:
        """The same call after other work is none, if that work met the rule or is known to have ended the trouble."""
        decision, cites = answer.decision, set(reminder.cites)
        applies = (each.id for each in decision.weighed if each.dropped.startswith(_APPLIES))
        if not cites.isdisjoint((*decision.overrides, *applies)) and (promptly or isinstance(held.event, Action)):
            return not _hold_of(answer)
        ran = self._ran(answer)
        if _hold_of(answer) or not _is_the_same(answer, held):
            return False
        if promptly or reminder.reason != "failure" or isinstance(held.event, Finish):
            return promptly
        is_cured = all(entry.retired for entry in self._store.bank.get_all(reminder.cites, at=answer.seq))
        return not is_cured or bool(ran and self._is_foretold(ran, reminder))

    def _overridden(self, answer: Journalled, held: Journalled, reminder: Reminder) -> Verdict:
        if isinstance(answer.event, Finish):
            if reminder.reason == "failure" and answer.event.text != getattr(held.event, "text", ""):
                return "unknown", "finished again in other words"
            return "overrode", "finished all the same"
        ran = self._ran(answer)
        if ran is None or ran.result is None or ran.result.outcome == "running":
            return "overrode", "the record has no result"
        if self._is_foretold(ran, reminder):
            return "failed", "the same error came"
        if reminder.reason != "failure":
            return "overrode", "only you can say"
        if not effects.got_going(ran):
            return "overrode", "it failed in another way"
        if ran.result.exit_code is None or _may_hide_a_failure(ran):
            return "overrode", "the record does not show whether it worked"
        return "right", "it ran without that error"

    def _ran(self, proposal: Journalled) -> Step | None:
        result = self._results.get(proposal.number)
        step = result and Memory(self._store, Step(result.seq, "", 0, 0, result.event)).step(result.seq)
        return step if step and step.result and step.result.outcome != "refused" else None

    def _is_foretold(self, ran: Step, reminder: Reminder) -> bool:
        """Whether the result has the error of which a hold warned, or else bore its entry out."""
        bank = self._store.bank
        for entry in bank.get_all(reminder.cites, at=ran.seq - 1) if reminder.reason == "failure" else ():
            after = bank.get(entry.id, at=ran.seq)
            if (after and after.support > entry.support) or (
                ran.failure and kind_of(ran.failure.line) == kind_of(entry.quote)
            ):
                return True
        return False


def _may_hide_a_failure(ran: Step) -> bool:
    calls = effects.working_calls(ran) or ran.command.calls
    return bool(calls) and not any(effects.worked(ran, call) for call in calls)
