"""The troubles as text, for a model. Only the provider as it is runs here, and no session kept for the probe shows."""

import json
from collections.abc import Collection, Iterator
from typing import NamedTuple

from coachtui.coach import loading
from coachtui.coach.hindsight import Sequel
from coachtui.events import SHELL, Action
from coachtui.memory.entry import Entry
from coachtui.memory.journal import label_of
from coachtui.memory.store import Store
from coachtui.repair.agent.branches import branches
from coachtui.repair.agent.suspects import Inquiry, Suspect, investigate
from coachtui.repair.evidence import Sessions
from coachtui.repair.patch import Patch
from coachtui.repair.reference.stage import SCENES, Reference
from coachtui.repair.rehearsal import Rehearsal
from coachtui.steps.effects import only_looked
from coachtui.steps.step import Step
from coachtui.text import counted, one_line

_EXAMPLES = 3
_BETWEEN = 6
_LONGEST_COMMAND = 2_000
_SHARED = ("program:", "tool:")
_OWN_RESULT = "The failure that foretold it is in a session that you do not see. Its own result is of the same kind:"


class Briefing(NamedTuple):
    patch: Patch
    """With the keys of the troubles, in the order in which the text numbers them."""
    text: str = ""
    aims: tuple[Patch, ...] = ()
    """For each trouble, the patch as it would be if aimed at that one."""


def brief(sessions: Sessions, patch: Patch, source: str, set_aside: Collection[str]) -> Briefing:
    provider = loading.from_source(source)
    with Store.scratch() as store, Reference() as reference:
        rehearsal = Rehearsal(store, sessions.recordings)
        inquiry = investigate(rehearsal, sessions, provider, set_aside)
        patch = inquiry.start(patch)
        if not inquiry.suspects:
            return Briefing(patch)
        writer = _Writer(inquiry, rehearsal.steps)
        traced = {seq for suspect in inquiry.suspects for seq in (suspect.seq, writer.teacher(suspect))} - {0}
        ways = branches(rehearsal, provider, source, traced)
        scenes = dict.fromkeys(SCENES[number].title for number in reference.passed_by(provider))
    lines = [line for place, each in enumerate(inquiry.suspects, 1) for line in writer.lines(place, each, ways)]
    lines += ["", "# Reference scenes", "Your edit must keep these right. The coach:", *(f"- {s}" for s in scenes)]
    aims = (patch._replace(diagnosis=each.diagnosis, troubles=(each.key,)) for each in inquiry.suspects)
    return Briefing(patch, "\n".join([writer.heading(), *lines]), tuple(aims))


class _Writer:
    def __init__(self, inquiry: Inquiry, steps: dict[int, Step]) -> None:
        self._evidence = inquiry.evidence
        self._steps = {seq: step for seq, step in steps.items() if step.session in inquiry.shown}

    def heading(self) -> str:
        sessions = counted(len({step.session for step in self._steps.values()}), "session")
        actions = counted(sum(isinstance(step.event, Action) for step in self._steps.values()), "action")
        return f"# Troubles\nFrom {sessions} with {actions}, the most pressing first."

    def teacher(self, suspect: Suspect) -> int:
        """The result from which the provider should have learnt, or did; 0 if none is in sight."""
        sequels = (self._evidence.sequels.get(seq) for seq in suspect.seqs)
        results = [sequel.taught for sequel in sequels if sequel] + [entry.seq for entry in suspect.entries[:1]]
        own = self._evidence.sequels.get(suspect.seq)
        return next((seq for seq in results if seq in self._steps), own.seq if own and own.error else 0)

    def lines(self, place: int, suspect: Suspect, ways: dict[int, list[str]]) -> Iterator[str]:
        evidence, step = self._evidence, self._steps[suspect.seq]
        sessions = counted(len({self._steps[seq].session for seq in suspect.seqs}), "session")
        count = f"{counted(len(suspect.seqs), 'step')} in {sessions}"
        yield f"\n## Trouble {place}: {evidence.trouble_at(suspect.seq)} ({count})"
        if (sequel := evidence.sequels.get(suspect.seq)) and sequel.tell:
            yield f"What gave the first away: {sequel.tell}, whose latest run had failed in the same way."
        yield "Examples:"
        examples = {self._what(self._steps[seq]): seq for seq in reversed(suspect.seqs)}
        yield from (self._told(seq) for seq in sorted(examples.values())[:_EXAMPLES])
        yield f"Entities of the first: {one_line(', '.join(step.entities), 600)}"
        decision = evidence.records[suspect.seq].decision
        yield f"The coach there: {decision.fault or (decision.reminder.text if decision.reminder else 'said nothing')}"
        yield from self._memory(suspect)
        if teacher := self.teacher(suspect):
            is_own = teacher > suspect.seq and sequel and teacher == sequel.seq
            yield _OWN_RESULT if is_own else "An earlier result that bears on it:"
            yield from (self._told(teacher), "The branch that ran at that result:")
            yield from (f"  {way}" for way in ways[teacher])
            yield from self._between(teacher, step)
        yield "The branch that ran at the first example:"
        yield from (f"  {way}" for way in ways[suspect.seq])
        yield f"The trace points to the {suspect.diagnosis.stage} stage: {suspect.diagnosis.summary}"
        yield from self._counter_examples(suspect)

    def _memory(self, suspect: Suspect) -> Iterator[str]:
        weighed = self._evidence.records[suspect.seq].decision.weighed
        verdicts = {each.id: f"recalled; {each.dropped or 'spoken of'}" for each in weighed}
        yield "What memory held on it:" if suspect.entries or suspect.retirements else "Memory held nothing on it."
        yield from (self._entry(entry, verdicts.get(entry.id, "not recalled")) for entry in suspect.entries[:8])
        for end in suspect.retirements[:3]:
            where = self._what(self._steps[end.seq]) if end.seq in self._steps else "a step that you do not see"
            yield self._entry(end.entry, f"retired: {end.entry.retired}, at {where}")

    def _entry(self, entry: Entry, fate: str) -> str:
        text = one_line(entry.text, 300) if entry.seq in self._steps else "from a session that you do not see"
        return f"- {entry.id} ({entry.kind}; for {entry.support}, against {entry.against}, {fate}): {text}"

    def _between(self, teacher: int, step: Step) -> Iterator[str]:
        """What may have cured a failure, or ended its entry."""
        since = [other for seq, other in self._steps.items() if teacher < seq < step.seq and other.result]
        if acts := [other for other in since if other.session == step.session and not only_looked(other)]:
            yield "The last things done in between, in the first example's session:"
            yield from (f"- step {other.number}: {one_line(self._what(other), 200)}" for other in acts[-_BETWEEN:])

    def _counter_examples(self, suspect: Suspect) -> Iterator[str]:
        """Steps at which the same decision was right, the most alike first."""
        evidence, step = self._evidence, self._steps[suspect.seq]
        spoke = bool(evidence.records[suspect.seq].decision.reminder)
        shared = {entity for entity in step.entities if entity.startswith(_SHARED)}
        alike = [
            other
            for seq, other in self._steps.items()
            if bool(evidence.records[seq].decision.reminder) == spoke
            and evidence.is_right(seq, evidence.records[seq].decision)
            and (spoke or not shared.isdisjoint(other.entities))
        ]
        alike.sort(key=lambda other: len(set(step.entities).intersection(other.entities)), reverse=True)
        must = "rightly held" if spoke else "with the same program or tool, which worked and must not be held"
        yield f"Counter-examples: {counted(len(alike), 'step')} {must}." if alike else "Counter-examples: none."
        distinct = {
            frozenset(e for e in other.entities if e.startswith("run:")): other.seq for other in reversed(alike)
        }
        in_order = [other.seq for other in alike if other.seq in distinct.values()]
        yield from map(self._told, in_order[:_EXAMPLES])

    def _told(self, seq: int) -> str:
        step = self._steps[seq]
        sequel: Sequel | None = self._evidence.sequels.get(seq)
        result = self._steps.get(sequel.seq, step) if sequel else step
        told = f"- {step.session} step {step.number}: {self._what(step)}"
        if result.result is None:
            return told
        failure = f"failure.line is {result.failure.line!r}" if result.failure else "failure is None"
        output = (
            f"; the output begins {result.result.output[:300]!r}" if result.failure or (sequel and sequel.error) else ""
        )
        return f"{told}\n  Exit code {result.result.exit_code}; {failure}{output}"

    def _what(self, step: Step) -> str:
        action = step.action
        if action is None:
            return label_of(step.event)
        text = (
            action.command
            if action.tool == SHELL
            else f"{action.tool} {json.dumps([*action.paths, dict(action.args)])}"
        )
        rest = len(text) - _LONGEST_COMMAND
        return repr(text[:_LONGEST_COMMAND]) + (f" (and {rest} more characters)" if rest > 0 else "")
