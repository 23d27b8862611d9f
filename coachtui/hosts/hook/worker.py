"""A hook's work: read the payload, tell the coach, and word its reminder as the host expects."""

import json
import time

from coachtui.coach.switch import why_off
from coachtui.errors import CoachError
from coachtui.events import Finish
from coachtui.hosts import HOOKED, named, spool
from coachtui.hosts.faults import record_fault, record_sighting
from coachtui.hosts.host import Host
from coachtui.hosts.payload import parse
from coachtui.places import project_at

SHADOW = "--shadow"
# What the event itself needs, once another writer has let go of the store.
_OWN_SECONDS = 0.4
_DRAIN_SECONDS = 0.3


def respond(arguments: list[str], data: bytes, at: float, until: float) -> str:
    """What to print. `until` is the monotonic time at which this process will be stopped."""
    host = _host(arguments)
    payload = parse(host.name, host.keeps_cwd, data, at)
    project = project_at(payload.info.cwd)
    if why_off(project):
        return ""
    record_sighting(project, payload.info.host, payload.event_name)
    report = host.read(payload)
    if not (report.event or report.endings or payload.event_name == "SessionStart"):
        return ""
    from coachtui.coach.live import open_coach_in
    from coachtui.hosts import pairing

    wait = max(until - time.monotonic() - _OWN_SECONDS, 0)
    coach = open_coach_in(project, payload.info, silent=SHADOW in arguments, local=True, wait=wait, loads=host.loads)
    try:
        spare = until - time.monotonic() - 2 * _OWN_SECONDS
        spool.drain(coach.store, project, min(spare, _DRAIN_SECONDS), hurried=True)
        reminder = pairing.take(coach, report)
        if not reminder and (report.event is None or isinstance(report.event, Finish)):
            coach.tidy()
    finally:
        coach.close()
    return json.dumps(host.answer(payload, report, reminder)) + "\n" if reminder else ""


def rescue(arguments: list[str], data: bytes, at: float, cause: str) -> None:
    """After `respond` has failed: keep the event for later, and the fault for `doctor`."""
    try:
        host = _host(arguments)
        payload = parse(host.name, host.keeps_cwd, data, at)
        report = host.read(payload)
    except Exception:  # the same fault again, which `cause` describes
        record_fault(" ".join(arguments), None, cause)
        return
    project = project_at(payload.info.cwd)
    if not why_off(project):
        spool.rescue(project, report, cause)


def _host(arguments: list[str]) -> Host:
    names = [argument for argument in arguments if argument != SHADOW]
    if len(names) != 1 or names[0] not in HOOKED:
        raise CoachError(f"`coachtui hook` takes one of {', '.join(HOOKED)}, and {SHADOW}")
    return named(names[0])
