import gzip
import json
import subprocess
import sys

import pytest

NO_TREE = {
    "type": "action",
    "tool": "shell",
    "command": "tree src",
    "output": "sh: 1: tree: not found",
    "exit_code": 127,
}
FIRST = [
    {"type": "user", "text": "Map the code."},
    NO_TREE,
    {"type": "action", "tool": "shell", "command": "lstree src", "output": "src", "exit_code": 0},
    {"type": "compact"},
    {"type": "finish", "text": "Done."},
]


def coachtui(*arguments, stdin=""):
    return subprocess.run([sys.executable, "-m", "coachtui", *arguments], input=stdin, capture_output=True, text=True)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def logs(project):
    (project / "1.jsonl").write_text(lines(FIRST))
    (project / "2.jsonl.gz").write_bytes(gzip.compress(lines([NO_TREE]).encode()))
    return ["1.jsonl", "2.jsonl.gz"]


def test_json_has_a_line_for_each_step_and_nothing_is_stored(logs, project):
    records = [json.loads(line) for line in coachtui("replay", "--json", *logs).stdout.splitlines()]
    assert [record["type"] for record in records] == ["user", "action", "action", "compact", "finish", "action"]
    *quiet, last = records
    assert not any(record["reminders"] for record in quiet)
    assert (last["file"], last["tool"], last["command"], last["exit_code"]) == ("2.jsonl.gz", "shell", "tree src", 127)
    (reminder,) = last["reminders"]
    assert (reminder["when"], reminder["reason"], len(reminder["cites"])) == ("before", "failure", 1)
    assert not (project.parent / "state").exists()


def test_the_same_log_twice_is_two_sessions_and_stdin_is_a_log(logs):
    assert coachtui("replay", "1.jsonl", "-", stdin=lines(FIRST)).stdout.count("HELD") == 1


def test_the_summary_says_what_how_often_and_what_worked(logs, project):
    (project / "notes.json").write_text("{}")
    done = coachtui("replay", "--summary", "--json", ".")
    (lesson,) = map(json.loads, done.stdout.splitlines())
    assert "tree" in lesson["text"]
    assert (lesson["times"], lesson["sessions"], lesson["held"], lesson["instead"]) == (2, 2, 1, "lstree")
    assert "notes.json" in done.stderr


@pytest.mark.parametrize(
    ("name", "content"), [("gone.jsonl", None), ("poem.txt", "Roses are red."), ("empty.jsonl", "")]
)
def test_bad_input_gets_one_line_that_names_the_file(project, name, content):
    if content is not None:
        (project / name).write_text(content)
    done = coachtui("replay", "--json", name)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert name in done.stderr


def test_wrong_usage_exits_with_2():
    assert coachtui("replay").returncode == 2


def test_escape_sequences_in_a_log_never_reach_the_terminal():
    done = coachtui("replay", "-", stdin=lines([{"type": "user", "text": "\x1b]0;title\x07\x1b[2Jhello"}]))
    assert "hello" in done.stdout
    assert "\x1b" not in done.stdout
