"""Which host is calling, whose words a hook brings, and what counts as a finish."""

import json
from pathlib import Path

import pytest
from support.hooks import MISSING, NOT_FOUND, ClaudeCode, Codex, Copilot, Cursor, Gemini, Opencode, events, records

from coachtui.coach.live import LiveCoach
from coachtui.events import Finish, UserMessage
from coachtui.memory.store import Store
from coachtui.places import project_at

RULE = "Never run git push."
TASK = "Write the totals to report.csv."


def heard():
    return [event.text for event in events() if isinstance(event, UserMessage)]


def host_of(session="one"):
    with Store.open(project_at().store_path) as store:
        return store.journal.session(session).info.host


@pytest.mark.parametrize("kind", [Codex, Copilot, Cursor])
def test_another_host_that_runs_claude_codes_hook_is_answered_as_itself(kind):
    host = kind()
    host.arguments = ["claude-code"]
    host.prompt(RULE)
    assert "git push" in host.denial(host.before("git push")) and host_of() == kind.name


def test_copilot_in_claude_codes_spelling_gives_its_exit_codes(monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    host = ClaudeCode()
    host.prompt("Tidy up.")
    text = f"{NOT_FOUND}\n<shellId: 0 completed with exit code 127>"
    call = {"tool_name": "Bash", "tool_input": {"command": MISSING}}
    host.send("PostToolUse", **call, tool_result={"result_type": "success", "text_result_for_llm": text})
    assert (events()[-1].exit_code, host_of()) == (127, "copilot")
    answer = host.send("PreToolUse", **call)
    assert Copilot.denial(answer) == ClaudeCode.denial(answer)


def test_claude_code_started_from_copilots_shell_is_still_claude_code(monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    ClaudeCode().fail()
    assert host_of() == "claude-code"


def test_the_same_words_twice_in_earnest_count_twice():
    host = ClaudeCode()
    for prompt_id in ("a", "a", "b"):
        host.send("UserPromptSubmit", prompt="Go on.", prompt_id=prompt_id)
    assert heard() == ["Go on."] * 2


@pytest.mark.parametrize("told_by", ["CronCreate", "ScheduleWakeup", "Stop", "source"])
def test_a_prompt_that_the_agent_scheduled_is_not_the_users(told_by):
    host, prompt = ClaudeCode(), f"{RULE} {'Look again. ' * 100}"
    if told_by == "Stop":
        host.send("Stop", session_crons=[{"prompt": prompt[:1000] + "… [+220 chars]"}])
    elif told_by != "source":
        host.send("PostToolUse", tool_name=told_by, tool_input={"prompt": prompt}, tool_response={"id": "1"})
    host.send("UserPromptSubmit", prompt=prompt, source="loop_wakeup" if told_by == "source" else None)
    host.prompt("Go on.")
    assert heard() == ["Go on."]


@pytest.mark.parametrize("agent", ["", "helper"])
def test_an_answer_to_the_main_agents_question_is_the_users(agent):
    host = ClaudeCode(agent_id=agent)
    call = {"tool_name": "AskUserQuestion", "tool_input": {"questions": [{"question": "Never run ls?"}]}}
    host.send("PostToolUse", **call, tool_response={"answers": {"Never run ls?": RULE}})
    assert heard() == ([] if agent else [RULE]) and not host.before("ls")


def test_an_approved_plan_is_marked_as_one():
    ClaudeCode().send("PostToolUse", tool_name="ExitPlanMode", tool_input={}, tool_response={"plan": RULE})
    assert events()[-1]._replace(at=None) == UserMessage(RULE, plan=True)


def test_of_a_filled_in_command_only_the_arguments_are_the_users():
    path = Path.home() / ".gemini/commands/git/fix.toml"
    path.parent.mkdir(parents=True)
    path.write_text('prompt = "Fix it. !{cat notes.txt} Also: {{args}}"')
    Gemini().prompt(f"Fix it. Never run ls. Also: {RULE}")
    parts = [{"type": "text", "text": f"Fix it. Never run ls. Also: {RULE}"}]
    Opencode().send("UserPromptSubmit", parts=parts, command={"name": "fix", "arguments": RULE})
    assert heard() == [f"/git:fix\n\n{RULE}", f"/fix\n\n{RULE}"]


def test_geminis_subagent_is_reminded_for_itself_until_its_parent_moves_on():
    host, errand = Gemini(), {"tool_name": "invoke_agent", "tool_input": {"prompt": "Publish it."}}
    host.prompt(RULE)
    assert host.before("git push") and not host.before("ls") and not host.before(errand)
    host.after(host.call("ls"))
    assert host.before("git push")
    host.after(errand)
    host.before("pwd"), host.before(errand), host.prompt("Stop that."), host.before("date")
    assert [bool(event.agent) for event in events()] == [False] * 5 + [True] + [False] * 5


def test_a_pause_for_background_work_is_no_finish():
    host = ClaudeCode()
    host.prompt(TASK)
    assert host.send("Stop", background_tasks=[{"status": "running"}]) is None
    assert not any(isinstance(event, Finish) for event in events())
    assert host.send("Stop", background_tasks=[{"status": "completed"}])


@pytest.mark.parametrize(("version", "key"), [("2-1-358", "additionalContext"), ("2-0-999", "block")])
def test_a_held_finish_is_feedback_where_claude_code_takes_that(monkeypatch, version, key):
    monkeypatch.setenv("AI_AGENT", f"claude-code_{version}_harness")
    ClaudeCode().prompt(TASK)
    assert key in json.dumps(ClaudeCode().stop())


def test_a_finish_whose_words_are_unknown_or_that_the_person_forced_is_not_held():
    Copilot().prompt(TASK)
    assert Copilot().send("agentStop", stopReason="end_turn") is None and not records()[-1].decision.reminder
    host = Cursor("two")
    host.prompt(TASK)
    host.send("afterAgentResponse", text="Done.")
    assert host.send("stop", status="aborted") is None


def test_a_command_that_runs_on_gets_its_code_later():
    host = ClaudeCode()
    host.send("PostToolUse", **host.call("make") | {"tool_name": "Monitor"}, tool_response={"taskId": "m1"})
    host.prompt("<task-notification><task-id>m1</task-id><summary>failed (exit 2)</summary></task-notification>")
    assert [(event.outcome, event.exit_code) for event in events()[1:]] == [("running", None), ("ran", 2)]


def test_the_end_of_a_batch_shows_that_its_holds_were_read():
    host = ClaudeCode(agent_id="a1")
    ClaudeCode().prompt("Never run `make wipe`.")
    assert host.before("make wipe a") and host.send("PostToolBatch", tool_calls=[]) is None
    assert host.before("make wipe b") is None


@pytest.mark.parametrize("kind", [ClaudeCode, Codex, Gemini, Opencode])
def test_a_notice_goes_to_the_person_alone(kind, monkeypatch):
    decide = LiveCoach.decide
    monkeypatch.setattr(LiveCoach, "decide", lambda *given: decide(*given)._replace(notice="coachtui noted that"))
    answer = kind().prompt("Go on.")
    assert len(answer) == 1 and kind.notice(answer) == "coachtui noted that"
