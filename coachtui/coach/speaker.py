"""Chooses at most one of the reminders on offer, and keeps the books on what has been said."""

from collections.abc import Sequence

from coachtui.coach.holds import STANDING, Holds
from coachtui.coach.lapsing import why_lapsed
from coachtui.coach.lookup import look
from coachtui.events import Action, Finish, Reminder
from coachtui.lessons.rule.entries import data_of
from coachtui.memory.decision import Decision, Weighed
from coachtui.memory.entry import Entry, Origin
from coachtui.memory.redaction import redact
from coachtui.memory.store import Store
from coachtui.own_holds import HELD, HELD_FINISH, PREFIX
from coachtui.provider import Drop, Recall, Retire, Revise, Speak, Step, Verdict
from coachtui.text import counted, inert, one_line

MAX_REMINDER = 399
MAX_HOLDS = 20
MAX_WEIGHED = 24
ALREADY_SAID = "already said in this context"
_CAPPED = "this session has had all its holds"
_NO_MATCH = "nothing in memory matches"
REASONS = ("failure", "rule", "requirement", "context")


class BadOffer(ValueError):
    """An offer that is malformed, or cites what was not recalled."""


class Speaker:
    """A lesson is said once to each agent in each context. A rule is said whenever it is about to be broken."""

    def __init__(
        self, store: Store, live: bool, max_holds: int = MAX_HOLDS, search_path: str = "", batches: bool = False
    ) -> None:
        self._store = store
        self._live = live
        self._search_path = search_path
        self._max_holds = max_holds
        self._batches = batches

    def decide(self, step: Step, recalled: Recall, verdicts: Sequence[Verdict], forced: Speak | None) -> Decision:
        known = _citable(recalled)
        dropped = {verdict.id: verdict.why for verdict in verdicts if isinstance(verdict, Drop)}
        offers = [verdict for verdict in verdicts if not isinstance(verdict, Drop)]
        holds = Holds(self._store, step.session, step.event.agent)
        unread = holds.are_unread(step, told_apart=not self._batches)
        overrides = () if unread or not _holds(step) else self._settle(step, holds, offers, known)
        lookups: list[str] = []
        chosen: list[Speak] = []
        silence = ""
        for offer in offers:
            if chosen and not (offer.reason == chosen[0].reason == "rule"):
                why = "another reminder came first"
            else:
                cited = [known[entry_id] for entry_id in offer.cites]
                why = self._not_now(step, offer, cited, holds, unread) or self._looked_up(step, offer, cited, lookups)
            if why:
                silence = silence or why
                dropped.update(dict.fromkeys(offer.cites, why))
            else:
                chosen.append(offer)
        reminder = self._say(step, chosen, known, holds) if chosen else None
        if forced and not reminder:
            reminder = self._force(step, forced, holds)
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
            silence = f"{weighed[0].id}: {weighed[0].dropped}" if weighed else _NO_MATCH
        notice = self._notice_of_the_cap(step) if _CAPPED in dropped.values() else ""
        silence = "" if reminder else silence
        decision = Decision(reminder, silence, seeds=recalled.seeds, weighed=weighed, lookups=tuple(lookups))
        return decision._replace(notice=notice, overrides=overrides, unread=unread)

    def let_pass(self, step: Step, seeds: tuple[str, ...]) -> Decision:
        """As `decide`, for the usual step, at which nothing is recalled or offered."""
        unread = False
        if _holds(step):
            holds = Holds(self._store, step.session, step.event.agent)
            if not (unread := holds.are_unread(step, told_apart=not self._batches)):
                holds.passed(step)
        return Decision(silence=_NO_MATCH, seeds=seeds, unread=unread)

    def _settle(self, step: Step, holds: Holds, offers: Sequence[Speak], known: dict[str, Entry]) -> tuple[str, ...]:
        """The agent has read its holds. Returns the entries that it overrides by doing the same in other words."""
        again = [cite for offer in offers for cite in offer.cites if cite in holds.cited]
        if not again:
            holds.passed(step)
            return ()
        return holds.override([cite for cite in dict.fromkeys(again) if not _is_strict(step, [known[cite]])])

    def _not_now(self, step: Step, offer: Speak, cited: Sequence[Entry], holds: Holds, unread: bool) -> str:
        if self._live and (lapsed := next(filter(None, (why_lapsed(entry, step.scene) for entry in cited)), "")):
            return lapsed
        if _is_strict(step, cited):
            return ""
        sibling = unread and holds.cited.issuperset(offer.cites)
        standing = _holds(step) and offer.reason in STANDING and all(entry.source == "user" for entry in cited)
        if (standing or sibling) and set(offer.cites) <= set(holds.overridden):
            return "the agent has overridden it, until the user speaks again"
        if why := why_unsayable(self._store, step, cited, once=not (standing or sibling)):
            return why
        return _CAPPED if _holds(step) and not sibling and self._hold_count(step) >= self._max_holds else ""

    def _looked_up(self, step: Step, offer: Speak, cited: Sequence[Entry], lookups: list[str]) -> str:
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

    def _notice_of_the_cap(self, step: Step) -> str:
        if not self._max_holds or self._store.journal.state(step.session, "capped"):
            return ""
        self._store.journal.keep(step.session, "capped", True)
        return (
            f"coachtui has reached its limit of {counted(self._max_holds, 'hold')} in this session (`max_holds`), "
            "and from here on holds only for strict rules"
        )

    def _say(self, step: Step, offers: Sequence[Speak], known: dict[str, Entry], holds: Holds) -> Reminder:
        reason, cites = offers[0].reason, tuple(dict.fromkeys(cite for offer in offers for cite in offer.cites))
        strict = _is_strict(step, [known[cite] for cite in cites])
        suffix = _suffix(step, reason, strict)
        # The same sentence may stand in two files, or make two rules.
        texts = {tuple(known[cite].text for cite in offer.cites): redact(offer.text) for offer in reversed(offers)}
        text = _fitted(list(reversed(texts.values())), MAX_REMINDER - len(PREFIX) - len(suffix))
        self._store.said.add(step.session, step.event.agent, cites, step.seq)
        if _holds(step):
            if not (strict or holds.cited.issuperset(cites)):
                self._store.journal.keep(step.session, "holds", self._hold_count(step) + 1)
            holds.hold(step, cites, standing=reason in STANDING, promised=not strict)
        return Reminder("before" if _holds(step) else "after", reason, PREFIX + text + suffix, cites)

    def _force(self, step: Step, offer: Speak, holds: Holds) -> Reminder:
        """An ablation's chatter must not use up an entry's one hold."""
        if _holds(step):
            holds.hold(step, (), standing=False, promised=True)
        text = PREFIX + inert(redact(offer.text)) + _suffix(step, "context", strict=False)
        return Reminder("before" if _holds(step) else "after", offer.reason, text, tuple(offer.cites))


def why_unsayable(store: Store, step: Step, cited: Sequence[Entry], once: bool = True) -> str:
    if any(entry.muted for entry in cited):
        return "muted"
    if any(entry.votes < 0 for entry in cited):
        return "marked wrong"
    said = store.said.by(step.session, step.event.agent) if once else {}
    return ALREADY_SAID if all(entry.id in said for entry in cited) else ""


def _is_strict(step: Step, cited: Sequence[Entry]) -> bool:
    """Never at a finish: an agent that cannot meet a rule must still be able to stop."""
    return isinstance(step.event, Action) and any(data_of(entry).strict for entry in cited)


def _suffix(step: Step, reason: str, strict: bool) -> str:
    if not isinstance(step.event, Action):
        return HELD_FINISH if isinstance(step.event, Finish) else ""
    if strict:
        return f"{HELD[:-1]} only once the user has relaxed this strict rule."
    return f"{HELD[:-1]}, and the user will see that." if reason == "rule" else HELD


def _fitted(texts: Sequence[str], room: int) -> str:
    """All of the texts on one line. Those that are short leave their room to the others."""
    fitted: dict[int, str] = {}
    for place in sorted(range(len(texts)), key=lambda place: len(texts[place])):
        fitted[place] = one_line(texts[place], max((room + 1) // (len(texts) - len(fitted)) - 1, 2))
        room -= len(fitted[place]) + 1
    return " ".join(fitted[place] for place in range(len(texts)))


def _holds(step: Step) -> bool:
    return isinstance(step.event, Action | Finish)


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
