"""The same sessions under another provider, to see where its decisions differ."""

from rich.text import Text

from coachtui.coach import active, loading
from coachtui.memory.store import Store
from coachtui.places import Project
from coachtui.text import counted
from coachtui.tui.lines import BLANK, heading, line, wrap
from coachtui.tui.recall.model import telling
from coachtui.tui.recall.pane import silence_of
from coachtui.tui.replayer import ProcessReplayer, ProviderCode, Recordings
from coachtui.tui.session.detail import verdict
from coachtui.tui.session.timeline import Row, Timeline


def providers_of(project: Project) -> list[ProviderCode]:
    """The shipped providers, and this project's patched forms of them."""
    found = []
    for name in loading.shipped_names():
        found.append(ProviderCode.from_file(name, active.base_path(name)))
        if probed := active.read_probed(project.providers_folder, name):
            found.append(ProviderCode(f"{name}, patched", active.file_name(name), probed.source))
    return found


class Comparison:
    """Decisions differ where only one provider speaks, or at another moment. Wording does not count."""

    def __init__(self, recordings: Recordings, provider: ProviderCode) -> None:
        self.replayer = ProcessReplayer(recordings, provider)
        self.name = provider.name
        self._store = Store.open(self.replayer.store_path)
        self._timelines: dict[str, Timeline] = {}
        self._seen = (0, False)
        self.replayer.start()

    def close(self) -> None:
        self._store.close()
        self.replayer.close()

    def catch_up(self) -> bool:
        """Whether there is anything new."""
        done = self.replayer.done
        seen, self._seen = self._seen, (self._store.journal.last_seq(), done)
        if seen != self._seen:
            for steps in self._timelines.values():
                steps.catch_up()
        return seen != self._seen

    def _counterpart(self, session: str, row: Row) -> Row | None:
        if session not in self._timelines:
            self._timelines[session] = Timeline(self._store.journal, session)
        steps = self._timelines[session]
        place = steps.place_of(row.number)
        return None if place is None or len(steps.rows[place].seqs) < len(row.seqs) else steps.rows[place]

    def differs(self, session: str, row: Row) -> bool:
        other = self._counterpart(session, row)
        if other is None or row.ahead:
            return False
        return not other.reminded if row.spoke == "shadow" else other.spoke != row.spoke

    def differences(self, steps: Timeline) -> set[int]:
        return {place for place, row in enumerate(steps.rows) if self.differs(steps.session, row)}

    def state(self, steps: Timeline) -> Text:
        found = counted(len(self.differences(steps)), "step") if self._seen[1] else "replaying…"
        return line((f"≠ {self.name}: {found}  ", "person"))

    def aside(self, session: str, row: Row, width: int) -> list[Text]:
        other = self._counterpart(session, row)
        if other is None or not (other.spoke or row.spoke):
            return []
        records = [record for seq in other.seqs if (record := self._store.journal.record(seq))]
        said = [text for record in records for text in verdict(record.decision, width)]
        page = [heading(f"With {self.name}", width), *(said or silence_of(telling(records).decision, width))]
        own = [] if row.spoke else wrap("Silent.", width, "muted")
        return [*page, heading("As it was", width), *own, *[BLANK] * bool(own)]
