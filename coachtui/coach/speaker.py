"""Chooses at most one of the reminders on offer, and keeps the books on what has been said."""

from collections.abc import Sequence

from coachtui.coach.lookup import look
from coachtui.events import Action, Finish, Reminder
from coachtui.memory.decision import Decision, Weighed
from coachtui.memory.entry import Entry, Origin
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.own_holds import HELD, HELD_FINISH, PREFIX
from coachtui.provider import Drop, Recall, Retire, Revise, Speak, Step, Verdict
from coachtui.steps.entities import FINISH
from coachtui.text import inert, one_line

MAX_REMINDER = 399
MAX_HOLDS = 20
MAX_WEIGHED = 24
REASONS = ("failure", "rule", "requirement", "context")


class BadOffer(ValueError):
    """An offer that is malformed, or cites what was not recalled."""


class Speaker:
    """Once means per entry, per agent and per context."""

    def __init__(self, store: Store, live: bool, max_holds: int = MAX_HOLDS, search_path: str = "") -> None:
        self._store = store
        self._live = live
        self._search_path = search_path
        self._max_holds = max_holds

    def new_context(self, step: Step) -> None:
        self._store.said.clear(step.session, step.event.agent)

    def asked_again(self, step: Step) -> bool:
        """Whether this very action was held and has not been let through since. We promised that it would run."""
        return self._store.said.take(step.session, step.event.agent, _request(step))

    def decide(self, step: Step, recalled: Recall, verdicts: Sequence[Verdict], forced: Speak | None) -> Decision:
        known = _citable(recalled)
        dropped = {verdict.id: verdict.why for verdict in verdicts if isinstance(verdict, Drop)}
        lookups: list[str] = []
        reminder, silence = None, ""
        for offer in (verdict for verdict in verdicts if not isinstance(verdict, Drop)):
            why = "another reminder came first" if reminder else self._objection(step, offer, known, lookups)
            if why:
                silence = silence or why
                dropped.update(dict.fromkeys(offer.cites, why))
            else:
                reminder = self._say(step, offer)
        if forced and not reminder:
            reminder = self._say(step, forced, forced=True)
        spoken = reminder.cites if reminder else ()
        hits = sorted(recalled.hits, key=lambda hit: hit.entry.id not in spoken)[:MAX_WEIGHED]
        weighed = tuple(
            Weighed(
                hit.entry.id,
                hit.route,
                round(hit.score, 5),
                hit.via,
                "" if hit.entry.id in spoken else one_line(redact(dropped.get(hit.entry.id, "not chosen")), 160),
            )
            for hit in hits
        )
        if not reminder and not silence:
            silence = f"{weighed[0].id}: {weighed[0].dropped}" if weighed else "nothing in memory matches"
        return Decision(
            reminder, "" if reminder else silence, seeds=recalled.seeds, weighed=weighed, lookups=tuple(lookups)
        )

    def _objection(self, step: Step, offer: Speak, known: dict[str, Entry], lookups: list[str]) -> str:
        cited = [known[entry_id] for entry_id in offer.cites]
        if why := why_unsayable(self._store, step, cited):
            return why
        if _holds(step) and self._hold_count(step) >= self._max_holds:
            return "this session has had all its holds"
        if offer.unless is None:
            return ""
        answer = look(offer.unless, step.scene, self._search_path) if self._live else "unknown"
        if self._live:
            lookups.append(f"{offer.unless.kind} {offer.unless.name}: {answer}")
        origin = Origin("coach", step.seq, step.at, step.session, step.number)
        if answer == "present":
            self._store.bank.apply([Retire(entry.id, f"{offer.unless.name} is there now") for entry in cited], origin)
            return f"{offer.unless.name} is there now"
        if answer == "absent" and offer.unless.kind == "program":
            self._store.bank.apply([Revise(entry.id, support=1) for entry in cited], origin)
        return "only a look at the files could tell" if offer.unless.required and answer != "absent" else ""

    def _hold_count(self, step: Step) -> int:
        return int(self._store.journal.state(step.session, "holds") or 0)

    def _say(self, step: Step, offer: Speak, forced: bool = False) -> Reminder:
        suffix = HELD_FINISH if isinstance(step.event, Finish) else HELD if _holds(step) else ""
        text = redact(offer.text)
        text = inert(text) if forced else one_line(text, MAX_REMINDER - len(PREFIX) - len(suffix))
        said = () if forced else offer.cites  # an ablation's chatter must not use up an entry's one hold
        self._store.said.add(step.session, step.event.agent, filter(None, (*said, _request(step))), step.seq)
        if _holds(step):
            self._store.journal.keep(step.session, "holds", self._hold_count(step) + 1)
        return Reminder("before" if _holds(step) else "after", offer.reason, PREFIX + text + suffix, tuple(offer.cites))


def why_unsayable(store: Store, step: Step, cited: Sequence[Entry]) -> str:
    if any(entry.muted for entry in cited):
        return "muted"
    if any(entry.votes < 0 for entry in cited):
        return "marked wrong"
    said = store.said.by(step.session, step.event.agent)
    return "already said in this context" if all(entry.id in said for entry in cited) else ""


def _holds(step: Step) -> bool:
    return isinstance(step.event, Action | Finish)


def _request(step: Step) -> str:
    """What the agent asks for again, if it insists."""
    if isinstance(step.event, Finish):
        return FINISH
    return step.identity if isinstance(step.event, Action) else ""


def _citable(recalled: Recall) -> dict[str, Entry]:
    return {hit.entry.id: hit.entry for hit in recalled.hits if hit.entry.part != "status"}


def validate(recalled: Recall, verdicts: Sequence[Verdict]) -> None:
    known = _citable(recalled)
    for verdict in verdicts:
        if not isinstance(verdict, Drop):
            _validate(verdict, known)


def _validate(offer: Speak, known: dict[str, Entry]) -> None:
    if not isinstance(offer, Speak) or not isinstance(offer.text, str) or not offer.text.strip():
        raise BadOffer("a verdict must be a Drop, or a Speak with some text")
    if offer.reason not in REASONS:
        raise BadOffer(f"{offer.reason!r} is not a reason")
    if not offer.cites or not all(entry_id in known for entry_id in offer.cites):
        raise BadOffer(f"a reminder must cite recalled entries, not {offer.cites!r}")
