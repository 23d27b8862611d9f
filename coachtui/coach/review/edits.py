"""Phase 1: the model edits the bank through tools, and each call is checked before it counts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from coachtui.coach.review import cures, endings, notices, sayings, tools
from coachtui.coach.review.evidence import Quote, find_quote
from coachtui.coach.review.orders import objection
from coachtui.coach.review.sayings import BY_MODEL
from coachtui.coach.review.window import Window
from coachtui.errors import CoachError
from coachtui.lessons.kind import shared
from coachtui.memory.bank import Refused
from coachtui.memory.entry import Entry, Operation, Origin, SaveKnowledge, SaveProcedure, UpdateStatus
from coachtui.memory.store import Store
from coachtui.models.errors import MalformedReply
from coachtui.models.messages import Reply, ToolCall
from coachtui.provider import Memory
from coachtui.text import digest, one_line

MAX_CALLS = 8
MAX_ENTRIES = 50
"""The live entries that a model may make in one session."""
_TEXT = 240
_LINKED = ("program", "run", "path", "module", "tool", "id", "error")


class Outcome(NamedTuple):
    done: list[str]
    refused: list[tuple[ToolCall, str]]

    @property
    def summary(self) -> str:
        reasons = Counter(why for _, why in self.refused)
        return ", ".join([*self.done, *(f"refused {n} ({why})" for why, n in reasons.items())]) or "no new entry"

    @property
    def is_worth_mending(self) -> bool:
        """A rule or a cure that is refused has no later chance, so it is worth one more call."""
        return any(call.arguments.get("exact") and "known already" not in why for call, why in self.refused)


def apply_reply(store: Store, window: Window, reply: Reply) -> Outcome:
    """Carry out the calls that hold up. Each is checked outside its transaction, since trying a rule takes time."""
    if not reply.calls and any(
        tool.name in reply.text for tool in (*tools.AT_WORK, tools.SAVE_CURE) if "_" in tool.name
    ):
        raise MalformedReply("the reply wrote a tool call as text")
    outcome = Outcome([], [(call, "too many calls") for call in reply.calls[MAX_CALLS:]])
    for call in reply.calls[:MAX_CALLS]:
        try:
            changed = _carry_out(store, window, call)
        except Refused as error:
            outcome.refused.append((call, str(error)))
            continue
        verb = {tools.RETIRE.name: "retired", tools.ALLOW.name: "suspended"}.get(call.name, "saved")
        outcome.done.extend(f"{verb} {entry.id}" for entry in changed if entry.part != "status")
    return outcome


def _carry_out(store: Store, window: Window, call: ToolCall) -> list[Entry]:
    step = window.step
    operation, quote = _checked(store, window, call)
    with store.transaction():
        if store.journal.record(step.seq) is None:
            raise CoachError("the session was deleted meanwhile")
        # The change dates from now, however old its evidence, and goes when this session is deleted.
        origin = Origin("model", store.journal.last_seq_of(step.session), step.at, step.session, step.number)
        if quote:
            origin = origin._replace(number=quote.turn.number, spoken_by_person=quote.turn.by_person)
        changed = store.bank.apply([operation], origin)
        if call.name != tools.ALLOW.name:
            notices.post(store, changed)
    return changed


def _checked(store: Store, window: Window, call: ToolCall) -> tuple[Operation, Quote | None]:
    session, arguments = window.step.session, call.arguments
    if call.name == tools.UPDATE_STATUS.name:
        return UpdateStatus("review", one_line(arguments["text"], 400)), None
    made = (entry for entry in store.bank.entries(session) if entry.session == session and shared(entry).by == "model")
    if call.name.startswith("save_") and sum(1 for _ in made) >= MAX_ENTRIES:
        raise Refused("the model has too many entries")
    if call.name == tools.SAVE_CURE.name:
        return cures.cure(store, window, arguments), None
    quote = find_quote(window, arguments["step"], arguments["quote"])
    if call.name == tools.RETIRE.name:
        return endings.retirement(store, window, arguments["id"], quote), quote
    if call.name == tools.ALLOW.name:
        return endings.leave(store, window, arguments["id"], quote), quote
    kind = arguments["kind"] if call.name == tools.SAVE_KNOWLEDGE.name else "attempt"
    if quote.turn.by_person and kind != "attempt":
        return sayings.saying(store, window, arguments, quote), quote
    if kind in ("rule", "requirement") or arguments.get("exact"):
        raise Refused(f"a {kind} must quote the user")
    return _finding(store, window, kind, one_line(str(arguments.get("text", "")), _TEXT), quote), quote


def _finding(store: Store, window: Window, kind: str, text: str, quote: Quote) -> SaveKnowledge | SaveProcedure:
    turn = quote.turn
    if not text:
        raise Refused("it has no text")
    if why := objection(text, [*window.messages, *window.recent, turn]):
        raise Refused(why)
    key = f"{kind} {digest(f'{turn.number} {quote.text}')}"
    # Reading a step again is no new evidence, and must not bring back what was retired.
    if store.bank.find(key, window.step.session):
        raise Refused("it is known already")
    seen = quote.witnessed and _only_restates(text, [turn.deed, turn.output])
    earlier = Memory(store, window.step).step(turn.seq)
    linked = [entity for entity in (earlier.entities if earlier else ()) if entity.partition(":")[0] in _LINKED]
    return (SaveProcedure if kind == "attempt" else SaveKnowledge)(
        kind,
        key,
        text if seen else f"Inferred, not checked: {text}",
        tuple(linked[-12:]),
        BY_MODEL,
        "session",
        "observed" if seen else "inferred",
        quote.text,
    )


def _only_restates(text: str, sources: Sequence[str]) -> bool:
    """A model's own word on whether it is guessing is worth little, so all that the step does not say is a guess."""
    words = " ".join(re.findall(r"\w+", text.lower()))
    return any(words in " ".join(re.findall(r"\w+", source.lower())) for source in sources)
