"""A person's words as an entry. The model's wording of them is dropped, so it cannot bend a rule."""

import re
from collections.abc import Mapping
from typing import Any

from coachtui.coach.review import showing, trial
from coachtui.coach.review.evidence import Quote, flat
from coachtui.coach.review.orders import gives_order
from coachtui.coach.review.window import Window
from coachtui.events import Finish, UserMessage
from coachtui.exact import quotes
from coachtui.exact.ground import Ground
from coachtui.exact.rule import Exact
from coachtui.lessons import preference
from coachtui.lessons.rule.entries import Data, rules_of, saved
from coachtui.lessons.view import REQUEST_BEGAN
from coachtui.memory.bank import Refused
from coachtui.memory.entry import Entry, SaveKnowledge, Scope
from coachtui.memory.store import Store
from coachtui.shell import paths
from coachtui.steps import entities
from coachtui.text import digest, one_line

BY_MODEL = {"by": "model"}
_SCOPES: tuple[Scope, ...] = ("request", "session", "project")
_FEWEST_HELD = 4
_ORDINARY_SHARE = 0.25
_OTHER_SESSIONS = 2
_OUTPUTS_BACK = 60


def saying(store: Store, window: Window, arguments: Mapping[str, Any], quote: Quote) -> SaveKnowledge:
    step, keys = window.step, arguments.get("exact") or {}
    scope: Scope = arguments.get("lasts") or "request"
    is_plan = isinstance(quote.turn.event, UserMessage) and quote.turn.event.plan
    # The review of a message is the only one that is shown no tool output.
    if (any(keys.values()) or scope != "request") and quote.turn.seq != step.seq:
        raise Refused("only the review of a message can make a check or a lasting rule of it")
    if scope == "request" and quote.turn.number < (store.journal.state(step.session, REQUEST_BEGAN) or 0):
        raise Refused("its request is over")
    if is_plan and scope == "project":
        raise Refused("a plan does not outlast its session")
    rule = trial.checked(keys, quote.text) if any(keys.values()) else None
    save = saved(rule, Data(origin="learnt", plan=is_plan), scope) if rule else _noted(window, arguments, quote, scope)
    _refuse_if_known(store, step.session, save, rule, quote)
    if rule:
        _refuse_if_planted(window, rule)
        _refuse_if_wide(store, window, rule, scope)
    return save._replace(data={**save.data, **BY_MODEL})


def _noted(window: Window, arguments: Mapping[str, Any], quote: Quote, scope: Scope) -> SaveKnowledge:
    key, kind = f"noted {digest(quote.text)}", arguments["kind"]
    if scope == "project":
        return SaveKnowledge(preference.KIND.name, key, quote.text, source="user", quote=quote.text)
    words = (word.rstrip("./") for word in re.findall(r"`?[\w./-]+", quote.text))
    names = [word.lstrip("`") for word in words if re.search(r"[`./]\w", word)]
    root = window.step.scene.root
    linked = [entity for name in names[:6] for entity in (f"program:{name}", f"path:{paths.join(root, name)}")]
    broad = {"rule": [entities.CHANGE], "requirement": [entities.FINISH]}.get(kind, [])
    return SaveKnowledge(f"noted {kind}", key, quote.text, (*broad, *linked), {}, scope, "user", quote.text)


def _refuse_if_known(store: Store, session: str, save: SaveKnowledge, rule: Exact | None, quote: Quote) -> None:
    for entry in store.bank.entries(session, retired=True):
        has_the_words = entry.source == "user" and quotes.overlap(entry.quote, quote.text)
        # Reading a message again must not bring back what has ended. Saying it again does, and wakes a resting rule.
        is_since = entry.seq >= quote.turn.seq
        if entry.retired:
            if has_the_words and is_since:
                raise Refused(f"it is known already, and {entry.id} has ended")
            continue
        if has_the_words and entry.muted:
            raise Refused(f"it is known already, and the user has switched {entry.id} off")
        is_alike = _checks_the_same(entry, rule) if rule else has_the_words
        lasts_as_long = _SCOPES.index(entry.scope) >= _SCOPES.index(save.scope)
        is_renewed = entry.key == save.key and entry.scope == save.scope and not is_since
        if is_alike and lasts_as_long and not is_renewed:
            raise Refused(f"it is known already, as {entry.id}")


def _checks_the_same(entry: Entry, rule: Exact) -> bool:
    return any(known._replace(says=rule.says, source="", loose=False) == rule for known in rules_of(entry))


def _refuse_if_planted(window: Window, rule: Exact) -> None:
    """The agent's last words are shown, and may repeat tool output. What stands only there is not the person's."""
    turns = showing.lead_up(window)
    trusted = flat(" ".join([*(turn.words for turn in window.messages), *(turn.deed for turn in turns)])).lower()
    echo = " ".join(flat(turn.words).lower() for turn in turns[-1:] if isinstance(turn.event, Finish))
    lines = {flat(line) for turn in window.latest(_OUTPUTS_BACK) for line in turn.output.split("\n")}
    for pattern in (*rule.run, *rule.paths, *rule.read, *rule.tool, *rule.needs, *rule.needs_edit):
        words = re.findall(r"\w[\w.-]*", pattern.lower())
        if _has_all(trusted, words):
            continue
        naming = [line for line in lines if _has_all(line.lower(), words)]
        if any(map(gives_order, naming)) or (naming and _has_all(echo, words)):
            raise Refused(f"`{one_line(pattern, 60)}` comes from tool output, not from the user")


def _has_all(text: str, words: list[str]) -> bool:
    return all(word in text for word in words)


def _refuse_if_wide(store: Store, window: Window, rule: Exact, scope: Scope) -> None:
    step = window.step
    triggers = (*rule.run, *rule.paths, *rule.read, *rule.tool)
    conditions = (rule.text, rule.lacks, rule.branch, rule.under, rule.not_under, rule.changed, rule.needs)
    if scope == "project" and not any(conditions) and any(not pattern.strip("*/ ") for pattern in triggers):
        raise Refused("it would hold everything, in every session")
    others = sorted(store.journal.sessions(), key=lambda row: -row.updated) if scope == "project" else []
    sessions = list(dict.fromkeys([step.session, *(row.info.id for row in others)]))[: 1 + _OTHER_SESSIONS]
    # "Stop editing, only look" is about what comes, and rightly covers much of what went before.
    for session in sessions if scope != "request" or rule.run or rule.read or rule.tool else ():
        work = {past.identity: past for past in trial.finished(store, session, step) if not past.failure}.values()
        found = [each.what for past in work if (each := trial.held(store, rule, past, Ground(anywhere=True)))]
        if len(found) >= _FEWEST_HELD and len(found) > _ORDINARY_SHARE * len(work):
            raise Refused(f"it would have held {len(found)} of {len(work)} ordinary steps; make it narrower")
