"""ATIF whose parts lie apart: results in steps of their own, and trajectories in other files."""

import json

import pytest
from support.log_samples import atif, atif_step, openclaw_call, openclaw_result, outline, read

from coachtui import logs


def test_parallel_results_go_to_their_own_calls():
    steps = [
        openclaw_call(("a", "exec", {"command": "true"}), ("b", "exec", {"command": "false"})),
        openclaw_result("b", "(Command exited with code 1)", 1, "completed"),
        openclaw_result("a", "fine", 0, "completed"),
    ]
    events = read([atif("openclaw", *steps)]).events
    assert [(event.id, event.exit_code, event.output) for event in events[2:]] == [("b", 1, ""), ("a", 0, "fine")]


def test_a_call_that_the_harness_turns_down_has_its_error_and_no_code():
    refusal = json.dumps({"status": "error", "tool": "exec", "error": "Use a direct command."}, indent=2)
    steps = [openclaw_call(("a", "exec", {"command": "cd x && node y"})), openclaw_result("a", refusal, None, "error")]
    assert outline(read([atif("openclaw", *steps)]))[1:] == [("ran", None, "Use a direct command.")]


def test_a_poll_that_fails_does_not_end_the_command():
    poll = ("process", {"action": "poll", "sessionId": "calm-bay"})
    steps = [
        openclaw_call(("a", "exec", {"command": "make", "background": True})),
        openclaw_result("a", "Command still running (session calm-bay, pid 7).", None, "running"),
        openclaw_call(("p", *poll)),
        openclaw_result("p", json.dumps({"status": "error", "tool": "process", "error": "Busy."}), None, "error"),
        openclaw_call(("q", *poll)),
        openclaw_result("q", "boom", 2, "failed"),
    ]
    assert outline(read([atif("openclaw", *steps)]))[-1] == ("ran", 2, "boom")


def ran(command):
    return atif_step("bash", [{"command": command}], "")


def user(text, **fields):
    return {"source": "user", "message": text, **fields}


def delegating(path):
    return {"source": "system", "observation": {"results": [{"subagent_trajectory_ref": [{"trajectory_path": path}]}]}}


@pytest.mark.parametrize("names", [["."], ["helper.json", "more.json", "main.json"], ["main.json"]])
def test_linked_files_are_read_once_as_part_of_their_session(project, names):
    files = {
        "main": {**atif("a", user("Never push."), delegating("helper.json")), "continued_trajectory_ref": "more.json"},
        "helper": atif("a", user("Never ask."), ran("ls")),
        "more": atif("a", user("Never push.", is_copied_context=True), ran("git push")),
    }
    for name, document in files.items():
        (project / f"{name}.json").write_text(json.dumps(document))
    (recording,) = [each for name in logs.expand(names) for each in logs.read(name)]
    told = [(brief[-1], event.agent) for brief, event in zip(outline(recording), recording.events, strict=True)]
    assert [pair for pair in told if pair[0]] == [
        ("Never push.", ""),
        ("ls", "helper.json"),
        ("compact", ""),
        ("git push", ""),
    ]


def test_files_that_link_in_a_circle_are_read_once(project):
    for name, other in (("a", "b"), ("b", "a")):
        (project / f"{name}.json").write_text(
            json.dumps({**atif("a", ran(name)), "continued_trajectory_ref": f"{other}.json"})
        )
    (recording,) = [each for name in logs.expand(["."]) for each in logs.read(name)]
    assert [brief[1] for brief in outline(recording) if brief[0] == "shell"] == ["a", "b"]


def test_a_link_out_of_the_logs_folder_is_not_followed(project):
    (project / "run").mkdir()
    (project / "other.json").write_text(json.dumps(atif("a", ran("ls"))))
    (project / "run" / "main.json").write_text(json.dumps(atif("a", user("Go."), delegating("../other.json"))))
    (recording,) = logs.read("run/main.json")
    assert outline(recording) == [("user", "Go.")]
    assert "left out the linked file ../other.json" in recording.warnings[0]
