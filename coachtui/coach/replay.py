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
) -> Iterator[Journalled]:
    """Play a recording as a new session of the store: one record for each event, in order."""
    info = recording.info._replace(id=unused_id(store, recording.info.id))
    coach = Coach(store, info, provider, seconds=REPLAY_SECONDS, mode=mode, adviser=adviser)
    return map(partial(briefed, coach) if briefs else coach.record, recording.events)


def briefed(coach: Coach, event: Event) -> Journalled:
    """Record an event. The first message of a context comes with the brief."""
    record = coach.record(event)
    brief = coach.brief(event.agent) if isinstance(event, UserMessage) else None
    return record._replace(decision=record.decision._replace(brief=brief)) if brief else record
