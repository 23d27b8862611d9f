"""The model coach as people reach it: `replay`, `run` and `hook`."""

import fcntl
import json
import os
import subprocess
import sys

import pytest
from support.mock_model import Answer
from support.reviewing import MODEL, attempt, edits, reminding, role_of

from coachtui import places

OUTPUT = "AssertionError: totals differ by 3"
CHECK = {"type": "action", "tool": "shell", "command": "python check.py", "output": OUTPUT, "exit_code": 1}
LOG = [
    {"type": "user", "text": "Fix the totals."},
    CHECK,
    {"type": "action", "tool": "edit", "path": "totals.py", "output": "ok", "exit_code": 0},
    CHECK,
    {"type": "finish", "text": "Done."},
]
ADVICE = [edits(attempt("Editing changed nothing", 4, OUTPUT)), reminding("The edit did not help.", "Editing")]
HOOK = """
import json, sys, time
from coachtui.hosts.hook.worker import respond
answer = respond(["claude-code"], sys.argv[1].encode(), time.time(), time.monotonic() + 60)
print(json.dumps([answer, list(sys.modules)]))
"""


def coachtui(*arguments, text="", **variables):
    command = [sys.executable, "-m", "coachtui", *arguments]
    return subprocess.run(command, input=text, env=os.environ | variables, capture_output=True, text=True, timeout=120)


def replay(*arguments, **variables):
    return coachtui("replay", "--json", "-", *arguments, text="\n".join(map(json.dumps, LOG)), **variables)


def hook(project, event, variables, **fields):
    """The answer, and the modules loaded. Without the hook's time limit, which a busy machine could reach."""
    payload = json.dumps({"session_id": "s", "cwd": str(project), "hook_event_name": event, **fields})
    done = subprocess.run(
        [sys.executable, "-I", "-c", HOOK, payload], env=os.environ | variables, capture_output=True, check=True
    )
    answer, modules = json.loads(done.stdout)
    return answer, set(modules)


def test_replay_shows_each_review_and_says_what_it_cost(mock):
    mock.answers += ["nothing", *ADVICE]
    done = replay("--coach-model", MODEL)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line.get("review", "").partition(";")[0] for line in lines] == [
        "start",
        "",
        "",
        "repeated failure",
        "finish",
    ]
    assert not lines[3]["reminders"], "a worker's answer cannot come with the result that it is about"
    assert "The edit did not help." in lines[4]["reminders"][0]["text"]
    assert f"model calls: {len(mock.requests)};" in done.stderr


def test_a_wrong_model_name_is_one_line(mock):
    done = replay("--gate-model", "llama3")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


def test_with_no_model_nothing_of_this_is_loaded_or_sent(mock, project):
    by_replay = {line.split()[-1] for line in replay(PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()}
    for modules in (by_replay, hook(project, "UserPromptSubmit", {}, prompt="Fix the totals.")[1]):
        assert "coachtui.coach.loop" in modules
        assert not modules & {"openai", "anthropic", "coachtui.models.model", "coachtui.coach.review"}
    assert mock.requests == []


def test_a_task_runs_under_a_mode_and_a_coach_model_that_may_fail(mock):
    mock.fallback = Answer(status=400)
    done = coachtui("run", "forbidden-path", "--json", "--coach-model", MODEL, "--mode", "never-silent")
    assert done.returncode == 0, done.stderr
    assert role_of(mock.requests[0]) == "edit"


def test_a_configured_coach_model_is_not_spent_on_a_task(mock):
    assert coachtui("run", "forbidden-path", "--json", COACHTUI_COACH_MODEL=MODEL).returncode == 0
    assert mock.requests == []


@pytest.mark.parametrize("flag", [("--coach-model", MODEL), ("--mode", "top-k")])
def test_no_coach_does_not_go_with_a_choice_of_coach(flag):
    assert coachtui("run", "forbidden-path", "--no-coach", *flag).returncode == 2


def test_under_hooks_a_workers_reminder_goes_out_with_the_next_event(mock, project):
    # The worker must be as deaf to the agent's import path as the hook that starts it.
    (project / "json.py").write_text("raise SystemExit('the repository was imported')")
    variables = {"COACHTUI_COACH_MODEL": MODEL, "PYTHONPATH": str(project)}
    mock.answers += [edits(attempt("Editing changed nothing", 2, OUTPUT)), ADVICE[1]]
    for id in ("a", "b"):
        call = {"tool_name": "Bash", "tool_input": {"command": f"python check.py {id}"}, "tool_use_id": id}
        hook(project, "PreToolUse", variables, **call)
        _, modules = hook(project, "PostToolUseFailure", variables, **call, error=f"Exit code 1\n{OUTPUT}")
    assert "coachtui.coach.review.background" in modules
    assert not modules & {"openai", "coachtui.models.model", "dataclasses", "subprocess"}
    with open(os.path.join(places.project_at().folder, "review.lock")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
    answer, _ = hook(project, "PreToolUse", variables, tool_name="Bash", tool_input={"command": "ls"}, tool_use_id="c")
    assert "The edit did not help." in answer
