"""Logs, replayed into a scratch memory while the person already looks at them."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from coachtui.events import Recording
from coachtui.memory.journal import Session
from coachtui.memory.marks import Mark, set_mark
from coachtui.memory.store import Store
from coachtui.tui.lines import counted, line
from coachtui.tui.patches.repairs import Repairs
from coachtui.tui.replayer import ProviderCode, Replayer
from coachtui.tui.session.screen import SessionScreen
from coachtui.tui.session.timeline import Timeline
from coachtui.tui.widgets.dialogs import Confirm


class ReplayScreen(SessionScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("K", "keep", "Keep", tooltip="Learn these sessions into this project's memory")
    ]
    EMPTY = "Replaying…"
    NOT_KEPT = "A replay is not stored; K keeps it."

    def __init__(self, logs: Sequence[tuple[str, Recording]], provider: ProviderCode, repairs: Repairs) -> None:
        self._logs = [(name, recording) for name, recording in logs if recording.events]
        self._events = sum(len(recording.events) for _, recording in logs)
        self._files: dict[str, str] = {}
        self._ended = False
        self.replayer = Replayer(self.recordings(), provider)
        super().__init__(self.replayer.store_path, repairs)
        self.replayer.start()

    def on_unmount(self) -> None:
        self.replayer.close()

    def recordings(self) -> Callable[[], Iterable[Recording]]:
        return lambda: (recording for _, recording in self._logs)

    def name_of(self, session: Session) -> str:
        file = self._files[session.info.id]
        return f"{file} · {session.info.title}" if file and session.info.title else file or super().name_of(session)

    def arrived(self, new: list[str]) -> None:
        for session in new:
            name = self._logs[list(self.sessions).index(session)][0]
            self._files[session] = "" if name == "-" or len(self._logs) == 1 else os.path.basename(name)[-24:]
        super().arrived(new)
        # What the coach would have said is what a person came to see.
        if not self.touched and any(session.reminders for session in self.sessions.values()):
            self.action_reminder(1)

    def poll(self) -> None:
        ended = self.replayer.done
        super().poll()
        if ended and not self._ended:
            self._ended = True
            self.rows.empty = self.replayer.trouble or "These logs have no steps."
            self.rows.refresh()
            if self.replayer.trouble:
                self.tell(f"The replay stopped: {self.replayer.trouble}", trouble=True)

    def state(self) -> Text:
        if self.replayer.trouble:
            return line(super().state(), ("replay cut short", "bad"))
        if not self.replayer.done:
            share = self.store.journal.last_seq() / max(self._events, 1)
            return line(super().state(), (f"replaying {min(share, 0.99):.0%}", "name"))
        said = counted(sum(session.reminders for session in self.sessions.values()), "reminder")
        return line(super().state(), ("replay" if self.comparison else f"replay · {said}", "muted"))

    def action_keep(self) -> None:
        project = self.repairs.project
        question = Confirm(
            "Keep this replay?",
            f"The memory of {project.root} learns from {counted(len(self._logs), 'session')}, with your marks, and the "
            "coach will use that on live agents there. Edits to the replay's bank are not carried over.",
        )
        self.app.push_screen(question, lambda yes: self._keep() if yes else None)

    def _keep(self) -> None:
        from coachtui.coach.replay import replay

        marked: dict[str, list[tuple[int, Mark]]] = {}
        for seq, mark in self.marks.items():
            if record := self.store.journal.record(seq):
                marked.setdefault(record.session, []).append((record.number, mark))

        def learn(store: Store) -> str:
            provider, kept, lost = self.repairs.provider(), 0, 0
            for _, recording in self._logs:
                if store.journal.session(recording.info.id) is None:
                    kept += 1
                    for _ in replay(store, recording, provider):
                        pass
            for session, marks in marked.items():
                lost += sum(not _carry(store, session, number, mark) for number, mark in marks)
            known = len(self._logs) - kept
            return (
                f"Learnt {counted(kept, 'session')}."
                + f" The project already had {known}." * bool(known)
                + f" Left out {counted(lost, 'mark')}: the project's coach decided otherwise there." * bool(lost)
            )

        self.tell("Learning…")
        self.with_store(self.repairs.project.store_path, learn, self.tell)


def _carry(store: Store, session: str, number: int, mark: Mark) -> bool:
    """Put a mark on a step of another store, if it fits what the coach did there."""
    steps = Timeline(store.journal, session)
    place = steps.place_of(number)
    if place is None or steps.rows[place].reminded == (mark == "missed"):
        return False
    records = filter(None, map(store.journal.record, steps.rows[place].seqs))
    set_mark(store, max(records, key=lambda record: record.decision.reminder is not None).seq, mark)
    return True
