"""A review that is made out of the agent's way, and how its reminder reaches a later event."""

from typing import Any, NamedTuple

from coachtui.coach.case import Case
from coachtui.coach.review.job import Job, fresh_offers, has_occasion
from coachtui.events import Finish, Result, UserMessage
from coachtui.lessons.view import REQUEST_OVER
from coachtui.memory.journal import Journalled
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.provider import Hit, Memory, Recall, Speak, Step
from coachtui.steps.entities import USER

OUTBOX = "review:outbox"
STALE_STEPS = 6
STALE_SECONDS = 600


class Errand(NamedTuple):
    """A job, and as much of its case as the journal does not have."""

    job: Job
    seq: int
    seeds: list[str]
    recalled: list[str]
    failing: str
    """The identity of the action that had failed, if one had."""

    @classmethod
    def of(cls, store: Store, case: Case, job: Job) -> "Errand | None":
        step = case.step
        job = job._replace(may_speak=False, gate=False) if fresh_offers(store, case) else job
        recalled = [hit.entry.id for hit in case.recalled.hits]
        errand = cls(job, step.seq, list(step.seeds), recalled, step.identity if step.failure else "")
        return errand if job.why or job.gate else None

    def case(self, store: Store) -> Case | None:
        step = step_at(store, self.seq)
        hits = tuple(Hit(entry) for entry in store.bank.get_all(self.recalled))
        seeds = tuple(self.seeds)
        return step and Case(step._replace(seeds=seeds), recalled=Recall(seeds, hits))


class Finding(NamedTuple):
    """What a review leaves for the next event."""

    review: str = ""
    fault: str = ""
    offer: list[Any] | None = None
    seq: int = 0
    failing: str = ""


def step_at(store: Store, seq: int) -> Step | None:
    record = store.journal.record(seq)
    return record and Memory(store, Step(seq, record.session, record.number, record.at, record.event)).step(seq)


def take(store: Store, session: str, key: str) -> Any:
    value = store.journal.state(session, key)
    if value is not None:
        store.journal.drop(session, key)
    return value


def waiting(store: Store, session: str) -> Finding:
    return Finding(*store.journal.state(session, OUTBOX) or ())


def leave(store: Store, case: Case, errand: Errand) -> None:
    step = case.step
    offer = next((list(verdict[:3]) for verdict in case.verdicts if isinstance(verdict, Speak)), None)
    with store.transaction():
        if store.journal.record(step.seq) is None:
            return
        old = waiting(store, step.session)
        found = Finding(offer=offer, seq=step.seq, failing=errand.failing) if offer else old
        review = "; ".join(filter(None, (old.review, case.review and f"step {step.number}: {case.review}")))
        store.journal.keep(step.session, OUTBOX, found._replace(review=review, fault=redact(case.fault) or old.fault))


def deliver(store: Store, case: Case, with_a_message: bool = True) -> Case:
    """`with_a_message` says that the agent can be told something along with the user's words."""
    step = case.step
    kept = take(store, step.session, OUTBOX)
    if kept is None:
        return case
    finding = Finding(*kept)
    case = case.noting(finding.review)._replace(fault=finding.fault or case.fault)
    if finding.offer is None:
        return case
    cites, reason, text = finding.offer
    reviewed = store.journal.record(finding.seq)
    is_overdue = reviewed is not None and isinstance(reviewed.event, Finish) and reviewed.seq != step.seq
    entries = [entry for entry in store.bank.get_all(cites) if entry.retired in ("", REQUEST_OVER * is_overdue)]
    if reviewed is None or len(entries) < len(cites):
        return case.noting("its reminder went stale: what it cites no longer holds")
    if why := _why_stale(store, step, finding, reviewed):
        return case.noting(f"its reminder went stale: {why}")
    if not is_overdue:
        can_carry = has_occasion(case)
    elif isinstance(step.event, UserMessage):
        can_carry = with_a_message
    else:  # what the last finish lacked is no reason to hold a call of the next request
        can_carry = isinstance(step.event, Result) and has_occasion(case)
    if not can_carry or step.event.agent != reviewed.event.agent or fresh_offers(store, case):
        store.journal.keep(step.session, OUTBOX, finding._replace(review="", fault=""))
        return case
    offer = Speak(tuple(cites), reason, f"About your last turn. {text}" if is_overdue else text)
    return case._replace(silence="").offering(offer, entries)


def _why_stale(store: Store, step: Step, finding: Finding, reviewed: Journalled) -> str:
    def since(trait: str) -> list[str]:
        return [run.signature for run in store.journal.runs(trait, step.seq, 2, step.session) if run.seq > finding.seq]

    # After a finish, the next message may be hours in coming.
    is_a_finish = isinstance(reviewed.event, Finish)
    if len(since(USER)) > is_a_finish:
        return "the user has spoken since"
    if finding.failing and since(finding.failing)[:1] == [""]:
        return "the action has worked since"
    is_old = step.at - reviewed.at > STALE_SECONDS and not is_a_finish
    return "the agent has moved on" if is_old or step.number - reviewed.number > STALE_STEPS else ""
