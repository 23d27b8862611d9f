"""The coach: for each event, write, recall and use, in the event's own transaction."""

import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator

from coachtui.coach import loading, remarks
from coachtui.coach.case import Adviser, Case, origin_of
from coachtui.coach.cleaning import clean
from coachtui.coach.deadline import Overdue, within
from coachtui.coach.holds import Holds, asked_again
from coachtui.coach.intake import Intake
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.coach.setup import Mode
from coachtui.coach.speaker import MAX_HOLDS, BadOffer, Speaker, validate
from coachtui.coach.trees import Locate
from coachtui.events import (
    Action,
    Brief,
    Compact,
    Event,
    Finish,
    Instructions,
    Reminder,
    Result,
    SessionInfo,
    UserMessage,
    asks_a_question,
)
from coachtui.lessons.view import REQUEST_BEGAN, REQUEST_OVER
from coachtui.memory.decision import Decision
from coachtui.memory.entry import Entry, Operation, Retire, Revise
from coachtui.memory.journal import Journalled
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.provider import Memory, Speak, Step
from coachtui.text import one_line

PROVIDER_SECONDS = 1.0
_FOR_WORDS = 5
_TOO_LONG = "coachtui could follow only the first part of this command: it is too long or too deeply nested"
_BRIEFED = "the brief"


class Coach:
    """Coaches one session. It keeps nothing between events, so each may come to a new Coach in a new process.

    `provider` may be a function, asked at each event, so that a patch takes effect in a running session. `live` lets
    the coach look at this machine's files, and `search_path` is the agent's PATH where that is not ours. A `silent`
    coach records what it would have said, and says nothing. An `adviser` that waits for a model does so between two
    transactions, so `record` must then be called outside any. `heard` says that a real agent gets the holds, and
    `batches` that it may send several calls at once with no sign of that. `news` gives a notice of patches.
    """

    def __init__(
        self,
        store: Store,
        info: SessionInfo,
        provider: Provider | Callable[[], Provider] | None = None,
        *,
        live: bool = False,
        search_path: str = "",
        silent: bool = False,
        max_holds: int = MAX_HOLDS,
        seconds: float = PROVIDER_SECONDS,
        mode: Mode = "full",
        adviser: Adviser | None = None,
        locate: Locate | None = None,
        heard: bool = False,
        batches: bool = False,
        news: Callable[[], str] | None = None,
    ) -> None:
        self.store = store
        self.info = info
        self._provider = provider or loading.shipped()
        self._silent = silent
        self._seconds = seconds
        self._mode = mode
        self._adviser = adviser
        self._intake = Intake(store, info, locate)
        self.session = self._intake.session
        self._speaker = Speaker(store, live, max_holds, search_path, batches)
        self._heard = heard and not silent
        self._news = news

    def observe(self, event: Event) -> Reminder | None:
        """Take in an event. A reminder for an action or a finish holds it."""
        decision = self.record(event).decision
        return None if decision.shadow else decision.reminder

    def record(self, event: Event, late: bool = False) -> Journalled:
        """Take in an event and return what the journal now has on it. Of a `late` one, nothing can be said any more."""
        event = clean(event)
        with self.store.transaction():
            case = self._open(event, late)
            # A late event may have come while the coach was switched off, and then nothing may be sent.
            adviser = None if late or case.fault else self._adviser
            advised = adviser.advise(self.store, case) if adviser else case
            if isinstance(advised, Case):
                return self._close(advised)
        case = advised()
        with self.store.transaction():
            return self._close(case)

    def record_all(self, events: Iterable[Event]) -> Iterator[Journalled]:
        """As `record` with no adviser, inside one transaction of the caller's, which must not survive an error."""
        for event in list(map(clean, events)):  # in a row, this is quicker than between the steps
            yield self._close(self._open(event, late=False))

    def amend(self, record: Journalled, change: Callable[[Case], Case]) -> Decision:
        """Decide anew on a step at which nothing was said, with what has come in since."""
        bare, old = Step(record.seq, record.session, record.number, record.at, record.event), record.decision
        step = Memory(self.store, bare).step(record.seq) or bare
        with self.store.transaction():
            return self._close(change(Case(step, old.provider, review=old.review, notices=(old.notice,)))).decision

    def brief(self, agent: str = "", at: float | None = None) -> Brief | None:
        """The brief, if this agent's present context has not had it. Ask only where it can be delivered."""
        session = self._intake.session
        with self.store.transaction():
            if self._silent or self._mode != "full" or _BRIEFED in self.store.said.by(session, agent):
                return None
            from coachtui.coach.brief import compose  # hooks ask at every result

            self.store.said.add(session, agent, [_BRIEFED], self.store.journal.last_seq())
            known = self.store.journal.session(session)
            now = at or (known.updated if known else time.time())
            if brief := compose(self.store, session, agent, now, self.info.host):
                self.store.journal.add_brief(session, brief)
            return brief

    def batch_over(self, agent: str = "") -> None:
        self.store.journal.end_batch(self.session, agent)

    def rehearse(self, step: Step, provider: Provider, decide: bool) -> Decision:
        """What another provider makes of a step that the journal has already. Without `decide`, it only writes."""
        self._turn_over(step)
        case = self._weigh(step, provider, late=not decide)
        return Decision(fault=case.fault) if case.fault else self._speak(case)

    def _open(self, event: Event, late: bool) -> Case:
        step = self._intake.take(event)
        notice = self._turn_over(step)
        case = self._weigh(step, self._provider, late)
        is_heard = not (late or self._silent or isinstance(event, Result | Instructions | Compact))
        news = self._news() if self._news and is_heard else ""
        return case._replace(notices=(news, notice, *case.notices)) if news or notice else case

    def _turn_over(self, step: Step) -> str:
        """End what lasts for one context, one request or one message. Returns a notice for the person."""
        journal, event = self.store.journal, step.event
        if isinstance(event, Compact):
            self.store.said.clear(step.session, event.agent)
            Holds(self.store, step.session, event.agent).begin_anew()
        elif isinstance(event, Finish) and not event.agent:
            # After a question, the person's next message is an answer and the request goes on.
            journal.keep(step.session, "answered", not asks_a_question(event))
        elif isinstance(event, UserMessage) and event.text and journal.state(step.session, "answered"):
            journal.keep(step.session, "answered", False)
            journal.keep(step.session, REQUEST_BEGAN, step.number)
            over = [entry for entry in self.store.bank.owned_by(step.session) if entry.scope == "request"]
            self.store.bank.apply([Retire(entry.id, REQUEST_OVER) for entry in over], origin_of(step, "coach"))
        if isinstance(event, UserMessage) and event.text:
            holds = Holds(self.store, step.session, event.agent)
            overridden = holds.overridden
            holds.begin_anew()
            return remarks.heed(self.store, step, event.text, overridden)
        return _TOO_LONG if isinstance(event, Action) and step.command.cut else ""

    def _weigh(self, step: Step, given: Provider | Callable[[], Provider], late: bool) -> Case:
        try:
            provider = given if isinstance(given, Provider) else given()
        except BrokenProvider as error:
            return Case(step, fault=str(error))
        stage = "write"
        try:
            # Words come once, and are lost if they go unread. A hook's own deadline keeps them for later.
            seconds = self._seconds * (_FOR_WORDS if isinstance(step.event, UserMessage | Instructions) else 1)
            operations = within(seconds, lambda: list(provider.write(step, Memory(self.store, step, status=True))))
            changed = self._apply(operations, step)
            if isinstance(step.event, UserMessage):
                notice = remarks.remembered(self.store, step, changed)
                return Case(step, provider.id, silence=self._no_occasion(step, late), notices=(notice,))
            if silence := self._no_occasion(step, late):
                return Case(step, provider.id, silence=silence)
            if step.result is None and (overrides := asked_again(self.store, step)) is not None:
                return Case(step, provider.id, silence="asked again after a hold", overrides=overrides)
            stage, memory = "recall", Memory(self.store, step)
            recalled = within(self._seconds, lambda: provider.recall(step, memory))
            stage = "use"
            verdicts = within(self._seconds, lambda: tuple(provider.use(step, recalled, memory)))
            validate(recalled, verdicts)
            cited = (cite for verdict in verdicts if isinstance(verdict, Speak) for cite in verdict.cites)
            if not all(map(self.store.bank.get, cited)):
                raise BadOffer("a reminder must cite entries that the bank has")
        except sqlite3.OperationalError:
            raise  # the store's trouble, not the provider's: the event must not count as recorded
        except (Exception, SystemExit, Overdue) as error:
            fault = f"{provider.id}.{stage}: {loading.describe(error, provider.path)}"
            return Case(step, provider.id, fault=fault)
        return Case(step, provider.id, recalled, verdicts, notices=self._rest_runaways(step, memory._runaways))

    def _apply(self, operations: list[Operation], step: Step) -> list[Entry]:
        if not operations:
            return []
        with self.store.transaction():
            return self.store.bank.apply(operations, origin_of(step, "provider"))

    def _rest_runaways(self, step: Step, runaways: list[str]) -> tuple[str, ...]:
        if not runaways:
            return ()
        why = "its regular expression ran out of time"
        self.store.bank.apply([Revise(entry, data={"resting": why}) for entry in runaways], origin_of(step, "coach"))
        return tuple(f"coachtui has set rule {entry} aside: {why}" for entry in dict.fromkeys(runaways))

    def _close(self, case: Case) -> Journalled:
        if self._mode != "full":
            from coachtui.coach.modes import ablate

            case = ablate(self.store, self._mode, case)
        step, decision = case.step, self._speak(case)
        if fault := decision.fault or case.fault:
            decision = decision._replace(silence="", fault=one_line(redact(fault), 300))
        overrides = case.overrides or decision.overrides
        went_ahead = remarks.overrode(self.store, step, overrides, self._heard) if overrides else ""
        notice = "; ".join(filter(None, (*case.notices, decision.notice, went_ahead)))
        decision = decision._replace(
            notice=notice and one_line(redact(notice), 500),
            overrides=overrides if self._heard else (),
            shadow=self._silent and decision.reminder is not None,
            provider=case.provider,
            review=case.review,
        )
        self.store.journal.decide(step.session, step.seq, decision)
        return Journalled(step.seq, step.session, step.number, step.at, step.event, decision)

    def _speak(self, case: Case) -> Decision:
        if case.silence:
            return Decision(silence=case.silence)
        try:
            if not (case.recalled.hits or case.verdicts or case.forced):
                return self._speaker.let_pass(case.step, case.recalled.seeds)
            with self.store.transaction():
                return self._speaker.decide(case.step, case.recalled, case.verdicts, case.forced)
        except sqlite3.OperationalError:
            raise
        except Exception as error:  # a provider's hit or look-up of the wrong shape
            return Decision(fault=f"{case.provider}.use: {type(error).__name__}: {error}")

    def _no_occasion(self, step: Step, late: bool) -> str:
        event = step.event
        if late:
            return "the moment had passed"
        if isinstance(event, Action | Finish):
            return ""
        if isinstance(event, Result):
            return "nothing ran" if event.outcome == "refused" or step.action is None else ""
        return "no action is at stake"
