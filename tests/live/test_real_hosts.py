"""Real clients against a scripted model. This shows that a reminder reaches the model, not that it helps."""

import pytest
from support.host_clients import ClaudeCode, Codex, Gemini, Harbor, Mini

from coachtui import logs
from coachtui.events import Result, UserMessage
from coachtui.hosts.faults import faults
from coachtui.memory.store import Store
from coachtui.places import project_at

pytestmark = pytest.mark.live
every_client = pytest.mark.parametrize("kind", [ClaudeCode, Codex, Gemini, Mini, Harbor])

FAILING = "echo ran >> ran.log && frobnicate --all"
HELD = "Nothing ran; ask again"
HELD_FINISH = "Finish again"


def journal():
    """The events of each session, by its id."""
    assert not faults(project_at())
    with Store.open(project_at().store_path) as store:
        ids = [session.info.id for session in store.journal.sessions()]
        return {id: [record.event for record in store.journal.records(id)] for id in ids}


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
def test_a_finish_is_held_once_and_the_hold_is_not_heard_as_the_user(kind, project):
    client = kind(project)
    task = "Write the totals to report.csv."
    again = [] if kind is Harbor else client.finish()
    requests = client.session(task, client.shell("ls"), *client.finish(), *again)
    assert [HELD_FINISH in request.text for request in requests] == [False, False, True]
    (events,) = journal().values()
    assert [event.text for event in events if isinstance(event, UserMessage)] == [task]
