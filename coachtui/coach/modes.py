"""The paper's ablations: the coach with one of its parts taken away. They exist to be measured, not to be used.

With a coach model, `review` makes the matching change to its two phases. The private status shows in none of them.
"""

from collections.abc import Sequence

from coachtui.coach.case import Case
from coachtui.coach.review.window import WINDOW, action_text
from coachtui.coach.setup import Mode
from coachtui.events import Result, UserMessage
from coachtui.lessons.kind import shared
from coachtui.memory.store import Store
from coachtui.provider import Drop, Hit, Recall, Speak, Step
from coachtui.text import one_line

TOP_K = 10
WHOLE_BANK = 200
"""The newest entries: even an ablation must fit the agent's context."""


def ablate(store: Store, mode: Mode, case: Case) -> Case:
    step = case.step
    if mode == "no-bank":
        return _without_bank(case)
    if mode == "never-silent":
        return _never_silent(store, case)
    if not (isinstance(step.event, UserMessage) or _has_result(case)):
        return case._replace(silence=case.silence or f"{mode} never holds")
    if mode == "top-k":
        hits = [Hit(entry, "search", score) for entry, score in store.bank.search(_query(step), step.session, TOP_K)]
    else:
        hits = _whole_bank(store, step)
    hits = _sayable(hits)
    return case._replace(recalled=Recall(hits=tuple(hits)), verdicts=(), silence="", forced=_listing(hits))


def _has_result(case: Case) -> bool:
    return isinstance(case.step.event, Result) and not case.silence


def _query(step: Step) -> str:
    if isinstance(step.event, UserMessage):
        return step.event.text
    return " ".join((action_text(step.action)[:300] if step.action else "", step.result.output if step.result else ""))


def _whole_bank(store: Store, step: Step) -> list[Hit]:
    return _sayable([Hit(entry) for entry in store.bank.entries(step.session)])[-WHOLE_BANK:]


def _sayable(hits: Sequence[Hit]) -> list[Hit]:
    return [hit for hit in hits if hit.entry.part != "status" and not hit.entry.muted]


def _listing(hits: Sequence[Hit]) -> Speak | None:
    lines = [f"\n- {one_line(hit.entry.text, 300)}{_what_worked(hit)}" for hit in hits]
    return Speak(tuple(hit.entry.id for hit in hits), "context", "From memory:" + "".join(lines)) if hits else None


def _what_worked(hit: Hit) -> str:
    # The full coach would pass this on, so leaving it out would handicap the ablation.
    instead = shared(hit.entry).instead
    return f"; `{one_line(instead, 100)}` worked instead" if instead else ""


def _never_silent(store: Store, case: Case) -> Case:
    """After a result there is always something: the best recalled entry, the newest, or else the step itself."""
    step = case.step
    if case.forced or not _has_result(case) or step.action is None:
        return case
    best = _sayable(case.recalled.hits)[:1] or _whole_bank(store, step)[-1:]
    echo = f"Step {step.number} was {one_line(action_text(step.action), 100)}."
    hits = case.recalled.hits + tuple(hit for hit in best if hit not in case.recalled.hits)
    return case._replace(
        recalled=case.recalled._replace(hits=hits), forced=_listing(best) or Speak((), "context", echo)
    )


def _without_bank(case: Case) -> Case:
    """Only what an adviser with no memory could see: the user's words and the last few steps of this session."""
    step = case.step
    hits = tuple(
        hit
        for hit in case.recalled.hits
        if hit.entry.session == step.session
        and (hit.entry.source == "user" or step.number - hit.entry.number <= WINDOW)
    )
    seen = {hit.entry.id for hit in hits}
    verdicts = tuple(v for v in case.verdicts if isinstance(v, Drop) or seen.issuperset(v.cites))
    return case._replace(recalled=case.recalled._replace(hits=hits), verdicts=verdicts)
