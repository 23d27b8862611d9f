"""A step that a link has led to."""

from coachtui.errors import CoachError
from coachtui.memory.journal import SessionRow
from coachtui.tui.links import Source, ToStep
from coachtui.tui.session.screen import SessionScreen


class LinkedScreen(SessionScreen):
    def __init__(self, link: ToStep) -> None:
        super().__init__(link.source.store_path, link.source.repairs)
        self.NOT_KEPT = link.source.not_kept
        self._link = link
        if self.store.journal.session(link.session) is None:
            self.store.close()
            raise CoachError("That step's session is no longer kept.")

    @property
    def source(self) -> Source:
        return self._link.source

    def name_of(self, session: SessionRow) -> str:
        return self.source.name_of(session)

    def arrived(self, new: list[str]) -> None:
        if self._link.session in new and not self.touched:
            self.go(self._link.session, 0)
            self.seek_step(self._link.session, self._link.number)
            if self._link.quote:
                self.call_after_refresh(self.detail.point_at, self._link.quote[:30])
        else:
            super().arrived(new)
