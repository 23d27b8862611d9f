"""The coach of a session that is going on now, in a project on this machine."""

import os
import time

from coachtui import config
from coachtui.coach.active import active_provider, state_folder
from coachtui.coach.advisers import background_adviser
from coachtui.coach.case import Adviser
from coachtui.coach.loading import DEFAULT
from coachtui.coach.loop import Coach
from coachtui.coach.rule_files import Follower
from coachtui.coach.setup import Mode, Setup
from coachtui.coach.switch import why_off
from coachtui.coach.trees import on_this_machine
from coachtui.events import Brief, Event, Instructions, Reminder, Result, SessionInfo
from coachtui.instructions import Loader, of_any_host
from coachtui.memory.decision import Decision
from coachtui.memory.store import Store
from coachtui.places import Project, project_at


class LiveCoach:
    """A coach with the user's settings, the project's provider and its instruction files.

    Where the agent works elsewhere, as in a container, `local` is false and this machine's files are not consulted.
    While switched off it says nothing, and records nothing unless `record_when_off`.
    """

    def __init__(
        self,
        store: Store,
        project: Project,
        info: SessionInfo,
        *,
        silent: bool = False,
        local: bool = True,
        record_when_off: bool = False,
        mode: Mode = "full",
        adviser: Adviser | None = None,
        loads: Loader = of_any_host,
        batches: bool = False,
    ) -> None:
        if local:
            info = info._replace(cwd=info.cwd or project.root, machine=os.uname().nodename, branch=project.branch)
        self.store = store
        self.project = project
        self.info = info
        self.settings = settings = config.load()
        self.coach = Coach(
            store,
            info,
            lambda: active_provider(project, settings.provider),
            live=local,
            silent=silent,
            max_holds=settings.max_holds,
            mode=mode,
            adviser=adviser,
            locate=on_this_machine(project) if local else None,
            heard=True,
            batches=batches,
            news=lambda: news_of_patches(project.providers_folder, settings.provider),
        )
        self._is_advised = adviser is not None
        self._local = local
        self._silent = silent
        self._loads = loads
        self._record_when_off = record_when_off

    def observe(self, event: Event, late: bool = False) -> Reminder | None:
        """Take in an event. A reminder for an action or a finish holds it. A `late` event gets none."""
        return self.decide(event, late).reminder

    def decide(self, event: Event, late: bool = False) -> Decision:
        """As `observe`, with the notice for the person. It has nothing that may not be delivered."""
        event = event._replace(at=event.at or time.time())
        if late or why_off(self.project):
            if late or self._record_when_off:
                self.coach.record(event, late=True)
            return Decision()
        notice = self.follow_files(event) if self._local and not isinstance(event, Result | Instructions) else ""
        decision = self.coach.record(event).decision
        notice = "; ".join(filter(None, (notice, decision.notice)))
        return Decision() if self._silent else decision._replace(notice=notice)

    def await_review(self, agent: str, seconds: float) -> Reminder | None:
        """After a finish that was not held: the hold that a model's review brings within some seconds, if any."""
        journal, session = self.store.journal, self.coach.session
        if not (seconds and self._is_advised) or agent or self._silent:
            return None
        from coachtui.coach.review import background, outbox

        finish = journal.record(journal.latest(session, "finish", journal.last_seq() + 1))
        if finish is None or not background.await_reminder(self.store, session, finish.seq, seconds):
            return None
        return self.coach.amend(finish, lambda case: outbox.deliver(self.store, case)).reminder

    def brief(self, agent: str = "") -> Brief | None:
        """Once for each context. Ask only where it can be delivered."""
        return self.coach.brief(agent, time.time()) if self.settings.brief and not why_off(self.project) else None

    def follow_files(self, event: Event) -> str:
        """Take in the instruction files and rules files that have changed. Returns a notice for the person."""
        follower = Follower(self.store.journal, self.coach.session, self.project.root, self.info.cwd, self._loads)
        with self.store.transaction():
            return follower.catch_up(event, lambda file: not self.coach.record(file).decision.fault)

    def tidy(self) -> None:
        """A few milliseconds' work towards the retention limit, for a moment when nobody waits on a decision."""
        from coachtui.memory.retention import prune

        prune(self.store, self.settings.retention_days)

    def close(self) -> None:
        self.store.close()


def news_of_patches(folder: str, name: str = "") -> str:
    """A notice for the person, once. It costs one stat in a project that has never had a repair."""
    if not os.path.isdir(state_folder(folder)):
        return ""
    from coachtui.coach.upkeep import attend

    return attend(folder, name or DEFAULT)


def open_coach(folder: str, info: SessionInfo, *, silent: bool = False, wait: float = 10.0) -> LiveCoach:
    """A coach on the store of the project that holds a folder. `wait` is how long another writer may block it."""
    info = info._replace(cwd=info.cwd or os.path.realpath(folder))
    return open_coach_in(project_at(folder), info, silent=silent, local=True, wait=wait)


def open_coach_in(
    project: Project,
    info: SessionInfo,
    *,
    silent: bool,
    local: bool,
    wait: float,
    loads: Loader = of_any_host,
    speaks_with_a_message: bool = False,
) -> LiveCoach:
    """Its model, if one is set, works in the background: an outside agent never waits for it."""
    adviser = background_adviser(Setup.chosen(config.load()), speaks_with_a_message)
    store = Store.open(project.store_path, wait)
    try:
        return LiveCoach(store, project, info, silent=silent, local=local, adviser=adviser, loads=loads, batches=True)
    except BaseException:
        store.close()
        raise
