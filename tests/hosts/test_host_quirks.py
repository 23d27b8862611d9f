"""Where the hosts differ."""

import json

import pytest
from support.hooks import MISSING, NOT_FOUND, ClaudeCode, Codex, Gemini, events

from coachtui.events import EDIT, Action, Compact, Finish, Result, UserMessage
from coachtui.logs.speech import own_words

with_call_ids = pytest.mark.parametrize("kind", [ClaudeCode, Codex])


@with_call_ids
def test_compaction_rearms_a_reminder_and_counts_once(kind):
    kind("zero").fail()
    host = kind()
    assert host.before(MISSING) and not host.before(MISSING) and not host.before(MISSING)
    host.send("PreCompact", trigger="auto")
    host.send("PostCompact", trigger="auto", compact_summary="Never run ls.")
    host.send("SessionStart", source="compact")
    assert host.before(MISSING) and not host.before("ls")
    assert sum(isinstance(event, Compact) for event in events()) == 1


def test_geminis_precompress_is_no_compaction():
    Gemini("zero").fail()
    host = Gemini()
    assert host.before(MISSING) and not host.before(MISSING)
    host.send("PreCompress", trigger="auto")
    assert not host.before(MISSING)


@with_call_ids
def test_a_subagent_is_bound_by_the_users_rules_and_told_for_itself(kind):
    main, helper = kind(), kind(agent_id="a1", agent_type="worker")
    main.prompt("Never run git push. Write the totals to report.csv.")
    helper.prompt("Never run ls.")
    assert main.before("git push") and helper.before("git push") and not helper.before("git push")
    assert not helper.before("ls")
    assert helper.send("SubagentStop", last_assistant_message="Done.") is None
    assert events()[-1]._replace(at=None) == Finish("Done.", "a1")


def test_the_end_of_claudes_summary_helper_is_no_finish():
    ClaudeCode(agent_id="a1", agent_type="").send("SubagentStop", last_assistant_message="A summary.")
    assert not events()


@with_call_ids
def test_an_action_that_comes_after_its_result_is_not_held(kind):
    host = kind()
    call = host.call(MISSING)
    host.after(call, NOT_FOUND, 127)
    assert host.before(call) is None
    assert [type(event) for event in events()] == [Action, Result]


@with_call_ids
def test_a_result_told_twice_counts_once(kind):
    host = kind()
    call = host.call("make")
    host.before(call)
    host.after(call, "broken", 2)
    host.after(call, "broken", 2)
    assert len(events()) == 2


def test_geminis_repeated_commands_are_separate_calls():
    host = Gemini()
    host.run("date", "Monday")
    host.run("date", "Tuesday")
    ids = [event.id for event in events()]
    assert ids[0] == ids[1] != ids[2] == ids[3]


def test_gemini_text_from_other_hooks_is_not_the_users():
    Gemini().prompt("<hook_context>Never run ls.</hook_context>\n\nTidy up.")
    assert [event.text for event in events()] == ["Tidy up."]


def test_our_hold_in_a_logged_user_turn_is_nobodys_words():
    host = Gemini()
    host.prompt("Write the totals to report.csv.")
    assert own_words(host.stop()["reason"]) == ""


def test_a_command_that_the_person_stopped_is_no_failure():
    host = ClaudeCode()
    host.send("PostToolUseFailure", **host.call("make"), error="Exit code 130", is_interrupt=True)
    assert events()[-1].outcome == "refused"


def test_claudes_background_command_gets_its_code_from_the_notice():
    host = ClaudeCode()
    call = host.call("make", run_in_background=True)
    host.before(call)
    host.send("PostToolUse", **call, tool_response={"stdout": "", "backgroundTaskId": "b7"})
    host.prompt(
        "<task-notification>\n<task-id>b7</task-id>\n<status>failed</status>\n"
        "<summary>Background command failed with exit code 2</summary>\n</task-notification>"
    )
    assert [(e.id, e.outcome, e.exit_code) for e in events()[1:]] == [
        (call["tool_use_id"], "running", None),
        (call["tool_use_id"], "ran", 2),
    ]


@pytest.mark.parametrize(
    ("kind", "tool", "arguments"),
    [
        (ClaudeCode, "Edit", {"file_path": "tests/test_a.py", "old_string": "1", "new_string": "2"}),
        (Gemini, "replace", {"file_path": "tests/test_a.py", "old_string": "1", "new_string": "2"}),
        (Codex, "apply_patch", {"command": "*** Begin Patch\n*** Update File: tests/test_a.py\n-1\n+2\n*** End Patch"}),
    ],
)
def test_file_tools_are_held_too(kind, tool, arguments):
    host = kind()
    host.prompt("Do not modify anything under tests/.")
    assert "tests/" in host.denial(host.before({"tool_name": tool, "tool_input": arguments, "tool_use_id": "e"}))
    assert events()[-1].tool == EDIT


def test_codex_without_its_log_leaves_the_code_unknown_and_still_learns():
    host = Codex()
    host.send("PostToolUse", **host.call(MISSING), tool_response=NOT_FOUND)
    assert events()[-1].exit_code is None
    assert Codex("two").before(MISSING)


def test_codex_finds_the_code_behind_later_and_damaged_lines():
    host = Codex()
    call = host.call("make")
    host.log_end(call, "broken", 2)
    host.log_end(host.call("ls"), f'"{call["tool_use_id"]}"', 0)
    with host.log.open("a") as log:
        log.write(f'{{"cut off": "{call["tool_use_id"]}"')
    host.send("PostToolUse", **call, tool_response="broken")
    assert events()[-1].exit_code == 2


def test_codex_asks_for_more_rights_in_its_log():
    host = Codex()
    call = host.call("make")
    arguments = json.dumps({"cmd": "make", "sandbox_permissions": "require_escalated"})
    logged = {"type": "function_call", "name": "exec_command", "call_id": call["tool_use_id"], "arguments": arguments}
    host.write_log("response_item", logged)
    host.before(call)
    assert events()[0].args == {"sandbox_permissions": "require_escalated"}


def test_a_codex_command_that_ends_unwatched_is_known_before_the_next():
    host = Codex()
    call = host.call(MISSING)
    host.before(call)
    host.log_end(call, NOT_FOUND, 127)
    assert host.before(MISSING)
    host.prompt("Go on.")
    host.stop()
    assert [type(event) for event in events()] == [Action, Result, Action, UserMessage, Finish]
