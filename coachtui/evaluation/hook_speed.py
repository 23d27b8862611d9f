"""Whole hook processes against a bare `python -c pass`, with a full store."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from statistics import median, quantiles
from typing import Any, NamedTuple

from coachtui.coach.loop import Coach
from coachtui.errors import CoachError
from coachtui.events import SHELL, Action, Result, SessionInfo, UserMessage
from coachtui.exact.rule import Exact
from coachtui.manage.rules import changing
from coachtui.memory.entry import Entry, Origin
from coachtui.memory.store import Store
from coachtui.places import project_at

BARE = "python -c pass"
_HELD = "before a command, held"
_STEM = "qz0x"
"""In the sample entries' names, and numbered in their copies."""
_SAMPLES = (
    (f"{_STEM} --all", f"bash: {_STEM}: command not found", 127),
    (f"python -m {_STEM}", f"/usr/bin/python: No module named {_STEM}", 1),
    (f"cat {_STEM}/notes.txt", f"cat: {_STEM}/notes.txt: Permission denied", 1),
)
_RED_TESTS = "FAILED tests/test_cart.py::test_total - AssertionError: assert 11 == 12\n1 failed, 40 passed in 0.52s"


class HookSpeed(NamedTuple):
    event: str
    ms: float
    """Median time on the clock."""
    p95_ms: float
    cpu_ms: float
    """Median, which other work on the machine disturbs less."""
    ratio: float
    """To the bare interpreter."""
    cpu_ratio: float


def measure(
    entries: int = 10_000, rounds: int = 30, python: str = sys.executable, rules: Sequence[Exact] = ()
) -> list[HookSpeed]:
    """The bare interpreter, then each event of a short Claude Code session. Runs are interleaved; one warms up."""
    times: dict[str, list[tuple[float, float]]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder, state = (os.path.join(os.path.realpath(scratch), name) for name in ("project", "state"))
        os.makedirs(os.path.join(folder, ".git"))
        environment = {"PATH": os.environ.get("PATH", os.defpath), "HOME": scratch, "COACHTUI_HOME": state}
        path = os.path.join(state, "projects", os.path.basename(project_at(folder).folder), "memory.db")
        fill(path, folder, entries)
        with Store.open(path) as store:
            changing.add(store, [rule._replace(source="") for rule in rules])
        for number in range(max(rounds, 2) + 1):
            for name, fields in session(f"timed-{number}", folder):
                bare, _ = _timed([python, "-c", "pass"], "", environment)
                hook = [python, "-I", "-m", "coachtui", "hook", "claude-code"]
                spent, answer = _timed(hook, json.dumps(fields), environment)
                held, due = '"deny"' in answer, name == _HELD
                is_wrong = held != due and (due or not rules)  # the user's own rules may hold more
                if is_wrong or os.path.exists(os.path.join(state, "faults.jsonl")):
                    raise CoachError(
                        f"the hook did not do its work {name}, so its time means nothing; is the machine busy?"
                    )
                if number:
                    times.setdefault(BARE, []).append(bare)
                    times.setdefault(name, []).append(spent)
    return [_summary(name, spent, times[BARE]) for name, spent in times.items()]


def fill(path: str, folder: str, entries: int) -> None:
    """Renamed copies of what the coach learns from a rule and three failures, all of them live and in view."""
    with Store.scratch() as sample:
        coach = Coach(sample, SessionInfo("sample", cwd=folder))
        coach.observe(UserMessage(f"From now on, never modify anything under {_STEM}/."))
        for command, output, code in _SAMPLES:
            coach.observe(Action(command, SHELL, command))
            coach.observe(Result(command, output, code))
        learnt = [json.dumps(entry.as_data()) for entry in sample.bank.entries() if entry.scope == "project"]
    with Store.open(path) as store, store.transaction():
        for number in range(entries):
            copy = learnt[number % len(learnt)].replace(_STEM, f"qz{number // len(learnt)}x")
            entry = Entry.from_data(json.loads(copy))._replace(session=f"earlier-{number // 20}", seq=0)
            entry = entry._replace(key=f"{entry.key} {number}")
            store.bank.put(entry, None, Origin("provider", 0, entry.at), "save")


def session(name: str, folder: str) -> Iterator[tuple[str, dict[str, Any]]]:
    def event(kind: str, **fields: Any) -> dict[str, Any]:
        return {"session_id": name, "cwd": folder, "hook_event_name": kind, **fields}

    def call(kind: str, command: str, **fields: Any) -> dict[str, Any]:
        return event(kind, tool_name="Bash", tool_input={"command": command}, tool_use_id=command, **fields)

    search, tests = "grep -rn total src | head -20", "python -m pytest -q tests/test_cart.py"
    found = {"stdout": "src/cart.py:12:def total(items):\n" * 20, "stderr": ""}
    edit = {"tool_name": "Edit", "tool_use_id": "edit", "tool_input": {"file_path": f"{folder}/src/cart.py"}}
    yield "the user's message", event("UserPromptSubmit", prompt="Fix the cart's total. Do not change the tests.")
    yield "before a search", call("PreToolUse", search)
    yield "after a search", call("PostToolUse", search, tool_response=found)
    yield "before an edit", event("PreToolUse", **edit)
    yield "after an edit", event("PostToolUse", **edit, tool_response={})
    yield "before tests", call("PreToolUse", tests)
    yield "after failed tests", call("PostToolUseFailure", tests, error=f"Exit code 1\n{_RED_TESTS}")
    yield _HELD, call("PreToolUse", f"{_STEM} --all")
    yield "the finish", event("Stop", last_assistant_message="One test still fails.")


def _timed(command: list[str], given: str, environment: dict[str, str]) -> tuple[tuple[float, float], str]:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cpu_before, before = cpu(), time.perf_counter()
    done = subprocess.run(command, input=given, env=environment, cwd="/", capture_output=True, text=True)
    return (1000 * (time.perf_counter() - before), 1000 * (cpu() - cpu_before)), done.stdout


def _summary(name: str, spent: list[tuple[float, float]], bare: list[tuple[float, float]]) -> HookSpeed:
    (clock, cpu), (bare_clock, bare_cpu) = zip(*spent, strict=True), zip(*bare, strict=True)
    slow = quantiles(clock, n=20, method="inclusive")[-1]
    return HookSpeed(
        name, median(clock), slow, median(cpu), median(clock) / median(bare_clock), median(cpu) / median(bare_cpu)
    )
