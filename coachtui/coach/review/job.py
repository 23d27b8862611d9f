"""What there is for a model to do at a step. Deciding that needs no model, and none of its code."""

from typing import NamedTuple

from coachtui.coach.case import Case
from coachtui.coach.review import schedule
from coachtui.coach.setup import Setup
from coachtui.coach.speaker import why_unsayable
from coachtui.events import Action, Finish, UserMessage, asks_a_question
from coachtui.lessons.kind import shared
from coachtui.memory.store import Store
from coachtui.provider import Entry, Speak

MAX_EVIDENCE = 5
FAULT = "model: "
"""Starts the faults that are no provider's doing."""

_TROUBLE = "review:trouble"
_ONLY_NOTED = (schedule.LONG_STRETCH, schedule.FAILURES)
"""The passing of steps, and failures that differ, are reasons to take notes and none to speak."""
_TRIES = 3
_REST = 40


class Job(NamedTuple):
    why: str
    """The reason for a review; empty if none is due."""
    may_speak: bool
    gate: bool


def job_at(store: Store, case: Case, setup: Setup) -> Job | None:
    step, event = case.step, case.step.event
    why = schedule.due(store, step, setup.review_every) if setup.coach_model or setup.embeddings else ""
    is_for_notes = isinstance(event, UserMessage) or (why in _ONLY_NOTED and setup.mode == "full")
    may_speak = has_occasion(case) and not is_for_notes and setup.mode not in ("whole-bank", "top-k")
    if setup.mode == "no-bank" and not may_speak:
        why = ""
    gate = (
        setup.gate_model is not None
        and setup.mode == "full"
        and may_speak
        and isinstance(event, Action | Finish)
        # What a person has forbidden or asked for is not a model's to overrule.
        and not any(offer.reason in ("rule", "requirement") for offer in fresh_offers(store, case))
        and (bool(candidates(store, case)) or (setup.embeddings and isinstance(event, Action)))
    )
    return Job(why, may_speak, gate) if why or gate else None


def has_occasion(case: Case) -> bool:
    """A finish that asks the user something is never held."""
    event = case.step.event
    return not (case.silence or (isinstance(event, Finish) and asks_a_question(event)))


def fresh_offers(store: Store, case: Case) -> list[Speak]:
    """The reminders on offer that have not been said."""
    known = {hit.entry.id: hit.entry for hit in case.recalled.hits}
    offers = (verdict for verdict in case.verdicts if isinstance(verdict, Speak))
    return [offer for offer in offers if not why_unsayable(store, case.step, [known[id] for id in offer.cites])]


def is_sayable(store: Store, case: Case, entry: Entry) -> bool:
    hidden = entry.part == "status" or entry.retired or shared(entry).waived == case.step.session
    return not (hidden or why_unsayable(store, case.step, [entry]))


def candidates(store: Store, case: Case) -> list[Entry]:
    """What the gate chooses from: the best recalled entries that could still be said.

    Those that the provider offers are always among them, but in the order of recall, which gives no hint of that.
    """
    entries = [hit.entry for hit in case.recalled.hits if is_sayable(store, case, hit.entry)]
    offered = {id for offer in fresh_offers(store, case) for id in offer.cites}
    best = sorted(entries, key=lambda entry: entry.id not in offered)[:MAX_EVIDENCE]
    return [entry for entry in entries if entry in best]


def note_outcome(store: Store, case: Case, reached: bool) -> None:
    failures, _ = store.journal.state(case.step.session, _TROUBLE) or (0, 0)
    store.journal.keep(case.step.session, _TROUBLE, (0 if reached else failures + 1, case.step.number))


def resting(store: Store, case: Case) -> Case | None:
    """The case with its fault, if the endpoint is being left alone. A dead one must not stall every step."""
    failures, number = store.journal.state(case.step.session, _TROUBLE) or (0, 0)
    if failures < _TRIES or case.step.number >= number + _REST:
        return None
    return case._replace(fault=f"{FAULT}not asked before step {number + _REST}, after {failures} failed calls in a row")
