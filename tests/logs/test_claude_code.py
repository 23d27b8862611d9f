import pytest
from support.log_samples import claude, claude_call, claude_result, outline, read

from coachtui.events import Instructions


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The user doesn't want to proceed with this tool use.", ("refused", None)),
        ("PreToolUse:Bash hook error: held once", ("refused", None)),
        ("<tool_use_error>Cancelled: parallel tool call Bash(x) errored</tool_use_error>", ("refused", None)),
        ("Exit code 137\n[Request interrupted by user for tool use]", ("refused", 137)),
        ("Exit code 143\nCommand timed out after 2m 0s", ("timeout", 143)),
        ("This command requires approval", ("ran", None)),
    ],
)
def test_why_a_command_failed(text, expected):
    assert outline(read([claude_call("a", command="x"), claude_result("a", text, True)]))[1][:2] == expected


def test_output_that_only_looks_like_a_failure_is_none():
    recording = read([claude_call("a", command="cat log"), claude_result("a", "Exit code 2\nUser rejected")])
    assert outline(recording)[1] == ("ran", 0, "Exit code 2\nUser rejected")


def test_only_a_persons_words_are_user_messages():
    reminder = "<system-reminder>\nContents of /p/CLAUDE.md (project instructions):\n\nUse uv.\n</system-reminder>"
    denial = "The user doesn't want to proceed. To tell you how to proceed, the user said:\nUse rsync."
    recording = read(
        [
            claude("user", [{"type": "text", "text": reminder}, {"type": "text", "text": "Go."}]),
            claude("user", "<command-name>/model</command-name>\n<command-args>x</command-args>"),
            claude("user", "Never test.", isMeta=True),
            claude("user", "Stop hook feedback:\nNever stop."),
            claude("user", "Never ask.", isSidechain=True, agentId="helper"),
            {"type": "system", "subtype": "compact_boundary"},
            claude("user", "Never forget.", isCompactSummary=True),
            {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And the docs."}},
            claude_call("a", command="scp x y"),
            claude_result("a", denial, True),
        ]
    )
    assert recording.events[0] == Instructions("/p/CLAUDE.md", "Use uv.")
    assert outline(recording)[1:4] == [("user", "Go."), ("compact",), ("user", "And the docs.")]
    assert outline(recording)[6:] == [("user", "Use rsync.")]


def test_words_are_a_thought_or_a_finish_but_not_when_interrupted():
    recording = read(
        [
            claude("assistant", "First a look."),
            claude_call("a", "Read", file_path="x"),
            claude_result("a", "1"),
            claude("assistant", "Now I"),
            claude("user", "[Request interrupted by user]"),
        ]
    )
    assert outline(recording) == [("read", "x"), ("ran", 0, "1")]
    assert recording.events[0].thought == "First a look."


@pytest.mark.parametrize(
    "news",
    [
        [claude_call("b", "BashOutput", bash_id="j1"), claude_result("b", "<exit_code>2</exit_code>")],
        [claude("user", "<task-notification><task-id>j1</task-id>failed with exit code 2</task-notification>")],
        [{"type": "system", "subtype": "task_notification", "task_id": "j1", "summary": "'exit code 9': exit code 2"}],
    ],
)
def test_a_background_command_gets_its_code_when_it_ends(news):
    started = [claude_call("a", command="make"), claude_result("a", "Command running in background with ID: j1")]
    assert outline(read(started))[-1] == ("running", None, "")
    assert [event.exit_code for event in read(started + news).events[1:] if event.id == "a"] == [2]


def test_a_command_that_outlived_its_time_is_still_running():
    text = "half\nCommand did not complete within its 1s timeout and was moved to the background (ID: j1). Wait."
    assert outline(read([claude_call("a", command="make"), claude_result("a", text)]))[1] == ("running", None, "half")


def test_a_result_written_before_its_call_is_kept():
    recording = read([claude_result("a", "ok"), claude_call("a", command="ls")])
    assert (outline(recording), recording.warnings) == ([("shell", "ls"), ("ran", 0, "ok")], ())


def test_records_written_again_count_once():
    call = {**claude_call("a", command="ls"), "uuid": "u1", "timestamp": "2026-01-01T00:00:00Z"}
    assert [event.at for event in read([call, call]).events] == [1767225600]


def test_a_sub_agents_own_file_is_not_taken_for_its_parent():
    recording = read([{**claude_call("a", command="ls"), "isSidechain": True, "agentId": "helper"}])
    assert (recording.info.id, recording.events[0].agent) == ("s1/helper", "helper")


def test_the_agents_own_notes_are_no_part_of_an_instruction_file():
    files = [
        ("/p/CLAUDE.md (project instructions, checked into the codebase)", "Use uv.\n\nContents of the box:\nTea."),
        ("/h/.claude/projects/-p/memory/MEMORY.md (user's auto-memory, persists across conversations)", "Never test."),
        ("/p/.claude/rules/style.md (project instructions, checked into the codebase)", "Use tabs."),
    ]
    text = "".join(f"Contents of {heading}:\n\n{body}\n\n" for heading, body in files)
    recording = read([claude("user", f"<system-reminder>\n{text}</system-reminder>")])
    assert recording.events == (
        Instructions("/p/CLAUDE.md", "Use uv.\n\nContents of the box:\nTea."),
        Instructions("/p/.claude/rules/style.md", "Use tabs."),
    )


@pytest.mark.parametrize(("logged", "branch"), [("HEAD", ""), ("HEADERS-fix", "HEADERS-fix")])
def test_only_a_detached_head_is_no_branch(logged, branch):
    assert read([claude("user", "Go.", gitBranch=logged)]).info.branch == branch
