"""Feeds recorded sessions to the coach. Their actions did happen, so it learns their results even where it holds."""

from collections.abc import Callable, Iterator
from functools import partial

from coachtui.coach.case import Adviser
from coachtui.coach.loading import Provider
from coachtui.coach.loop import Coach
from coachtui.coach.setup import Mode
from coachtui.events import Event, Recording, UserMessage
from coachtui.memory.journal import Journalled
from coachtui.memory.redaction import redact_name
from coachtui.memory.store import Store

# Recorded steps wait for nobody, so a busy machine must not turn a slow moment into a different decision.
REPLAY_SECONDS = 5.0


def unused_id(store: Store, wanted: str) -> str:
    """A session id that the store has not seen: the same log given twice is two sessions."""
    wanted = redact_name(wanted)
    session, copies = wanted, 1
    while store.journal.session(session):
        copies += 1
        session = f"{wanted}~{copies}"
    return session


def replay(
    store: Store,
    recording: Recording,
    provider: Provider | Callable[[], Provider] | None = None,
    mode: Mode = "full",
    adviser: Adviser | None = None,
    briefs: bool = False,
    at_once: bool = False,
) -> Iterator[Journalled]:
    """Play a recording as a new session of the store: one record for each event, in order.

    A caller that will want them all may ask for them `at_once`, which spares a transaction for each event.
    """
    info = recording.info._replace(id=unused_id(store, recording.info.id))
    coach = Coach(store, info, provider, seconds=REPLAY_SECONDS, mode=mode, adviser=adviser)
    if at_once and adviser is None:  # a model is asked only between transactions
        with store.transaction():
            records = coach.record_all(recording.events)
            return iter([_with_brief(coach, record) if briefs else record for record in records])
    return map(partial(briefed, coach) if briefs else coach.record, recording.events)


def briefed(coach: Coach, event: Event) -> Journalled:
    """Record an event. The first message of a context comes with the brief."""
    return _with_brief(coach, coach.record(event))


def _with_brief(coach: Coach, record: Journalled) -> Journalled:
    brief = coach.brief(record.event.agent) if isinstance(record.event, UserMessage) else None
    return record._replace(decision=record.decision._replace(brief=brief)) if brief else record
