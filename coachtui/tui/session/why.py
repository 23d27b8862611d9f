"""Why the coach spoke or stayed silent at a step, and what it learnt there, down to the quoted evidence."""

from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from coachtui.coach import loading
from coachtui.coach.loading import BrokenProvider, Provider
from coachtui.events import Result
from coachtui.manage.fate import Fate, fate_of
from coachtui.manage.shelving import folded, shelved
from coachtui.memory.entry import Entry
from coachtui.memory.journal import Journalled, label_of
from coachtui.memory.store import Store
from coachtui.tui.bank.entries import evidence
from coachtui.tui.lines import BLANK, clip, heading, line, shortened, wrap
from coachtui.tui.links import Source, ToBank, ToStep
from coachtui.tui.names import kind_in_words
from coachtui.tui.recall.model import telling
from coachtui.tui.recall.pane import silence_of
from coachtui.tui.screen import CoachScreen
from coachtui.tui.session.detail import remarks, verdict
from coachtui.tui.widgets.bars import KeyBar, TopBar
from coachtui.tui.widgets.choices import Choices, Sheet


class Why(CoachScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow", "Go to the evidence", tooltip="Go to the step that the entry rests on"),
        Binding("w", "back", show=False),
    ]

    def __init__(self, source: Source, store: Store, seqs: Sequence[int]) -> None:
        super().__init__()
        self.source, self._store, self._seqs = source, store, seqs
        self._records: list[Journalled] = []
        self._fate = Fate([], "")
        self.top, self.page = TopBar(), Choices[Entry](id="why")

    def compose(self) -> ComposeResult:
        yield self.top
        yield self.page
        yield KeyBar()

    def on_screen_resume(self) -> None:
        """Read anew each time: an entry may have been forgotten meanwhile."""
        self._records = [record for seq in self._seqs if (record := self._store.journal.record(seq))]
        if not self._records:
            self.page.say("This step is no longer kept.")
            return
        last = self._records[-1]
        session = self._store.journal.session(last.session)
        self.top.show(self.source.name_of(session) if session else "")
        self.page.entitle(f"Why, at step {last.number}")
        self.page.offer(self._explain, rewind=False)
        self.with_store(self._store.path, lambda store: fate_of(store, last, self._provider(last)), self._take)

    def _provider(self, record: Journalled) -> Provider | None:
        """The one that decided a step, as it is now."""
        with suppress(BrokenProvider):
            if not self.source.not_kept and (active := self.source.repairs.provider()).id == record.decision.provider:
                return active
            if record.decision.provider in loading.shipped_names():
                return loading.shipped(record.decision.provider)
        return None

    def _take(self, fate: Fate) -> None:
        self._fate = fate
        self.page.redraw()

    def on_choices_moved(self) -> None:
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.page.current is not None if action == "follow" else super().check_action(action, parameters)

    @on(Choices.Chosen)
    def action_follow(self) -> None:
        if (entry := self.page.current) and self._store.journal.session(entry.session):
            self.post_message(ToStep(self.source, entry.session, entry.number, entry.quote))
        elif entry:
            self.post_message(ToBank(self.source, self._records[0].session, entry.id))

    def _explain(self, width: int) -> Sheet[Entry]:
        sheet = Sheet[Entry](shortened(label_of(self._records[0].event), width, 2, "bold"))
        for record in self._records:
            sheet.add(self._decision(record, width))
        sheet.add(self._learnt(width))
        dropped: dict[str, str] = {}
        entries = []
        for record in (telling(self._records), *self._records):
            new = {each.id: each.dropped for each in record.decision.weighed if each.id not in dropped}
            entries += self._store.bank.get_all(list(new), record.seq)
            dropped |= new
        entries.sort(key=lambda entry: (bool(dropped[entry.id]), bool(entry.owner)))
        for entry, _ in folded(entries):
            why, about = dropped[entry.id], f"{entry.id} · {kind_in_words(entry.kind)}"
            sheet.add([BLANK, heading("Weighed and dropped" if why else "Evidence", width, about)])
            lines = evidence(self._store, entry, self._records[0].session, width)
            sheet.add([*(wrap(why, width, "reason", ("↳ ", "muted")) if why else []), *lines], entry)
        return sheet

    def _decision(self, record: Journalled, width: int) -> list[Text]:
        decision = record.decision
        moment = "After its result" if isinstance(record.event, Result) else "At this step"
        moment = "Before it ran" if len(self._records) > 1 and record is self._records[0] else moment
        other = decision.provider not in ("", loading.DEFAULT)
        page = [heading(moment, width, f"provider {decision.provider}" * other)]
        page += verdict(decision, width) + remarks(decision, width) + silence_of(decision, width)
        page += wrap(decision.review, width, "", ("Model: ", "bold"), "") if decision.review else []
        return page + [text for lookup in decision.lookups for text in wrap(f"Looked for {lookup}", width, "muted")]

    def _learnt(self, width: int) -> list[Text]:
        changed, why_not, error = self._fate
        page = shortened(error, width, 2, "bad", ("✗ ", "bad")) if error else []
        page += wrap(why_not, width) if why_not else []
        for entry, _ in folded(shelved(changed)):
            did = f"Retired, as {entry.retired}" if entry.retired else f"Kept for the {entry.scope}"
            lead = line((f"{did}: ", "bad" if entry.retired else "good") if not why_not or entry.retired else "")
            page.append(clip(line(lead, (f"{entry.id} ", "name"), (entry.text, "muted")), width))
        return [heading("What memory made of it", width), *page] if page else []
