"""A hook's work: read the payload, tell the coach, and word what it says as the host expects."""

import json
import os
import sys
import time
from typing import TYPE_CHECKING

from coachtui.coach.cleaning import clean_info
from coachtui.coach.switch import off_by_variable, why_off
from coachtui.errors import CoachError
from coachtui.events import Action, Finish, Reminder, Result
from coachtui.hosts import HOOKED, anchors, named, spool
from coachtui.hosts.faults import record_fault, record_sighting
from coachtui.hosts.hook import guard
from coachtui.hosts.host import Host
from coachtui.hosts.json_hooks import FINISH_WAIT, finish_wait_in
from coachtui.hosts.payload import Payload, Say, decode, parse
from coachtui.hosts.report import Report
from coachtui.logs.values import first_string, label
from coachtui.places import Project
from coachtui.text import digest

if TYPE_CHECKING:
    from coachtui.coach.live import LiveCoach

SHADOW = "--shadow"
# What the event itself needs, once another writer has let go of the store.
_OWN_SECONDS = 0.4
_DRAIN_SECONDS = 0.3


def respond(arguments: list[str], data: bytes, at: float, until: float) -> str:
    """What to print. `until` is the monotonic time at which this process will be stopped."""
    host, payload = _opened(arguments, data, at)
    project, payload = anchors.settle(payload)
    if why_off(project):
        return ""
    record_sighting(project, host.name, payload.event_name)
    report = _report(host, payload, arguments)
    if report.is_empty and payload.event_name != "SessionStart":
        return ""
    wait = max(until - time.monotonic() - _OWN_SECONDS, 0)
    if report.batch_over:
        return _end_batch(project, report, wait)
    from coachtui.coach.live import open_coach_in

    silent, takes_context = SHADOW in arguments, payload.event_name in host.takes_context
    coach = open_coach_in(
        project,
        payload.info,
        silent=silent,
        local=True,
        wait=wait,
        loads=host.loads,
        speaks_with_a_message=takes_context,
    )
    try:
        spare = until - time.monotonic() - 2 * _OWN_SECONDS
        spool.drain(coach.store, project, min(spare, _DRAIN_SECONDS), hurried=True)
        say = _consult(coach, report, takes_context, finish_wait_in(" ".join(arguments)))
        if not any(say) and (payload.event_name == "SessionStart" or isinstance(report.event, Finish)):
            coach.tidy()
    finally:
        coach.close()
    answer = host.answer(payload, report, say) if any(say) else {}
    return json.dumps(answer) + "\n" if answer else ""


def rescue(arguments: list[str], data: bytes, at: float, cause: str) -> None:
    """After `respond` has failed: keep the event for later, and the fault for `doctor`."""
    if off_by_variable():
        return
    try:
        host, payload = _opened(arguments, data, at)
        project, payload = anchors.settle(payload)
        report = _report(host, payload, arguments)
    except Exception:  # the same fault again, which `cause` describes
        record_fault(" ".join(arguments), None, cause)
        return
    if not why_off(project):
        spool.rescue(project, report, cause)


def _end_batch(project: Project, report: Report, wait: float) -> str:
    """It comes after every turn, and takes one row, so no coach is loaded."""
    from coachtui.memory.store import Store

    with Store.open(project.store_path, wait) as store, store.transaction():
        store.journal.end_batch(clean_info(report.info).id, report.agent)
    return ""


def _opened(arguments: list[str], data: bytes, at: float) -> tuple[Host, Payload]:
    names = [argument for argument in arguments if argument != SHADOW and not argument.startswith(FINISH_WAIT)]
    if len(names) != 1 or names[0] not in HOOKED:
        raise CoachError(f"`coachtui hook` takes one of {', '.join(HOOKED)}, and {SHADOW}")
    host, fields = named(names[0]), decode(data)
    if host.caller:
        host = named(host.caller(fields))
    return host, parse(host.name, host.keeps_cwd, host.translate(fields) if host.translate else fields, at)


def _report(host: Host, payload: Payload, arguments: list[str]) -> Report:
    report, fields = host.read(payload), payload.fields
    stamp = label(fields.get("tool_use_id")) or label(fields.get("timestamp"))
    if not (stamp or isinstance(report.event, Action | Result)):
        stamp = first_string(fields, "prompt_id", "turn_id", "generation_id")
    route = [sys.argv[0], *arguments, os.environ.get("CLAUDE_PLUGIN_ROOT", ""), label(fields.get("route"))]
    return report._replace(stamp=stamp and digest(stamp), route=digest(" ".join(route)))


def _consult(coach: "LiveCoach", report: Report, takes_context: bool, finish_wait: int) -> Say:
    from coachtui.hosts import pairing

    # A reminder that cannot be delivered must not count as said.
    reminder, notices, agent = pairing.take(coach, report, late=isinstance(report.event, Result) and not takes_context)
    seconds = min(finish_wait, coach.settings.finish_wait)
    if seconds and isinstance(report.event, Finish) and not (reminder or report.insists):
        guard.lengthen(seconds)
        reminder = coach.await_review(agent, seconds)
    if reminder and reminder.when == "before":
        return Say(hold=reminder.text, notice="\n".join((_notice_of(reminder, report, coach), *notices)))
    brief = coach.brief(agent) if takes_context and (report.event or report.opens) else None
    return Say(context="\n\n".join(said.text for said in (reminder, brief) if said), notice="\n".join(notices))


def _notice_of(hold: Reminder, report: Report, coach: "LiveCoach") -> str:
    from coachtui.lessons.rule.entries import rules_of

    held = "a step" if isinstance(report.event, Action) else "the finish"
    if hold.reason == "rule" and any(map(rules_of, coach.store.bank.get_all(hold.cites[:1]))):
        return f"coachtui held {held}; `coachtui rules off {hold.cites[0]}` stops this one"
    return f"coachtui held {held} once; `coachtui memory mute {hold.cites[0]}` stops this one"
