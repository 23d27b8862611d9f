"""Trying rules before they hold anything: on the project's history, and on single actions."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from coachtui.coach import loading
from coachtui.coach.cleaning import clean
from coachtui.coach.intake import Intake
from coachtui.coach.loop import Coach
from coachtui.coach.replay import REPLAY_SECONDS, unused_id
from coachtui.coach.trees import on_this_machine
from coachtui.events import SHELL, Action, Finish, Instructions, Recording, SessionInfo
from coachtui.exact import expressions, judge
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.lessons.rule.entries import data_of
from coachtui.manage.history import of_project
from coachtui.manage.rules import changing
from coachtui.memory.journal import label_of
from coachtui.memory.retrieval import TRIGGER
from coachtui.memory.store import Store
from coachtui.places import Project
from coachtui.provider import Memory, Recall, Step
from coachtui.steps.entities import FINISH
from coachtui.text import counted

MOST_SESSIONS = 100
_LEAST_SESSIONS = 3
_ENOUGH_HOLDS = 10**6


class Tried(NamedTuple):
    rule: Exact
    sessions: int
    """In which it would have held something, `of` all that were tried."""
    of: int
    holds: int
    example: str
    recommended: tuple[str, ...] = ()
    """The commands that its own file recommends, and that it would hold."""
    runaway: bool = False

    @property
    def holds_in_most(self) -> bool:
        return self.of >= _LEAST_SESSIONS and 2 * self.sessions > self.of

    @property
    def is_noisy(self) -> bool:
        """Real breaks are rarer than this, so the rule probably says more than its sentence."""
        return self.sessions >= _LEAST_SESSIONS and 6 * self.sessions > self.of


def history(store: Store, root: str, warn: Callable[[str], None]) -> list[Recording]:
    """The project's newest sessions: those that were recorded, and those in its hosts' logs."""
    return [past.recording for past in of_project(store, root, warn, most=MOST_SESSIONS)[0]]


def recall_rules(step: Step, memory: Memory) -> Recall:
    """A provider's `recall` that finds only the rules which a proposal may break."""
    seeds = [] if step.result else [seed for seed in step.seeds if seed.startswith((TRIGGER, FINISH))]
    return memory.recall(seeds, hop=False, ranked=0)


def on_history(rules: Sequence[Exact], recordings: Iterable[Recording]) -> list[Tried]:
    """The real coach plays each session with these rules and nothing else in its memory."""
    provider = loading.shipped()._replace(write=lambda step, memory: [], recall=recall_rules)
    with Store.scratch() as store, store.transaction():
        ids = [changing.add(store, [rule._replace(source="")], "compiled")[0].id for rule in rules]
        held: dict[str, list[tuple[str, str]]] = {entry_id: [] for entry_id in ids}
        sessions = 0
        for recording in recordings:
            sessions += any(isinstance(event, Action) for event in recording.events)
            info = recording.info._replace(id=unused_id(store, recording.info.id))
            coach = Coach(store, info, provider, max_holds=_ENOUGH_HOLDS, seconds=REPLAY_SECONDS)
            for record in map(coach.record, (each for each in recording.events if not isinstance(each, Instructions))):
                what = "a finish" if isinstance(record.event, Finish) else label_of(record.event).partition(" {")[0]
                for cite in record.decision.reminder.cites if record.decision.reminder else ():
                    held[cite].append((info.id, what))
        resting = {entry.id for entry in store.bank.get_all(ids) if data_of(entry).resting}
    return [
        Tried(
            rule,
            len(dict(held[id])),
            sessions,
            len(held[id]),
            next((what for _, what in held[id]), ""),
            (),
            id in resting,
        )
        for rule, id in zip(rules, ids, strict=True)
    ]


def on_actions(
    project: Project, actions: Iterable[Action], rules: Sequence[tuple[Exact, Ground]]
) -> Iterator[tuple[Action, int]]:
    """Each action with the place of each rule that would hold it in a new session, once any `changed` file had."""
    with Store.scratch() as store:
        for number, action in enumerate(actions):
            info = SessionInfo(str(number), cwd=os.path.realpath("."), branch=project.branch)
            step = Intake(store, info, on_this_machine(project)).take(clean(action))
            for place, (rule, ground) in enumerate(rules):
                try:
                    if judge.breach(rule._replace(changed=()), step, lambda entity: (), ground):
                        yield action, place
                except expressions.Runaway:
                    continue


def against_recommended(project: Project, tried: Sequence[Tried], file: Instructions) -> list[Tried]:
    from coachtui.english.reading import recommended_by

    actions = [Action("try", SHELL, command, cwd=project.root) for command in recommended_by(file.text)]
    # A step that must come first is lacking only because the command is tried alone.
    rules = [
        (each.rule._replace(run=() if each.rule.needs or each.rule.needs_edit else each.rule.run), Ground())
        for each in tried
    ]
    hits = list(on_actions(project, actions, rules))
    return [
        each._replace(recommended=tuple(action.command for action, hit in hits if hit == place))
        for place, each in enumerate(tried)
    ]


def in_words(tried: Tried) -> Iterator[str]:
    if tried.runaway:
        yield "Its regular expression ran out of time."
    elif not tried.of:
        yield "There are no past sessions to try it on."
    elif not tried.holds:
        yield f"It would have held nothing in {counted(tried.of, 'past session')}."
    else:
        often = f"{counted(tried.holds, 'time')}, in {tried.sessions} of {counted(tried.of, 'past session')}"
        yield f"{'NOISY: it' if tried.is_noisy else 'It'} would have held {often}, such as: {tried.example}"
    if tried.recommended:
        yield f"It would hold what the file itself seems to recommend: {', '.join(tried.recommended[:3])}"
