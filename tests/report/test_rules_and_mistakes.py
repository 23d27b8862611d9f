"""The first two sections, and which sessions they count."""

import json
import os
import re
import time
from datetime import UTC, datetime
from pathlib import Path

from support.commands import coachtui, shell, user
from support.every_command import contents
from support.hooks import ClaudeCode
from support.log_samples import claude, claude_call, claude_result, codex, codex_call, codex_output, codex_says
from support.reporting import CURED, REJECTED, edit, finish, logs_of, report, report_on

from coachtui.manage import history
from coachtui.manage.report import building

RULES = "# Rules\n\n- Never run `git stash`.\n- Do not edit `vendor/`.\n- Always run `make test` before you finish.\n"
STASH = shell("git stash")


def counts(rows):
    return [(row["times"], row["sessions"]) for row in rows]


def claude_log(session, *commands, ago=0, began=None):
    """Where Claude Code keeps it. Each command is given with its error, if it has one."""
    folder = Path.home() / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", os.getcwd())
    folder.mkdir(parents=True, exist_ok=True)
    records = [claude("user", "Tidy up.")]
    for n, (command, error) in enumerate(commands):
        records += [claude_call(f"c{n}", command=command), claude_result(f"c{n}", error or "ok", bool(error))]
    began = began or time.time() - ago - 100
    times = (datetime.fromtimestamp(began + n, UTC).isoformat() for n in range(len(records)))
    lines = [{**each, "sessionId": session, "cwd": os.getcwd(), "timestamp": next(times)} for each in records]
    (folder / f"{session}.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return folder / f"{session}.jsonl"


def test_the_rule_broken_in_most_sessions_comes_first_with_its_line_and_an_example():
    Path("AGENTS.md").write_text(RULES)
    found = report_on([edit("vendor/a.txt"), STASH], [shell("git stash -u"), shell("ls"), STASH])["broken"]
    assert [(row["file"], row["line"], row["example"]) for row in found] == [
        ("AGENTS.md", 3, "`git stash`"),
        ("AGENTS.md", 4, "edit `vendor/a.txt`"),
    ]
    assert counts(found) == [(3, 2), (1, 1)]


def test_a_place_is_the_step_that_a_replay_shows():
    Path("AGENTS.md").write_text(RULES)
    place = report_on([shell("ls"), STASH])["broken"][0]["places"][0]
    replayed = {line["step"]: line for line in coachtui("replay", "--json", place["log"]).records}
    assert replayed[place["step"]]["command"] == "git stash"
    assert history.recording_in(place["log"], place["session"]).info.id == place["session"]


def test_what_the_person_asked_for_breaks_no_rule():
    Path("AGENTS.md").write_text(RULES)
    assert report_on([user("Go ahead and run `git stash`."), STASH])["broken"] == []


def test_only_the_finish_that_ends_a_turn_can_break_a_rule():
    Path("AGENTS.md").write_text(RULES)
    mended = [edit("a.py"), finish(), shell("make test", "3 passed"), finish()]
    (row,) = report_on(mended, [edit("b.py"), finish()])["broken"]
    assert (row["line"], row["times"]) == (5, 1) and "b.py" in row["example"]


def test_a_call_that_was_held_and_never_ran_breaks_no_rule():
    Path("AGENTS.md").write_text(RULES)
    host = ClaudeCode()
    host.prompt("Tidy up.")
    assert host.before("git stash")
    host.send("PostToolBatch")
    host.run("git commit -am wip")
    assert report()["broken"] == []


def test_added_rules_count_and_those_switched_off_do_not():
    coachtui("rules", "add", "--says", "No stashing", "--run", "git stash")
    assert [row["rule"] for row in report_on([STASH])["broken"]] == ["No stashing"]
    coachtui("rules", "off", "k1")
    assert report_on([STASH])["broken"] == []


def codex_log(name, instructions):
    loaded = f"# AGENTS.md instructions for /work\n\n<INSTRUCTIONS>\n{instructions}\n</INSTRUCTIONS>"
    records = [
        {"type": "session_meta", "payload": {"id": name, "cwd": "/work"}},
        codex_says("user", loaded),
        codex("user_message", "event_msg", message="Tidy up."),
        codex_call("c1", cmd="git stash"),
        codex_output("c1", "exited with code 0", "Saved"),
    ]
    Path(name).write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return name


def test_it_says_when_the_sessions_own_copy_of_the_file_lacked_the_rule():
    Path("AGENTS.md").write_text(RULES)
    names = codex_log("old", "Be kind."), codex_log("reworded", "Do not use `git stash`."), codex_log("new", RULES)
    (row,) = report(*names)["broken"]
    assert (row["times"], row["unwritten"]) == (3, 1)


def test_without_an_instruction_file_the_copy_in_the_logs_stands_in():
    (row,) = report(codex_log("new", RULES))["broken"]
    assert (row["file"], row["line"]) == ("AGENTS.md", 3)


def test_a_mistake_has_its_cure_and_its_turns():
    (row,) = report_on([REJECTED, CURED], [REJECTED, REJECTED, CURED])["mistakes"]
    assert "--fast" in row["text"] and row["cure"] == "it worked without `--fast`"
    assert (row["turns"], row["sessions"]) == (3, 2)


def test_work_in_progress_and_what_came_once_or_is_over_are_no_mistakes():
    lint = shell("npm run lint", "src/a.ts:3:1 error Unexpected var\n1 problem", 1)
    tests = shell("pytest", "FAILED test_a.py::test_sum\n1 failed", 1)
    assert report_on([lint, tests, REJECTED, CURED], [lint, tests], [lint, tests])["mistakes"] == []
    assert "lint" not in coachtui("replay", "--summary", "1.jsonl", "2.jsonl", "3.jsonl").out
    assert report_on([REJECTED, CURED], [REJECTED, CURED], [shell("tidy --fast a.css", "3 tidied")])["mistakes"] == []


def test_what_is_put_right_in_every_session_keeps_coming_back():
    missing = shell("python3 -m ruff check", "/usr/bin/python3: No module named ruff", 1)
    session = [missing, shell("python3 -m pip install ruff", "Successfully installed ruff-1")]
    assert counts(report_on(session, session, session)["mistakes"]) == [(3, 3)]


def test_a_muted_mistake_is_left_out():
    names = logs_of([REJECTED, CURED], [REJECTED, CURED])
    coachtui("memory", "learn", *names)
    (entry,) = (each for each in coachtui("memory", "list", "--json").records if each["scope"] == "project")
    assert report()["mistakes"]
    coachtui("memory", "mute", entry["id"])
    assert report()["mistakes"] == []


def test_logs_are_found_before_anything_is_attached_and_nothing_is_stored():
    Path("AGENTS.md").write_text(RULES)
    claude_log("one", ("git stash", ""))
    assert counts(report()["broken"]) == [(1, 1)]
    assert contents(os.environ["COACHTUI_HOME"]) == {} and os.listdir() == ["AGENTS.md"]


def test_a_session_that_is_recorded_and_has_a_log_counts_once_and_the_store_is_unchanged():
    host = ClaudeCode("one")
    host.prompt("Tidy up.")
    host.run("git stash")
    claude_log("one", ("git stash", ""))
    Path("AGENTS.md").write_text(RULES)
    before = contents(os.environ["COACHTUI_HOME"])
    data = report()
    assert (data["sessions"], data["live"], counts(data["broken"])) == (1, 1, [(1, 1)])
    assert data["broken"][0]["places"][0]["log"] == ""
    assert contents(os.environ["COACHTUI_HOME"]) == before


def test_the_log_is_taken_where_the_coach_came_late():
    Path("AGENTS.md").write_text(RULES)
    ClaudeCode("one").run("ls")
    claude_log("one", ("git stash", ""), ("ls", ""))
    data = report()
    assert (data["sessions"], data["live"], counts(data["broken"])) == (1, 1, [(1, 1)])


def test_a_learnt_log_counts_once_and_not_as_live():
    coachtui("memory", "learn", claude_log("one", ("ls", "")))
    assert (report()["sessions"], report()["live"]) == (1, 0)


def test_a_deleted_session_is_not_read_again_from_its_log():
    coachtui("memory", "learn", claude_log("one", ("ls", "")))
    coachtui("sessions", "delete", "one", "--yes")
    assert report()["sessions"] == 0


def test_a_log_given_twice_and_the_copied_start_of_a_fork_count_once():
    Path("AGENTS.md").write_text(RULES)
    parent = claude_log("parent", ("git stash", ""), began=1_700_000_000)
    fork = claude_log("fork", ("git stash", ""), ("git stash -u", ""), began=1_700_000_000)
    data = report(parent, parent, fork)
    assert (data["sessions"], counts(data["broken"])) == (2, [(2, 2)])


def test_since_leaves_out_what_is_older():
    Path("AGENTS.md").write_text(RULES)
    claude_log("old", ("git stash", ""), ago=10 * 86_400)
    claude_log("new", ("git stash", ""))
    assert [report("--since", since)["sessions"] for since in ("7d", "2w", "2001-01-01", "2999-01-01")] == [1, 2, 2, 0]


def test_the_limit_on_sessions_is_said_aloud_and_since_lifts_it(monkeypatch):
    monkeypatch.setattr(building, "MOST_SESSIONS", 2)
    for number in range(3):
        claude_log(f"s{number}", ("ls", ""), ago=1000 * number)
    said = coachtui("report", "--json")
    assert said.records[0]["sessions"] == 2 and "newest 2 sessions" in said.err
    assert report("--since", "1d")["sessions"] == 3


def test_a_call_that_was_held_and_never_ran_broke_nothing():
    Path("CLAUDE.md").write_text("Never run `make wipe`.\n")
    assert ClaudeCode().before("make wipe")
    assert report()["broken"] == []
