"""Trying entries from elsewhere on a provider: one whose data it cannot read would silence it at every step."""

from collections.abc import Iterable
from typing import Any

from coachtui.coach import loading
from coachtui.coach.deadline import Overdue, within
from coachtui.coach.intake import Intake
from coachtui.coach.loading import Provider
from coachtui.coach.replay import REPLAY_SECONDS
from coachtui.errors import CoachError
from coachtui.events import SHELL, Action, Event, Finish, Result, SessionInfo, UserMessage
from coachtui.memory.entry import Entry
from coachtui.memory.marks import by_person
from coachtui.memory.removal import remove_entry
from coachtui.memory.store import Store
from coachtui.provider import Hit, Memory, Recall, Step

_TRIAL: tuple[Event, ...] = (UserMessage("Go on."), Action("1", SHELL, "make"), Result("1", "", 0), Finish("Done."))


def vet(entries: Iterable[tuple[str, Entry]], provider: Provider) -> None:
    """Each entry comes with its place, for the message. One of each layout is tried."""
    samples = {repr((entry.kind, _layout(entry.data))): (place, entry) for place, entry in entries}
    with Store.scratch() as store, store.transaction():
        steps = list(map(Intake(store, SessionInfo("trial")).take, _TRIAL))
        for place, entry in samples.values():
            fresh = entry._replace(scope="project", retired="", at=steps[0].at)
            tried = store.bank.put(fresh, None, by_person(store), "import")
            try:
                _try(store, tried, steps, provider)
            except (Exception, SystemExit, Overdue) as error:
                cause = loading.describe(error, provider.path)
                raise CoachError(f"{place}: provider {provider.id} cannot read this entry's `data`: {cause}") from error
            remove_entry(store, tried.id)


def _try(store: Store, entry: Entry, steps: list[Step], provider: Provider) -> None:
    def stages() -> None:
        for step in steps:
            list(provider.write(step, Memory(store, step, status=True)))
            if not isinstance(step.event, UserMessage):
                list(provider.use(step, Recall(hits=(Hit(entry),)), Memory(store, step)))

    within(REPLAY_SECONDS, stages)


def _layout(value: Any, depth: int = 0) -> object:
    if isinstance(value, dict) and depth < 2:
        return [(key, _layout(item, depth + 1)) for key, item in value.items()]
    if isinstance(value, list) and depth < 2:
        return [_layout(item, 2) for item in value]
    return type(value).__name__
