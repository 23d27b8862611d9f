"""Knows an event that comes a second time, as through a plugin and the settings, or through two hosts' settings."""

import json
from typing import NamedTuple

from coachtui.events import Action, Event, Result, encode
from coachtui.hosts.report import Report
from coachtui.memory.journal import Journal
from coachtui.text import digest

_HEARD = "heard"
_NO_CALL = ""
_WITHIN_SECONDS = 10


class _Heard(NamedTuple):
    what: str
    stamp: str
    routes: list[str]
    at: float


def is_repeat(journal: Journal, report: Report) -> bool:
    """Otherwise it is noted as heard. An agent that asks again comes with a new stamp, by a route already taken."""
    event = report.event
    if event is None or event.at is None or not (report.stamp or report.route):
        return False
    kept = journal.state(report.info.id, _HEARD) or {}
    heard = {slot: _Heard(*old) for slot, old in kept.items() if abs(event.at - old[-1]) < _WITHIN_SECONDS}
    slot, what = _identity(report, event)
    old = heard.get(slot)
    if old and old.what == what and ((report.stamp and report.stamp == old.stamp) or report.route not in old.routes):
        heard[slot], repeat = old._replace(routes=[*old.routes, report.route]), True
    else:
        # Calls overlap. Nothing else does, so a copy of anything else comes straight after the original.
        calls = {call: old for call, old in heard.items() if _NO_CALL not in (call, slot)}
        heard, repeat = {**calls, slot: _Heard(what, report.stamp, [report.route], event.at)}, False
    journal.keep(report.info.id, _HEARD, heard)
    return repeat


def likeness(action: Event) -> str:
    """The same before an action has run and after, when the agent may be in another folder."""
    told = {key: value for key, value in encode(action).items() if key in ("agent", "tool", "command", "paths", "args")}
    return digest(json.dumps(told, default=str))


def _identity(report: Report, event: Event) -> tuple[str, str]:
    """The call that an event belongs to, and what is said of it."""
    if isinstance(event, Action):
        return event.id + likeness(event), "proposed"
    if isinstance(event, Result):
        return event.id + likeness(report.action or event), f"{event.outcome} {event.exit_code}"
    return _NO_CALL, digest(json.dumps([encode(event._replace(at=None)), report.insists]))
