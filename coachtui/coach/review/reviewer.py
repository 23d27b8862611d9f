"""Asks the models, always between transactions: phase 1, then the gate and its speaker, then phase 2."""

import threading
from collections.abc import Callable
from functools import partial

from coachtui.coach.case import Case
from coachtui.coach.review import advice, gate, notices, prompts
from coachtui.coach.review.edits import MAX_CALLS, apply_reply
from coachtui.coach.review.job import FAULT, Job, candidates, fresh_offers, is_sayable, job_at, note_outcome, resting
from coachtui.coach.review.window import Window
from coachtui.coach.setup import Setup
from coachtui.config import Config
from coachtui.errors import CoachError
from coachtui.events import UserMessage
from coachtui.lessons.kind import shared
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.models.errors import BadReply
from coachtui.models.meter import Meter
from coachtui.models.model import Model
from coachtui.provider import Drop, Entry, Verdict


class Reviewer:
    """The adviser that waits for its models."""

    def __init__(self, setup: Setup, settings: Config, meter: Meter, cancel: threading.Event | None = None) -> None:
        self._cancel = cancel
        self._setup = setup
        self._coach = settings.connect(setup.coach_model, redact, meter) if setup.coach_model else None
        self._gate = settings.connect(setup.gate_model, redact, meter) if setup.gate_model else None
        self._meaning = None
        if setup.embeddings:
            from coachtui.coach.review.meaning import Meaning

            self._meaning = Meaning()

    def advise(self, store: Store, case: Case) -> Case | Callable[[], Case]:
        job = job_at(store, case, self._setup)
        if job is None:
            return notices.told(store, case)
        return resting(store, case) or partial(self._review, store, case, job)

    def _review(self, store: Store, case: Case, job: Job) -> Case:
        case = self.carry_out(store, case, job)
        with store.transaction():
            return notices.told(store, case)

    def carry_out(self, store: Store, case: Case, job: Job) -> Case:
        """The case with what the models made of it. After a fault, the provider's own verdicts stand."""
        if store.in_transaction:
            return case._replace(fault=f"{FAULT}not asked, since that would keep the store locked")
        window, reached = Window(store, case.step), True
        case = case.noting(job.why)
        try:
            if self._meaning:
                case = self._meaning.widen(store, case, link=bool(job.why))
            if job.why and self._coach and self._setup.mode != "no-bank":
                case = self._edit(self._coach, store, window, case, job.why)
            if job.gate and self._gate:
                case = self._ask_gate(self._gate, store, window, case)
            if job.why and job.may_speak and self._coach:
                case = self._advise(self._coach, store, window, case, job.why)
        except Exception as error:  # whatever a reply sets off, the step must still get the rules' decision
            cause = error if isinstance(error, CoachError) else f"{type(error).__name__}: {error}"
            case, reached = case._replace(fault=f"{FAULT}{cause}"), isinstance(error, BadReply)
        with store.transaction():
            if store.journal.record(case.step.seq):
                note_outcome(store, case, reached)
        return _up_to_date(store, case)

    def _edit(self, model: Model, store: Store, window: Window, case: Case, why: str) -> Case:
        """The model hears of what was refused: at once if it is worth mending, or else in its next such review."""
        session, is_a_message = case.step.session, isinstance(case.step.event, UserMessage)
        # Apart, since a refused call may quote tool output.
        key = f"review:refused at {'a message' if is_a_message else 'work'}"
        last = prompts.LastTime(*store.journal.state(session, key) or ())
        for _ in range(2):
            entries = _by_relevance(store, case)
            if is_a_message:
                request = prompts.hearing(window, entries, last)
            else:
                status = [entry for entry in store.bank.owned_by(session) if entry.part == "status"]
                request = prompts.editing(window, why, entries, status, last)
            outcome = apply_reply(store, window, model.ask(request, cancel=self._cancel))
            case = case.noting(outcome.summary)
            refused = [redact(prompts.refusal(*each)) for each in outcome.refused[:MAX_CALLS]]
            last = last._replace(refused=refused, is_now=True)
            if not outcome.is_worth_mending:
                break
        with store.transaction():
            if store.journal.record(case.step.seq) is None:
                raise CoachError("the session was deleted meanwhile")
            store.journal.keep(session, key, prompts.LastTime(case.step.number, refused))
        return case

    def _ask_gate(self, model: Model, store: Store, window: Window, case: Case) -> Case:
        entries = candidates(store, case)
        if not entries:
            return case
        question = gate.question_at(store, case.step, entries)
        kept = gate.parse(model.ask(gate.request(question), cancel=self._cancel).text, question)
        dropped = [Drop(entry.id, "the model gate did not keep it") for entry in entries if entry.id != kept]
        said = [self._speak(store, window, case, entry) for entry in entries if entry.id == kept]
        reasons = [verdict for verdict in case.verdicts if isinstance(verdict, Drop)]
        return case._replace(verdicts=(*reasons, *dropped, *said)).noting(f"the gate kept {kept or gate.NONE}")

    def _speak(self, store: Store, window: Window, case: Case, entry: Entry) -> Verdict:
        offer = next((offer for offer in fresh_offers(store, case) if entry.id in offer.cites), None)
        if self._coach is None:
            return offer or advice.plain(entry, case.step)
        answer = self._coach.ask(prompts.speaking(window, entry), cancel=self._cancel).data
        if not answer["speak"]:
            return Drop(entry.id, "the model speaker chose silence")
        return advice.worded(window, answer, [entry])._replace(unless=offer.unless if offer else None)

    def _advise(self, model: Model, store: Store, window: Window, case: Case, why: str) -> Case:
        mode = self._setup.mode
        if mode == "no-bank":
            answer = model.ask(prompts.advising(window, why, (), mode), cancel=self._cancel).data
            forced = advice.quoted_advice(window, answer) if answer["speak"] else None
            return case._replace(forced=forced).noting("wrote a reminder" if forced else "chose silence")
        if fresh_offers(store, _up_to_date(store, case)):
            return case.noting("another reminder was ready")
        entries = [e for e in _by_relevance(store, case) if mode == "never-silent" or is_sayable(store, case, e)]
        if not entries:
            return case.noting("nothing unsaid to cite")
        answer = model.ask(prompts.advising(window, why, entries, mode), cancel=self._cancel).data
        if mode != "never-silent" and not answer["speak"]:
            return case.noting("chose silence")
        offer = advice.cited_advice(window, answer, prompts.fitting(entries, window))
        case = case.offering(offer, entries).noting("wrote a reminder")
        return case._replace(forced=offer) if mode == "never-silent" else case


def _by_relevance(store: Store, case: Case) -> list[Entry]:
    """What was recalled, the user's words, then the newest. Never status, nor what a person has silenced."""
    session, recalled = case.step.session, {hit.entry.id for hit in case.recalled.hits}
    entries = [
        entry
        for entry in store.bank.entries(session)
        if entry.part != "status" and not entry.muted and shared(entry).waived != session
    ]
    return sorted(entries, key=lambda entry: (entry.id not in recalled, entry.source != "user", -entry.seq))


def _up_to_date(store: Store, case: Case) -> Case:
    """While a model thought, an entry may have been retired, muted or forgotten."""
    present = ((hit, store.bank.get(hit.entry.id)) for hit in case.recalled.hits)
    hits = tuple(hit._replace(entry=entry) for hit, entry in present if entry and not entry.retired)
    live = {hit.entry.id for hit in hits}
    verdicts = tuple(v for v in case.verdicts if isinstance(v, Drop) or live.issuperset(v.cites))
    return case._replace(recalled=case.recalled._replace(hits=hits), verdicts=verdicts)
