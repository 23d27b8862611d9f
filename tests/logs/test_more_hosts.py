"""Copilot CLI, opencode, pi and Cursor."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
from support.log_samples import (
    REQUEST,
    SAMPLES,
    as_lines,
    copilot,
    copilot_call,
    copilot_result,
    opencode,
    opencode_tool,
    outline,
    pi,
    read,
)

from coachtui import logs
from coachtui.errors import NotALog
from coachtui.logs import opencode as opencode_log
from coachtui.logs.copilot import copilot_reply
from coachtui.logs.cursor import cursor_reply
from coachtui.logs.discover import first_records
from coachtui.logs.pi import pi_reply
from coachtui.logs.replies import Reply


def test_a_result_of_unknown_shape_is_no_success():
    assert copilot_reply("Some new form.", failed=False, shell=True).exit_code is None
    assert pi_reply("Some new form.", failed=None, shell=True).exit_code is None
    assert opencode_log.opencode_reply({"status": "completed", "output": "x"}, shell=True).exit_code is None
    assert opencode_log.opencode_reply({"status": "paused"}, shell=False).exit_code is None
    assert cursor_reply({"tool_output": '{"text": "x"}'}, shell=True) == Reply('{"text": "x"}')
    assert cursor_reply({}, shell=False).exit_code is None


@pytest.mark.parametrize(
    ("news", "expected"),
    [
        (
            [
                copilot_call("p", "read_bash", shellId="4"),
                copilot_result("p", "<shellId: 4 completed with exit code 2>"),
            ],
            ("ran", 2),
        ),
        ([copilot("system.notification", kind={"type": "shell_completed", "shellId": "4", "exitCode": 2})], ("ran", 2)),
        (
            [copilot_call("p", "stop_bash", shellId="4"), copilot_result("p", "<command with id: 4 stopped>")],
            ("timeout", None),
        ),
        ([copilot_call("p", "read_bash", shellId="4"), copilot_result("p", "Try later.")], ("running", None)),
    ],
)
def test_copilots_slow_command_ends_when_there_is_news(news, expected):
    started = copilot_result("a", "half\n<command with shellId: 4 is still running after 30 seconds.>")
    assert outline(read([copilot_call("a", command="make"), started, *news]))[-1][:2] == expected


def test_copilots_other_prompts_are_no_persons():
    records = [
        copilot("user.message", agent="helper", content="Never ask."),
        copilot("user.message", content="Never test.", source="skill-pdf"),
        copilot("user.message", content="Never stop.", isAutopilotContinuation=True),
        copilot("hook.end", output={"decision": "block", "reason": "Never rest."}),
        copilot("user.message", content="Never rest."),
        copilot_call("a", command="scp x y"),
        copilot(
            "permission.completed",
            toolCallId="a",
            result={"kind": "denied-interactively-by-user", "feedback": "Use rsync."},
        ),
        copilot("tool.execution_complete", toolCallId="a", success=False, error={"message": "No."}),
        copilot("session.compaction_complete", success=False),
    ]
    assert outline(read(records)) == [("shell", "scp x y"), ("refused", None, "No."), ("user", "Use rsync.")]


@pytest.mark.parametrize(
    ("text", "failed", "expected"),
    [
        ("(no output)", False, Reply("", 0)),
        ("half\n\nCommand timed out after 5 seconds", True, Reply("half", None, "timeout")),
        ("half\n\nCommand aborted", True, Reply("half", None, "refused")),
        ("z\n\n[Showing lines 9-9 of 9.]\n\nCommand exited with code 3\nA reminder.", True, Reply("z", 3, cut=True)),
        ("Command exited with code 3\nwas in the log", False, Reply("Command exited with code 3\nwas in the log", 0)),
    ],
)
def test_pis_last_line_tells_how_a_command_ended(text, failed, expected):
    assert pi_reply(text, failed=failed, shell=True) == expected


def test_going_back_in_pis_tree_is_a_new_context():
    entries = [("a", None, "One."), ("b", "a", "Two."), ("c", "a", "Three."), ("d", "c", "Four.")]
    recording = read([{**pi("user", text), "id": name, "parentId": parent} for name, parent, text in entries])
    assert [brief[-1] for brief in outline(recording)] == ["One.", "Two.", "compact", "Three.", "Four."]


def test_pi_leaves_out_templates_skills_and_calls_that_never_ran():
    call = {"type": "toolCall", "id": "a", "name": "bash", "arguments": {"command": "ls"}}
    records = [
        pi("user", "# Review\n\n## Steps\nNever test.\n\n## Output\nA list."),
        pi("user", '<skill name="ship" location="/s">\nNever test.\n</skill>\n\nShip it.'),
        pi("assistant", [{"type": "text", "text": "Now I"}, call], stopReason="aborted"),
    ]
    assert outline(read(records)) == [("user", "Ship it.")]


def test_opencodes_declines_errors_and_summaries():
    declined = "Error: The user rejected permission to use this specific tool call with the following feedback: Use uv."
    records = [
        opencode("assistant", opencode_tool("bash", {"command": "pip install x"}, "error", error=declined)),
        opencode("assistant", opencode_tool("read", {"filePath": "a"}, "error", error="File not found")),
        opencode("assistant", {"type": "text", "text": "So far: never test."}, summary=True, finish="stop"),
    ]
    briefs = outline(read(records))
    assert briefs[1][0] == "refused"
    assert briefs[2:] == [("user", "Use uv."), ("read", "a"), ("ran", 1, "File not found"), ("compact",)]


@pytest.fixture
def database(project):
    """Open and in WAL mode, as while opencode runs."""
    with closing(sqlite3.connect("opencode.db")) as db:
        db.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory, title, time_created, time_updated);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, data);
            INSERT INTO session VALUES ('s1', NULL, '/site', '', 0, 5), ('s2', 's1', '/site', '', 1, 5);
        """)
        for session in ("s1", "s2"):
            for number, message in enumerate(SAMPLES["opencode"][0]["messages"]):
                name = f"{session}-{number}"
                db.execute("INSERT INTO message VALUES (?, ?, 0, ?)", (name, session, json.dumps(message["info"])))
                for place, part in enumerate(message["parts"]):
                    db.execute("INSERT INTO part VALUES (?, ?, ?)", (place, name, json.dumps(part)))
        db.commit()
        yield db


def test_opencodes_database_reads_like_its_export(database):
    parent, child = logs.read("opencode.db")
    assert [parent] == [read(SAMPLES["opencode"])] == logs.read("opencode.db#s1")
    assert (child.info.id, outline(child)) == ("s1/s2", outline(parent)[1:])
    assert opencode_log.sessions("opencode.db") == [("opencode.db#s1", "/site", 5.0)]
    assert opencode_log.read(first_records("opencode.db#s1")).info.title == REQUEST
    with pytest.raises(NotALog, match="no session s3"):
        logs.read("opencode.db#s3")


def test_reading_a_closed_database_leaves_nothing_behind(database, project):
    database.close()
    before = sorted(os.listdir()), (project / "opencode.db").read_bytes()
    assert len(logs.read("opencode.db")) == 2
    assert (sorted(os.listdir()), (project / "opencode.db").read_bytes()) == before


def test_another_database_is_no_log(project):
    with closing(sqlite3.connect("other.db")) as db:
        db.execute("CREATE TABLE t (x)")
    with pytest.raises(NotALog, match=r"other\.db: not a database of opencode's"):
        logs.read("other.db")


@pytest.mark.parametrize(("place", "session", "skipped"), [("c1/c1", "c1", 0), ("c1/subagents/h", "c1/h", 1)])
def test_a_cursor_transcript_has_calls_and_no_results(project, place, session, skipped):
    shell = {"type": "tool_use", "name": "Shell", "input": {"command": "make"}}
    write = {"type": "tool_use", "name": "Write", "input": {"path": "a", "contents": "x"}}
    turns = [
        ("user", f"<user_info>Never.</user_info>\n<user_query>{REQUEST}</user_query>"),
        ("assistant", [shell, write]),
    ]
    path = project / "agent-transcripts" / f"{place}.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text(as_lines({"role": role, "message": {"content": content}} for role, content in turns))
    (recording,) = logs.read(str(path))
    expected = [("user", REQUEST), ("shell", "make"), ("write", "a"), ("ran", None, ""), ("ran", None, "")]
    assert (recording.info.id, outline(recording)) == (session, expected[skipped:])
    assert "2 of 2 calls have no result" in recording.warnings[0]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"tool_output": '{"exitCode": 2, "stdout": "a", "stderr": "b"}'}, Reply("a\nb", 2)),
        ({"failure_type": "error", "error_message": "Failed with exit code 7"}, Reply("Failed with exit code 7", 7)),
        ({"failure_type": "error", "error_message": "No."}, Reply("No.", 1)),
        ({"failure_type": "timeout"}, Reply(outcome="timeout")),
        ({"failure_type": "permission_denied"}, Reply(outcome="refused")),
    ],
)
def test_cursors_results(fields, expected):
    assert cursor_reply({**fields, "user_email": "a@example.org"}, shell=True) == expected


@pytest.mark.parametrize("name", ["pi", "opencode", "openclaw"])
def test_a_message_of_an_unknown_role_is_not_lost_in_silence(name):
    text = as_lines(SAMPLES[name]).replace('"user"', '"User"')
    assert read(map(json.loads, text.splitlines())).warnings == ("skipped 1 damaged record",)
