"""A hook never hurts its host: real processes, under faults."""

import json
import os
import resource
import signal
import stat
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.hooks import MISSING, NOT_FOUND, ClaudeCode, configure, events, hook_command, run_hook, use_provider

from coachtui.cli.root import run
from coachtui.events import Action, Result
from coachtui.hosts import HOOKED, faults, spool
from coachtui.hosts.hook import guard, worker
from coachtui.memory.store import Store
from coachtui.places import project_at

SECRET = "ghp_" + "a1B2" * 9


def fault_texts():
    return " ".join(fault.text for fault in faults.faults(project_at()))


def spool_result(command, output=""):
    host = ClaudeCode()
    data = host.payload("PostToolUseFailure", **host.call(command), error=f"Exit code 127\n{output}")
    worker.rescue(host.arguments, data, time.time(), f"no luck with {command}")


@pytest.mark.parametrize("data", [b"", b"\xff\x00{", b"[]", b'{"cwd": 3}', b"[" * 100_000], ids=range(5))
def test_bad_input_is_a_recorded_fault(data):
    assert run_hook(data, "codex", patient=True) == b""
    assert "the hook's input" in fault_texts()


def test_wrong_usage_does_not_exit_2_which_would_block_the_tool():
    assert run_hook(b"{}", "codex", "--new-flag", patient=True) == b""
    assert "takes one of" in fault_texts()


@pytest.mark.parametrize("odd", [None, 7, "text", [1], {"command": {"a": None}}, {"command": "echo \ud800\0"}])
@pytest.mark.parametrize("host", HOOKED)
def test_fields_of_any_shape_are_taken_in(host, odd):
    keys = ("tool_input", "tool_response", "tool_use_id", "error", "prompt", "agent_id", "source", "transcript_path")
    keys += ("tool_result", "tool_output", "parts", "timestamp", "session_crons", "background_tasks", "workspace_roots")
    for name in ("PreToolUse", "PostToolUse", "PostToolUseFailure", "AfterTool", "UserPromptSubmit", "Stop", "New"):
        data = ClaudeCode().payload(name, tool_name="Bash", **dict.fromkeys(keys, odd))
        assert worker.respond([host], data, time.time(), time.monotonic() + 30) == ""
    assert events()


def test_input_that_never_ends_is_given_up_on():
    with subprocess.Popen(hook_command("gemini"), stdin=subprocess.PIPE) as process:
        assert process.wait(60) == 0


def test_a_host_that_ignores_its_childrens_ends_still_gets_the_answer():
    ClaudeCode("zero").fail()
    host = ClaudeCode()
    data = host.payload("PreToolUse", **host.call(MISSING))
    answer = run_hook(data, host.name, patient=True, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert "frobnicate" in host.denial(json.loads(answer))


def test_a_locked_store_spools_the_event_for_the_next_hook():
    host = ClaudeCode(apart=True)
    with Store.open(project_at().store_path) as store, store.transaction():
        assert host.after(host.call(MISSING), NOT_FOUND, 127) is None
    assert "spooled" in fault_texts() and not events()
    assert ClaudeCode("two").before(MISSING)
    assert not spool.waiting(project_at())


def test_a_damaged_store_is_left_alone_and_the_event_survives_its_mending():
    path = Path(project_at().store_path)
    path.parent.mkdir(parents=True)
    path.write_bytes(b"not a database " * 500)
    host = ClaudeCode(apart=True, patient=True)
    assert host.after(host.call(MISSING), NOT_FOUND, 127) is None
    assert path.read_bytes() == b"not a database " * 500 and "damaged" in fault_texts()
    assert run(["doctor", "--fix"]) == 0
    assert [type(event) for event in events()] == [Action, Result]


def test_no_room_to_write_is_silence_and_spoils_nothing():
    ClaudeCode("zero").fail()
    host = ClaudeCode()
    data = host.payload("PreToolUse", **host.call(MISSING))
    assert run_hook(data, host.name, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))) == b""
    assert host.before(MISSING)


def test_a_data_folder_that_cannot_be_made_is_silence(monkeypatch, project):
    (project / "file").touch()
    monkeypatch.setenv("COACHTUI_HOME", str(project / "file" / "state"))
    assert ClaudeCode(apart=True).before("ls") is None


@pytest.mark.parametrize(
    "body",
    [
        "print('noise', flush=True); raise SystemExit(2)",
        "import os; os._exit(2)",
        "import os; os.kill(os.getpid(), 9)",
        "sum(range(10**14))",  # in C, so that no signal handler or thread of Python's can run
    ],
)
def test_a_broken_provider_is_silence_and_a_fault(body, capsys):
    use_provider(f"def write(step, memory):\n    {body}")
    assert ClaudeCode(apart=True).before("ls") is None
    configure("")
    run(["doctor", "--fix", "--json"])
    assert "fault" in [json.loads(line)["check"] for line in capsys.readouterr().out.splitlines()]
    assert [event.command for event in events()] == ["ls"]


def test_a_huge_output_and_command_keep_their_two_ends():
    host = ClaudeCode()
    call = host.call("echo " + "word " * 200_000)
    data = host.payload("PostToolUseFailure", error="Exit code 3\nfirst" + 'é"\\\n' * 8_400_000 + "last", **call)
    assert len(data) > 100_000_000
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        assert run_hook(None, host.name, patient=True, stdin=file) == b""
    action, result = events()
    assert action.command.startswith("echo word") and (result.exit_code, result.cut) == (3, True)
    assert result.output.startswith("first") and result.output.endswith("last")


@pytest.mark.parametrize("kept", range(30, 46))
def test_a_cut_at_any_place_in_a_string_leaves_json(kept, monkeypatch, tmp_path):
    monkeypatch.setattr(guard, "KEPT_BYTES", kept)
    monkeypatch.setattr(guard, "_PIECE", 1)
    (tmp_path / "input").write_text(json.dumps({"text": 'é"\\\\\nx' * 40, "id": 1}))
    with (tmp_path / "input").open() as file:
        data = guard.read_all(file.fileno(), time.monotonic() + 60)
    assert len(data) <= 2 * kept and json.loads(data)["id"] == 1


def test_the_spool_and_the_fault_log_are_private_and_redacted():
    spool_result(f"deploy {SECRET}", f"bad token {SECRET}")
    files = [path for path in Path(os.environ["COACHTUI_HOME"]).rglob("*") if path.is_file()]
    assert sum("deploy" in path.read_text() for path in files) == 2
    for path in files:
        assert SECRET not in path.read_text()
        assert stat.S_IMODE(path.stat().st_mode) == 0o600 and stat.S_IMODE(path.parent.stat().st_mode) == 0o700


def test_the_spool_and_the_fault_log_are_bounded(monkeypatch):
    monkeypatch.setattr(spool, "MAX_FILES", 3)
    monkeypatch.setattr(faults, "MAX_BYTES", 1000)
    for number in range(40):
        spool_result(f"step{number}")
    assert len(spool.waiting(project_at())) == 3
    assert "step39 (the event was lost" in fault_texts() and len(faults.faults(project_at())) < 12


def test_a_spooled_event_is_taken_in_once_and_a_garbled_one_is_a_fault():
    spool_result(MISSING, NOT_FOUND)
    path = Path(spool.waiting(project_at())[0])
    text = path.read_text()
    for content in (text, text, text[:40]):
        path.write_text(content)
        ClaudeCode().send("SessionStart", source="resume")
    assert len(events()) == 2 and not spool.waiting(project_at()) and "dropped" in fault_texts()


def test_an_event_that_hooks_keep_failing_on_rests_and_is_not_dropped():
    spool_result(MISSING, NOT_FOUND)
    (path,) = spool.waiting(project_at())
    os.rename(path, path + "~~~")
    ClaudeCode().send("SessionStart", source="resume")
    assert not events()
    run(["doctor", "--fix"])
    assert len(events()) == 2


def test_eight_writers_one_of_them_killed_lose_no_acknowledged_event():
    idle, busy = os.pipe()

    def write(writer):
        host, acknowledged = ClaudeCode(), []
        for number in range(3):
            command = f"echo {writer} {number}"
            with subprocess.Popen(
                hook_command(host.name), stdin=subprocess.PIPE, process_group=0, pass_fds=[busy]
            ) as process:
                process.stdin.write(host.payload("PreToolUse", **host.call(command)))
                process.stdin.close()
                if writer == 0:
                    try:
                        process.wait(0.1 * (number + 1))
                    except subprocess.TimeoutExpired:
                        os.killpg(process.pid, signal.SIGKILL)
                acknowledged += [command] * (process.wait() == 0)
        return acknowledged

    with ThreadPoolExecutor(8) as pool:
        acknowledged = [command for commands in pool.map(write, range(8)) for command in commands]
    os.close(busy)
    with open(idle) as ended:  # on an overloaded machine, a hook's child may still be spooling
        ended.read()
    assert run(["doctor", "--fix"]) == 0
    recorded = [event.command for event in events()]
    assert len(acknowledged) >= 21 and set(acknowledged) <= set(recorded) and len(recorded) == len(set(recorded))


def test_a_rescue_does_not_wait_for_the_coach_to_load():
    code = "import sys; from coachtui.hosts.hook import worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "coachtui.hosts.spool" in loaded and "coachtui.provider" not in loaded


def test_a_hook_loads_nothing_heavy():
    host = ClaudeCode()
    host.fail()
    code = "import sys; from coachtui.hosts.hook import worker; import coachtui.cli\n"
    code += "for line in sys.stdin.buffer: worker.respond(['claude-code'], line, 1e9, 1e12)\nprint(*sys.modules)"
    payloads = [host.payload("UserPromptSubmit", prompt="Never use sudo."), host.payload("Stop")]
    payloads.append(host.payload("PreToolUse", **host.call(MISSING)))
    loaded = subprocess.check_output([sys.executable, "-c", code], input=b"\n".join(payloads)).decode().split()
    heavy = {"click", "textual", "rich", "networkx", "libcst", "git", "openai", "anthropic", "subprocess", "hashlib"}
    assert "coachtui.coach.loop" in loaded and not heavy & set(loaded)
