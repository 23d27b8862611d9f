"""Logs, replayed into a scratch memory while the person already looks at them."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from coachtui.coach.loading import Provider
from coachtui.events import Event, Recording, SessionInfo
from coachtui.memory.journal import SessionRow
from coachtui.memory.store import Store
from coachtui.models.meter import Meter
from coachtui.text import counted
from coachtui.tui.lines import line
from coachtui.tui.links import Source
from coachtui.tui.repairs import Repairs
from coachtui.tui.replayer import ProcessReplayer, ProviderCode, Recordings, Replayer
from coachtui.tui.session.screen import SessionScreen
from coachtui.tui.widgets.dialogs import Confirm

Logs = Sequence[tuple[str, Recording]]
"""Each with the name of its file."""


class ReplayScreen(SessionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("K", "keep", "Keep", tooltip="Learn these sessions into this project's memory")
    ]
    EMPTY = "These logs have no steps."
    POLL_SECONDS = 0.25
    NOT_KEPT = "A replay is not stored; K keeps it."

    def __init__(self, logs: Logs, replayer: Replayer, repairs: Repairs, meter: Meter | None = None) -> None:
        super().__init__(replayer.store_path, repairs)
        self.replayer, self.meter = replayer, meter
        self._logs: dict[str, tuple[str, Recording]] = {}
        """By the id that the session will have in the store."""
        copies: Counter[str] = Counter()
        for name, recording in logs:
            if recording.events:
                copies[session := recording.info.id] += 1
                self._logs[f"{session}~{copies[session]}" if copies[session] > 1 else session] = (name, recording)
        self._events = sum(len(recording.events) for _, recording in logs)
        self._trouble = ""
        self._opening = 0
        self._learning = 0
        """The number of the session that is being kept, set by the thread that does it."""
        replayer.start()

    @classmethod
    def of(cls, logs: Logs, provider: Provider, repairs: Repairs) -> "ReplayScreen":
        code = ProviderCode.from_file(provider.id, provider.path)
        return cls(logs, ProcessReplayer(lambda: (recording for _, recording in logs), code), repairs)

    def at(self, number: int) -> "ReplayScreen":
        """Open at a step of the last session."""
        self._opening = number
        return self

    @property
    def source(self) -> Source:
        return super().source._replace(logs=tuple(dict.fromkeys(name for name, _ in self._logs.values())))

    def on_unmount(self) -> None:
        self.replayer.close()

    def recordings(self) -> Recordings:
        return self.replayer.recordings

    def listed(self) -> list[SessionRow]:
        """Those to come as well."""
        return [
            self.store.journal.session(session) or SessionRow(SessionInfo(session), 0, 0, 0, 0)
            for session in self._logs
        ]

    def expected(self, session: str) -> Iterable[Event]:
        return self._logs[session][1].events if session else ()

    def name_of(self, session: SessionRow) -> str:
        name = self._logs[session.info.id][0]
        file = "" if name == "-" or (len(self._logs) == 1 and session.info.title) else os.path.basename(name)[-24:]
        return " · ".join(filter(None, (file, session.info.title)))

    def arrived(self, new: list[str]) -> None:
        super().arrived(new)
        if self._opening and new and not self.touched:
            self.seek_step(new[-1], self._opening)
        # What the coach would have said is what a person came to see.
        if not self.touched and any(session.reminders for session in self.sessions.values()):
            self.action_reminder(1)

    def poll(self) -> None:
        super().poll()
        if self.replayer.trouble != self._trouble:
            self._trouble = self.replayer.trouble
            self.tell(f"The replay stopped: {self._trouble}", trouble=True)

    def state(self) -> Text:
        if self.replayer.trouble:
            return line(super().state(), ("replay cut short", "bad"))
        if self._learning:
            return line(super().state(), (f"learning {self._learning}/{len(self._logs)}", "name"))
        if not self.replayer.done:
            share = self.store.journal.last_seq() / max(self._events, 1)
            return line(super().state(), (f"replaying {min(share, 0.99):.0%}", "name"))
        said = counted(sum(session.reminders for session in self.sessions.values()), "reminder")
        return line(super().state(), ("replay" if self.comparison else f"replay · {said}", "muted"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self._learning if action == "keep" else super().check_action(action, parameters)

    def action_keep(self) -> None:
        if not self.replayer.done or self.replayer.trouble:
            self.tell("Only a replay that has come to its end can be kept.")
            return
        project = self.repairs.project
        question = Confirm(
            "Keep this replay?",
            f"The memory of {project.root} learns from {counted(len(self._logs), 'session')}, with your marks, and the "
            "coach will use that on live agents there. Edits to the replay's bank are not carried over.",
        )
        self.app.push_screen(question, lambda yes: self._keep() if yes else None)

    def _keep(self) -> None:
        from coachtui.tui.session.keeping import keep, steps_of

        marked = [record for seq in self.marks if (record := self.store.journal.record(seq))]
        steps = {session: steps_of(self.store, session) for session in {record.session for record in marked}}
        marks = {
            session: [(place, mark) for place, row in enumerate(rows) if (mark := self.mark_of(row))]
            for session, rows in steps.items()
        }
        logs = [(name, recording, marks.get(session, [])) for session, (name, recording) in self._logs.items()]

        def begins(number: int) -> None:
            self._learning = number

        def learn(store: Store) -> str:
            try:
                return keep(store, self.repairs.provider(), logs, begins)
            finally:
                self._learning = 0

        self.tell("Learning. If you quit before it ends, the sessions that are left are not kept.")
        self.with_store(self.repairs.project.store_path, learn, self.tell)
