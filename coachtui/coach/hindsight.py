"""Judges the coach by what each action went on to print. It needs no labels and uses no provider's patterns.

A failure *came back* when the latest earlier action with the same program, module, flag or arguments had failed with
the same line. That counts once for each context, since the coach speaks once. Red tests, a program's own error after
an edit, and failures that passed by waiting are work in progress and never count.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from coachtui.events import Action, Compact, Finish, Reminder, Result
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.steps import checks
from coachtui.steps.effects import only_looked
from coachtui.steps.step import Step
from coachtui.steps.stored import with_findings

Judgement = Literal["caught", "missed", "justified", "needless", "unjudged", "quiet"]

_TRAITS = ("same:", "call:", "program:", "run:", "module:", "flag:", "form:", "tool:")
_EXACT = ("same:", "call:")
_SOURCE_LINE = r'\.\w{1,4}(?:", line |[:(])\d'


class Sequel(NamedTuple):
    """What came of an action. It is the same under every provider."""

    seq: int
    """Of the result."""
    error: str = ""
    """The line that says why it failed; empty if it worked."""
    known: bool = False
    """The same line had been seen before."""
    taught: int = 0
    """If the failure came back: the `seq` of the earlier result that foretold it."""
    edit: bool = False
    """A file tool did its job. Whether the change was a good one does not show."""


class Judged(NamedTuple):
    """An action, a finish, or any other event at which the coach spoke or could not tell."""

    record: Journalled
    verdict: Judgement
    """`caught` and `missed`: a failure came back, held or not. `justified`: held, and it failed in a known way.
    `needless`: held for a failure, and it did not fail so. `unjudged`: a reminder that no result bears on, such as a
    rule, a finish or a hold that was obeyed. `quiet`: nothing was said and nothing came back."""
    sequel: Sequel | None = None


class Tally(NamedTuple):
    actions: int
    came_back: int
    caught: int
    holds: int
    """Those that a result bears on."""
    needless: int
    reminders: int
    characters: int
    faults: int


def judge(store: Store, sessions: Iterable[str] | None = None) -> list[Judged]:
    """The steps of some sessions, or of all, in order. Earlier sessions count as the past either way."""
    known = sequels(store)
    chosen = [session.info.id for session in store.journal.sessions()] if sessions is None else sessions
    return [
        Judged(record, verdict_on(record.decision.reminder, known.get(record.seq)), known.get(record.seq))
        for session in chosen
        for record in store.journal.records(session)
        if isinstance(record.event, Action | Finish) or record.decision.reminder or record.decision.fault
    ]


def verdict_on(reminder: Reminder | None, sequel: Sequel | None) -> Judgement:
    if sequel and sequel.taught:
        return "caught" if reminder else "missed"
    if reminder is None:
        return "quiet"
    if sequel is None or sequel.edit or reminder.reason != "failure":
        return "unjudged"
    return "justified" if sequel.known else "needless"


def tally(judged: Iterable[Judged]) -> Tally:
    steps = list(judged)
    count = Counter(step.verdict for step in steps)
    said = [step.record.decision.reminder for step in steps if step.record.decision.reminder]
    return Tally(
        actions=sum(isinstance(step.record.event, Action) for step in steps),
        came_back=count["caught"] + count["missed"],
        caught=count["caught"],
        holds=count["caught"] + count["justified"] + count["needless"],
        needless=count["needless"],
        reminders=len(said),
        characters=sum(len(reminder.text) for reminder in said),
        faults=sum(bool(step.record.decision.fault) for step in steps),
    )


def sequels(store: Store) -> dict[int, Sequel]:
    """By the `seq` of each action that ran. A hold that the agent overrode has the sequel of its second asking."""
    past = _Past()
    found: dict[int, Sequel] = {}
    for session in store.journal.sessions():
        found.update(past.follow(_ran(store, session.info.id)))
    return found


def _ran(store: Store, session: str) -> Iterator[tuple[int, Step]]:
    """Each compaction, and each result with the `seq` at which its action was first proposed."""
    proposed: dict[str, tuple[int, Action]] = {}
    held: dict[str, int] = {}
    for record in store.journal.records(session):
        event = record.event
        step = Step(record.seq, session, record.number, record.at, event)
        if isinstance(event, Compact):
            yield 0, step
        elif isinstance(event, Action):
            request = _request(event)
            proposed[event.id] = held.pop(request, record.seq), event
            if record.decision.reminder:
                held[request] = record.seq
        elif isinstance(event, Result) and event.id in proposed and event.outcome in ("ran", "timeout"):
            first, action = proposed.pop(event.id)
            held.pop(_request(action), None)
            yield first, with_findings(step._replace(action=action, result=event), store.journal.findings(record.seq))


def _request(action: Action) -> str:
    return repr((action.agent, action.tool, action.command, action.paths, dict(action.args)))


def _waited(step: Step) -> bool:
    return not step.command.changes and any(call.name in ("sleep", "wait") for call in step.command.calls)


def kind_of(line: str) -> str:
    """An error line without its numbers and paths. Names stay: two missing modules are two failures."""
    return re.sub(r"\b\d+\b", "0", " ".join("_" if "/" in word else word for word in line.split()))


class _Past:
    def __init__(self) -> None:
        self._latest: dict[str, tuple[str, int]] = {}
        """For each trait: how its latest action failed, and the `seq` of that result."""
        self._sessions: dict[str, set[str]] = {}
        """For each kind of failure: the sessions that met it."""

    def follow(self, steps: Iterable[tuple[int, Step]]) -> dict[int, Sequel]:
        found: dict[int, Sequel] = {}
        counted: set[tuple[str, str]] = set()
        untouched: dict[str, list[int]] = {}  # failed actions since which the agent has only looked or waited
        edited = 0
        for action, step in steps:
            if isinstance(step.event, Compact):
                counted = {seen for seen in counted if seen[0] != step.event.agent}
                continue
            if not step.entities:
                continue
            edited = step.seq if step.command.changes else edited
            kind = kind_of(step.failure.line) if step.failure else ""
            traits = [entity for entity in step.entities if entity.startswith(_TRAITS)]
            taught = self._taught(step, kind, traits, action, edited) if kind else 0
            if taught and (step.event.agent, kind) in counted:
                taught = 0
            elif taught:
                counted.add((step.event.agent, kind))
            edit = bool(step.command.changes) and not (step.command.calls or kind)
            error = step.failure.line if step.failure else ""
            found[action] = Sequel(step.seq, error, kind in self._sessions, taught, edit)
            self._latest.update(dict.fromkeys(traits, (kind, step.seq)))
            if kind:
                self._sessions.setdefault(kind, set()).add(step.session)
                untouched.setdefault(step.entities[0], []).append(action)
                continue
            for passed in untouched.pop(step.entities[0], ()):
                found[passed] = found[passed]._replace(taught=0)
            if not (only_looked(step) or _waited(step)):
                untouched.clear()
        return found

    def _taught(self, step: Step, kind: str, traits: list[str], action: int, edited: int) -> int:
        if checks.verdict(step) == "red":
            return 0
        if step.result and (step.result.outcome == "timeout" or kind.startswith("exit status")):
            traits = [trait for trait in traits if trait.startswith(_EXACT)]  # such a line tells no two causes apart
        earlier = (self._latest.get(trait, ("", 0)) for trait in traits)
        taught = max((seq for how, seq in earlier if how == kind and seq < action), default=0)
        only_here = self._sessions.get(kind) == {step.session}
        return 0 if only_here and edited > taught and re.search(_SOURCE_LINE, step.diagnostics) else taught
