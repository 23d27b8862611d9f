import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.hooks import MISSING, NOT_FOUND, REMINDS_AFTER, ClaudeCode, configure, events, use_provider

from coachtui import Session
from coachtui.hosts.faults import faults
from coachtui.hosts.screen import NOT_TYPED, Screen
from coachtui.places import project_at

MANUAL = Path(__file__).parents[2] / "docs" / "api.md"
PROMPT = "root@box:/app# "


def fail(**options):
    with Session(**options) as coach:
        assert coach.before(MISSING) is None
        coach.after(NOT_FOUND, 127)


def test_the_manuals_examples_run():
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    assert len(examples[0].splitlines()) < 15
    (line,) = subprocess.check_output([sys.executable, "-c", "\n".join(examples)], text=True).splitlines()
    assert "Never run git push" in line and not faults(project_at())


def test_importing_the_package_loads_nothing_else():
    code = "import sys; before = set(sys.modules); import coachtui; print(*set(sys.modules) - before)"
    root = MANUAL.parents[1]
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=root, text=True).split() == ["coachtui"]


def test_a_failure_is_held_once_per_context_and_hooks_share_the_memory():
    fail()
    with Session() as coach:
        assert "frobnicate" in coach.before(MISSING)
        assert coach.before(MISSING) is None
        coach.compact()
        assert coach.before(MISSING)
    assert ClaudeCode().before(MISSING)


def test_other_tools_and_the_finish():
    with Session("Write the totals to report.csv. Do not modify anything under tests/.") as coach:
        assert "tests/" in coach.before("edit_file", {"path": "tests/test_a.py"})
        assert "report.csv" in coach.finish("Done.")
        assert coach.finish("Done.") is None


def test_a_reminder_after():
    use_provider(REMINDS_AFTER)
    with Session() as coach:
        coach.before("ls")
        assert coach.after("a.txt", 0) == "coachtui: Mind the gap"


def test_parallel_calls_from_threads():
    with Session(id="one") as coach, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: (coach.before(f"echo {n}", call=n), coach.after(n, 0, call=n)), "abcdefgh"))
    commands = {event.id: event.command for event in events() if hasattr(event, "command")}
    results = [event for event in events() if hasattr(event, "output")]
    assert len(results) == 8 and all(commands[result.id] == f"echo {result.output}" for result in results)


def test_a_state_folder_of_its_own_leaves_the_project_alone(tmp_path):
    fail(state=tmp_path)
    with Session(state=tmp_path) as coach:
        assert coach.before(MISSING)
    assert not os.path.exists(project_at().folder)


def test_a_remote_agent_is_not_judged_by_this_machines_files(project):
    (project / "AGENTS.md").write_text("Never run git push.")
    with Session(remote=True) as coach:
        assert coach.before("git push") is None


def test_a_fault_is_silence_and_loses_nothing():
    configure("not toml")
    fail()
    assert "not valid TOML" in faults(project_at())[0].text
    configure("")
    with Session() as coach:
        assert coach.before(MISSING)


def test_shadow_and_the_off_switch(monkeypatch):
    fail()
    with Session(shadow=True) as coach:
        assert coach.before(MISSING) is None
    with Session() as coach:
        monkeypatch.setenv("COACHTUI_OFF", "1")
        assert coach.before(MISSING) is None


def test_wrong_calls_raise():
    with Session() as coach:
        with pytest.raises(ValueError, match="needs a `before`"):
            coach.after("text")
        coach.before("sleep 9")
        with pytest.raises(ValueError, match="`outcome` one of"):
            coach.after("", outcome="running")
        with pytest.raises(TypeError, match="expected text"):
            coach.before(["ls"])


def test_a_screen_teaches_and_a_hold_stops_the_rest_of_its_batch():
    with Session(id="one", remote=True, one_shell=True) as coach:
        screen = Screen(coach)
        assert screen.propose([f"{MISSING}\n", "sleep 9\n"], "") == (2, [])
        screen.see(f"New Terminal Output:\n{PROMPT}{MISSING}\n{NOT_FOUND}\n{PROMPT}sleep 9\n")
        assert screen.propose([""], "") == (1, [])
        screen.see(f"New Terminal Output:\nwoke\n{PROMPT}")
    assert [event.output for event in events()[2:]] == [NOT_FOUND, "woke"]
    with Session(remote=True, one_shell=True) as coach:
        screen = Screen(coach)
        typed, (hold, rest) = screen.propose(["ls\n", f"{MISSING}\n", "rm -r out\n"], "")
        assert typed == 1 and "frobnicate" in hold and rest == NOT_TYPED
        assert screen.propose([f"{MISSING}\n"], "") == (1, [])
