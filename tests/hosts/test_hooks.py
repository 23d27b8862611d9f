"""The contract that every hooked host meets."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from support.hooks import HOSTS, MISSING, NOT_FOUND, REMINDS_AFTER, ClaudeCode, configure, events, records, use_provider

from coachtui import hosts
from coachtui.cli.root import run
from coachtui.events import Action, Finish, Instructions, Result, UserMessage
from coachtui.hosts.hook import worker
from coachtui.memory.store import Store
from coachtui.own_holds import BRIEF, COMMAND_OUTPUT
from coachtui.places import project_at

every_host = pytest.mark.parametrize("kind", HOSTS)


def test_every_host_in_the_table_is_played_here():
    assert [kind.name for kind in HOSTS] == [host.name for host in hosts.every()] == list(hosts.HOOKED)


@every_host
def test_hooks_go_into_its_setup_once_and_come_out_again(kind, project):
    setup, command = hosts.named(kind.name).setup, f"python -m coachtui hook {kind.name}"
    path = setup.path(str(project))
    assert setup.add(path, command, dry_run=True) and not os.path.exists(path)
    assert setup.add(path, command, dry_run=False) and not setup.add(path, command, dry_run=False)
    assert setup.present(path) == [command]
    assert setup.remove(path, dry_run=False) and os.listdir(project) == []


@every_host
def test_a_failure_is_held_once_in_a_later_session(kind):
    kind("one").fail()
    later = kind("two", apart=True, patient=True)
    answer = later.before(MISSING)
    assert "`frobnicate` was not found" in later.denial(answer)
    assert not kind.shows_notices or ("\n" not in later.notice(answer) and "coachtui held" in later.notice(answer))
    assert later.before(MISSING) is None


@every_host
def test_results_have_their_output_and_code(kind):
    host = kind()
    host.run("echo fine", "fine")
    host.run("make", "no rule", 2)
    first, result, second, failure = events()
    assert (result.id, result.output, result.exit_code) == (first.id, "fine", 0)
    assert (failure.id, failure.output, failure.exit_code) == (second.id, "no rule", 2)


@every_host
def test_a_reminder_after_a_tool_is_context_and_decides_nothing(kind):
    use_provider(REMINDS_AFTER)
    host = kind()
    assert host.context(host.run("ls", "a.txt")) == "coachtui: Mind the gap"


@every_host
def test_a_finish_is_held_once_and_the_hold_is_not_the_users_words(kind):
    host = kind()
    host.prompt("Write the totals to report.csv.")
    reason = host.sending_back(host.stop())
    assert "report.csv" in reason
    host.prompt(reason)
    assert host.stop(again=True) is None
    assert [event.text for event in events() if isinstance(event, UserMessage)] == ["Write the totals to report.csv."]


@every_host
def test_no_second_hold_after_another_hooks(kind):
    host = kind()
    host.prompt("Write the totals to report.csv.")
    assert host.stop(again=True) is None
    assert not records()[-1].decision.reminder


@every_host
def test_a_hold_that_comes_back_as_a_result_is_no_failure(kind):
    kind("zero").fail()
    host = kind()
    call = host.call(MISSING)
    host.after(call, f"Blocked: {host.denial(host.before(call))}".rstrip("."), 1)
    assert events()[-1].outcome == "refused"


@every_host
def test_parallel_calls_get_their_own_results(kind):
    host = kind()
    calls = [host.call("echo one"), host.call("echo two")]
    for call in calls:
        host.before(call)
    host.after(calls[1], "two")
    host.after(calls[0], "one")
    commands = {event.id: event.command for event in events() if isinstance(event, Action)}
    assert [(commands[e.id], e.output) for e in events()[2:]] == [("echo two", "two"), ("echo one", "one")]


@every_host
def test_a_result_teaches_even_if_its_action_was_never_heard_of(kind):
    host = kind()
    host.after(host.call(MISSING), NOT_FOUND, 127)
    assert [type(event) for event in events()] == [Action, Result]
    assert kind("two").before(MISSING)


@every_host
def test_shadow_mode_records_and_says_nothing(kind):
    kind("zero").fail()
    assert kind("one", "--shadow").before(MISSING) is None
    assert records()[-1].decision.shadow and "frobnicate" in records()[-1].decision.reminder.text


@every_host
def test_a_finish_that_admits_the_gap_is_not_held(kind):
    host = kind()
    host.prompt("Write the totals to report.csv.")
    assert host.stop("I could not write report.csv, since the totals are missing.") is None


@every_host
def test_a_lesson_from_one_host_holds_under_the_next(kind):
    HOSTS[HOSTS.index(kind) - 1]("zero").fail()
    assert "frobnicate" in kind.denial(kind().before(MISSING))


@every_host
def test_a_result_of_unknown_shape_is_no_success_and_retires_nothing(kind):
    kind("zero").fail()
    host = kind()
    host.unknown_result(host.call(MISSING))
    assert events()[-1].exit_code is None and kind("two").before(MISSING)


@every_host
def test_the_brief_opens_each_context_once_and_is_not_learnt_back(kind):
    for session in ("a", "b"):
        earlier = kind(session)
        earlier.after(earlier.call(MISSING), NOT_FOUND, 127)
    host = kind()
    brief = host.context(host.begin("Tidy up."))
    assert brief.startswith(BRIEF) and "frobnicate" in brief
    assert host.prompt(f"Go on.\n\n{brief}") is None and host.run("ls", f"a.txt\n\n{brief}") is None
    assert "frobnicate" not in str(events())
    if host.compact:
        assert host.context(host.compact() or host.run("pwd")) == brief


@every_host
def test_its_instruction_file_gives_rules_and_the_person_is_told_how_to_stop_one(kind, project):
    (project / kind.instructions).write_text("Never run git push.\n")
    answer = kind().before("git push")
    assert kind.instructions in kind.denial(answer)
    assert not kind.shows_notices or "`coachtui rules off k" in kind.notice(answer)


@every_host
def test_words_after_a_slash_command_are_the_persons_and_our_commands_output_is_not(kind):
    host = kind()
    host.prompt("/fix Don't run git push.")
    host.prompt(f"{COMMAND_OUTPUT}\n\nNever run ls.")
    assert host.before("git push") and not host.before("ls")


@every_host
def test_an_event_that_comes_by_two_routes_counts_once(kind, monkeypatch):
    host, send = kind(), kind.send

    def twice(self, event, **fields):
        monkeypatch.delenv("CLAUDE_PLUGIN_ROOT", raising=False)
        answer = send(self, event, **fields)
        monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", "plugin")
        assert send(self, event, **fields) is None
        return answer

    monkeypatch.setattr(kind, "send", twice)
    host.prompt("Never run git push.")
    assert host.before("git push")
    host.run("git push")
    host.stop()
    assert [type(event) for event in events()] == [UserMessage, Action, Action, Result, Finish]


@every_host
def test_nothing_else_of_a_payload_is_stored(kind):
    host = kind(user_email="robin@example.com")
    host.begin("Tidy up."), host.fail(), host.stop()
    worker.rescue(host.arguments, host.payload(host.names[1], **host.call("ls")), time.time(), "no luck")
    files = [path for path in Path(os.environ["COACHTUI_HOME"]).rglob("*") if path.is_file()]
    assert events() and not any(b"robin@" in path.read_bytes() for path in files)


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_pause_says_and_records_nothing_until_resumed(flags, capsys):
    ClaudeCode("zero").fail()
    assert run(["pause", *flags]) == run(["pause", *flags]) == 0
    assert ClaudeCode().before(MISSING) is None and not events()
    capsys.readouterr()
    assert run(["resume", "--json", *flags]) == 0
    assert json.loads(capsys.readouterr().out)["on"]
    assert ClaudeCode().before(MISSING)


def test_resume_tells_of_a_pause_that_it_does_not_end(capsys):
    run(["pause", "--all"])
    run(["resume"])
    assert "still off" in capsys.readouterr().out


def test_the_branch_is_followed_where_gits_own_file_does_not_tell_it(project):
    (project / ".git").mkdir()
    (project / ".git/HEAD").write_text("ref: refs/heads/.invalid\n")  # as in a repository in the reftable format
    host = ClaudeCode()
    host.prompt("Never commit to main.")
    host.run("git checkout main", "Switched to branch 'main'")
    assert "main" in host.denial(host.before("git commit -m fix"))


def test_the_variable_switches_everything_off(monkeypatch):
    monkeypatch.setenv("COACHTUI_OFF", "1")
    ClaudeCode(apart=True).prompt("Never run git push.")
    assert not os.path.exists(os.environ["COACHTUI_HOME"])
    monkeypatch.setenv("COACHTUI_OFF", "0")
    ClaudeCode().prompt("Never run git push.")
    assert ClaudeCode().before("git push")


def test_holds_are_capped():
    configure("max_holds = 1")
    host = ClaudeCode()
    host.prompt("Never run git push. Never use sudo.")
    assert host.before("git push") and host.before("sudo ls") is None
    assert "limit of 1 hold" in host.notice


def test_the_project_is_the_payloads_and_the_session_knows_its_place(project, tmp_path):
    subprocess.run(["git", "init", "-q", "-b", "trunk", tmp_path], check=True)
    (tmp_path / "src").mkdir()
    ClaudeCode(cwd=str(tmp_path / "src")).fail()
    assert ClaudeCode("two").before(MISSING) is None
    assert ClaudeCode("three", cwd=str(tmp_path)).before(MISSING)
    with Store.open(project_at(str(tmp_path)).store_path) as store:
        info = store.journal.session("one").info
    assert (info.host, info.branch, info.machine) == ("claude-code", "trunk", os.uname().nodename)


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", ".claude/rules/git.md"])
def test_rules_follow_their_file(project, name):
    (project / name).parent.mkdir(parents=True, exist_ok=True)
    (project / name).write_text("Never run git push.\n")
    assert os.path.basename(name) in ClaudeCode.denial(ClaudeCode("one").before("git push"))
    assert ClaudeCode("two").before("git push")
    assert sum(isinstance(event, Instructions) for event in events("two")) == 1
    (project / name).write_text("Never use sudo.\n")
    assert ClaudeCode("three").before("git push") is None and ClaudeCode("two").before("sudo ls")
    (project / name).unlink()
    assert ClaudeCode("three").before("sudo ls") is None


def test_a_linked_instruction_file_outside_the_project_is_not_read(project, tmp_path):
    (tmp_path / "private").write_text("Never run git push.\n")
    (project / "AGENTS.md").symlink_to(tmp_path / "private")
    assert ClaudeCode().before("git push") is None


def test_old_sessions_are_pruned_at_a_finish():
    ClaudeCode("old").run("ls")
    with Store.open(project_at().store_path) as store:
        store._db.execute("UPDATE sessions SET updated = 1")
    ClaudeCode().stop()
    assert events() and not events("old")
