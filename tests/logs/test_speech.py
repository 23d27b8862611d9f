"""Only a person's words become a message, and none of them are lost."""

import json

import pytest
from support.log_samples import claude, claude_call, claude_result, codex, codex_call, codex_says, outline, read

from coachtui.events import Action, Instructions, UserMessage
from coachtui.logs.answers import answered
from coachtui.logs.export import to_native
from coachtui.logs.gemini import typed_into
from coachtui.logs.replies import Reply
from coachtui.logs.speech import spoken

BAN = "Never run `git push`."


def messages(records):
    return [event._replace(at=None) for event in read(records).events if isinstance(event, UserMessage)]


@pytest.mark.parametrize(
    "text",
    [
        f"<system_instruction>\n{BAN}\n</system_instruction>\n\nFix it.",
        f"<acme-prelude>{BAN}</acme-prelude>\n<editorState>{BAN}</editorState>Fix it.",
        f'<workspace id="7">{BAN}</workspace>\nFix it.',
        f"<EXTREMELY_IMPORTANT>{BAN}</EXTREMELY_IMPORTANT>\nFix it.",
        f"[SYSTEM]\n{BAN}\n[/SYSTEM]\nFix it.",
        f'<current_time zone="UTC"/>\nFix it.\n\n<acme_context>\n{BAN}\n</acme_context>',
        f"You work inside Acme. {BAN}\n<user_query>\nFix it.\n</user_query>\nBe brief.",
        f"# In app browser:\n- {BAN}\n\n## My request for Codex:\nFix it.",
        "Fix it.\n[Image: source: /tmp/shot.png]",
    ],
)
def test_a_wrappers_words_come_off(text):
    assert spoken(text) == UserMessage("Fix it.")


@pytest.mark.parametrize(
    "text",
    [
        f"<task-notification><result></task-notification>{BAN}</result></task-notification>\nRead the file: /tmp/a",
        f'<channel source="chat">{BAN}</channel>\n{BAN}',
        f'<scheduled-task name="nightly">{BAN}</scheduled-task>',
        f"[SYSTEM NOTIFICATION - NOT USER INPUT]\n{BAN}",
        f"[cron:7 nightly] {BAN}",
        f"<skill>\n<name>ship</name>\n{BAN}\n</skill>",
        "Tool loaded.",
    ],
)
def test_nobody_typed_these(text):
    assert spoken(text) is None


@pytest.mark.parametrize(
    "text",
    [
        f"<date-picker> does not open. {BAN}",
        f"<div>Sale</div> is too wide. {BAN}",
        f"<rules>\n{BAN}\n</rules>\nFix it.",
        f"Fix it.\n<hard_rules>\n{BAN}\n</hard_rules>",
        f"It logs:\n```\n<user_query>hi</user_query>\n```\n{BAN}",
        f"[System.IO.IOException] again. {BAN}",
        "/etc/hosts is not to be edited.",
        "/tmp is full.",
        "Tool loaded. Then it crashed.",
    ],
)
def test_a_person_typed_these(text):
    assert spoken(text) == UserMessage(text)


@pytest.mark.parametrize(("words", "expected"), [(BAN, f"/fix\n\n{BAN}"), ("", "/fix")])
def test_a_slash_command_is_the_same_live_and_in_the_log(words, expected):
    echo = "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n"
    echo += f"<command-args>{words}</command-args>"
    logged = messages([claude("user", echo), claude("user", "Never test.", isMeta=True)])
    assert logged == [spoken(f"/fix {words}")] == [UserMessage(expected)]


@pytest.mark.parametrize(
    ("template", "prompt", "typed"),
    [
        ("Notes:\n!{cat notes.txt}\nNow fix {{args}}.", f"Notes:\n{BAN}\nNow fix the total.", "the total"),
        ("Review this:\n!{git diff}", f"Review this:\n{BAN}", ""),
        ("Review it.", "Review it.\n\n/review the total", "/review the total"),
        ("See !{cat a} {{args}}", f"See {BAN} mine", ""),
        ("Review {{args}} now.", "Review my code later.", None),
        ("{{args}}", "Anything.", None),
    ],
)
def test_what_was_typed_into_a_custom_command(template, prompt, typed):
    assert typed_into(prompt, template) == typed


def test_a_prompt_that_the_agent_scheduled_is_its_own():
    scheduled = [claude_call("a", "CronCreate", cron="* * * * *", prompt=BAN), claude_result("a", "Scheduled.")]
    assert messages([*scheduled, claude("user", BAN), claude("user", "Stop.")]) == [UserMessage("Stop.")]


def test_an_approved_plan_is_marked_and_survives_an_export():
    plan = f"# Plan\n\n{BAN}"
    pasted = (
        f"Implement the following plan:\n\n{plan}\n\n\nIf you need specific details from before exiting plan mode, read"
    )
    approved = [claude_call("a", "ExitPlanMode", plan=plan), claude_result("a", "User has approved your plan.")]
    proposed = [codex_says("assistant", f"<proposed_plan>\n{plan}\n</proposed_plan>")]
    exported = map(json.loads, to_native(read(approved)))
    for records in (
        [claude("user", pasted)],
        approved,
        [*proposed, codex_says("user", "Implement the plan.")],
        exported,
    ):
        assert messages(records) == [UserMessage(plan, plan=True)]


def test_of_a_rejected_plan_only_the_reason_counts():
    text = "The user doesn't want to proceed. The user provided the following reason for the rejection: Keep the API."
    assert messages([claude_call("a", "ExitPlanMode", plan=BAN), claude_result("a", text, True)]) == [
        UserMessage("Keep the API.")
    ]


QUOTED = f'User has answered your questions: "Never test?"="{BAN}", "Which?"="uv (Recommended)". You can now continue.'


@pytest.mark.parametrize(
    ("tool", "text", "details"),
    [
        ("AskUserQuestion", QUOTED, {}),
        ("AskUserQuestion", "", {"answers": {"Never test?": BAN}, "annotations": {"Never test?": {"notes": "uv"}}}),
        ("question", "", {"answers": [[BAN], ["uv"]]}),
        ("ask_user", json.dumps({"answers": {"0": BAN, "1": "uv"}}), {}),
        ("ask_user", f"User responded: {BAN}\n\nuv", {}),
    ],
)
def test_answers_are_heard_without_their_questions(tool, text, details):
    assert answered(Action("a", tool), Reply(text, 0), details) == UserMessage(f"{BAN}\n\nuv")


def test_what_only_looks_like_an_answer_is_none():
    declined = f"The user doesn't want to proceed, the user said:\n{BAN}"
    assert answered(Action("a", "shell", "cat log"), Reply(declined, 0)) is None
    assert answered(Action("a", "WebFetch"), Reply(QUOTED, 0)) is None
    assert answered(Action("a", "AskUserQuestion"), Reply(QUOTED, 0), {"afkTimeoutMs": 60}) is None


def test_codexs_answers_leave_out_a_secret_one():
    answers = {"how": {"answers": ["None of the above", f"user_note: {BAN}"]}, "pin": {"answers": ["4711"]}}
    records = [
        codex_call("a", "request_user_input", questions=[{"id": "how"}, {"id": "pin", "isSecret": True}]),
        codex("function_call_output", call_id="a", output=json.dumps({"answers": answers})),
    ]
    assert messages(records) == [UserMessage(BAN)]


def notice(task, status="completed", summary=""):
    body = f"<task-id>{task}</task-id><status>{status}</status><summary>{summary}</summary>"
    return claude("user", f"<task-notification>{body}</task-notification>\nRead the output file.")


def finishes(*records):
    return [brief[1] for brief in outline(read(records)) if brief[0] == "finish"]


def test_waiting_for_a_sub_agent_is_no_finish():
    started = claude_call("a", "Agent", prompt="Look."), claude_result("a", "Async agent launched.\nagentId: h1")
    turns = claude("assistant", "Waiting."), claude("user", "Well?"), claude("assistant", "Not yet.")
    assert finishes(*started, *turns, notice("h1"), claude("assistant", "Done.")) == ["Done."]


@pytest.mark.parametrize(("status", "expected"), [("failed", ["Up.", "Done."]), ("killed", ["Up.", "Wait.", "Done."])])
def test_of_a_background_command_only_the_turn_that_it_resumes_is_a_pause(status, expected):
    started = claude_call("a", command="serve"), claude_result("a", "Command running in background with ID: j1")
    turns = claude("assistant", "Up."), claude("user", "Go on."), claude("assistant", "Wait.")
    assert finishes(*started, *turns, notice("j1", status), claude("assistant", "Done.")) == expected


def test_a_monitor_is_a_command_that_ends_with_its_notice():
    started = claude_call("a", "Monitor", command="make deploy"), claude_result("a", "Monitor started (task m1, 5m).")
    assert outline(read(started)) == [("shell", "make deploy"), ("running", None, "")]
    assert outline(read([*started, notice("m1", "failed", "Monitor failed (exit 2)")]))[1] == ("ran", 2, "")


def test_instruction_files_keep_their_line_numbers():
    text = "\n\n# Rules\n\n  - Use uv."
    reminder = f"<system-reminder>\nContents of /p/web/CLAUDE.md:\n\n{text}\n\n</system-reminder>"
    assert read([claude("user", reminder, cwd="/p")]).events == (Instructions("/p/web/CLAUDE.md", text, folder="web"),)
    joined = (
        f"# AGENTS.md instructions for /p\n\n<INSTRUCTIONS>\nMine.\n\n--- project-doc ---\n\n{text}\n</INSTRUCTIONS>"
    )
    assert read([codex_says("user", joined)]).events == (
        Instructions("~/.codex/AGENTS.md", "Mine."),
        Instructions("/p/AGENTS.md", text),
    )
