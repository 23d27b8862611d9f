"""Whether a rule is in force in a session, and how one that was misread comes to rest."""

from coachtui.exact import quotes
from coachtui.exact.rule import Exact
from coachtui.lessons.rule.entries import Data, data_of, quoting
from coachtui.lessons.view import Memory
from coachtui.memory.entry import Entry, Revise
from coachtui.steps.step import Step, in_project, top_of

COMPILED = "compiled"
"""The key, in the project's state, of the blocks of each file that a model has turned into rules."""
DRAFTS = "drafts"
"""The same for the drafts that wait for the user's word."""
OVERRIDDEN = "agents overrode it in two sessions, and you did not object"
_SESSIONS_TO_REST = 2


def is_in_force(rule: Exact, data: Data, step: Step, memory: Memory) -> bool:
    if data.resting or data.waived == step.session:
        return False
    if data.excused and data.excused == _request(step.session, memory._request_began()):
        return False
    loaded = memory._loaded()
    followed = data.follows or (data.file if data.origin == "read" else "")
    # A log may not show what its agent had loaded.
    tree = top_of(step.scene) if loaded is None else loaded.get(followed)
    if followed and (tree is None or (data.trees and tree not in data.trees)):
        return False
    if rule.source and data.folder and loaded is not None:
        return any(in_project(path, step.scene) == rule.source for path in loaded)
    return True


def is_superseded(entry: Entry, data: Data, file: str, memory: Memory) -> bool:
    """Whether a model or a person has since written exact rules for the text in which patterns read this one."""
    if data.origin != "read" or not data.file:
        return False
    is_reviewed = all(draft["rule"].get("source") != file for draft in memory._kept(DRAFTS) or ())
    if is_reviewed and data.block in (memory._kept(COMPILED) or {}).get(file, ()):
        return True
    return any(quotes.overlap(exact.text, entry.text) for exact in memory._filed_under(quoting(file)))


def overridden(entry: Entry, session: str) -> Revise | None:
    """What follows when a live agent goes ahead all the same."""
    data = data_of(entry)
    if data.origin in ("added", "file") or entry.pinned or entry.owner:
        return None
    sessions = tuple(dict.fromkeys((*data.overridden_in, session)))
    resting = OVERRIDDEN if len(sessions) >= _SESSIONS_TO_REST else ""
    return Revise(entry.id, data={"overridden_in": sessions, "resting": resting})


def excused(entry: Entry, session: str, began: int) -> Revise:
    return Revise(entry.id, data={"excused": _request(session, began)})


def _request(session: str, began: int) -> str:
    return f"{session} {began}"


def woken(entry: Entry) -> Revise:
    return Revise(entry.id, data={"overridden_in": (), "resting": ""})
