"""What `coachtui doctor` looks at. Each finding that is not `ok` says the way forward."""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from coachtui import config, hosts, instructions, places
from coachtui.coach.active import active_provider, awaits_upgrade, read_probed
from coachtui.coach.loading import DEFAULT
from coachtui.coach.switch import why_off
from coachtui.errors import CoachError
from coachtui.hosts import spool
from coachtui.hosts.faults import faults, last_sighting, log_path
from coachtui.hosts.host import Host
from coachtui.hosts.settings import interpreter_of
from coachtui.manage.store_health import examine, provider_faults, set_aside
from coachtui.memory.store import Store
from coachtui.memory.troubles import ELSEWHERE, DamagedStore
from coachtui.places import Project

_LEAST_FREE = 20_000_000
_FAULTS_SHOWN = 5
_FAULT_DAYS = 14
_DRAIN_SECONDS = 60.0


class Finding(NamedTuple):
    check: str
    state: Literal["ok", "warn", "fail"]
    detail: str
    at: float | None = None


def checkup(project: Project, fix: bool) -> Iterator[Finding]:
    reason = why_off(project)
    yield Finding("project", "ok", project.root)
    yield Finding("coach", "warn" if reason else "ok", f"off: {reason}" if reason else "on")
    yield _data_folder(project)
    yield _store(project, fix)
    yield _spool(project, fix)
    yield from _provider(project)
    yield _git()
    for host in hosts.every():
        yield _host(host, project)
    for check in FURTHER_CHECKS:
        yield from check(project)


def _data_folder(project: Project) -> Finding:
    folder = project.folder
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    if (free := shutil.disk_usage(folder).free) < _LEAST_FREE and os.access(folder, os.W_OK):
        return Finding("data", "fail", f"the disk of {folder} is full ({free // 1000} kB free); make room, {ELSEWHERE}")
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\0")
    except OSError as error:
        return Finding("data", "fail", f"cannot write in {folder}: {error.strerror}; make it writable, {ELSEWHERE}")
    return Finding("data", "ok", project.folder)


def _store(project: Project, fix: bool) -> Finding:
    try:
        return Finding("store", "ok", examine(project.store_path))
    except DamagedStore as damage:
        if not fix:
            return Finding("store", "fail", str(damage))
    except CoachError as error:
        return Finding("store", "fail", str(error))
    try:
        kept = set_aside(project.store_path)
    except OSError as error:
        return Finding("store", "fail", f"{project.store_path} is damaged and cannot be moved: {error.strerror}")
    return Finding("store", "warn", f"it was damaged, and is now kept as {kept}; memory starts afresh")


def _spool(project: Project, fix: bool) -> Finding:
    before = len(spool.waiting(project))
    if before and fix:
        try:
            with Store.open(project.store_path) as store:
                spool.drain(store, project, _DRAIN_SECONDS)
        except (CoachError, OSError, sqlite3.Error) as error:
            return Finding("spool", "warn", f"events waiting: {before}; they cannot be taken in yet: {error}")
    if left := len(spool.waiting(project)):
        return Finding("spool", "warn", f"events waiting: {left}; the next hook takes them in, as does `doctor --fix`")
    return Finding("spool", "ok", f"events taken in: {before}" if before else "empty")


def _provider(project: Project) -> Iterator[Finding]:
    try:
        name = config.load().provider or DEFAULT
    except CoachError as error:
        yield Finding("config", "fail", f"{error}; hooks are silent until that is mended")
        return
    yield Finding("config", "ok", places.config_file() if os.path.exists(places.config_file()) else "the defaults")
    try:
        provider = active_provider(project, name)
    except CoachError as error:
        yield Finding("provider", "fail", f"{error}; mend it, or change `provider` in {places.config_file()}")
        return
    if awaits_upgrade(project.providers_folder, name):
        yield Finding("provider", "warn", f"{provider.id}, without its patches since it changed; see `coachtui patch`")
    else:
        probed = read_probed(project.providers_folder, name)
        yield Finding("provider", "ok", f"{provider.id}, patches: {len(probed.patches) if probed else 0}")


def _git() -> Finding:
    if found := shutil.which("git"):
        return Finding("git", "ok", found)
    return Finding("git", "warn", "not on PATH; coaching works without it, but install git to use `coachtui patch`")


def _host(host: Host, project: Project) -> Finding:
    seen = last_sighting(project, host.name)
    last, at = (f"last event: {seen.event}", seen.at) if seen else ("no event yet in this project", None)
    attached = []
    for path, flag in {host.setup.path(project.root): "", host.setup.path(None): " --user"}.items():
        try:
            commands = host.setup.present(path)
        except (CoachError, OSError) as error:
            return Finding(host.name, "warn", f"{error}; {last}", at)
        for command in commands:
            if os.path.isabs(python := interpreter_of(command)) and not os.access(python, os.X_OK):
                advice = f"run `coachtui attach {host.name}{flag}` again"
                return Finding(host.name, "fail", f"{path} calls {python}, which is gone; {advice}", at)
            attached.append(path + (" (shadow)" if "--shadow" in command else ""))
    if not attached:
        return Finding(host.name, "ok", f"not attached; {last}" if seen else "not attached", at)
    detail = f"attached in {' and '.join(attached)}; {last}"
    if seen:
        return Finding(host.name, "ok", detail, at)
    return Finding(host.name, "warn", f"{detail}; start a new session, and trust the hooks or the folder if it asks")


def _instructions(project: Project) -> Iterator[Finding]:
    for path, why in instructions.passed_over(project.root).items():
        yield Finding("instructions", "warn", f"{path} gives no rules: {why}")


def _faults(project: Project) -> Iterator[Finding]:
    found = [(fault.at, f"{fault.host}: {fault.text}") for fault in faults(project)]
    found += provider_faults(project.store_path, _FAULTS_SHOWN)
    recent = sorted(fault for fault in found if fault[0] > time.time() - _FAULT_DAYS * 86_400)
    if not recent:
        yield Finding("faults", "ok", f"none in {_FAULT_DAYS} days")
    elif len(recent) > _FAULTS_SHOWN:
        yield Finding("faults", "warn", f"the last {_FAULTS_SHOWN} follow; the hooks' own are all in {log_path()}")
    for at, text in recent[-_FAULTS_SHOWN:]:
        yield Finding("fault", "warn", text, at)


FURTHER_CHECKS: tuple[Callable[[Project], Iterable[Finding]], ...] = (_instructions, _faults)
"""Each yields as many findings as it has, and copes with a store that is missing or damaged."""
