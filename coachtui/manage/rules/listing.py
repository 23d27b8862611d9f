"""The rules of a project as they stand now, and the orders in its files that nothing checks."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from coachtui import hosts, instructions
from coachtui.coach import rule_files
from coachtui.coach.lapsing import line_in
from coachtui.coach.loading import Provider
from coachtui.events import Action, Instructions, UserMessage
from coachtui.exact import plain, quotes
from coachtui.exact.rule import Exact
from coachtui.lessons.rule import standing
from coachtui.lessons.rule.entries import KINDS, Data, data_of, rules_of
from coachtui.lessons.view import Memory
from coachtui.manage.views import in_force
from coachtui.memory.entry import Entry, Origin
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.places import Project
from coachtui.steps.step import Scene, Step
from coachtui.text import counted

State = Literal["on", "strict", "off", "resting", "lapsed"]


class Row(NamedTuple):
    entry: Entry
    rule: Exact
    file: str
    line: int
    state: State
    why: str
    """For a rule that rests or has lapsed."""
    held: int = 0
    overridden: int = 0

    @property
    def place(self) -> str:
        if self.file:
            return f"{self.file}:{self.line}" if self.line else self.file
        return "said in a session" if self.entry.session else "added by you"

    @property
    def counts(self) -> str:
        """Empty if it has held nothing."""
        return f"held {self.held}, obeyed {self.held - self.overridden}, overridden {self.overridden}" * bool(self.held)

    def as_data(self) -> dict[str, Any]:
        return {
            "id": self.entry.id,
            **{key: value for key, value in self.rule.as_data().items() if key not in ("loose", "only")},
            "says": self.entry.text,
            "file": self.file,
            "line": self.line,
            "checks": plain.described(self.rule),
            "origin": data_of(self.entry).origin,
            "scope": self.entry.scope,
            "state": self.state,
            "why": self.why,
            "held": self.held,
            "obeyed": self.held - self.overridden,
            "overridden": self.overridden,
        }


class Unchecked(NamedTuple):
    file: str
    line: int
    text: str


def files_of(root: str) -> list[Instructions]:
    """The project's instruction files, and the user's own that some host loads here."""
    loaded = (file for host in hosts.every() for file in host.loads(root, root, ()))
    return list({file.path: file for file in (*instructions.of_project(root), *loaded)}.values())


def take_in_files(store: Store, root: str, provider: Provider, files: Sequence[Instructions] = ()) -> None:
    """Bring the bank up to date with the files, as the start of a session would. By default they are `files_of`."""
    present = {file.path: file for file in (*(files or files_of(root)), *rule_files.exact_files(root))}
    with store.transaction():
        known = (data_of(entry) for entry in store.bank.owned_by(""))
        gone = {data.follows: Instructions(data.follows, "") for data in known if root in data.trees}
        origin = Origin("provider", store.journal.last_seq(), time.time(), spoken_by_person=True)
        for file in (gone | present).values():
            step = Step(origin.seq, "", 0, origin.at, file._replace(text=redact(file.text)), Scene(root, root))
            store.bank.apply(provider.write(step, Memory(store, step, status=True)), origin)


def rows(store: Store, root: str) -> list[Row]:
    """Those of the project, and those of the sessions of the last day, in the order of their files."""
    held, overridden = _counts(store)
    memory = Memory(store, Step(store.journal.last_seq(), "", 0, time.time(), UserMessage("")))
    found = []
    for entry in in_force(store, time.time()):
        data = data_of(entry)
        is_elsewhere = bool(data.trees) and root not in data.trees
        if entry.kind not in KINDS or entry.scope == "request" or is_elsewhere:
            continue
        if not standing.is_superseded(entry, data, data.file, memory):
            times, overrides = held[entry.id], min(overridden[entry.id], held[entry.id])
            found += [
                _row(entry, rule, data, root)._replace(held=times, overridden=overrides) for rule in rules_of(entry)[:1]
            ]
    return sorted(found, key=lambda row: (not row.file, row.file, row.line, row.place))


def _row(entry: Entry, rule: Exact, data: Data, root: str) -> Row:
    line = line_in(root, rule.source, entry.text) if rule.source else data.line
    if rule.source and not line:
        return Row(entry, rule, data.file, 0, "lapsed", f"its words are no longer in {rule.source}")
    if data.resting:
        return Row(entry, rule, data.file, line, "resting", data.resting)
    is_off = entry.muted or entry.votes < 0
    return Row(entry, rule, data.file, line, "strict" if data.strict else "off" if is_off else "on", "")


def _counts(store: Store) -> tuple[Counter[str], Counter[str]]:
    """Calls that were held together count once, since the agent answers them together."""
    held: Counter[str] = Counter()
    latest: dict[tuple[str, str], int] = {}
    for record in store.journal.spoken("before"):
        for cite in record.decision.reminder.cites if record.decision.reminder else ():
            held[cite] += latest.get((record.session, cite)) != record.seq + 1
            latest[record.session, cite] = record.seq
    return held, Counter(cite for record in store.journal.overriding() for cite in record.decision.overrides)


def holding(project: Project, listed: list[Row], action: Action) -> list[Row]:
    """The rules in force that would hold an action in a new session."""
    from coachtui.manage.rules.trial import on_actions

    live = [(row, rule) for row in listed if row.state in ("on", "strict") for rule in rules_of(row.entry)]
    hits = on_actions(project, [action], [(rule, data_of(row.entry).ground) for row, rule in live])
    return list({live[place][0].entry.id: live[place][0] for _, place in hits}.values())


def unchecked(root: str, listed: list[Row]) -> Iterator[Unchecked]:
    from coachtui.english.reading import orders_in

    for file in files_of(root):
        ours = [row for row in listed if row.file == file.path and row.state != "lapsed"]
        for line, text in orders_in(redact(file.text)):
            if not any(row.line == line or quotes.overlap(row.entry.text, text) for row in ours):
                yield Unchecked(file.path, line, text)


def new_lines(store: Store, file: Instructions) -> list[int]:
    """The numbers of a file's lines that no model has compiled."""
    done = set((store.journal.state("", standing.COMPILED) or {}).get(file.path, ()))
    blocks = enumerate(map(quotes.block_of, redact(file.text).split("\n")), 1)
    return [number for number, block in blocks if block and block not in done]


def warnings(store: Store, root: str, listed: list[Row]) -> Iterator[str]:
    """What has changed since the rules were written, or is amiss with them."""
    compiled = store.journal.state("", standing.COMPILED) or {}
    for file in files_of(root) if compiled else ():
        if file.path in compiled and (new := len(new_lines(store, file))):
            way = f"`coachtui rules compile` reads its {counted(new, 'new line')}"
            yield f"{file.path} has changed since it was compiled; {way}"
    yield from filter(None, map(rule_files.complaint_about, rule_files.exact_files(root)))
    for row in listed:
        if row.why:
            way = f"`coachtui rules {'remove' if row.state == 'lapsed' else 'on'} {row.entry.id}`"
            yield f"{row.entry.id} holds nothing: {row.why} (see {way})"
