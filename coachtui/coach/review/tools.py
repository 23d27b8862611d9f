"""The tools by which a model edits the bank. Which of them it gets depends on what it is shown."""

from collections.abc import Mapping
from typing import Any

from coachtui.models.messages import Tool


def _tool(name: str, description: str, required: Mapping[str, Any], **optional: Any) -> Tool:
    return Tool(name, description, {"type": "object", "properties": {**required, **optional}, "required": [*required]})


def _one_of(*names: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(names)}


_STRING = {"type": "string"}
_STEP = {"type": "integer"}
_STRINGS = {"type": "array", "items": _STRING}
_GROUNDS = {"step": _STEP, "quote": _STRING}
_KIND = _one_of("rule", "requirement", "fact")
# Some endpoints fill in only the properties that are named. The rule's own check has the last word on each.
_LISTS = "run edit create modify read tool unless except branch under not_under changed needs needs_edit"
_KEYS = {**dict.fromkeys(_LISTS.split(), _STRINGS), **dict.fromkeys(("text", "lacks", "asked"), _STRING)}
_KEYS |= {"finish": {"type": "boolean"}}
CURE_KEYS = ("run", "tool", "unless", "text", "lacks", "under", "not_under", "changed", "needs")


def _exact(*keys: str) -> dict[str, Any]:
    return {"type": "object", "properties": {key: _KEYS[key] for key in keys}}


SAVE_WORDS = _tool(
    "save_knowledge",
    "Save the user's own words: a rule, a requirement of this request, or a fact.",
    {"kind": _KIND, **_GROUNDS},
    lasts=_one_of("request", "session", "project"),
    exact=_exact(*_KEYS),
)
SAVE_KNOWLEDGE = _tool(
    "save_knowledge",
    "Save a fact of the environment, or a rule or requirement of the user's for this request.",
    {"kind": _KIND, "text": _STRING, **_GROUNDS},
)
SAVE_PROCEDURE = _tool("save_procedure", "Save what was tried and what came of it.", {"text": _STRING, **_GROUNDS})
SAVE_CURE = _tool(
    "save_cure",
    "Save a way of calling that fails here, and the one that worked.",
    {"failed_step": _STEP, **_GROUNDS, "exact": _exact(*CURE_KEYS), "lasts": _one_of("session", "project")},
)
UPDATE_STATUS = _tool("update_status", "Replace your private note on progress and risks.", {"text": _STRING})
RETIRE = _tool("retire", "End an entry that a later step shows to be stale or false.", {"id": _STRING, **_GROUNDS})
ALLOW = _tool("allow", "Suspend a rule of yours until this request is over.", {"id": _STRING, **_GROUNDS})

AT_A_MESSAGE = (SAVE_WORDS, RETIRE, ALLOW)
AT_WORK = (SAVE_KNOWLEDGE, SAVE_PROCEDURE, UPDATE_STATUS, RETIRE)
