"""Real clients against a scripted model. This shows that a reminder reaches the model, not that it helps."""

import pytest
from support.hooks import REMINDS_AFTER, use_provider
from support.host_clients import HOOKED_CLIENTS, ClaudeCode, Codex, Harbor, Mini, journal, learn_a_lesson

from coachtui import logs
from coachtui.events import Action, Compact, Result, UserMessage
from coachtui.own_holds import BRIEF

pytestmark = pytest.mark.live
every_client = pytest.mark.parametrize("kind", [*HOOKED_CLIENTS, Mini, Harbor])

FAILING = "echo ran >> ran.log && frobnicate --all"
HELD = "Nothing ran; ask again"
HELD_FINISH = "Finish again"


@every_client
def test_a_failure_is_held_once_in_a_later_session(kind, project):
    client = kind(project)
    first = client.session("Tidy up.", client.shell(FAILING), *client.finish())
    assert first[1].ran == 1
    assert "not found" in first[1].text and HELD not in first[-1].text

    second = client.session("Tidy up again.", client.shell(FAILING), client.shell(FAILING), *client.finish())
    assert [request.ran for request in second[:3]] == [1, 1, 2]
    assert HELD not in second[0].text
    assert "`frobnicate` was not found" in second[1].text and HELD in second[1].text

    sessions = journal()
    codes = [
        [e.exit_code for e in events if isinstance(e, Result) and "not found" in e.output]
        for events in sessions.values()
    ]
    assert codes == [[None if kind is Harbor else 127]] * 2
    logged = {recording.info.id for path in client.home.glob(client.logs) for recording in logs.read(str(path))}
    assert logged and logged <= sessions.keys()


@every_client
def test_the_brief_is_in_the_first_request_and_is_not_heard_as_the_user(kind, project):
    learn_a_lesson()
    client = kind(project)
    requests = client.session("Tidy up.", client.shell("ls"), *client.finish())
    assert [request.text.count(BRIEF) for request in requests[:2]] == [1, 1] and "frobnicate" in requests[0].text
    recorded = [recording.events for path in client.home.glob(client.logs) for recording in logs.read(str(path))]
    assert recorded and "frobnicate" not in str([list(journal().values())[-1], recorded])


@every_client
def test_a_finish_is_held_once_and_the_hold_is_not_heard_as_the_user(kind, project):
    client = kind(project)
    task = "Write the totals to report.csv."
    again = [] if kind is Harbor else client.finish()
    requests = client.session(task, client.shell("ls"), *client.finish(), *again)
    assert [HELD_FINISH in request.text for request in requests] == [False, False, True]
    (events,) = journal().values()
    assert [event.text for event in events if isinstance(event, UserMessage)] == [task]


@every_client
def test_a_reminder_after_a_command_reaches_the_model(kind, project):
    use_provider(REMINDS_AFTER)
    client = kind(project)
    requests = client.session("Look around.", client.shell("ls"), *client.finish())
    assert ["coachtui: Mind the gap" in request.text for request in requests[:2]] == [False, True]


def test_claude_codes_subagent_is_held_by_the_users_rule(project):
    client = ClaudeCode(project)
    client.allowed = "Bash,Agent"
    errand = {"description": "Help", "prompt": "Publish it.", "subagent_type": "general-purpose"}
    delegate = [["Agent", {**errand, "run_in_background": False}]]
    requests = client.session("Never run git push.", delegate, client.shell("git push"), "I did not.", "Done.")
    assert "Never run git push" not in requests[1].text and "Never run git push" in requests[2].text


def test_claude_code_still_asks_for_permission_after_a_hold(project):
    client = ClaudeCode(project)
    client.allowed = "Read"
    command = client.shell("echo ran >> ran.log && git push")
    requests = client.session("Never run git push.", command, command, "Done.")
    assert HELD in requests[1].text and requests[2].ran == 0


def test_codex_runs_no_hook_until_it_is_trusted(project):
    client = Codex(project)
    client.options = ("-m", "gpt-5.5")
    assert client.session("Tidy up.", client.shell(FAILING), "Done.")[1].ran == 1
    assert "no event yet in this project; start a new session, and trust" in client.coachtui("doctor")


def test_codex_scripts_are_held_command_by_command_in_their_own_folder(project):
    (project / "src").mkdir()
    client = Codex(project)
    client.options = ("--dangerously-bypass-hook-trust",)
    script = [["exec", 'text(await tools.exec_command({cmd: "frobnicate --all", workdir: "src"}))']]
    requests = client.session("Tidy up.", script, script, "Done.")
    assert [HELD in request.text for request in requests] == [False, False, True]
    (events,) = journal().values()
    assert {event.cwd for event in events if isinstance(event, Action)} == {str(project / "src")}


def test_codex_is_reminded_again_after_a_compaction(project):
    client = Codex(project)
    client.options += ("-c", "model_auto_compact_token_limit=50000")
    push = client.shell("git push")
    requests = client.session(
        "Never run git push.", push, {"tokens": 90_000, "turn": client.shell("ls")}, "A summary.", push, "Done."
    )
    assert [HELD in request.text for request in requests] == [False, True, True, False, True]
    (events,) = journal().values()
    assert sum(isinstance(event, Compact) for event in events) == 1


def test_a_harbor_trial_keeps_to_a_memory_of_its_own_by_default(project):
    client = Harbor(project)
    client.options = []
    requests = client.session("Tidy up.", client.shell(FAILING), client.shell(FAILING), *client.finish())
    assert HELD in requests[2].text and requests[2].ran == 1
    assert list(client.home.glob("jobs/*/*/coachtui/memory.db")) and not journal()
