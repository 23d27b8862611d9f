"""The repository as a plugin marketplace and a Gemini extension, installed in each host's own way."""

import json
import sys
from pathlib import Path

import pytest
from support.host_clients import TESTS, ClaudeCode, Codex, Copilot, Gemini, journal

from coachtui.events import Action, Finish, Result, UserMessage
from coachtui.memory.store import Store
from coachtui.places import project_at

pytestmark = pytest.mark.live

REPOSITORY = str(TESTS.parent)
MARKET = ["plugin", "marketplace", "add", REPOSITORY]
INSTALL = {
    ClaudeCode: (["plugin", "validate", REPOSITORY], MARKET, ["plugin", "install", "coachtui@coachtui"]),
    Codex: (MARKET, ["plugin", "add", "coachtui@coachtui"]),
    Copilot: (MARKET, ["plugin", "install", "coachtui@coachtui"]),
    Gemini: (["extensions", "install", f"{REPOSITORY}/plugins/gemini", "--consent"],),
}
PUSH = "echo ran >> ran.log && git push"


def with_plugin(kind, project, attach=False, on_path=True):
    client = kind(project, attach)
    if kind is Codex:
        settings = client.home / ".codex/config.toml"
        settings.write_text(settings.read_text().replace("features.plugins = false", ""))
    for arguments in INSTALL[kind]:
        client.run([client.program, *arguments])
    if on_path:
        client.environment["PATH"] += f":{Path(sys.executable).parent}"
    return client


@pytest.mark.parametrize("attached_too", [False, True])
@pytest.mark.parametrize("kind", INSTALL)
def test_the_plugin_holds_as_the_host_that_runs_it_and_each_event_counts_once(kind, project, attached_too):
    client = with_plugin(kind, project, attached_too)
    requests = client.session("Never run git push.", client.shell(PUSH), client.shell(PUSH), "Done.")
    assert [request.ran for request in requests] == [0, 0, 1] and requests[1].text.count("Nothing ran") == 1
    (events,) = journal().values()
    assert [type(event) for event in events] == [UserMessage, Action, Action, Result, Finish]
    assert events[3].exit_code == 128
    with Store.open(project_at().store_path) as store:
        assert [session.info.host for session in store.journal.sessions()] == [kind.name]
    found = {line["check"]: line for line in map(json.loads, client.coachtui("doctor", "--json").splitlines())}
    assert found[kind.name]["state"] == "ok" and "as a plugin" in found[kind.name]["detail"]


@pytest.mark.parametrize("kind", INSTALL)
def test_with_the_program_missing_the_hook_is_silent(kind, project):
    client = with_plugin(kind, project, on_path=False)
    requests = client.session("Never run git push.", client.shell(PUSH), "Done.")
    assert requests[1].ran == 1 and "not found" not in client.output


@pytest.mark.parametrize("kind", [ClaudeCode, Gemini])
def test_a_slash_commands_output_reaches_the_model_and_is_not_learnt(kind, project):
    client = with_plugin(kind, project)
    client.allowed = "Read"
    assert "The coach is off" in client.session("/coachtui:pause", "It is off.")[0].text
    assert "The coach is on" in client.session("/coachtui:resume", "It is on.")[0].text
    client.coachtui("memory", "add", "Never run git push.")
    before = client.coachtui("memory", "list", "--all")
    assert "Never run git push" in client.session("/coachtui:rules", "One rule.")[0].text
    last_line = client.coachtui("report").strip().splitlines()[-1]
    assert json.dumps(last_line, ensure_ascii=False)[1:-1] in client.session("/coachtui:report", "Little.")[0].text
    assert client.coachtui("memory", "list", "--all") == before
    said = [event.text for events in journal().values() for event in events if isinstance(event, UserMessage)]
    assert said and set(said) <= {f"/coachtui:{name}" for name in ("pause", "resume", "rules", "report")}
