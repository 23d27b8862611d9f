"""Phase 1: the model edits the bank through tools, and each call is checked before it counts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from coachtui.coach.review.evidence import Quote, find_quote
from coachtui.coach.review.orders import objection
from coachtui.coach.review.window import Window
from coachtui.lessons.kind import shared
from coachtui.lessons.view import REQUEST_BEGAN
from coachtui.memory.bank import Refused
from coachtui.memory.entry import Operation, Origin, Retire, Save, SaveKnowledge, SaveProcedure, UpdateStatus
from coachtui.memory.store import Store
from coachtui.models.errors import MalformedReply
from coachtui.models.messages import Reply, Tool, ToolCall
from coachtui.provider import Memory
from coachtui.shell import paths
from coachtui.steps import entities
from coachtui.text import digest, one_line

BY_MODEL = {"by": "model"}
MAX_CALLS = 8
MAX_ENTRIES = 50
"""A model's live entries in one session."""
_TEXT = 240
_LINKED = ("program", "run", "path", "module", "tool", "id", "error")


def _tool(name: str, description: str, **properties: Mapping[str, Any]) -> Tool:
    return Tool(name, description, {"type": "object", "properties": properties, "required": list(properties)})


_STRING = {"type": "string"}
_GROUNDS = {"step": {"type": "integer"}, "quote": _STRING}
TOOLS = (
    _tool(
        "save_knowledge",
        "Save a rule or requirement of the user's, or a fact of the environment.",
        kind={"type": "string", "enum": ["rule", "requirement", "fact"]},
        text=_STRING,
        **_GROUNDS,
    ),
    _tool("save_procedure", "Save what was tried and what came of it.", text=_STRING, **_GROUNDS),
    _tool("update_status", "Replace your private note on progress and risks.", text=_STRING),
    _tool("retire", "Retire a fact or attempt of yours that a step disproves.", id=_STRING, **_GROUNDS),
)


def apply_reply(store: Store, window: Window, reply: Reply) -> str:
    """Carry out the calls that hold up, inside the caller's transaction, and say what came of them."""
    if not reply.calls and any(tool.name in reply.text for tool in TOOLS if "_" in tool.name):
        raise MalformedReply("the reply wrote a tool call as text")
    done, refused = [], Counter({"too many calls": len(reply.calls[MAX_CALLS:])})
    for call in reply.calls[:MAX_CALLS]:
        try:
            operation, origin = _checked(store, window, call)
            with store.transaction():
                changed = store.bank.apply([operation], origin)
            done += [f"{'retired' if e.retired else 'saved'} {e.id}" for e in changed if e.part != "status"]
        except Refused as error:
            refused[str(error)] += 1
    return ", ".join([*done, *(f"refused {n} ({why})" for why, n in refused.items() if n)]) or "no new entry"


def _checked(store: Store, window: Window, call: ToolCall) -> tuple[Operation, Origin]:
    step, arguments = window.step, call.arguments
    # The change dates from now, however old its evidence: the bank of an earlier step must not know it.
    origin = Origin("model", store.journal.last_seq(), step.at, step.session, step.number)
    if call.name == "update_status":
        return UpdateStatus("review", one_line(arguments["text"], 400)), origin
    quote = find_quote(window, arguments["step"], arguments["quote"])
    origin = origin._replace(number=quote.turn.number, spoken_by_person=quote.turn.by_person)
    if call.name == "retire":
        return _retirement(store, step.session, arguments["id"], quote), origin
    kind = arguments["kind"] if call.name == "save_knowledge" else "attempt"
    if quote.turn.by_person and kind != "attempt":
        save: Save = _users_words(store, window, kind, quote)
    elif kind in ("rule", "requirement"):
        raise Refused(f"a {kind} must quote the user")
    else:
        save = _finding(store, window, kind, one_line(arguments["text"], _TEXT), quote)
    known = store.bank.entries(step.session, retired=True)
    # Reading a step again is no new evidence, and must not bring back what was retired.
    same = [e for e in known if e.key == save.key or (save.source == "user" and e.quote == save.quote)]
    if any(not entry.retired or entry.number >= origin.number for entry in same):
        raise Refused("it is known already")
    if sum(shared(entry).by == "model" and not entry.retired for entry in known) >= MAX_ENTRIES:
        raise Refused("the model has too many entries")
    assert isinstance(save, SaveKnowledge | SaveProcedure)
    return save, origin


def _retirement(store: Store, session: str, entry_id: str, quote: Quote) -> Retire:
    entry = store.bank.get(entry_id)
    if entry is None or entry.session != session or shared(entry).by != "model" or entry.source == "user":
        raise Refused("a model may retire only its own facts and attempts")
    if quote.turn.number <= entry.number:
        raise Refused("only a later step can disprove an entry")
    return Retire(entry.id, f"a model found it disproved at step {quote.turn.number}")


def _users_words(store: Store, window: Window, kind: str, quote: Quote) -> SaveKnowledge:
    """The entry is the user's sentence. The model's wording of it is dropped, so it cannot bend a rule."""
    step = window.step
    if quote.turn.number < (store.journal.state(step.session, REQUEST_BEGAN) or 0):
        raise Refused("its request is over")
    words = (word.rstrip("./") for word in re.findall(r"`?[\w./-]+", quote.text))
    names = [word.lstrip("`") for word in words if re.search(r"[`./]\w", word)]
    linked = [e for name in names[:6] for e in (f"program:{name}", f"path:{paths.join(step.scene.root, name)}")]
    broad = {"rule": [entities.CHANGE], "requirement": [entities.FINISH]}.get(kind, [])
    # Only the provider can tell when a rule is lifted, so one that it cannot read ends with its request.
    key = f"noted {digest(quote.text)}"
    return SaveKnowledge(f"noted {kind}", key, quote.text, (*broad, *linked), BY_MODEL, "request", "user", quote.text)


def _finding(store: Store, window: Window, kind: str, text: str, quote: Quote) -> Save:
    turn = quote.turn
    if not text:
        raise Refused("it has no text")
    if why := objection(text, [*window.messages, *window.recent, turn]):
        raise Refused(why)
    seen = quote.witnessed and _only_restates(text, [turn.deed, turn.output])
    earlier = Memory(store, window.step).step(turn.seq)
    linked = [entity for entity in (earlier.entities if earlier else ()) if entity.partition(":")[0] in _LINKED]
    return (SaveProcedure if kind == "attempt" else SaveKnowledge)(
        kind,
        f"{kind} {digest(f'{turn.number} {quote.text}')}",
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
