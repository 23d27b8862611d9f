"""What `coachtui doctor` looks at. Each finding that is not `ok` says the way forward."""

import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator

from coachtui import config, hosts, instructions, places
from coachtui.coach.active import active_provider, awaits_upgrade, read_probed
from coachtui.coach.loading import DEFAULT
from coachtui.coach.switch import why_off
from coachtui.errors import CoachError
from coachtui.hosts import spool
from coachtui.hosts.faults import faults, log_path
from coachtui.manage.finding import Finding
from coachtui.manage.host_health import examine_host
from coachtui.manage.store_health import examine, provider_faults, set_aside
from coachtui.memory.store import Store
from coachtui.memory.troubles import ELSEWHERE, DamagedStore
from coachtui.places import Project

# Before that, git cannot be told to leave the user's own hooks and signing out of the providers' repository.
_LEAST_GIT = (2, 32)
_LEAST_SQLITE = (3, 35)
_LEAST_FREE = 20_000_000
_FAULTS_SHOWN = 5
_FAULT_DAYS = 14
_DRAIN_SECONDS = 60.0


def checkup(project: Project, fix: bool) -> Iterator[Finding]:
    reason = why_off(project)
    yield Finding("project", "ok", project.root)
    yield from _left_behind(project)
    yield Finding("coach", "warn" if reason else "ok", f"off: {reason}" if reason else "on")
    yield _data_folder(project)
    yield _store(project, fix)
    yield _spool(project, fix)
    yield from _provider(project)
    yield _git()
    yield _sqlite()
    for host in hosts.every():
        yield examine_host(host, project)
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
        yield Finding(
            "provider",
            "warn",
            f"{provider.id}, without its patches until they are probed again; `coachtui patch log` does it",
        )
    else:
        probed = read_probed(project.providers_folder, name)
        yield Finding("provider", "ok", f"{provider.id}, patches: {len(probed.patches) if probed else 0}")


def _left_behind(project: Project) -> Iterator[Finding]:
    if old := places.former_name(project):
        kept = places.state_folder(old)
        advice = f"to use it here, put that folder in the place of {project.folder}; otherwise delete it"
        yield Finding("memory", "warn", f"this project may have been {old}, whose memory is in {kept}; {advice}")


def _git() -> Finding:
    found, advice = shutil.which("git"), "coaching works without it, but install git 2.32 or later for `coachtui patch`"
    if not found:
        return Finding("git", "warn", f"not on PATH; {advice}")
    try:
        said = subprocess.run([found, "--version"], capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout
    except OSError as error:
        return Finding("git", "warn", f"{found} does not start: {error.strerror}; {advice}")
    version = re.search(r"(\d+)\.(\d+)", said)
    if not version or tuple(map(int, version.groups())) < _LEAST_GIT:
        return Finding("git", "warn", f"{found} is {version[0] if version else 'of no known version'}; {advice}")
    return Finding("git", "ok", found)


def _sqlite() -> Finding:
    if sqlite3.sqlite_version_info < _LEAST_SQLITE:
        advice = "coachtui needs 3.35 or later, so install it with a Python that has that"
        return Finding("sqlite", "fail", f"this Python has SQLite {sqlite3.sqlite_version}; {advice}")
    return Finding("sqlite", "ok", sqlite3.sqlite_version)


def _instructions(project: Project) -> Iterator[Finding]:
    for path, why in instructions.passed_over(project.root).items():
        yield Finding("instructions", "warn", f"{path} gives no rules: {why}")


def _rules(project: Project) -> Iterator[Finding]:
    from coachtui.manage.rules import listing

    try:
        with Store.open(project.store_path, 2.0) if os.path.exists(project.store_path) else Store.scratch() as store:
            warnings = list(listing.warnings(store, project.root, listing.rows(store, project.root)))
    except (CoachError, sqlite3.Error, ValueError, LookupError, TypeError):  # the store's own finding says why
        return
    yield from (Finding("rules", "warn", warning) for warning in warnings)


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


FURTHER_CHECKS: tuple[Callable[[Project], Iterable[Finding]], ...] = (_instructions, _rules, _faults)
"""Each yields as many findings as it has, and copes with a store that is missing or damaged."""
