"""Judges the coach by what each action went on to print. It needs no labels and uses no provider's patterns.

An action *came back* to a failure if that could have been foretold, which counts once for each context, since the coach
speaks once. It *worked* if nothing complained. Of the rest, such as red tests and first failures, it cannot tell.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from coachtui.coach.foretelling import Record
from coachtui.coach.foretelling import kind_of as kind_of
from coachtui.events import Action, Compact, Finish, Reminder, Result
from coachtui.memory.journal import Journalled
from coachtui.memory.store import Store
from coachtui.shell.output import diagnostics_of, hides_exit_codes
from coachtui.steps.effects import blamed_call, is_an_edit, only_looked, worked
from coachtui.steps.step import Step
from coachtui.steps.stored import with_findings

Judgement = Literal["caught", "missed", "justified", "needless", "unjudged", "quiet"]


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
    unclear: bool = False
    """It did not fail, but the result does not show that it was a good step: it is an edit, or its exit code is hidden
    and its words complain."""
    tell: str = ""
    """If the failure came back: what in the action gave it away."""
    sureness: float = 0.0
    """And how well that foretold it, from 0 to 1."""


class Judged(NamedTuple):
    """An action, a finish, or any other event at which the coach spoke or could not tell."""

    record: Journalled
    verdict: Judgement
    """`caught` and `missed`: a failure came back, held or not. `justified`: held, and it failed in a known way.
    `needless`: held for a failure, and it worked. `unjudged`: a reminder that no result bears on, such as a
    rule, a finish, or a hold that was obeyed or met a new error. `quiet`: nothing was said and nothing came back."""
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
    if sequel is None or sequel.unclear or reminder.reason != "failure":
        return "unjudged"
    return "justified" if sequel.known else "unjudged" if sequel.error else "needless"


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


def _is_unclear(step: Step) -> bool:
    call = blamed_call(step)
    if call is None or step.result is None:
        return is_an_edit(step)
    with_output = step._replace(diagnostics=diagnostics_of(step.command, step.result))
    return hides_exit_codes(step.command) and not worked(with_output, call)


class _Past:
    def __init__(self) -> None:
        self._record = Record()

    def follow(self, steps: Iterable[tuple[int, Step]]) -> dict[int, Sequel]:
        found: dict[int, Sequel] = {}
        counted: dict[str, set[str]] = defaultdict(set)  # for each agent: the errors and tells of its context
        untouched: dict[str, list[int]] = {}  # failed actions since which the agent has only looked or waited
        for action, step in steps:
            if isinstance(step.event, Compact):
                counted.pop(step.event.agent, None)
                continue
            if not step.entities:
                continue
            found[action] = sequel = self._sequel(step, action, counted[step.event.agent])
            if sequel.unclear and step.command.calls:
                untouched.clear()
                continue
            self._record.add(step, sequel.error)
            if sequel.error:
                untouched.setdefault(step.entities[0], []).append(action)
                continue
            for passed in untouched.pop(step.entities[0], ()):  # it passed by waiting
                found[passed] = found[passed]._replace(taught=0, tell="", sureness=0.0)
            if not (only_looked(step) or _waited(step)):
                untouched.clear()
        return found

    def _sequel(self, step: Step, action: int, counted: set[str]) -> Sequel:
        error = self._record.error_of(step)
        if not error:
            return Sequel(step.seq, unclear=_is_unclear(step))
        sequel = Sequel(step.seq, error, kind_of(error) in self._record.kinds)
        foretold = self._record.foretold(step, error, action)
        if foretold is None or not counted.isdisjoint(causes := (kind_of(error), foretold.tell)):
            return sequel._replace(known=sequel.known or foretold is not None)
        counted.update(causes)
        return sequel._replace(known=True, **foretold._asdict())
