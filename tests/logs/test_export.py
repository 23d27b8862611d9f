import json
import os
import subprocess
import sys

import pytest
from support.log_samples import SAMPLES, read, read_bytes

from coachtui.errors import CoachError
from coachtui.events import Action, Compact, Finish, Instructions, Recording, Reminder, Result, SessionInfo, UserMessage
from coachtui.logs.export import to_atif, to_native

RECORDING = Recording(
    SessionInfo("s1", "codex", "Title", "/p", "box", "main", keeps_cwd=False, started=1.5e9),
    (
        Instructions("AGENTS.md", "Use uv."),
        UserMessage("Go.", at=1.5e9),
        Action("a", "shell", "make", args={"background": True}, cwd="/p", thought="Build."),
        Action("b", "write", paths=("x",), args={"content": "é"}, agent="helper"),
        Result("b", "ok", 0, agent="helper"),
        Compact(),
        Result("a", "boom", None, "timeout", cut=True),
        Action("c", "shell", "never answered"),
        Result("orphan"),
        Finish("Done."),
    ),
)
REMINDERS = {2: Reminder("before", "failure", "It failed.", ("p1",))}


def test_atif_reads_back_whole():
    assert read([to_atif(RECORDING, REMINDERS)]) == RECORDING


def test_atif_is_of_use_without_our_extras():
    document = to_atif(RECORDING, REMINDERS)
    step = document["steps"][2]
    assert step["tool_calls"][0]["arguments"]["command"] == "make"
    assert step["observation"]["results"][0]["content"] == "boom"
    assert step["extra"]["coachtui"]["reminder"]["text"] == "It failed."


def test_recordings_read_back_whole_even_when_joined():
    lines = list(to_native(RECORDING, REMINDERS))
    assert json.loads(lines[3])["reminder"]["cites"] == ["p1"]
    assert read_bytes("\n".join(lines * 2).encode()) == [RECORDING, RECORDING]


def test_a_damaged_event_is_counted_and_an_unknown_one_is_not():
    records = [*map(json.loads, to_native(RECORDING)), {"type": "user", "text": 7}, {"type": "later"}]
    assert read(records) == RECORDING._replace(warnings=("skipped 1 damaged record",))


def test_a_newer_recording_is_refused():
    header, *events = map(json.loads, to_native(RECORDING))
    with pytest.raises(CoachError, match=r"version 2.*upgrade"):
        read([{**header, "version": 2}, *events])


@pytest.mark.live
@pytest.mark.parametrize("name", ["every kind of event", "empty", "claude-code"])
def test_harbor_accepts_the_export(project, name):
    """Harbor needs Python 3.12, so HARBOR_PYTHON may name the interpreter of another environment."""
    python = os.environ.get("HARBOR_PYTHON", sys.executable)
    if subprocess.run([python, "-c", "import harbor"], capture_output=True).returncode:
        pytest.skip("install harbor, and set HARBOR_PYTHON to its interpreter")
    recordings = {"every kind of event": RECORDING, "empty": RECORDING._replace(events=())}
    (project / "t.json").write_text(json.dumps(to_atif(recordings.get(name) or read(SAMPLES[name]), REMINDERS)))
    done = subprocess.run([python, "-m", "harbor.utils.trajectory_validator", "t.json"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
